"""What passes between `build`, Quarto, and the two scripts that Quarto starts for each render."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, cast

from chiffres.base.files import read_pickled, write_pickled
from chiffres.base.memo import tool_digest
from chiffres.project.configuration import Project
from chiffres.render.expected import Expected
from chiffres.render.origins import Origins

FILE = "handover"
# Set by `build` when it renders a site page by page.
ONE_OF_MANY = "CHIFFRES_ONE_OF_MANY"
# Set when the engine starts a script for one page, because Quarto did not.
FROM_ENGINE = "CHIFFRES_FROM_ENGINE"
# Set when the engine wants a page as a notebook, for another page to embed: where to write it.
EMBED = "CHIFFRES_EMBED"


@dataclass
class WovenChapter:
    digest: str
    # As text, for the notice on a draft. Empty if it has none.
    findings: str
    expected: Expected
    # By language, if the PDF has editions and this render may write it.
    editions: dict[str, Expected] = field(default_factory=dict)


@dataclass
class Handover:
    """What the pre-render script tells the post-render script, which does not open the book."""

    # The engine's identifier for this render.
    session: str | None = None
    started: float = 0
    settings_digest: str = ""
    # Every page of the book, in order.
    pages: list[str] = field(default_factory=list)
    chapters: dict[str, WovenChapter] = field(default_factory=dict)
    origins: Origins = field(default_factory=dict)

    @classmethod
    def load(cls, project: Project) -> "Handover":
        """The last one that was saved, or an empty one."""
        return cast(Handover, read_pickled(project.state_dir / FILE, tool_digest(), cls()))

    def save(self, project: Project) -> None:
        write_pickled(project.state_dir / FILE, self, tool_digest())


def is_strict(project: Project) -> bool:
    """Whether a finding fails this render, as in a whole render or a publication.

    Other renders go on, and mark the page as a draft.
    """
    command = project.invocation.command
    renders_all = bool(os.environ.get("QUARTO_PROJECT_RENDER_ALL"))
    # Quarto says so too when the page that it is asked for is the project's only one.
    if project.invocation.files and len(project.chapters) == 1:
        renders_all = False
    return command == "publish" or (renders_all and command != "preview")


def files_of_render(kind: Literal["INPUT", "OUTPUT"]) -> list[str]:
    """The sources or the outputs of this render, as Quarto lists them for its scripts."""
    file = os.environ.get(f"QUARTO_USE_FILE_FOR_PROJECT_{kind}_FILES")
    if file and FROM_ENGINE not in os.environ:
        return Path(file).read_text(encoding="utf-8").splitlines()
    return os.environ.get(f"QUARTO_PROJECT_{kind}_FILES", "").splitlines()
