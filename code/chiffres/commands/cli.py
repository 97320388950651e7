"""The command line. Each command imports what it needs, since Quarto starts us twice a render."""

import atexit
import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from chiffres.base.files import VERSION, file_digest
from chiffres.base.findings import BookError, Finding, Place, suggestion
from chiffres.base.report import STYLES, Report
from chiffres.project.configuration import Project, language_of
from chiffres.project.quarto import PAGES

if TYPE_CHECKING:
    from chiffres.book.contents import Book


def _noted_style(context: click.Context, _option: click.Parameter, style: str) -> str:
    """Keeps the option's value, to print in that style an error that ends the command."""
    context.meta["style"] = style
    return style


style_option = click.option(
    "--format", "style", type=click.Choice(STYLES), default="text", callback=_noted_style
)
chapters_argument = click.argument("chapters", nargs=-1, type=click.Path(path_type=Path))


class Commands(click.Group):
    """Turns the errors of any command into findings."""

    def invoke(self, ctx: click.Context) -> Any:
        # Quarto reads and writes UTF-8, file names included, whatever the locale.
        if sys.getfilesystemencoding() != "utf-8":
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
        # As Ctrl-C does, so that kernels are shut down on the way out.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # A book is many small objects that all stay in use, and looking for garbage is slow.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except BookError as error:
            conclude(Report([error.finding]), ctx.meta.get("style", "text"))
        except BrokenPipeError:
            raise
        except OSError as error:
            place = Place(
                os.path.relpath(error.filename) if isinstance(error.filename, str) else "."
            )
            finding = Finding(place, "system", f"cannot use this file: {error.strerror or error}")
            conclude(Report([finding]), ctx.meta.get("style", "text"))


def conclude(report: Report, style: str = "text") -> NoReturn:
    """Prints the report, and exits with 1 if it has a finding."""
    click.echo(report.render(style))
    sys.exit(1 if report.findings else 0)


def _name_of(path: Path, project: Project) -> str:
    return Path(os.path.relpath(path.resolve(), project.root)).as_posix()


def open_book(chapters: tuple[Path, ...] = ()) -> "Book":
    from chiffres.book import pipeline

    project = Project.find(Path.cwd())
    names = [_name_of(path, project) for path in chapters]
    for name in names:
        if name in project.chapters:
            continue
        if (project.root / name).is_file():
            fix = f"list it in {project.config_file}"
            raise BookError(Place(name), "Quarto does not render this file", fix)
        raise BookError(
            Place(name), f"not a chapter of this project{suggestion(name, project.chapters)}"
        )
    return pipeline.open_book(project, names)


def open_book_or_exit(chapters: tuple[Path, ...] = ()) -> "Book":
    book = open_book(chapters)
    if book.faults:
        conclude(Report(book.faults))
    return book


@click.group(cls=Commands)
@click.version_option(VERSION, message="chiffres %(version)s")
def main() -> None:
    """Every number in a Quarto book's prose is computed, and checked."""


@main.command()
@click.option("--sources", is_flag=True, help="Leave out the check of the built HTML and PDF.")
@style_option
@chapters_argument
def check(sources: bool, style: str, chapters: tuple[Path, ...]) -> None:
    """Run what is stale, then report every finding. Naming CHAPTERS implies --sources."""
    from chiffres.gate.checks import check_sources
    from chiffres.render.up_to_date import check_published

    book = open_book(chapters)
    report = check_sources(book)
    if not (sources or chapters or book.faults):
        report.findings += check_published(book)
    conclude(report, style)


@main.command()
@click.option("--to", default="", metavar="FORMAT", help="Bring this format alone up to date.")
def build(to: str) -> None:
    """Render with Quarto what is outdated: the pages that changed, and the PDF if any did."""
    from chiffres.render.build import build
    from chiffres.render.whole import RenderError

    project = Project.find(Path.cwd())
    try:
        report = build(project, to)
    except RenderError as error:
        sys.exit(error.status)
    if report.findings:
        conclude(report)
    scope = f" in {to}" if to else ""
    click.echo(f"{report.render()}; {os.path.relpath(project.output_dir)} is up to date{scope}")


@main.command()
@click.argument("names", nargs=-1)
def accept(names: tuple[str, ...]) -> None:
    """Write what is shown today to chiffres.lock.

    NAMES are the only chapters to accept, or what you have reread after a reversal:
    a paragraph, as FILE:LINE, or a value.
    """
    from chiffres.adoption.adopt import shrink
    from chiffres.gate.accept import accept
    from chiffres.gate.checks import check_sources
    from chiffres.gate.lock import LOCK

    chapters = [name for name in names if name.lower().endswith(PAGES)]
    book = open_book_or_exit(tuple(map(Path, chapters)))
    old_lock = file_digest(book.project.root / LOCK)
    changes = accept(book, [name for name in names if name not in chapters])
    report = check_sources(book)
    changes += shrink(book, report)
    if not changes and file_digest(book.project.root / LOCK) != old_lock:
        click.echo(f"chiffres: updated {LOCK}; no value or output has changed")
    else:
        click.echo("\n".join([*changes, f"chiffres: accepted {len(changes)} change(s)"]))
    if report.findings:
        click.echo("chiffres: accepting does not clear these:")
        conclude(check_sources(book))


@main.command()
@click.option("--sources", is_flag=True, help="Do not render: freeze what the sources hold.")
def adopt(sources: bool) -> None:
    """Put an existing book under the gate, with no change to its prose.

    Freezes today's typed numbers in chiffres.frozen, so that only new ones fail,
    locks its inline code and outputs, and renders it. A second run freezes nothing.
    """
    from chiffres.adoption.adopt import adopt

    conclude(adopt(Path.cwd(), with_pages=not sources))


@main.command()
@click.option(
    "--lang",
    type=click.Choice(("fr", "en")),
    help="By default the file's or its project's, else both.",
)
@style_option
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def scan(lang: str | None, style: str, paths: tuple[Path, ...]) -> None:
    """List the typed numbers of files or folders, likely results first. Executes nothing."""
    from chiffres.adoption.scan import scan

    conclude(scan(paths, lang or ""), style)


@main.command()
@click.argument("name")
def explain(name: str) -> None:
    """Show a value, the line that computed it, and where it is quoted."""
    from chiffres.commands.explain import explain

    click.echo("\n".join(explain(name, open_book())))


@main.command()
@click.option("--values", is_flag=True, help="List the values that the chapter records instead.")
@click.argument("chapter", type=click.Path(path_type=Path))
def show(values: bool, chapter: Path) -> None:
    """Print a chapter as its readers get it, values and outputs in place, without rendering."""
    from chiffres.commands.show import show

    if values:
        book = open_book((chapter,))
        for value in (value for value in book.values if value.chapter == book.chapters[0].name):
            hidden = ", from hidden code" if value.is_computed and not value.source.is_shown else ""
            click.echo(f"{value.name} = {value.value} ({value.origin}{hidden})")
        conclude(Report(book.faults))
    book = open_book_or_exit((chapter,))
    click.echo(show(book.chapters[0], book))


@main.command()
@click.option(
    "--runs", type=click.IntRange(1, 100), default=10, help="How many other seeds to try."
)
@style_option
@chapters_argument
def seeds(runs: int, style: str, chapters: tuple[Path, ...]) -> None:
    """Run CHAPTERS under other seeds, and report the claims that hold less than 9 times in 10."""
    from chiffres.gate.seeds import check_seeds

    conclude(check_seeds(open_book_or_exit(chapters), runs), style)


@main.command()
@style_option
@chapters_argument
def processors(style: str, chapters: tuple[Path, ...]) -> None:
    """Run CHAPTERS as other processors would, and report each digit, output or claim that moves."""
    from chiffres.gate.processors import check_processors

    conclude(check_processors(open_book_or_exit(chapters)), style)


@main.command()
def stop() -> None:
    """End this project's checkpoints, and free their memory. Nothing is lost."""
    from chiffres.run.resume import resident

    resident.stop(Project.find(Path.cwd()))


@main.command("fmt", hidden=True)
@click.argument("spec")
@click.argument("numbers", nargs=-1, type=float)
def format_numbers(spec: str, numbers: tuple[float, ...]) -> None:
    """Serves `fmt` in a plain R session."""
    from chiffres.base.formats import display
    from chiffres.kernel.recording import scalar

    try:
        for number in numbers:
            click.echo(display(scalar(number), spec, language_of(Path.cwd())))
    except ValueError as error:
        raise click.ClickException(str(error)) from None


@main.command()
@click.argument(
    "folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
def init(folder: Path) -> None:
    """Add the extension to the Quarto project in FOLDER, or update it."""
    from chiffres.adoption.init import init

    next_step = "next: chiffres accept, then quarto render; or chiffres adopt, for an existing book"
    click.echo("\n".join([*init(folder), next_step]))


@main.command("pre-render", hidden=True)
def pre_render() -> None:
    from chiffres.render.pre_render import pre_render

    report, may_go_on = pre_render(Project.find(Path.cwd()))
    if report.findings or report.counts:
        click.echo(report.render(), err=True)
    sys.exit(0 if may_go_on else 1)


@main.command("post-render", hidden=True)
def post_render() -> None:
    from chiffres.render.handover import is_strict
    from chiffres.render.post_render import post_render

    project = Project.find(Path.cwd())
    report = post_render(project)
    if report.findings:
        click.echo(report.render(), err=True)
        sys.exit(1 if is_strict(project) else 0)


@main.command("pre-publish", hidden=True)
def pre_publish() -> None:
    """Checks the whole book, and the built pages too if Quarto will not render them all."""
    from chiffres.gate.checks import check_sources
    from chiffres.render.up_to_date import check_published

    book = open_book()
    report, invocation = check_sources(book), book.project.invocation
    if not (book.faults or invocation.renders_all):
        report.findings += check_published(book)
    click.echo(report.render(), err=True)
    sys.exit(1 if report.findings else 0)
