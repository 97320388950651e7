"""Every check that reads the sources, gathered in one report."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from chiffres.base.files import file_digest
from chiffres.base.findings import BookError, Finding, Place
from chiffres.base.report import Report
from chiffres.base.yamls import strings_in
from chiffres.book.contents import Book
from chiffres.book.outputs import drawn_texts
from chiffres.book.quotations import Quotation
from chiffres.book.values import GIVEN, Value
from chiffres.gate import frozen, lock
from chiffres.gate.agreement import Agreement
from chiffres.gate.claims import Claims
from chiffres.gate.committed import check_committed
from chiffres.gate.drift import Drift
from chiffres.gate.references import broken_references
from chiffres.gate.shown import outputs_of
from chiffres.gate.typed.chapter import Tally, TypedNumbers
from chiffres.gate.typed.near_miss import with_near_misses
from chiffres.gate.typed.printed import Printed
from chiffres.gate.typed.prose import typed_in
from chiffres.gate.typed.units import wrong_units
from chiffres.gate.unshowable import unshowable_outputs
from chiffres.parse.blocks import Chapter
from chiffres.parse.chapter import SHOWN_METADATA
from chiffres.parse.code.r_parser import RParser
from chiffres.parse.markup import Passage
from chiffres.project.configuration import Project
from chiffres.project.quarto import PAGES

SHOWN_IN_CONFIG = (*SHOWN_METADATA, "part", "text", "page-footer")


def check_sources(book: Book) -> Report:
    report = Report(findings=list(book.faults))
    typed = _typed_numbers(book)
    claims = Claims(book.values)
    names = {chapter.name for chapter in book.chapters}
    values = [value for value in book.values if value.chapter in names]
    agreement = Agreement(book.values, names)
    report.findings += _with_near_misses(book, typed.findings)
    report.notices += typed.notices
    report.findings += wrong_units(book.quotations.values())
    report.findings += claims.findings(book.marks, book.has_all_values)
    report.findings += broken_references(book)
    passages = (passage for chapter in book.all_chapters for passage in chapter.passages)
    used = claims.used | {name for p in passages for quote in p.quotes for name in quote.names}
    report.findings += agreement.findings(book.has_all_values, used)
    report.findings += unshowable_outputs(book)
    check_committed(book, report)
    try:
        Drift(book, lock.read(book.project.root)).report(report)
    except BookError as error:
        report.findings.append(error.finding)

    report.findings += _only_typed(values)
    report.notices += [*book.notices, *book.project.quarto.version_notices()]
    if not book.faults:
        report.notices += _unused(values, used | agreement.compared | agreement.not_compared)
    results = [q for q in book.quotations.values() if q.value.is_computed]
    shown = sum(map(_is_shown, results))
    report.counts = {
        "quotes": len(book.quotations),
        "quoted results": len(results),
        "percent of them from shown code": 100 * shown // (len(results) or 1),
        "claims": sum(mark.kind == "claim" for mark in book.marks),
        "claims that name their language": claims.naming_a_language,
        "compared in Python and R": len(agreement.compared),
        "declared different and not compared": len(agreement.not_compared),
        "marked facts": typed.facts,
        "marked examples": typed.examples,
        "given values": sum(value.origin == GIVEN for value in values),
    }
    frozen.excuse(report, book.project.root, book.is_whole and not book.faults)
    return report


def _is_shown(quotation: Quotation) -> bool:
    return all(reading.value.source.is_shown for reading in quotation.readings)


def _only_typed(values: list[Value]) -> Iterator[Finding]:
    for value in (value for value in values if value.origin == GIVEN and not value.chunk):
        message = f"no chunk uses the given value '{value.name}', so it is only a typed number"
        fix = f"add '#| given: [{value.name} = variable]' to its chunk, or mark it as a fact"
        yield Finding(value.place, "typed", message, fix)


def _unused(values: list[Value], used: set[str]) -> Iterator[Finding]:
    computed = [value for value in values if value.is_computed]
    wanted = {value.container or value.name for value in computed if value.name in used}
    for value in computed:
        if (name := value.container or value.name) not in wanted:
            yield Finding(value.place, "unused", f"nothing uses '{name}'")


def _with_near_misses(book: Book, findings: set[Finding]) -> list[Finding]:
    printed, files = Printed(), {finding.place.file for finding in findings}
    for chapter in (chapter for chapter in book.chapters if files & set(chapter.files)):
        if chapter.is_ours:
            printed.add(chapter, outputs_of(chapter, book).values())
        else:
            printed.add_saved(chapter, book.project.root / chapter.name, book.project.root)
    return with_near_misses(findings, printed, book.project.lang)


def _typed_numbers(book: Book) -> TypedNumbers:
    project = book.project
    parser = cache(lambda: RParser(project.state_dir / "r-syntax.json"))
    typed = TypedNumbers(project.lang, project)

    @cache
    def prepare() -> None:
        TypedNumbers(project.lang, project, parser()).prepare(book.chapters)

    def add(slot: str, inputs: object, check: Callable[[TypedNumbers], None]) -> None:
        def checked() -> Tally:
            prepare()
            check(own := TypedNumbers(project.lang, project, parser()))
            return own.tally

        # Without R, its literals were not followed.
        typed.add(project.memos.remembered(slot, inputs, checked, lambda _: not parser().failure))

    def in_chapter(chapter: Chapter, own: TypedNumbers) -> None:
        own.chapter(chapter, {c: drawn_texts(book.events.get(c, [])) for c in chapter.chunks})

    for chapter in book.chapters:
        add(f"typed {chapter.name}", book.state_of(chapter), partial(in_chapter, chapter))
    names = {chapter.name for chapter in book.chapters}
    helpers: dict[str, set[str]] = {}
    for unit, result in book.results.items():
        if unit.chapter not in names:
            continue
        texts = {text for events in result.steps for text in drawn_texts(events)}
        for name, state in result.files.items():
            if Path(name).suffix.lower() in (".py", ".r") and state != "absent":
                helpers.setdefault(name, set()).update(texts)
    for name, texts in helpers.items():
        inputs = [file_digest(project.root / name), sorted(texts), project.lang]
        check = partial(TypedNumbers.helper, root=project.root, name=name, drawn=texts)
        add(f"typed {name} for {sorted(names)}", inputs, check)
    for text in _shown_in_config([project.section("book"), project.section("website")]):
        passage = _config_passage(project, text)
        typed.count(passage)
        typed.findings.update(typed_in(passage, project.lang))
    return typed


def _shown_in_config(node: object) -> Iterator[str]:
    if isinstance(node, list):
        yield from (text for child in node for text in _shown_in_config(child))
    elif isinstance(node, dict):
        for key, child in node.items():
            texts = strings_in(child) if key in SHOWN_IN_CONFIG else _shown_in_config(child)
            yield from (text for text in texts if not text.lower().endswith(PAGES))


def _config_passage(project: Project, text: str) -> Passage:
    def locate(offset: int) -> Place:
        start = project.place_of(text[:20])
        return Place(start.file, start.line, start.col + offset)

    return Passage(text, locate)
