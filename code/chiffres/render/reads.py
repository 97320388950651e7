"""The files that a traced render read, grouped by the process that read them.

Here, a "reader" names such a process: a chapter, for the Pandoc that made its page, or else one of
the four names below.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import cache_from_source
from pathlib import Path
from urllib.parse import unquote

from chiffres.base.files import Folders
from chiffres.gate.frozen import FROZEN
from chiffres.gate.lock import LOCK
from chiffres.project import quarto_private
from chiffres.project.configuration import Project
from chiffres.project.versions import Versions
from chiffres.run.environment import plain_python_path
from chiffres.run.store import COMMITTED
from chiffres.trace import marks
from chiffres.trace.disk import Disk
from chiffres.trace.footprint import Footprint
from chiffres.trace.reader import Trace, TraceReader
from chiffres.trace.variables import Variables

PAGE_MARK = re.compile(f'"{marks.PAGE}([^"]*)"')
PANDOC = re.compile(r'execve\("[^"]*/pandoc"')
# Quarto itself, until every page is made.
QUARTO = "/quarto"
# Quarto afterwards, when it copies the files that the pages name.
COPIES = "/copies"
# Our pre-render and post-render scripts, with the book's hooks.
SCRIPTS = "/scripts"
# Any other process, such as Typst.
OTHERS = "/others"


def render_environment(project: Project) -> dict[str, str]:
    """Today's variables, in the form in which those of two renders are compared."""
    path = plain_python_path(os.environ.get("PYTHONPATH", ""), project.root)
    variables = os.environ | {"PYTHONPATH": path}
    # An R editor exports R_HOME. It changes nothing if it is the home of the R on the PATH.
    if "R_HOME" in variables and variables["R_HOME"] == Versions(project).r_home:
        del variables["R_HOME"]
    return variables


def _by_reader(lines: list[str], project: Project) -> Iterator[tuple[str, str]]:
    """Each line of the trace, after its reader.

    Quarto makes one page at a time, and then moves them all to the output folder.
    """
    readers: dict[str, str] = {}
    quarto, page, end = "", "", len(lines)
    moves = re.compile(rf'rename.*, "[^"]*/{re.escape(project.output_dir.name)}/')
    for number, line in enumerate(lines):
        process = line.partition(" ")[0]
        if mark := PAGE_MARK.search(line):
            quarto, page, end = process, unquote(mark[1]), len(lines)
        elif f'"{marks.SCRIPT}"' in line:
            readers[process] = SCRIPTS
        elif page and PANDOC.search(line):
            readers[process] = page
        elif page and process == quarto and moves.search(line):
            page, end = "", number
    for number, line in enumerate(lines):
        if (process := line.partition(" ")[0]) == quarto:
            yield QUARTO if number < end else COPIES, line
        else:
            yield readers.get(process, OTHERS), line


def traces_in(log: Path, project: Project) -> dict[str, Trace]:
    """The trace of each reader, from strace's log. Empty if nothing was traced."""
    if not log.exists():
        return {}
    lines: dict[str, list[str]] = defaultdict(list)
    text = log.read_text(encoding="ascii", errors="replace")
    for reader, line in _by_reader(text.split("\n"), project):
        lines[reader].append(line)
    return {reader: TraceReader(log, project.root).take(own) for reader, own in lines.items()}


@dataclass
class Reads:
    """What one render read. `scratch` was its temporary folder, and `started` its start time."""

    project: Project
    traces: dict[str, Trace]
    scratch: Path
    started: float

    def __post_init__(self) -> None:
        project, root = self.project, self.project.root
        self.ignored = [self.scratch, root / quarto_private.FOLDER, root / ".git"]
        # A trace names a file as it was asked for, or by the real path of its folder.
        for folder in quarto_private.cache_folders():
            self.ignored += [folder, folder.resolve()]
        if project.output_dir != root:
            self.ignored.append(project.output_dir)
        self.ignored += [project.state_dir / name for name in ("woven", "render.lock")]
        self.from_hooks = self.traces.get(SCRIPTS, Trace()).written
        self.written = {path for trace in self.traces.values() for path in trace.written}
        self.inputs = {reader: self._inputs(reader) for reader in self.traces}

    def _inputs(self, reader: str) -> Trace:
        """The paths on which the reader's output depends.

        Files that were only examined are left out, since Quarto examines every file of a project.
        Files that the render wrote are left out too, except a hook's that another reader read.
        """
        trace, root, ignored = self.traces[reader], self.project.root, [*self.ignored]
        made = self.written if reader == SCRIPTS else self.written - self.from_hooks
        if reader == SCRIPTS:
            # These matter to the gate alone, which a build runs whether or not it renders.
            ignored += [self.project.state_dir, root / LOCK, root / FROZEN, root / COMMITTED]
        skipped, project = Folders(*ignored), Folders(root)

        def kept(paths: set[str]) -> set[str]:
            return {path for path in paths if path not in skipped}

        read = set(filter(os.path.isfile, kept(trace.read - made)))
        # Python only examines a module's source when it reads the bytecode in its place.
        read |= {
            path
            for path in kept(trace.examined)
            if path.endswith(".py") and cache_from_source(path) in trace.read
        }
        absent = {p for p in kept(trace.absent) if p in project and not os.path.lexists(p)}
        return Trace(read=read, listed=kept(trace.listed) - {str(root)}, absent=absent)

    def _listed(self, reader: str) -> set[str]:
        """The folders that files were read from, and that the render does not write to."""
        read = (path for each in self.inputs.values() for path in each.read)
        folders = set(map(os.path.dirname, read)) - set(map(os.path.dirname, self.written))
        return self.inputs[reader].listed & folders

    def name_of(self, path: str) -> str:
        """The path as a footprint names it."""
        return path.removeprefix(f"{self.project.root}/")

    def footprint(self, earlier: Footprint | None = None) -> Footprint:
        """The inputs of every reader, with their states now.

        After a render of one page, pass the site's footprint as `earlier` to add to it.
        """
        disk = Disk(self.project)
        whole = Trace()
        if earlier:
            whole.read.update(map(disk.path, earlier.installed))
        for reader, inputs in self.inputs.items():
            whole.read |= inputs.read
            whole.absent |= inputs.absent
            if not (earlier and reader in (QUARTO, COPIES, OTHERS)):
                whole.listed |= self._listed(reader)
        footprint = Footprint.of(whole, disk, [])
        written = set(map(self.name_of, self.written))
        footprint.invalidate(footprint.changed_during(whole, disk, self.started, written))
        if earlier:
            for use, states in earlier.paths.items():
                footprint.paths[use] = states | footprint.paths[use]
        return footprint

    def variables(self) -> Variables:
        return Variables.of(render_environment(self.project))

    def readers(self, footprint: Footprint) -> dict[str, list[str]]:
        """For each reader, the names of this footprint that it depends on."""
        known = {name for states in footprint.paths.values() for name in states}
        return {
            reader: sorted(known & set(map(self.name_of, each.read | each.absent | each.listed)))
            for reader, each in self.inputs.items()
        }

    def leaves_files_for_other_pages(self) -> bool:
        """Whether a page left a file in the project, as a filter that builds an index does."""
        traces = (t for r, t in self.traces.items() if r not in (QUARTO, COPIES, SCRIPTS))
        project, ignored = Folders(self.project.root), Folders(*self.ignored)
        written = (path for trace in traces for path in trace.written if path in project)
        return any(
            path not in ignored and "/__pycache__/" not in path and Path(path).is_file()
            for path in written
        )
