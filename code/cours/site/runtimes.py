"""What the workshops need of the environment: Pyodide with NumPy, webR, and CodeMirror."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from chiffres import write_if_changed
from cours.site import copies

MODULES = Path(sys.prefix, "share/livre/node_modules")
WHEELS = Path(sys.prefix, "share/livre/wheels")
EDITOR = Path(__file__).parents[3] / "theme/editor.js"
INDEX = "moteurs.json"
PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
# The rest of webR is help pages, fonts and maps.
WEBR = ("webr.js", "webr-worker.js", "R.js", "R.wasm", "libRblas.so", "libRlapack.so")
# Pyodide's package holds no licence text. These are the same two texts.
MPL, PSF = MODULES / "axe-core/LICENSE", Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
# The notices of the libraries compiled into Pyodide, whose package holds none. They are the
# licence files of conda-forge's packages, and musl's is from Debian's `emscripten`, so versions and
# years may differ from Pyodide's. Emscripten's and HACL*'s are the MIT text under those projects'
# copyright lines. When Pyodide's pin changes, compare this list with the libraries that its
# `Makefile.envs` and `cpython/Setup.local` link.
INSIDE_PYODIDE = sorted(
    Path(__file__).with_name("inside_pyodide").glob("*.txt"), key=lambda path: path.name.lower()
)
NOTICES = """<h2>Python et R dans la page</h2>
<p>Les ateliers exécutent votre code avec les logiciels que voici.</p>
<h3>Pyodide et Python</h3>
<p>Pyodide {pyodide} est sous licence Mozilla Public License 2.0.
Voici <a href="https://github.com/pyodide/pyodide/tree/{pyodide}">son code source</a>.
Il contient CPython, sous la licence de la Python Software Foundation.</p>
{mpl}
{psf}
<p>Pyodide contient aussi SQLite, qui est dans le domaine public,
et les bibliothèques dont voici les notices.</p>
{libraries}
<h3>NumPy</h3>
<p>NumPy est sous licence BSD. Sa notice est suivie de celles du code qu’il inclut.</p>
{numpy}
<h3>webR et R</h3>
<p>webR {webr}, qui contient R, est distribué sous licence GNU GPL version 3.
Voici <a href="https://github.com/r-wasm/webr/tree/v{webr}">son code source</a>,
avec les scripts qui le construisent, et <a href="https://www.r-project.org">celui de R</a>.</p>
{gpl}
<h3>CodeMirror</h3>
<p>L’éditeur réunit ces paquets, sous licence MIT&nbsp;: {packages}.</p>
{codemirror}"""


def _package(name: str) -> Any:
    return json.loads((MODULES / name / "package.json").read_bytes())


def _wheel() -> Path:
    (wheel,) = WHEELS.glob("numpy-*.whl")
    return wheel


def editor_packages() -> list[str]:
    """Those that the editor imports, and those that they need."""
    names = re.findall(r'from "(@[\w-]+/[\w-]+)', EDITOR.read_text(encoding="utf-8"))
    for name in names:
        names += [
            needed for needed in _package(name).get("dependencies", ()) if needed not in names
        ]
    return sorted(set(names))


def sources() -> list[Path]:
    """The files on which the editor and the notices depend."""
    packages = [MODULES / name / "package.json" for name in (*editor_packages(), "pyodide", "webr")]
    return [Path(__file__), EDITOR, MPL, PSF, *INSIDE_PYODIDE, _wheel(), *packages]


def editor() -> bytes:
    """One plain script, which a page opened from the disk can load too."""
    command = [
        f"{sys.prefix}/bin/esbuild",
        str(EDITOR),
        "--bundle",
        "--minify",
        "--log-level=error",
    ]
    banner = "--banner:js=/* CodeMirror, MIT licence: see licences.html */"
    variables = os.environ | {"NODE_PATH": str(MODULES)}
    return subprocess.check_output([*command, banner], env=variables)


def _folded(title: str, *texts: str) -> str:
    quoted = "".join(f'<pre lang="en">{escape(text.strip())}</pre>' for text in texts)
    return f"<details><summary>{title}</summary>{quoted}</details>"


def _numpy_licences() -> Iterator[str]:
    with zipfile.ZipFile(_wheel()) as wheel:
        for entry in sorted(wheel.infolist(), key=lambda entry: entry.filename.count("/")):
            if ".dist-info/licenses/" in entry.filename and not entry.is_dir():
                yield wheel.read(entry).decode()


def notices() -> str:
    packages = editor_packages()
    mit = dict.fromkeys((MODULES / name / "LICENSE").read_text("utf-8") for name in packages)
    return NOTICES.format(
        pyodide=_package("pyodide")["version"],
        webr=_package("webr")["version"],
        mpl=_folded("La licence de Pyodide", MPL.read_text("utf-8")),
        psf=_folded("La licence de Python", PSF.read_text("utf-8")),
        libraries="\n".join(_folded(path.stem, path.read_text("utf-8")) for path in INSIDE_PYODIDE),
        numpy=_folded("Les licences de NumPy", *_numpy_licences()),
        gpl=_folded("Les licences de webR", (MODULES / "webr/LICENSE.md").read_text("utf-8")),
        packages=", ".join(f"<code>{name}</code>" for name in packages),
        codemirror=_folded("Les licences de l’éditeur", *mit),
    )


def publish(target: Path) -> None:
    """Straight from the environment to the site, so that Quarto never meets them."""
    python = [MODULES / "pyodide" / name for name in (*PYODIDE, "pyodide-lock.json")]
    r = [MODULES / "webr/dist" / name for name in WEBR]
    index = {}
    for language, package, files in (("python", "pyodide", [*python, _wheel()]), ("r", "webr", r)):
        # With the version in the address, a browser's cache cannot mix two of them.
        folder = f"{package}-{_package(package)['version']}"
        for path in files:
            copies.copy(path, target / folder / path.name)
        index[language] = {"folder": folder, "sizes": {p.name: p.stat().st_size for p in files}}
    write_if_changed(target / INDEX, json.dumps(index))
