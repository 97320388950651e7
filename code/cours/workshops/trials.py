"""Runs programs through the page's own trial.py and trial.R, in this machine's Python and R."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

HERE = Path(__file__).parent
PRACTICE = HERE.parents[2] / "theme/site/js/practice"
SCRIPTS = {"python": PRACTICE / "trial.py", "r": PRACTICE / "trial.R"}
COMMANDS = {
    "python": [sys.executable, "-I", str(HERE / "run_jobs.py")],
    "r": ["Rscript", "--vanilla", str(HERE / "run_jobs.R")],
}
# As in the page: English messages, UTF-8, and no time spent compiling R code that runs briefly.
VARIABLES = {"LC_ALL": "C.UTF-8", "LANGUAGE": "en", "R_ENABLE_JIT": "0"}
MOST_SECONDS = 120


@dataclass(frozen=True)
class Job:
    """Programs that each define the function `name`, and the calls to try on each."""

    name: str
    programs: list[str]
    calls: list[str]


def run(language: str, jobs: list[Job]) -> list[list[list[str]]]:
    """For each job and each of its programs, the trial's reports, which verdict.js describes.

    All run in one new process. Raises subprocess.TimeoutExpired after `MOST_SECONDS`.
    """
    with tempfile.TemporaryDirectory() as folder:
        asked, answered = Path(folder, "jobs.json"), Path(folder, "reports.json")
        asked.write_text(json.dumps([asdict(job) for job in jobs]), encoding="utf-8")
        subprocess.run(
            [*COMMANDS[language], SCRIPTS[language], asked, answered],
            env=os.environ | VARIABLES,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            timeout=MOST_SECONDS,
            check=True,
        )
        return list(json.loads(answered.read_bytes()))
