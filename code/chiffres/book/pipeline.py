"""From a project to a book: parse the chapters, run what is stale, join quotes to values."""

from collections.abc import Iterator, Sequence
from functools import partial

from babel import UnknownLocaleError

from chiffres.base.findings import BookError, Finding, Place
from chiffres.base.formats import locale_of
from chiffres.base.report import say
from chiffres.base.yamls import strings_in
from chiffres.book.chapters import read_chapter
from chiffres.book.contents import Book
from chiffres.book.givens import givens_of
from chiffres.book.in_r import draw_in_r, units_in_r
from chiffres.book.origins import Origin, Question, answers, code_to_parse, origin_from
from chiffres.book.outputs import output_faults
from chiffres.book.quotations import resolve
from chiffres.book.readings import add_readings
from chiffres.book.values import COUNTED, GIVEN, Value
from chiffres.parse.blocks import Chapter, Chunk
from chiffres.parse.code.producers import Producers
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.markup import QUOTE
from chiffres.parse.names import absolute
from chiffres.project.configuration import Project
from chiffres.run.schedule import Runner
from chiffres.run.units import Unit, takes_parameters, units_of


def open_book(project: Project, only: Sequence[str] = ()) -> Book:
    """Reads the project's chapters, runs the code that is stale, and resolves the quotes.

    With `only`, these chapters alone are judged, and others run only if their values are needed.
    What stops a build is in the book's `faults`. A bad configuration raises `BookError`.
    """
    try:
        locale_of(project.lang)
    except (UnknownLocaleError, ValueError):
        raise BookError(project.place_of("lang:"), f"unknown language '{project.lang}'") from None
    project.call_hook("prepare", project)
    r = RParser(project.memos)
    chapters = [read_chapter(project, name, r) for name in project.chapters]
    book = Book(project, chapters, [c for c in chapters if not only or c.name in only])
    _plan(book)
    _count(book)
    _run(book, r)
    _resolve(book)
    if project.settings.get("readings") == "both":
        add_readings(book)
    return book


def _plan(book: Book) -> None:
    """Adds the given values, the units to run, and the faults that show before any run."""
    for chapter in book.all_chapters:
        for given in givens_of(chapter, book.project.invocation.params):
            if isinstance(given, Value):
                book.values.add_given(given)
            else:
                chapter.faults.append(given)
    book.units = [unit for chapter in book.all_chapters for unit in _units(book, chapter)]
    book.faults += [fault for chapter in book.chapters for fault in chapter.faults]
    book.faults += _unused_parameters(book)


def _unused_parameters(book: Book) -> Iterator[Finding]:
    """A Python chunk tagged `parameters` takes any name, and so may another engine's page."""
    if any(not c.is_ours or any(map(takes_parameters, c.chunks)) for c in book.chapters):
        return
    declared = {name for c in book.chapters for name in c.metadata.get("params") or ()}
    for name in book.project.invocation.params.keys() - declared:
        message = f"no page takes the parameter '{name}'"
        fix = "list it under 'params:' for R, or tag a Python chunk 'tags: [parameters]'"
        yield Finding(Place(book.chapters[0].name), "source", message, fix)


def _units(book: Book, chapter: Chapter) -> list[Unit]:
    lang = str(chapter.metadata.get("lang", book.project.lang))
    if lang[:2] != book.project.lang[:2] and chapter.quotes:
        message = f"this chapter's lang is {lang}, and values are shown in the project's"
        fix = f"set 'lang: {lang}' in {book.project.config_file}, or remove it from this page"
        chapter.faults.append(Finding(Place(chapter.name), "source", message, fix))
    if not chapter.is_ours:
        return []
    labels: dict[str, Place] = {}
    for chunk in chapter.chunks:
        # An empty chunk may repeat a label, to run that chunk's code again.
        if chunk.label in labels and chunk.code.text:
            message = f"the label '{chunk.label}' is already used at {labels[chunk.label]}"
            chapter.faults.append(Finding(chunk.place, "source", message))
        elif chunk.label:
            labels[chunk.label] = chunk.place
    try:
        return [] if chapter.faults else units_of(chapter, book.project)
    except BookError as error:
        chapter.faults.append(error.finding)
        return []


def _count(book: Book) -> None:
    """Adds the values that count the book's own parts, as `chiffres.claims`."""
    kinds = [mark.kind for chapter in book.all_chapters for mark in chapter.marks]
    counts = {
        "chapters": len(book.all_chapters),
        "chunks": sum(len(chapter.chunks) for chapter in book.all_chapters),
        "quotes": sum(len(chapter.quotes) for chapter in book.all_chapters),
        "claims": kinds.count("claim"),
        "facts": kinds.count("fact"),
        "givens": sum(value.origin == GIVEN for value in book.values),
    }
    for name, count in counts.items():
        book.values.add(Value(f"chiffres.{name}", count, COUNTED, Place(book.project.config_file)))


def _names_needed(book: Book) -> Iterator[str]:
    """The names that the chapters to check quote, or use in a claim."""
    yield from (name for c in book.chapters for quote in c.quotes for name in quote.names)
    yield from (name for mark in book.marks for name in mark.names)


def _declared_stems(chapter: Chapter) -> set[str]:
    """Its prefix, and the first part of each name in its `record` options."""
    names = (absolute(item.name, chapter.prefix) for c in chapter.chunks for item in c.records)
    return {chapter.prefix, *(name.partition(".")[0] for name in names)}


def _recorders(book: Book, runner: Runner, own: list[Unit]) -> list[Unit]:
    """The units that may record a name which the chosen chapters use."""
    recorded: dict[str, set[str]] = {name: set() for name in book.values.by_name}
    for unit, result in runner.results.items():
        for event in result.events:
            if event["type"] == "value":
                recorded.setdefault(absolute(event["name"], unit.prefix), set()).add(unit.chapter)
    needed = set(_names_needed(book))
    # A chapter's two units go together: the stale one may hold the value that is shown.
    chapters = {chapter for name in needed for chapter in recorded.get(name, ())}
    # A name that no result holds is sought in the chapters that declare its first part, or in all.
    for stem in {name.partition(".")[0] for name in needed - set(recorded)}:
        declaring = [c for c in book.all_chapters if stem in _declared_stems(c)]
        chapters |= {chapter.name for chapter in declaring or book.all_chapters}
    return [unit for unit in book.units if unit.chapter in chapters or unit in own]


def _origins(book: Book, r: RParser, unit: Unit, questions: list[Question]) -> list[Origin]:
    """The origin of each of these values. The code is parsed again only when the unit changes."""

    def answered() -> list[Producers]:
        if unit.language == "r":
            r.prepare(code for u in book.results if u.language == "r" for code in code_to_parse(u))
        return answers(unit, questions, r)

    inputs = unit.key, questions
    found = book.project.memos.remembered(
        f"origins {unit}", inputs, answered, lambda _: not r.failure
    )
    return [origin_from(*pair, unit) for pair in zip(found, questions, strict=True)]


def _run(book: Book, r: RParser) -> None:
    runner = Runner(book.project, book.units)
    wanted = [unit for unit in book.units if unit.chapter in book.chapter_names]
    if book.is_whole:
        runner.run(wanted)
    elif stale := {unit for group in runner.load_known(book.units) for unit in group.units}:
        if stale.intersection(wanted):
            runner.run(wanted)
            runner.load_known(book.units)
        runner.run(_recorders(book, runner, wanted))
    wanted = wanted if book.is_whole else _recorders(book, runner, wanted)
    book.faults += dict.fromkeys(runner.failures[u] for u in wanted if u in runner.failures)
    book.has_all_values = not book.faults
    book.results = {unit: runner.results[unit] for unit in book.units if unit in runner.results}
    book.not_recomputed = runner.not_recomputed
    for name, files in {unit.chapter: files for unit, files in book.not_recomputed.items()}.items():
        say(f"{name} was not recomputed ({files[0]} is missing): using its committed results")
    for unit, result in book.results.items():
        book.values.add_result(unit, result, partial(_origins, book, r))
        for step, events in zip(unit.steps, result.steps, strict=True):
            if isinstance(step.origin, Chunk):
                book.events[step.origin] = events
                # Only knitr knows what `opts_chunk$set` or an `!expr` made of `echo`.
                for event in (e for e in events if e["type"] == "knitted" and step.options["eval"]):
                    step.options["echo"] = any(layout["echoed"] for layout in event["layouts"])
            if unit in wanted:
                book.faults += output_faults(step, events)
    book.faults += _value_faults(book)
    draw_in_r(book, in_r := units_in_r(book))
    if book.is_whole and book.has_all_values:
        runner.store.forget_all_but([*book.units, *in_r])


def _value_faults(book: Book) -> Iterator[Finding]:
    """The faults of values. One in a chapter that is not checked counts only if it is used."""
    files = {file for chapter in book.chapters for file in chapter.files}
    used = set(_names_needed(book))
    for name, fault in book.values.faults:
        if book.is_whole or fault.place.file in files or name in used:
            yield fault


def _resolve(book: Book) -> None:
    lang, settings = book.project.lang, book.project.settings
    for chapter in book.chapters:
        for quote in chapter.quotes:
            known = quote in book.values.inline or (
                quote.names and all(name in book.values.by_name for name in quote.names)
            )
            if (known or book.has_all_values) and (chapter.is_ours or not quote.language):
                try:
                    book.quotations[quote] = resolve(quote, book.values, lang, settings=settings)
                except BookError as error:
                    book.faults.append(error.finding)
    for match in filter(None, map(QUOTE.search, strings_in(book.project.config))):
        message, fix = (
            "a quote cannot stand in the configuration",
            "move it to a page's front matter",
        )
        book.faults.append(Finding(book.project.place_of(match[0]), "source", message, fix))
    for typo in (typo for passage in book.passages for typo in passage.misspelt):
        fix = 'write {{< val name format >}}, […]{.claim if="…"} or […]{.fact source="…"}'
        message = "this looks like a quote or a mark, but is not one"
        book.faults.append(Finding(typo.place, "source", message, fix, (typo.sentence,)))
    for mark in (mark for mark in book.marks if mark.close == mark.start and not mark.block):
        message, fix = f"this .{mark.kind} marks no words", f"write [words]{{.{mark.kind} …}}"
        book.faults.append(Finding(mark.place, "source", message, fix, (mark.sentence,)))
