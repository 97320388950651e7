"""An exam, and the files of its folder."""

import csv
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase

from cours.bank import draws
from cours.bank.catalogue import load
from cours.bank.exercise import Question
from cours.bank.templates import exact, rounded

NOTE = """\
{title}

Graine : {seed}
Gardez-la pour vous : avec le livre, elle suffit à retrouver les corrigés.

sujets/       un sujet par étudiant
sujets.pdf    tous les sujets, à imprimer en recto verso
corriges/     le corrigé de chaque sujet, avec son barème
corriges.pdf  tous les corrigés
reponses.csv  les réponses, une ligne par sujet
{moodle}
Pour refaire les mêmes fichiers, avec la même édition du livre :

{command} --out AUTRE_DOSSIER

Avec un plus grand --copies, les premiers sujets restent les mêmes.
"""
MOODLE = "moodle.xml    la banque de questions, à importer au « Format XML Moodle »\n"


@dataclass(frozen=True)
class Exam:
    title: str
    names: list[str]
    minutes: int
    count: int
    language: str
    seed: int

    @cached_property
    def copies(self) -> dict[str, tuple[draws.Draw, ...]]:
        """The draws of each copy, under its number, such as "07"."""
        columns = [draws.for_exam(name, self.seed, self.count) for name in self.names]
        width = max(2, len(str(self.count)))
        return {f"{n:0{width}}": row for n, row in enumerate(zip(*columns, strict=True), 1)}

    @property
    def all_draws(self) -> list[draws.Draw]:
        return [draw for copy in self.copies.values() for draw in copy]


def key_of(question: Question, answer: float) -> str:
    """The answer as a key gives it: the rounded number, or the short name of the right option."""
    if question.options:
        return list(question.options)[int(answer)]
    return rounded(answer, question.decimals)


def write_table(exam: Exam, path: Path) -> None:
    """One row a copy and one column a question, as a French spreadsheet reads them."""
    questions = {
        f"Ex. {rank} {letter}": question
        for rank, name in enumerate(exam.names, 1)
        for letter, question in zip(ascii_lowercase, load(name).questions, strict=False)
    }
    for_spreadsheet = str.maketrans({"−": "-", "\u202f": None})
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter=";")
        table.writerow(["Sujet", *questions])
        table.writerow(["Points", *(each.points for each in questions.values())])
        gaps = ("" if each.options else exact(each.tolerance) for each in questions.values())
        table.writerow(["Écart admis", *gaps])
        for number, copy in exam.copies.items():
            keys = map(key_of, questions.values(), (x for draw in copy for x in draw.answers))
            table.writerow([number, *(key.translate(for_spreadsheet) for key in keys)])


def write_note(exam: Exam, path: Path, has_moodle: bool) -> None:
    """What each file is, the seed, and the command that makes the exam again."""
    command = ["./livre", "exam", "--exercises", ",".join(exam.names), "--title", exam.title]
    command += ["--minutes", str(exam.minutes), "--copies", str(exam.count)]
    command += ["--lang", exam.language, "--seed", str(exam.seed)]
    if has_moodle:
        command.append("--moodle")
    moodle = MOODLE if has_moodle else ""
    text = NOTE.format(title=exam.title, seed=exam.seed, moodle=moodle, command=shlex.join(command))
    path.write_text(text, encoding="utf-8")
