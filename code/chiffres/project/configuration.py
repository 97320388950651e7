"""A Quarto project: its configuration, its chapters, and where the tool keeps its files."""

import os
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from chiffres.base.files import read_text
from chiffres.base.findings import BookError, Place, suggestion
from chiffres.base.memo import Memos
from chiffres.base.processor import DEFAULT
from chiffres.base.yamls import FLAG, Rule, load_yaml, strings_in
from chiffres.project.quarto import PAGES, Invocation, Quarto

STATE_DIR = ".chiffres"


def _is_texts(value: Any, keys: Collection[str] = ()) -> bool:
    """Whether it is a mapping to texts, whose keys are among these if any are given."""
    return _has_keys(value, keys) and all(isinstance(text, str) for text in value.values())


def _has_keys(value: Any, keys: Collection[str]) -> bool:
    return isinstance(value, dict) and (not keys or set(value) <= set(keys))


HOOKS = ("prepare", "woven", "rendered")
SETTINGS: dict[str, Rule] = {
    **dict.fromkeys(("editions", "page-by-page", "format-inline", "hide-unrounded"), FLAG),
    "path": (lambda v: isinstance(v, str | list), "one name or a list of them"),
    "readings": (
        lambda v: v in ("both", "python"),
        "'both', for prose that follows the reader's language, or 'python'",
    ),
    "jobs": (lambda v: isinstance(v, int) and v >= 1, "a whole number, 1 or more"),
    "render-aside": (lambda v: isinstance(v, str), "the name of a format, such as typst"),
    "allow": (_is_texts, "lines of the form 'phrase: why its number is not a result'"),
    "setup": (lambda v: _is_texts(v, ("python", "r")), "'python:' or 'r:', each followed by code"),
    "hooks": (lambda v: _has_keys(v, HOOKS), "'prepare:', 'woven:' or 'rendered:'"),
    "optional-data": (_is_texts, "lines of the form 'file: how to get it'"),
}


@dataclass(frozen=True)
class Project:
    """A Quarto project. The `prepare` and `rendered` hooks are given one.

    Example: `def prepare(project): write_if_changed(project.root / "x.csv", "a,b")`.
    """

    root: Path
    config_file: str
    # Without Quarto, the configuration is the main file as it is written.
    with_quarto: bool = True
    # The processor that kernels compute as. Only `chiffres processors` asks for another.
    processor: str = DEFAULT

    @classmethod
    def find(cls, start: Path, with_quarto: bool = True) -> "Project":
        """The project that holds this folder. Raises BookError if there is none."""
        for folder in (start.resolve(), *start.resolve().parents):
            for name in ("_quarto.yml", "_quarto.yaml"):
                if (folder / name).is_file():
                    return cls(folder, name, with_quarto)
        raise BookError(Place("_quarto.yml"), "not in a Quarto project", "run: chiffres init")

    def read_yaml(self, name: str) -> dict[str, Any]:
        """The mapping in this file of the project. Raises BookError if it is not one."""
        return load_yaml(read_text(self.root, name), Place(name))

    @cached_property
    def quarto(self) -> Quarto:
        return Quarto(self.root, self.config_file, self.memos)

    @cached_property
    def memos(self) -> Memos:
        """Where a hook keeps its work between commands."""
        return Memos(self.state_dir / "memos")

    @cached_property
    def invocation(self) -> Invocation:
        return Invocation.current()

    @cached_property
    def config(self) -> dict[str, Any]:
        """The whole configuration, as Quarto resolves it with its profiles."""
        # Read here first, for a message that names the line.
        written = self.read_yaml(self.config_file)
        return dict(self.quarto.project["config"]) if self.with_quarto else written

    @property
    def config_files(self) -> list[str]:
        return list(self.quarto.project["config_files"]) if self.with_quarto else [self.config_file]

    @cached_property
    def environment(self) -> dict[str, str]:
        """The variables that a render has, with those of Quarto's `_environment` files."""
        variables = os.environ | {"QUARTO_PROFILE": self.quarto.project["profile"]}
        for name in (name for name in self.config_files if name.startswith("_environment")):
            from dotenv import dotenv_values

            defined = dotenv_values(self.root / name, encoding="utf-8-sig")
            variables = {key: text or "" for key, text in defined.items()} | variables
        return variables

    def metadata_files(self, page: str, metadata: dict[str, Any]) -> list[str]:
        """The YAML files that apply to this page and not to the whole project."""
        folder = Path(page).parent
        names = [
            *(
                f / f"_metadata.{end}"
                for f in reversed(Path(page).parents)
                for end in ("yml", "yaml")
            ),
            *(folder / name for name in strings_in(metadata.get("metadata-files"))),
        ]
        return [os.path.normpath(name) for name in names if (self.root / name).is_file()]

    def files_named_by(self, page: str, metadata: dict[str, Any]) -> list[str]:
        """The project's files that this metadata names, or that its `_metadata` files do."""
        sources = {name: self.read_yaml(name) for name in self.metadata_files(page, metadata)}
        found = []
        for source, data in (sources | {page: metadata}).items():
            for text in strings_in(
                {key: value for key, value in data.items() if key != "chiffres"}
            ):
                name = os.path.normpath(Path(source).parent / text.lstrip("/"))
                with suppress(OSError, ValueError):
                    if (
                        name[:2] != ".."
                        and name not in self.chapters
                        and (self.root / name).is_file()
                    ):
                        found.append(name)
        return found

    def section(self, name: str) -> dict[str, Any]:
        """A top-level mapping of the configuration, such as "book"; empty if it is not there."""
        section = self.config.get(name) or {}
        if not isinstance(section, dict):
            raise BookError(self.place_of(name), f"'{name}' must hold 'key: value' lines")
        return section

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The `chiffres:` section. Raises BookError on an unknown key or a bad value."""
        for key, value in self.section("chiffres").items():
            if key == "watch":
                message = "the setting 'watch' was removed: chiffres sees what a render reads"
                raise BookError(self.place_of("watch:"), message, "delete it")
            if key not in SETTINGS:
                message = f"unknown chiffres setting '{key}'{suggestion(key, SETTINGS)}"
                raise BookError(self.place_of(key), message)
            is_valid, expected = SETTINGS[key]
            if not is_valid(value):
                raise BookError(self.place_of(f"{key}:"), f"the setting '{key}' takes {expected}")
        return self.section("chiffres")

    @cached_property
    def variables(self) -> dict[str, Any]:
        """What `{{< var >}}` reads."""
        files = sorted(self.root.glob("_variables.y*ml"), reverse=True)
        return self.read_yaml(files[0].name) if files else {}

    def place_of(self, text: str) -> Place:
        """Where this text first stands in the configuration, for a message."""
        for name in self.config_files:
            if text in (whole := read_text(self.root, name)):
                return Place.at(name, whole, whole.index(text))
        return Place(self.config_file)

    @property
    def lang(self) -> str:
        """The language of the prose and of its numbers, as "fr". It is "en" by default."""
        return str(self.config.get("lang", "en"))

    @property
    def is_book(self) -> bool:
        return self.section("project").get("type") == "book"

    @property
    def formats(self) -> list[str]:
        """The names of the project's formats, as ["html", "typst"]."""
        formats = self.config.get("format") or "html"
        return [formats] if isinstance(formats, str) else list(formats)

    @property
    def output_dir(self) -> Path:
        """Where Quarto writes the pages: the root, unless `output-dir` is set."""
        return self.root / str(self.section("project").get("output-dir", "."))

    @property
    def state_dir(self) -> Path:
        """The folder of the cache and the memos. It is not committed, and may be deleted."""
        return self.root / STATE_DIR

    @property
    def optional_data(self) -> dict[str, str]:
        """Files that a machine may lack, each with the sentence that says how to get it."""
        return dict(self.settings.get("optional-data", {}))

    @property
    def missing_data(self) -> list[str]:
        """The optional data files that this machine lacks."""
        return [name for name in self.optional_data if not (self.root / name).exists()]

    @property
    def import_path(self) -> list[str]:
        """The folders of the `path` setting, as absolute paths."""
        return [str((self.root / name).resolve()) for name in strings_in(self.settings.get("path"))]

    @cached_property
    def chapters(self) -> list[str]:
        """The names of the pages that Quarto renders, in the book's order or else sorted."""
        names = [name for name in self.quarto.project["input"] if name.lower().endswith(PAGES)]
        return names if self.is_book else sorted(names)

    def working_dir(self, chapter: str) -> str:
        """The folder in which this chapter's code runs, from the root."""
        in_root = self.section("project").get("execute-dir") == "project"
        return "." if in_root else Path(chapter).parent.as_posix()

    def call_hook(self, name: str, argument: object) -> None:
        """Call the project's own functions for this step, each given as 'module:function'."""
        for target in strings_in(self.settings.get("hooks", {}).get(name)):
            module, _, function = target.partition(":")
            sys.path.extend(folder for folder in self.import_path if folder not in sys.path)
            try:
                hook = getattr(import_module(module), function)
            except (ImportError, AttributeError) as error:
                raise BookError(self.place_of(target), f"cannot load this hook: {error}") from None
            hook(argument)


@cache
def language_of(folder: Path) -> str:
    """The `lang` of the project that holds this folder, without asking Quarto; or "en"."""
    with suppress(BookError):
        return Project.find(folder, with_quarto=False).lang
    return "en"
