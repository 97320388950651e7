"""`./livre exam`: checks the arguments, then writes the exam's folder."""

import re
import secrets
import shutil
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from cours.bank import moodle, paper, pdf
from cours.bank.catalogue import CHAPTER_OF, ROOT, load
from cours.bank.exam import Exam, write_note, write_table

LAST_CHAPTER = max(CHAPTER_OF.values())
MOST_COPIES, LONGEST_TITLE = 500, 100
# A build publishes, empties or rewrites these folders.
NOT_FOR_EXAMS = ("_book", "theme", "telechargements", "donnees", ".chiffres", ".quarto", ".git")
# A student can try every seed below this until one gives their own copy.
GUESSABLE = 10**9


def chapters_in(text: str) -> list[int]:
    """The chapters of "1-3,7", in order."""
    chapters: set[int] = set()
    for part in text.split(","):
        if not (span := re.fullmatch(r"\s*([0-9]{1,4})\s*(?:[-–]\s*([0-9]{1,4})\s*)?", part)):
            raise click.UsageError(f"--chapters: cannot read '{text}'; write 4, 1-5 or 1-3,7")
        first, last = int(span[1]), int(span[2] or span[1])
        if not 1 <= first <= last <= LAST_CHAPTER:
            known = f"chapters 1 to {LAST_CHAPTER}, in rising order"
            raise click.UsageError(f"--chapters: cannot take '{part}'; the bank has {known}")
        chapters.update(range(first, last + 1))
    return sorted(chapters)


def exercises_in(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name not in CHAPTER_OF:
            close = get_close_matches(name, CHAPTER_OF, n=1)
            advice = f"did you mean {close[0]}?" if close else "--list gives their names"
            raise click.UsageError(f"--exercises: no exercise is named '{name}'; {advice}")
        if names.count(name) > 1:
            raise click.UsageError(f"--exercises: '{name}' is given twice")
    return names


def heading_of(title: str | None) -> str:
    heading = " ".join((title or "").split()) or "Examen de classification"
    if len(heading) > LONGEST_TITLE or not heading.isprintable():
        raise click.UsageError(f"--title: give at most {LONGEST_TITLE} printable characters")
    return heading


def check_time(names: list[str], minutes: int, what: str) -> None:
    if not paper.fits(names, minutes):
        need = f"{what} takes {paper.time_for(names)} minutes"
        raise click.UsageError(f"{minutes} minutes are too few: {need}. Raise --minutes")


def check_folder(out: Path) -> None:
    for name in NOT_FOR_EXAMS:
        if out.resolve().is_relative_to((ROOT / name).resolve()):
            raise click.UsageError(f"--out: {name}/ belongs to the book; choose another folder")
    if out.is_dir() and any(out.iterdir()):
        raise click.UsageError(f"--out: {out} is not empty, and is left as it is; name a new one")


def write_folder(exam: Exam, out: Path, has_moodle: bool) -> None:
    """The files are made elsewhere, so that a failure or Ctrl+C leaves no half of an exam."""
    check_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pdf.write(exam, folder)
        write_table(exam, folder / "reponses.csv")
        write_note(exam, folder / "LISEZMOI.txt", has_moodle)
        if has_moodle:
            moodle.write(exam, folder / "moodle.xml")
        check_folder(out)
        with (out / ".gitignore").open("x") as ignored:
            ignored.write("*\n")
        for path in folder.iterdir():
            shutil.move(path, out)


def describe(names: list[str]) -> str:
    lines = [f"{'chapter':>7}  {'name':<24}{'minutes':>7}{'points':>8}  title"]
    for name, each in ((name, load(name)) for name in names):
        numbers = f"{each.minutes:>7}{each.points:>8}"
        lines.append(f"{CHAPTER_OF[name]:>7}  {name:<24}{numbers}  {each.title}")
    return "\n".join(lines)


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--chapters", metavar="1-3,7", help="Draw the exercises from these chapters.")
@click.option(
    "--preset",
    type=click.Choice(list(paper.PRESETS)),
    help="partiel: chapters 1-5 in 90 minutes. final: chapters 1-11 in 120.",
)
@click.option("--exercises", metavar="NAME,NAME", help="Take these exercises, in this order.")
@click.option("--minutes", type=click.IntRange(1, 600), help="The exam's length; usually 90.")
@click.option("--copies", type=click.IntRange(1, MOST_COPIES), default=1, help="One a student.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A new folder.")
@click.option("--title", help="The heading of each copy.")
@click.option(
    "--lang",
    type=click.Choice(["python", "r"], case_sensitive=False),
    default="python",
    help="The language of the listings; python by default.",
)
@click.option("--moodle", "has_moodle", is_flag=True, help="Also write a Moodle question bank.")
@click.option("--seed", type=click.IntRange(0), help="Repeat an exam. By default one is drawn.")
@click.option("--list", "lists", is_flag=True, help="List the bank, and write nothing.")
def main(
    chapters: str | None,
    preset: str | None,
    exercises: str | None,
    minutes: int | None,
    copies: int,
    out: Path | None,
    title: str | None,
    lang: str,
    has_moodle: bool,
    seed: int | None,
    lists: bool,
) -> None:
    """Write an exam with other data for each student, its keys and a table of answers."""
    if lists:
        click.echo(describe(list(CHAPTER_OF)))
        return
    if [chapters, preset, exercises].count(None) != 2:
        raise click.UsageError("give exactly one of --chapters, --preset and --exercises")
    if out is None:
        raise click.UsageError("give --out, the folder to write")
    seed = secrets.randbits(63) if seed is None else seed
    if exercises is not None:
        names = exercises_in(exercises)
        minutes = minutes or paper.time_for(names)
        check_time(names, minutes, "this choice")
    else:
        ready = paper.PRESETS.get(preset or "")
        numbers = list(ready.chapters) if ready else chapters_in(chapters or "")
        minutes = minutes or (ready.minutes if ready else paper.usual_time(numbers))
        title = title or (ready.title if ready else None)
        check_time(paper.shortest(numbers), minutes, "one exercise of each chapter")
        names = paper.choose(numbers, minutes, seed)
    exam = Exam(heading_of(title), names, minutes, copies, lang, seed)
    try:
        write_folder(exam, out, has_moodle)
    except OSError as error:
        raise click.ClickException(f"cannot write {error.filename}: {error.strerror}") from None
    click.echo(describe(names))
    click.echo(f"About {paper.work(names)} minutes of work, for a stated time of {minutes}.")
    click.echo(f"Wrote {copies} {'copies' if copies > 1 else 'copy'} in {out}")
    click.echo(f"Seed: {seed} (also in LISEZMOI.txt; keep it from the students)")
    if seed < GUESSABLE:
        click.echo("So small a seed can be guessed: for a real exam, leave --seed out.", err=True)


if __name__ == "__main__":
    main(prog_name="./livre exam")
