"""The PDFs of an exam: Typst lays out each copy and each key, from exam.typ."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from cours.bank import markup
from cours.bank.draws import Draw
from cours.bank.exam import Exam, key_of
from cours.bank.templates import exact

TEMPLATE = Path(__file__).with_name("exam.typ")
KINDS = ("sujet", "corrige")


def _exercise(draw: Draw, typst: dict[str, str]) -> dict[str, object]:
    parts = zip(draw.exercise.questions, draw.questions, draw.solutions, draw.answers, strict=True)
    questions = [
        {
            "text": typst[text],
            "options": [typst[option] for option in question.options.values()],
            "form": markup.form_of(question),
            "points": question.points,
            "key": key_of(question, answer),
            "answer": answer,
            "tolerance": exact(question.tolerance),
            "solution": typst[solution],
            "partial": typst[question.partial],
        }
        for question, text, solution, answer in parts
    ]
    return {
        "title": typst[draw.exercise.title],
        "minutes": draw.exercise.minutes,
        "points": draw.exercise.points,
        "statement": typst[draw.statement],
        "questions": questions,
    }


def _gather(files: list[Path], target: Path) -> None:
    """Each file starts on a new sheet, when both sides are printed."""
    with pypdfium2.PdfDocument.new() as whole:
        for path in files:
            if len(whole) % 2:
                whole.new_page(*whole.get_page_size(0))
            with pypdfium2.PdfDocument(path) as part:
                whole.import_pages(part)
        whole.save(target)


def write(exam: Exam, folder: Path) -> None:
    """Writes sujets/ and corriges/, with a file for each copy, then sujets.pdf and corriges.pdf."""
    typst = markup.convert(exam.all_draws, "paper", exam.language)
    files = {(k, n): folder / f"{k}s/{k}-{n}.pdf" for k in KINDS for n in exam.copies}
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        template = shutil.copy(TEMPLATE, scratch)
        for number, copy in exam.copies.items():
            content = {"title": exam.title, "minutes": exam.minutes, "number": number}
            content["exercises"] = [_exercise(draw, typst) for draw in copy]
            Path(scratch, f"{number}.json").write_text(json.dumps(content), encoding="utf-8")

        def compile_one(job: tuple[str, str]) -> None:
            kind, number = job
            files[job].parent.mkdir(exist_ok=True)
            inputs = [f"--input=kind={kind}", f"--input=data={number}.json"]
            # The fonts are those inside Typst, which then looks for no other.
            options = ["--ignore-system-fonts", "--jobs=1", *inputs]
            variables = {k: v for k, v in os.environ.items() if k != "TYPST_FONT_PATHS"}
            command = ["typst", "compile", *options, str(template), str(files[job])]
            subprocess.run(command, env=variables, check=True)

        list(pool.map(compile_one, files))
    for kind in KINDS:
        _gather([files[kind, number] for number in exam.copies], folder / f"{kind}s.pdf")
