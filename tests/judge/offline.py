"""The page's judge without a browser: trial.py and trial.R run natively, and verdict.js under Node."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from cours.workshops import Version, trials

IN_NODE = """
const { readFileSync } = require("node:fs");
globalThis.window = globalThis;
require(process.argv[1]);
const judged = JSON.parse(readFileSync(0, "utf8")).flatMap(({ cases, runs }) =>
  runs.map(async (reports) => {
    const engine = { fetchCases: () => cases, run: () => reports };
    const { wrong, ...verdict } = await judge(engine, "", {});
    return { ...verdict, failed: wrong.length, shown: wrong[0]?.call ?? "" };
  }),
);
Promise.all(judged).then((verdicts) => console.log(JSON.stringify(verdicts)));
"""


@dataclass(frozen=True)
class Verdict:
    """As verdict.js describes it, but for the failing cases: their count, and the call that is shown."""

    error: str
    isDefined: bool
    total: int
    mistake: int
    advice: str
    failed: int
    shown: str

    @property
    def is_right(self):
        return self.isDefined and not self.error and not self.failed


def published(version: Version):
    """The file of cases that the page fetches."""
    return json.loads(Path(version.file).read_bytes())


def judge(language, attempts, every=1):
    """For each (version, programs), a verdict on each program. `every` keeps one case in so many."""
    files = [published(version) for version, _ in attempts]
    kept = [
        {
            "cases": file["cases"][::-every][::-1],
            "mistakes": [m[::-every][::-1] for m in file["mistakes"]],
        }
        for file in files
    ]
    jobs = [
        trials.Job(version.function, list(programs), [case["call"] for case in cases["cases"]])
        for (version, programs), cases in zip(attempts, kept, strict=True)
    ]
    asked = [
        {"cases": cases, "runs": runs}
        for cases, runs in zip(kept, trials.run(language, jobs), strict=True)
    ]
    command = ["node", "--eval", IN_NODE, trials.PRACTICE / "verdict.js"]
    verdicts = iter(json.loads(subprocess.check_output(command, input=json.dumps(asked).encode())))
    return [[Verdict(**next(verdicts)) for _ in job.programs] for job in jobs]
