// The workshops' editor. cours.site.runtimes bundles it with CodeMirror into theme/vendor/editeur.js.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory, undo } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { r } from "@codemirror/legacy-modes/mode/r";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const LANGUAGES = {
  python: [pythonLanguage, indentUnit.of("    ")],
  r: [StreamLanguage.define(r), indentUnit.of("  ")],
};

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--gris)" },
  { tag: tags.string, color: "var(--vert)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], color: "var(--orange)" },
  { tag: tags.keyword, color: "var(--violet)" },
  { tag: [tags.function(tags.variableName), tags.standard(tags.variableName)], color: "var(--bleu)" },
]);

// A line that wraps goes on a little to the right of its own indentation, not at the margin.
const HANGING_COLUMNS = 2;
const hangingIndents = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const decorations = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { text, from } = doc.line(number);
    const columns = text.match(/^ */)[0].length + HANGING_COLUMNS;
    decorations.push(Decoration.line({ attributes: { style: `--retrait: ${columns}ch` } }).range(from));
  }
  return Decoration.set(decorations);
});

// Tab indents from the first click or key in the editor, until Escape. Before and after, it moves
// the focus, so that the keyboard can always leave, and crossing the page with Tab changes no code.
const tabToIndent = () => {
  let isEditing = false;
  return [
    EditorView.domEventObservers({
      pointerdown: () => (isEditing = true),
      blur: () => document.hasFocus() && (isEditing = false),
      keydown: ({ key }) => {
        if (key !== "Tab" && key !== "Shift") isEditing = key !== "Escape";
      },
    }),
    keymap.of([{ key: "Tab", run: (view) => isEditing && indentMore(view), shift: (view) => isEditing && indentLess(view) }]),
  ];
};

// Whether the reader's edit removed more than half of the code, as a key does after "select all".
const removesMost = ({ changes, startState, transactions }) => {
  let removed = 0;
  changes.iterChangedRanges((from, to) => (removed += to - from));
  return 2 * removed > startState.doc.length && transactions.some((each) => each.isUserEvent("input") || each.isUserEvent("delete"));
};

// onChange(code, removesMost) follows each change, those made by replace() included.
window.createEditor = ({ language, code, attributes, onChange, onRun }) => {
  const view = new EditorView({
    doc: code,
    extensions: [
      LANGUAGES[language],
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(colours),
      tabToIndent(),
      keymap.of([{ key: "Mod-Enter", run: () => (onRun(), true) }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      hangingIndents,
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString(), removesMost(update))),
    ],
  });
  return {
    element: view.dom,
    indent: () => indentMore(view),
    outdent: () => indentLess(view),
    undo: () => undo(view),
    replace: (insert) =>
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: isolateHistory.of("full") }),
  };
};
