"""The Python process of trials.py. Its arguments: trial.py, the file of jobs, the file to write."""

import json
import runpy
import sys
import warnings
from pathlib import Path

if __name__ == "__main__":
    script, asked, answered = sys.argv[1:]
    warnings.simplefilter("ignore")
    trial = runpy.run_path(script)["trial"]
    reports = [
        [trial(program, job["name"], job["calls"]) for program in job["programs"]]
        for job in json.loads(Path(asked).read_bytes())
    ]
    Path(answered).write_text(json.dumps(reports), encoding="utf-8")
