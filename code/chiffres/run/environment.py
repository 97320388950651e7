"""The environment variables of a kernel, the same whichever command starts it."""

import json
import os
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path

from chiffres.base.files import TOOL, digest
from chiffres.base.processor import PROCESSOR_VARIABLES, variables_for
from chiffres.kernel.variables import FRONT_MATTER, WITHHELD
from chiffres.project.configuration import Project
from chiffres.project.versions import Versions
from chiffres.run.units import Unit
from chiffres.trace.variables import OF_THE_SESSION

# One thread each: units already fill the cores, and sums then add up in one order everywhere.
FIXED = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "LC_ALL": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
    "LANGUAGE": "en",
    "TZ": "UTC",
    "COLUMNS": "80",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
    # R's cli would keep a thread, to tell progress bars when to redraw.
    "CLI_NO_THREAD": "1",
    # Matplotlib would write the time into each figure.
    "SOURCE_DATE_EPOCH": "0",
}
NOT_PASSED = ("QUARTO_PROJECT_", "CHIFFRES_", "PYTEST_", "TMPDIR")


def plain_python_path(text: str, start: Path, left_out: Collection[str] = ()) -> str:
    """A PYTHONPATH without the tool's own folder, whose spelling depends on how it was started."""
    folders = ((start / name).resolve() for name in text.split(os.pathsep) if name)
    others = (str(folder) for folder in folders if folder != TOOL.parent and folder.exists())
    return os.pathsep.join(folder for folder in others if folder not in left_out)


@cache
def _processor_variables(project: Project) -> dict[str, str]:
    return variables_for(project.processor, Versions(project).version("numpy"))


def kernel_environment(unit: Unit, project: Project) -> dict[str, str]:
    """Every variable that the unit's code can get, those of the session included."""
    variables = {
        name: text
        for name, text in project.environment.items()
        if not name.startswith(NOT_PASSED) and name not in PROCESSOR_VARIABLES
    }
    # The kernel adds the tool's own folder, and the project's.
    path = plain_python_path(variables.get("PYTHONPATH", ""), Path.cwd(), project.import_path)
    page = project.root / unit.chapter
    return (
        variables
        | FIXED
        | _processor_variables(project)
        | {
            "PYTHONPATH": path,
            "QUARTO_PROJECT_ROOT": str(project.root),
            "QUARTO_DOCUMENT_PATH": str(page.parent),
            "QUARTO_DOCUMENT_FILE": page.name,
            FRONT_MATTER: digest(unit.front_matter),
        }
    )


def withholding_the_session(environment: dict[str, str]) -> dict[str, str]:
    """With the session's variables packed into one, which only the kernel itself unpacks."""
    withheld = {
        name: text
        for name, text in environment.items()
        if OF_THE_SESSION.fullmatch(name) and name not in FIXED
    }
    passed = {name: text for name, text in environment.items() if name not in withheld}
    return passed | {WITHHELD: json.dumps(withheld)}
