"""What can stop the adoption of an ordinary book, and what to do or to advise in each case."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import yaml

from chiffres.base.files import write_if_changed
from chiffres.base.findings import Finding, Place
from chiffres.base.report import Report, say
from chiffres.book.contents import Book
from chiffres.run.chance import A_DRAW
from chiffres.run.units import options_in

EXECUTE = re.compile(r"(?m)^execute: *(?:#.*)?\r?\n(?=(?:\s*#.*\n|\s*\n)*( +))")
ENGINE_LINE = re.compile(r"(?m)^(?:jupyter| *engine):")
SEEDS = {
    "python": "random.seed(1), np.random.seed(1) or default_rng(1), whichever it uses",
    "r": "set.seed(1)",
}


def _is_warning(fault: Finding) -> bool:
    return fault.kind == "execution" and fault.message.startswith("unexpected ")


def allow_warnings(book: Book) -> bool:
    """If warnings stop the book, sets `warning: true` in its configuration and returns True.

    That is Quarto's own default, so the pages stay as they are.
    """
    formats = (format for chapter in book.chapters for format in chapter.formats.values())
    warnings = list(filter(_is_warning, book.faults))
    if not warnings or any(options_in(format).get("warning") is False for format in formats):
        return False
    path = book.project.root / book.project.config_file
    old = path.read_bytes().decode()
    end = "\r\n" if "\r\n" in old else "\n"
    new, count = EXECUTE.subn(rf"\g<0>\1warning: true{end}", old, 1)
    if not count:
        new = f"{old.rstrip()}{end}{end}execute:{end}  warning: true{end}"
    # The text is edited to keep its comments, and written only if nothing else has changed.
    with suppress(yaml.YAMLError, TypeError):
        config = yaml.safe_load(old) or {}
        execute = config.get("execute", {}) | {"warning": True}
        if yaml.safe_load(new) == config | {"execute": execute}:
            write_if_changed(path, new)
            say(
                f"set 'warning: true' under 'execute:' in {path.name}: {len(warnings)} warning(s) "
                f"would stop the build, the first at {min(warnings).place}"
            )
            return True
    return False


def faults_with_advice(book: Book) -> list[Finding]:
    """The book's faults, each with a fix that lets the adoption go on."""

    def advised(fault: Finding) -> Finding:
        if _is_warning(fault):
            fix = "set 'warning: true' (or false, to hide them all) under 'execute:'"
            return replace(fault, fix=f"{fix} in {book.project.config_file}")
        chapter = next((c for c in book.chapters if fault.place.file in c.files), None)
        if not chapter or not chapter.is_ours or not chapter.chunks:
            return fault
        engine = "knitr" if any(c.code.language == "r" for c in chapter.chunks) else "jupyter"
        way_out = (
            f"to check only its prose, put 'engine: {engine}' in {chapter.name}'s front matter"
        )
        return replace(fault, fix=f"{fault.fix or 'mend it'}; or, {way_out}")

    return list(map(advised, book.faults))


def explain_chance(book: Book, report: Report) -> None:
    """Rewrites the report's drifts to name the draw or the clock that causes them.

    Call it just after an accept, when a drift can only mean that two runs differ.
    """
    drifts = [finding for finding in report.findings if finding.kind in ("drift", "reversal")]
    for chapter in book.chapters:
        own = sorted(drift for drift in drifts if drift.place.file in chapter.files)
        for unit, result in book.results_of(chapter).items():
            is_draw = result.volatile.startswith(A_DRAW)
            if not is_draw and not (own and result.volatile):
                continue
            fix = "make what it shows the same each time, or hide it with '#| output: false'"
            if is_draw:
                fix = f"before the first draw, call {SEEDS[unit.language]}"
            if own:
                message = f"this differs from one run to the next: {result.volatile}"
                report.findings = [finding for finding in report.findings if finding not in own]
                report.findings.append(Finding(own[0].place, "drift", message, fix))
            else:
                message = f"this chapter may fail on a later run: {result.volatile}; {fix}"
                report.notices.append(Finding(Place(chapter.name), "drift", message))


def left_to_other_engines(book: Book) -> Iterator[Finding]:
    """A notice for each page whose code another engine runs, with how to lock it."""
    for chapter in (chapter for chapter in book.chapters if not chapter.is_ours):
        place, fix = Place(chapter.name), "chiffres runs only .qmd pages in Python or R"
        if chapter.name.endswith(".ipynb"):
            fix = "to lock them, run 'quarto convert' on it and remove its 'jupyter:' entry"
        elif not chapter.chunks:
            continue
        elif line := ENGINE_LINE.search(chapter.text):
            place = Place.at(chapter.name, chapter.text, line.start())
            fix = f"to lock them, remove its '{line[0].strip()}' entry and run 'chiffres accept'"
        message = (
            f"another engine runs this page, so its inline code and outputs are not locked; {fix}"
        )
        yield Finding(place, "source", message)
