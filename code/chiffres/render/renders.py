"""What `build` knows of its last render of each part. It is kept out of the published folder."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from chiffres.base.files import file_digest, write_if_changed
from chiffres.project.configuration import Project
from chiffres.render.manifest import NAME
from chiffres.run.environment import plain_python_path
from chiffres.run.inputs import Inputs
from chiffres.trace.disk import READ, Disk, is_outside
from chiffres.trace.footprint import Footprint
from chiffres.trace.variables import OF_THE_SESSION, Variables

FILE = "renders.json"
# The files in which an author may ask for a variable: pages, filters, hooks and settings.
ASKING_SUFFIXES = (".qmd", ".md", ".lua", ".py", ".r", ".ts", ".sh", ".yml", ".yaml")


def render_environment(project: Project) -> dict[str, str]:
    path = plain_python_path(os.environ.get("PYTHONPATH", ""), project.root)
    return os.environ | {"PYTHONPATH": path}


def _is_asked_for(variable: str, footprint: Footprint, project: Project) -> bool:
    """Whether a file of the project that the render read has the name in quotes, or after `env`."""
    asking = re.compile(rf"""(["'$]|\$\{{|\benv\s+){re.escape(variable)}\b""")
    names = (name for name in footprint.paths[READ] if name.lower().endswith(ASKING_SUFFIXES))
    paths = (project.root / name for name in names if not is_outside(name))
    return any(asking.search(path.read_text(errors="replace")) for path in paths if path.is_file())


@dataclass
class Render:
    footprint: Footprint
    variables: Variables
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
                    name: Render(**render | vars(Inputs.from_json(render)))
                    for name, render in record["renders"].items()
                }

    def save(self) -> None:
        record = {"output": file_digest(self.project.output_dir / NAME), "renders": self.by_format}
        write_if_changed(self.project.state_dir / FILE, json.dumps(record, default=vars))

    def changed_variables(self, render: Render, disk: Disk) -> list[str]:
        variables, footprint = render.variables, render.footprint
        today, known = render_environment(self.project), len(variables.unused)
        changed = list(variables.changed(today, footprint, disk))
        # Quarto is given the session's variables, which count only if the author asks for them.
        for name in variables.differing(today):
            is_of_the_session = name != "_" and OF_THE_SESSION.fullmatch(name)
            if is_of_the_session and _is_asked_for(name, footprint, self.project):
                changed.append(f"${name}")
        if len(variables.unused) > known:
            self.save()
        return changed

    def changed_reads(self, render: Render) -> list[str]:
        disk = Disk(self.project)
        return [*render.footprint.changed_paths(disk), *self.changed_variables(render, disk)]
