// The workshops' editor. cours.site.runtimes bundles it with CodeMirror into theme/vendor/editeur.js.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { r } from "@codemirror/legacy-modes/mode/r";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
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

// Tab is left to the browser, so that the keyboard can always leave.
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
      keymap.of([{ key: "Mod-Enter", run: () => (onRun(), true) }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
  return {
    element: view.dom,
    replace: (insert) =>
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: isolateHistory.of("full") }),
  };
};
