"""A reveal.js deck for each chapter, cut from its rendered page, whose numbers the gate has read.

`selection` chooses what each slide holds, and `deck` writes the page. theme/site/ has deck.html,
css/deck.css and js/deck.js.
"""

from functools import partial
from pathlib import Path

from chiffres import Project, file_digest, write_if_changed
from cours.site.plan import Page
from cours.site.search import parsed
from cours.site.slides import deck

FOLDER, TEMPLATE = "diapositives", "theme/site/deck.html"


def _write(page: Page, template: Path, output: Path, target: Path) -> list[Path]:
    tree = parsed(output / page.href)
    write_if_changed(target, deck.html_of(page, tree, template.read_text(encoding="utf-8")))
    return [target]


def update(project: Project, pages: list[Page], output: Path) -> None:
    """Writes the decks whose page has changed, and removes those whose chapter is gone."""
    template = project.root / TEMPLATE
    code = [file_digest(path) for path in (template, *sorted(Path(__file__).parent.glob("*.py")))]
    chapters = [page for page in pages if page.has_goals and not page.is_appendix]
    targets = {output / FOLDER / Path(page.href).name: page for page in chapters}
    for target, page in targets.items():
        project.memos.keep_written(
            f"slides of {page.href}",
            [code, repr(page), file_digest(output / page.href), output.name],
            partial(_write, page, template, output, target),
        )
    for path in set(output.glob(f"{FOLDER}/*")) - set(targets):
        path.unlink()
