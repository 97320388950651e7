"""The one record of what the output folder holds, and of what it was made from.

It is stored in two files, because the output folder gets published:

- `.chiffres.json`, in the output folder, holds only digests and relative names. Every render
  updates it, a plain `quarto render` included, and it is valid on any machine.
- `.chiffres/renders` holds what `chiffres build` traced: paths and variables of this machine.
  It is ignored once another render has changed the first file.
"""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from chiffres.base.files import file_digest, read_pickled, write_if_changed, write_pickled
from chiffres.base.memo import tool_digest
from chiffres.project.configuration import Project
from chiffres.render.exports import Exports
from chiffres.trace.footprint import Footprint
from chiffres.trace.variables import Variables

OUTPUTS_FILE, RENDERS_FILE = ".chiffres.json", "renders"
# In `made_from`, the two keys that are not chapters.
SETTINGS, DRAFT = "the project's settings", "draft"


@dataclass
class Render:
    """The last traced render of one format."""

    footprint: Footprint
    variables: Variables
    outputs: list[str]
    # False from the start of the next render, which may fail or be killed.
    is_complete: bool = True
    # For a site that can be rendered page by page: the files that each reader (see reads.py)
    # depends on, and what each chapter gives to the others.
    readers: dict[str, list[str]] = field(default_factory=dict)
    exports: dict[str, Exports] = field(default_factory=dict)


class Record:
    """Loaded from the project. A file that is missing or damaged counts as empty.

    Outputs are named relative to the output folder.
    """

    def __init__(self, project: Project) -> None:
        self.project, self.folder = project, project.output_dir
        # For each page or PDF: the digest of each chapter in it, and of the settings.
        self.made_from: dict[str, dict[str, str]] = {}
        # The digest of every file that a render left in the output folder.
        self.files: dict[str, str] = {}
        self.reload_outputs()
        # By format.
        self.renders: dict[str, Render] = read_pickled(
            self.project.state_dir / RENDERS_FILE, self._key(), {}
        )

    def _key(self) -> str:
        return tool_digest() + file_digest(self.folder / OUTPUTS_FILE)

    def reload_outputs(self) -> None:
        """Call it after Quarto has run: the post-render script writes from another process."""
        try:
            stored = json.loads((self.folder / OUTPUTS_FILE).read_bytes())
            self.made_from, self.files = stored["made_from"], stored["files"]
        except (OSError, ValueError, KeyError, TypeError):
            self.made_from, self.files = {}, {}

    def save_outputs(self) -> None:
        """Writes the record's file in the output folder."""
        stored = {"made_from": self.made_from, "files": self.files}
        write_if_changed(self.folder / OUTPUTS_FILE, json.dumps(stored, indent=1, sort_keys=True))

    def save_renders(self) -> None:
        """Writes the traced renders. They hold until the output folder's file changes."""
        write_pickled(self.project.state_dir / RENDERS_FILE, self.renders, self._key())

    def present(self) -> set[str]:
        """The files in the output folder. If that is the project's root, the known outputs only."""
        if self.folder == self.project.root:
            return {name for name in self.made_from if (self.folder / name).is_file()}
        paths = (f"{parent}/{name}" for parent, _, names in os.walk(self.folder) for name in names)
        files = filter(os.path.isfile, paths)
        return {path.removeprefix(f"{self.folder}/") for path in files} - {OUTPUTS_FILE}

    def written_since(self, moment: float) -> list[str]:
        """The files of the output folder that were written at this time or later."""
        return sorted(n for n in self.present() if (self.folder / n).stat().st_ctime >= moment)

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.made_from.pop(name, None)
            self.files.pop(name, None)

    def altered_files(self) -> dict[str, str]:
        """For each file that is not as a render left it, a sentence that says how."""
        present, altered = self.present(), {}
        for name in sorted(present | set(self.files)):
            if name not in present:
                altered[name] = "this file was built, and is gone"
            elif name not in self.files:
                altered[name] = "no render wrote this file"
            elif self.files[name] != self.project.memos.file_digest(self.folder / name):
                altered[name] = "this file was edited after it was built"
        return altered
