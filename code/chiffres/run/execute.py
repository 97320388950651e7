"""Runs one unit in a kernel, from its top or from a checkpoint."""

import importlib.util
import re
import threading

from chiffres.base.findings import BookError
from chiffres.kernel.protocol import Start
from chiffres.project.configuration import Project
from chiffres.project.versions import Versions
from chiffres.run.cells import run_cells
from chiffres.run.driver import Kernel
from chiffres.run.execution import Execution, Run
from chiffres.run.knitting import add_format, knit
from chiffres.run.resume.checkpoints import Checkpoints
from chiffres.run.sharing import Turns
from chiffres.run.units import Unit

LEAST_FOR_R = {"R": ("r:base", (4, 3)), "rpy2": ("rpy2", (3, 6))}


def execute(unit: Unit, project: Project, stop: threading.Event, turns: Turns) -> Run:
    """A chunk's error comes back in the run. A kernel that dies or times out raises BookError.

    R code runs once for all formats, unless it asks which one it serves.
    """
    if unit.language != "r":
        return _run_once(unit, project, stop, turns, [])
    _check_r_versions(unit, Versions(project))
    formats = unit.settings["formats"]
    run = _run_once(unit, project, stop, turns, formats)
    asked = [event.pop("asked_format") for event in run.page if event["type"] == "headers"]
    if not run.failure and any(asked):
        for rank, format in enumerate(formats[1:], 1):
            add_format(run, _run_once(unit, project, stop, turns, [format]), rank, unit)
    return run


def _run_once(
    unit: Unit, project: Project, stop: threading.Event, turns: Turns, formats: list[str]
) -> Run:
    # A checkpoint knows nothing of what the other language did to its files.
    is_resumable = formats == unit.settings.get("formats", []) and not turns.is_shared
    checkpoints = Checkpoints(unit, project, is_resumable)
    # As in Quarto, R starts at the root, where its profile is, and knitr moves it.
    folder = project.root if unit.language == "r" else project.root / unit.directory
    with checkpoints.kernel(folder, stop) as kernel:
        run = Run(home=kernel.home, spared=checkpoints.spared)
        if checkpoints.resumed_after >= 0:
            run.resumed_after = unit.steps[checkpoints.resumed_after].place()
        _start(kernel, unit, project)
        execution = Execution(unit, project.root, kernel, checkpoints, turns, run)
        if unit.language == "r":
            knit(execution, formats)
        else:
            run_cells(execution)
        kernel.begin(unit.place)
        run.report = kernel.report()
        run.trace = kernel.reader.read()
    return run


def _start(kernel: Kernel, unit: Unit, project: Project) -> None:
    settings: Start = {
        "language": unit.language,
        "lang": unit.lang,
        "setup": unit.settings,
        "path": project.import_path,
        "share": str(project.quarto.share),
        "directory": str(project.root / unit.directory),
        "shifts_seeds": any("seed_run" in step.request for step in unit.steps),
    }
    kernel.begin(unit.place)
    try:
        kernel.events("start", settings)
    except BookError as error:
        fix = ""
        if unit.language == "r":
            fix = "R chunks need R on the PATH, with the rmarkdown package"
            if importlib.util.find_spec("rpy2") is None:
                fix = "R chunks need rpy2: install chiffres[r]"
        raise kernel.fault(f"cannot start {unit.language}: {error.finding.message}", fix) from None


def _check_r_versions(unit: Unit, versions: Versions) -> None:
    for name, (package, least) in LEAST_FOR_R.items():
        found = versions.version(package)
        numbers = tuple(map(int, re.findall(r"\d+", found)))
        if numbers and numbers < least:
            needed = ".".join(map(str, least))
            message = f"R chunks need {name} {needed} or later, and this is {name} {found}"
            raise BookError(unit.place, message, f"upgrade {name}", "execution")
