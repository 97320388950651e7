"""Reads the right and wrong answers of answers/, which has a file for each workshop.

Each answer is the body of the function, under a heading: "Right", "Wrong", or "Wrong, mistake 2" if
it must get the message of that listed mistake. A model wrote them; they are not readers' answers.
"""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ANSWER = re.compile(r"(?ms)^## (Right|Wrong)(?:, mistake (\d))?: (.+?)\n\n```(python|r)\n(.*?)^```")


@dataclass(frozen=True)
class Answer:
    is_right: bool
    mistake: int
    title: str
    language: str
    body: str


def answers_to(name):
    text = (Path(__file__).with_name("answers") / f"{name}.md").read_text(encoding="utf-8")
    found = [
        Answer(kind == "Right", int(mistake or 0) - 1, title, language, body)
        for kind, mistake, title, language, body in ANSWER.findall(text)
    ]
    assert len(found) == text.count("\n## ")
    return found


def program(answer, version):
    """The starter, with the answer for the whole body: Python's arguments stay plain lists."""
    head = re.match(rf"(?ms).*?^(def )?{version.function}\b.*?\n", version.starter)[0]
    return head + textwrap.indent(answer.body, "    ") + ("}" if answer.language == "r" else "")
