"""What `build` knows of its last render of each part. It is kept out of the published folder."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from chiffres.check.manifest import NAME
from chiffres.files import file_digest, write_if_changed
from chiffres.project import Project
from chiffres.run.environment import plain_python_path
from chiffres.run.footprint import READ, Disk, Footprint, settings_in

FILE = "renders.json"


class ProjectDisk(Disk):
    """Does not read again the project's large files that nothing has touched."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.root)
        self.digests = project.digests

    def state(self, use: str, name: str, modules: frozenset[str] = frozenset()) -> str:
        if use == READ and name[0] != "/":
            with suppress(OSError):
                return self.digests.of(self.root / name)
        return super().state(use, name, modules)


def settings_today(project: Project) -> dict[str, str]:
    path = plain_python_path(os.environ.get("PYTHONPATH", ""), project.root)
    return settings_in(os.environ | {"PYTHONPATH": path})


@dataclass
class Render:
    footprint: Footprint
    outputs: list[str]
    # False from the moment that another render of it starts, which may never end.
    is_complete: bool = True
    # For a site that can be rendered page by page, the files that each reader depends on.
    readers: dict[str, list[str]] = field(default_factory=dict)
    # And what each page gives to the others.
    reach: dict[str, dict[str, Any]] = field(default_factory=dict)


class Renders:
    """Empty once anything else has rendered, since that was not traced."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.by_format: dict[str, Render] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads((project.state_dir / FILE).read_bytes())
            if record["output"] == file_digest(project.output_dir / NAME):
                self.by_format = {
                    name: Render(**render | {"footprint": Footprint(**render["footprint"])})
                    for name, render in record["renders"].items()
                }

    def save(self) -> None:
        record = {"output": file_digest(self.project.output_dir / NAME), "renders": self.by_format}
        write_if_changed(self.project.state_dir / FILE, json.dumps(record, default=vars))

    def changed_variables(self, render: Render, disk: Disk) -> list[str]:
        footprint, known = render.footprint, len(render.footprint.unknown_to_it)
        changed = list(footprint.changed_variables(disk, settings_today(self.project), ""))
        if len(footprint.unknown_to_it) > known:
            self.save()
        return changed

    def changed_reads(self, render: Render) -> list[str]:
        disk = ProjectDisk(self.project)
        return [*render.footprint.changed_paths(disk), *self.changed_variables(render, disk)]
