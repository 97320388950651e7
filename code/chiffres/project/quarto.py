"""What Quarto makes of a project. It is asked once, and again when its inputs change."""

import argparse
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from chiffres.base.files import digest, file_digest, read_text
from chiffres.base.findings import BookError, Finding, Place
from chiffres.base.memo import Memos
from chiffres.base.yamls import load_yaml

# One output format of one page, in Quarto's own shape, cut down to what a chunk can depend on.
Format = dict[str, dict[str, Any]]

PAGES = (".qmd", ".md", ".ipynb", ".rmd")
SKIPPED_FOLDERS = ("node_modules", "venv", "env", "renv", "packrat", "rsconnect")
FOR_NOTEBOOKS = ("notebook-preserve-cells", "produce-source-notebook")
KEPT = {
    "identifier": ("target-format", "base-format"),
    "pandoc": ("to", "from"),
    "render": ("keep-hidden", "prefer-html", "fig-pos", "output-ext", *FOR_NOTEBOOKS),
    "metadata": ("knitr", "r-options", "fig-responsive", "message", "timeout", "server"),
}
# Our cache does the job of these, or they change nothing that a reader sees.
NO_EFFECT = ("cache", "freeze", "daemon", "daemon-restart", "debug", "engine", "ipynb-filters")
TITLE_BLOCK = ("title", "subtitle", "description", "abstract", "author", "date")
NO_EFFECT_ON_CHUNKS = (*TITLE_BLOCK, "given", "prefix")
MEMO_SLOT, KEPT_ANSWERS = "Quarto's answers", 64
# The engine calls Quarto's own Jupyter and knitr code, whose shape may change with a minor version.
LAST_TRIED = (1, 10)


def trimmed(format: dict[str, Any]) -> Format:
    """A format as Quarto gives it, without the options on which no chunk can depend."""
    kept = {
        section: {key: format[section][key] for key in keys if key in format[section]}
        for section, keys in KEPT.items()
    }
    execute = {
        k: v for k, v in format["execute"].items() if k not in NO_EFFECT and k[:5] != "keep-"
    }
    return kept | {"execute": execute}


def pages_in(root: Path) -> Iterator[str]:
    """The names of the files under this folder that Quarto may render."""
    for folder, folders, names in root.walk():
        folders[:] = [f for f in folders if f[0] not in "._" and f not in SKIPPED_FOLDERS]
        for path in (folder / name for name in names if name[0] not in "._"):
            if path.suffix.lower() in PAGES and path.stem != "README":
                yield path.relative_to(root).as_posix()


def is_html(format: Format) -> bool:
    return format["render"].get("output-ext") in ("html", "epub")


def is_latex(format: Format) -> bool:
    return re.match(r"pdf|latex|beamer", format["pandoc"]["to"]) is not None


@dataclass(frozen=True)
class Invocation:
    """The Quarto command that started us, which the engine passes on."""

    command: str = ""
    files: list[str] = field(default_factory=list)
    to: list[str] = field(default_factory=list)
    params: dict[str, Any] = field(default_factory=dict)
    renders_all: bool = True

    @classmethod
    def current(cls) -> "Invocation":
        """The command of this render. Outside a render, every field has its default."""
        if not (text := os.environ.get("CHIFFRES_QUARTO")):
            return cls()
        folder, command, *arguments = json.loads(text)
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("-P", "--execute-param", action="append", default=[])
        parser.add_argument("--execute-params")
        parser.add_argument("-t", "--to", default="")
        parser.add_argument("-o", "--output")
        known, others = parser.parse_known_args(arguments)
        params = {}
        if file := known.execute_params:
            params = load_yaml(read_text(Path(folder), file), Place(file))
        for pair in known.execute_param:
            params |= load_yaml(re.sub("[:=]", ": ", pair, count=1), Place(f"-P {pair}"))
        files = [word for word in others if Path(word).suffix.lower() in PAGES]
        to = [name for name in known.to.split(",") if name not in ("", "all", "default")]
        return cls(command, files, to, params, not files and "--no-render" not in others)


class Quarto:
    """Quarto's answers about one project. Any of them raises BookError if Quarto refuses it."""

    def __init__(self, root: Path, config_file: str, memos: Memos) -> None:
        self.root, self.config_file, self.memos = root, config_file, memos
        self._formats: dict[str, dict[str, Format]] = {}

    @cached_property
    def program(self) -> Path:
        if not (found := shutil.which("quarto")):
            raise BookError(Place(self.config_file), "quarto is not on the PATH", "install it")
        return Path(found).resolve()

    @cached_property
    def share(self) -> Path:
        """The folder of Quarto's own resources, which holds its R and Jupyter code."""
        if folder := os.environ.get("QUARTO_SHARE_PATH"):
            return Path(folder)
        paths = self._remembered([], lambda: self._run(self.config_file, "--paths").splitlines())
        return Path(paths[1])

    @cached_property
    def project(self) -> dict[str, Any]:
        """`config` with its profiles merged, `input`, `config_files`, `profile` and `version`."""
        return dict(
            self._remembered([self._settings, sorted(pages_in(self.root))], self._ask_project)
        )

    def version_notices(self) -> list[Finding]:
        """One if this Quarto is later than any that the tool was tried with."""
        version = self.project["version"]
        if tuple(map(int, version.split(".")[:2])) <= LAST_TRIED:
            return []
        tried = ".".join(map(str, LAST_TRIED))
        message = f"this is Quarto {version}, and chiffres was tried up to {tried}"
        return [Finding(Place(self.config_file), "system", message)]

    def formats(self, page: str, metadata: dict[str, Any], files: list[str]) -> dict[str, Format]:
        """`files` are the YAML files that apply to this page alone."""
        if actual := os.environ.get("CHIFFRES_FORMAT"):
            name, format = json.loads(Path(actual).read_bytes())
            if name == page:
                return {format["identifier"]["target-format"]: trimmed(format)}
        own = {key: value for key, value in metadata.items() if key not in NO_EFFECT_ON_CHUNKS}
        key = digest(self._settings, own, self._digests(files))
        if key not in self._formats:
            self._formats[key] = dict(self._remembered([key], lambda: self._ask_formats(page)))
        return self._formats[key]

    def _digests(self, names: Iterable[str | Path]) -> dict[str, str]:
        paths = (self.root / name for name in names)
        return {os.path.relpath(p, self.root): file_digest(p) for p in paths if not p.is_dir()}

    @cached_property
    def _settings(self) -> str:
        patterns = ("_quarto*", "_environment*", "_variables.y*ml", "_extensions/**/_extension.y*")
        paths = [path for pattern in patterns for path in self.root.glob(pattern)]
        # Files that the configuration may pull in with `metadata-files`.
        texts = (path.read_text(errors="replace") for path in paths if path.is_file())
        named = {name for text in texts for name in re.findall(r"[\w./ -]*\w\.ya?ml", text)}
        named = {name.strip().removeprefix("- ").strip() for name in named}
        return digest(self._digests([*paths, *named]), os.environ.get("QUARTO_PROFILE", ""))

    def _remembered(self, inputs: list[object], ask: Callable[[], Any]) -> Any:
        version = str(self.program), self.program.stat().st_mtime
        return self.memos.remembered(MEMO_SLOT, [version, inputs], ask, capacity=KEPT_ANSWERS)

    def _run(self, about: str, *arguments: str) -> str:
        # The engine then hides every page but this one, so that a fault in one blocks no other.
        variables = os.environ | {"CHIFFRES_INSPECT": str(self.root / about), "NO_COLOR": "1"}
        done = subprocess.run(
            [self.program, *arguments], cwd=self.root, env=variables, capture_output=True, text=True
        )
        if done.returncode:
            cause = done.stderr.partition("Stack trace:")[0].replace(f"{self.root}/", "")
            cause = re.sub(r"\x1b\[[\d;]*m|ERROR: ", "", cause).strip()
            line = re.search(r"\(lines? (\d+)", cause)
            raise BookError(Place(about, int(line[1]) if line else 1), f"Quarto says: {cause}")
        return done.stdout

    def _ask_project(self) -> dict[str, Any]:
        answer = json.loads(self._run(self.config_file, "inspect"))
        answer["config"].pop("engines", None)
        pages = answer["fileInformation"].values()
        profiles = {page.get("metadata", {}).get("chiffres-profile") for page in pages} - {None}
        return {
            "config": answer["config"],
            "input": [os.path.relpath(name, self.root) for name in answer["files"]["input"]],
            "config_files": [
                os.path.relpath(name, self.root) for name in answer["files"]["config"]
            ],
            "profile": "".join(profiles),
            "version": answer["quarto"]["version"],
        }

    def _ask_formats(self, page: str) -> list[tuple[str, Format]]:
        formats = json.loads(self._run(page, "inspect", f"./{page}"))["formats"]
        return [(name, trimmed(format)) for name, format in formats.items()]
