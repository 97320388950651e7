"""Runs a stage, and makes a cache entry of each of its runs."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from chiffres.base.files import ABSENT
from chiffres.base.findings import BookError, Finding
from chiffres.kernel.variables import FRONT_MATTER
from chiffres.project.configuration import Project
from chiffres.run.chance import why_volatile
from chiffres.run.execute import execute
from chiffres.run.execution import Run
from chiffres.run.inputs import Inputs
from chiffres.run.results import CODE_SUFFIXES, Result, portable_digest
from chiffres.run.sharing import Stage, Turns, digest_of
from chiffres.run.store import Entry, Store
from chiffres.run.units import Unit
from chiffres.trace.disk import EXAMINED, LISTED, READ, WRITTEN, Disk, is_outside
from chiffres.trace.footprint import Footprint


def run_stage(stage: Stage, store: Store, stop: threading.Event) -> dict[Unit, Entry]:
    """A unit that fails gets an entry too, with its failure in place of a result."""
    project, turns, started = store.project, Turns(stage), time.time()

    def run_one(unit: Unit) -> Run:
        try:
            return execute(unit, project, stop, turns)
        except BookError as error:
            return Run(failure=error)
        finally:
            turns.end(unit)

    with ThreadPoolExecutor(len(stage)) as pool:
        runs = dict(zip(stage, pool.map(run_one, stage), strict=True))
    inputs = {
        unit: Inputs.of(unit, project, run.trace, run.report, run.home)
        for unit, run in runs.items()
        if run.trace and run.report
    }
    written = {name for each in inputs.values() for name in each.footprint.paths[WRITTEN]}
    entries = {}
    for unit, run in runs.items():
        entry = entries[unit] = Entry(store.command, digest_of(stage), inputs=inputs.get(unit))
        footprint = inputs[unit].footprint if run.trace else None
        if run.failure:
            fix = (
                _how_to_get_data(footprint, project, run.failure.finding) or run.failure.finding.fix
            )
            entry.failure = replace(run.failure.finding, fix=fix)
        else:
            entry.result = _result(unit, run, footprint, written, store)
        if footprint and run.trace:
            footprint.invalidate(
                footprint.changed_during(run.trace, Disk(project), started, written)
            )
        entry.seconds, entry.spared_seconds = time.time() - started, run.spared
        entry.resumed_after = str(run.resumed_after or "")
    return entries


def _absent(footprint: Footprint) -> set[str]:
    return {name for name, state in footprint.paths[EXAMINED].items() if state == ABSENT}


def _how_to_get_data(footprint: Footprint | None, project: Project, failure: Finding) -> str:
    absent = _absent(footprint) if footprint else set()
    if listed := [name for name in project.missing_data if name in absent]:
        return project.optional_data[listed[0]]
    said = " ".join([failure.message, *failure.context])
    for name in sorted(absent):
        if not is_outside(name) and Path(name).suffix and Path(name).name in said:
            return (
                f"{name} is missing. If some machines lack it, add 'chiffres: {{optional-data: "
                f"{{{name}: how to get it}}}}' to {project.config_file}, and accept where it is"
            )
    return ""


def _result(
    unit: Unit, run: Run, footprint: Footprint | None, written: set[str], store: Store
) -> Result:
    project = store.project
    if footprint:
        files = _files_used(unit, footprint, written, project)
        own = [n for n in footprint.paths[WRITTEN] if not is_outside(n)]
    else:
        files, own = _files_named(unit, store), []
    has_read_metadata = run.report and FRONT_MATTER in run.report["variables"]
    return Result(
        unit.key_with_front_matter if has_read_metadata else unit.key,
        dict(sorted(files.items())),
        store.versions.versions_of(run.report["packages"] if run.report else []),
        [name for name in own if (project.root / name).is_file()],
        run.steps,
        run.page,
        why_volatile(unit.steps, run.steps, run.trace, project.root),
    )


def _files_used(
    unit: Unit, footprint: Footprint, written: set[str], project: Project
) -> dict[str, str]:
    """The project's files that the result rests on, with digests that hold on any machine."""
    root, files = project.root, {}
    for use in (READ, LISTED):
        for name, state in footprint.paths[use].items():
            if not is_outside(name) and (name not in written or name in project.optional_data):
                is_plain = use == READ and not name.lower().endswith(CODE_SUFFIXES)
                files[name] = state if is_plain else portable_digest(root / name)
    paths = (root / name for name in files if name.lower().endswith(CODE_SUFFIXES))
    helpers = [path.read_text(errors="replace") for path in paths if path.is_file()]
    # Code tries any text as a path, secrets included, and these names may be committed.
    code = "\n".join([*(step.code for step in unit.steps), *helpers])
    for name in _absent(footprint):
        is_spelled = "." in name and Path(name).name in code and "__init__" not in name
        if not is_outside(name) and (is_spelled or name in project.optional_data):
            files[name] = ABSENT
    return files


def _files_named(unit: Unit, store: Store) -> dict[str, str]:
    """Without a trace: the files of the committed result, and optional data that the code names."""
    project, committed = store.project, store.committed(unit)
    code = "\n".join(step.code for step in unit.steps)
    names = {name for name in project.optional_data if Path(name).name in code}
    names.update(committed.files if committed else ())
    return {name: portable_digest(project.root / name) for name in names}
