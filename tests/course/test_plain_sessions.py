"""Every chunk of a chapter, hidden ones too, runs in a session that knows nothing of the tool."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from chiffres import Project
from chiffres.parse.chapter import parse_chapter
from chiffres.parse.source import Source

ROOT = Path(__file__).resolve().parents[2]
COMMANDS = {"python": [sys.executable], "r": ["Rscript", "--vanilla"]}


def sessions():
    """Where all the code is shown and can be downloaded, test_notebooks.py runs it."""
    for name in Project.find(ROOT).chapters:
        chapter = parse_chapter(name, Source.read(ROOT, name))
        for language in COMMANDS:
            chunks = [c for c in chapter.chunks if c.code.language == language]
            if chunks and not (all(c.shown for c in chunks) and ".objectifs" in chapter.text):
                yield pytest.param(chapter, language, chunks, id=f"{Path(name).stem}-{language}")


@pytest.mark.parametrize(("chapter", "language", "chunks"), list(sessions()))
def test_a_chapter_runs_from_top_to_bottom(request, book, chapter, language, chunks, tmp_path):
    if "KaggleV2" in chapter.text and ".objectifs" in chapter.text:
        request.getfixturevalue("noshow_csv")
    script = tmp_path / "chapitre"
    drawing = ["pdf(NULL)"] * (language == "r")
    script.write_text("\n\n".join([*drawing, *(chunk.code.text for chunk in chunks)]), "utf-8")
    settings = {"MPLBACKEND": "agg", "OMP_NUM_THREADS": "1", "LC_ALL": "C.UTF-8"}
    settings["PYTHONPATH"] = f"{ROOT / 'code'}:{ROOT}"
    command = [*COMMANDS[language], script]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()[-2000:]
