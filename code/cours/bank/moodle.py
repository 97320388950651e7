"""An exam as a question bank in Moodle's XML: a category an exercise, a Cloze question a copy.

Written against Moodle's question/format/xml/format.php and question/type/multianswer/
questiontype.php. A Cloze field is `{points:TYPE:=right~wrong}`, and its points are whole.
"""

from html import escape
from pathlib import Path
from string import ascii_lowercase
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from cours.bank import markup
from cours.bank.draws import Draw
from cours.bank.exam import Exam, key_of
from cours.bank.exercise import Question

# These would end an option or its field. Moodle decodes the entities once it has split the options.
IN_AN_OPTION = str.maketrans({sign: f"&#{ord(sign)};" for sign in "}~#\\=%"})
ADVICE = "<p>Donnez les parts et les probabilités sous forme décimale, sans unité.</p>"


def _field(question: Question, answer: float, html: dict[str, str]) -> str:
    if not question.options:
        return f"{{{question.points}:NUMERICAL:={answer:.6f}:{question.tolerance:.4f}}}"
    options = [markup.inline(html[o]).translate(IN_AN_OPTION) for o in question.options.values()]
    options[int(answer)] = "=" + options[int(answer)]
    return f"{{{question.points}:MULTICHOICE_V:{'~'.join(options)}}}"


def _texts(draw: Draw, html: dict[str, str]) -> tuple[str, str]:
    """The question, and the feedback that Moodle shows once it is marked."""
    asked, solved = [html[draw.statement], ADVICE], []
    for rank, question in enumerate(draw.exercise.questions):
        letter, answer = f"<strong>{ascii_lowercase[rank]}.</strong>", draw.answers[rank]
        text = markup.inline(html[draw.questions[rank]])
        asked.append(f"<p>{letter} {text} <em>({markup.form_of(question)})</em></p>")
        asked.append(f"<div>{_field(question, answer, html)}</div>")
        options = [markup.inline(html[option]) for option in question.options.values()]
        key = options[int(answer)] if options else escape(key_of(question, answer))
        solved += [f"<p>{letter} {key}</p>", html[draw.solutions[rank]]]
    # Moodle's themes leave a bare table without rules or padding.
    styled = '<table class="table table-sm table-bordered w-auto">'
    return "\n".join(asked).replace("<table>", styled), "\n".join(solved).replace("<table>", styled)


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def write(exam: Exam, path: Path) -> None:
    html = markup.convert(exam.all_draws, "moodle", exam.language)
    quiz = Element("quiz")
    # In the path of a category, a slash separates two levels unless it is doubled.
    top = exam.title.replace("/", "//")
    for rank, name in enumerate(exam.names):
        category = f"$course$/top/{top} /{rank + 1:02} {name}"
        _add_text(SubElement(quiz, "question", type="category"), "category", category)
        for number, copy in exam.copies.items():
            question = SubElement(quiz, "question", type="cloze")
            text, feedback = _texts(copy[rank], html)
            _add_text(question, "name", f"{copy[rank].exercise.title} (sujet {number})")
            _add_text(question, "questiontext", text, format="html")
            _add_text(question, "generalfeedback", feedback, format="html")
    indent(quiz)
    ElementTree(quiz).write(path, encoding="UTF-8", xml_declaration=True)
