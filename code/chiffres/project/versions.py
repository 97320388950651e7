"""Today's versions of Python, R and their packages."""

import os
import platform
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from chiffres.base.files import file_digest
from chiffres.project.configuration import Project


def canonical(distribution: str) -> str:
    """A Python distribution's name as pip compares it: `Foo_Bar` is `foo-bar`."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


class Versions:
    """The versions installed on this machine, found without loading any package.

    Example: `Versions(project).version("r:ranger")`.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._r_versions: dict[str, str] = {}

    def version(self, package: str) -> str:
        """The version of a package, as "numpy" or "r:ranger", or else "absent"."""
        if not package.startswith("r:"):
            return self._python_versions.get(package, "absent")
        if package not in self._r_versions:
            self._r_versions[package] = self._r_version(package.removeprefix("r:"))
        return self._r_versions[package]

    def versions_of(self, loaded: list[str]) -> dict[str, str]:
        """For the modules and R namespaces that a kernel had loaded."""
        packages = {name for name in loaded if name.startswith("r:")}
        packages.add("r:base" if packages else "python")
        packages |= {canonical(d) for name in loaded for d in self._distributions.get(name, ())}
        return {name: self.version(name) for name in sorted(packages - {"chiffres"})}

    @cached_property
    def _search_path(self) -> list[str]:
        return [*self.project.import_path, *sys.path]

    @cached_property
    def _distributions(self) -> dict[str, list[str]]:
        """For each top-level module, the distributions that install it."""

        def read() -> dict[str, list[str]]:
            from importlib.metadata import packages_distributions

            sys.path.extend(folder for folder in self.project.import_path if folder not in sys.path)
            return dict(packages_distributions())

        return self.project.memos.remembered("distributions", self._python_versions, read)

    @cached_property
    def _python_versions(self) -> dict[str, str]:
        # Folder names are enough, and a hundred times quicker to read than the metadata in them.
        versions = {"python": platform.python_version()}
        for folder in self._search_path:
            for path in sorted(Path(folder).glob("*-*.*-info")):
                name, version, *_ = path.stem.split("-")
                versions.setdefault(canonical(name), version)
        return versions

    @property
    def r_home(self) -> str:
        """The folder of the R on the PATH, or an empty string. Its own library comes last."""
        return str(Path(self._r_libraries[-1]).parent) if self._r_libraries else ""

    def _r_version(self, package: str) -> str:
        for library in self._r_libraries:
            with suppress(FileNotFoundError):
                description = Path(library, package, "DESCRIPTION").read_bytes()
                if match := re.search(rb"^Version:\s*(\S+)", description, re.MULTILINE):
                    return match[1].decode()
        return "absent"

    @cached_property
    def _r_libraries(self) -> list[str]:
        """R is slow to start, so its answer is kept until something that it reads changes."""
        rscript = shutil.which("Rscript")
        if not rscript:
            return []
        variables = {name: text for name, text in os.environ.items() if name.startswith("R_")}
        homes = (self.project.root, Path.home())
        profiles = [
            file_digest(home / name) for home in homes for name in (".Rprofile", ".Renviron", "R")
        ]
        inputs = [rscript, Path(rscript).stat().st_mtime, variables, profiles]

        def ask() -> list[str]:
            command = [rscript, "--default-packages=NULL", "-e", "writeLines(.libPaths())"]
            answer = subprocess.run(command, cwd=self.project.root, capture_output=True, text=True)
            return answer.stdout.splitlines()

        # An editor and a terminal may take turns, each with its own variables.
        return self.project.memos.remembered("R's libraries", inputs, ask, capacity=4)
