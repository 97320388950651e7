"""Which environment variables a run depended on, and whether any of them has changed."""

import hashlib
import mmap
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from chiffres.trace.disk import READ, Disk
from chiffres.trace.footprint import Footprint

# They describe the terminal, the desktop or the editor that a command was started from. A kernel
# gets one only if the author's own code asks for it, so that no library can act on it.
OF_THE_SESSION = re.compile(
    r"""_|(OLD)?PWD|SHLVL|CONDA_SHLVL|\w*PROMPT\w*|PS\d|HIST[A-Z]+|MAIL|MOTD_SHOWN|CI
    |LANG|LC_\w+|LINES|TERM(_\w+|INFO\w*|CAP|INATOR_\w+|INAL_EMULATOR)?|(GPG_)?TTY
    |COLORTERM|COLORFGBG|CLICOLOR\w*|(FORCE|NO)_COLOR|LS_?COLORS
    |EDITOR|VISUAL|BROWSER|(MAN|GIT_)?PAGER|LESS[A-Z_]*|MANPATH|INFOPATH
    |TMUX\w*|STY|WINDOW(ID|PATH)?|ZELLIJ\w*|XTERM\w+|INSIDE_EMACS|NVIM\w*|VIM(RUNTIME)?
    |(ALACRITTY|GHOSTTY|ITERM|KITTY|KONSOLE|TILIX|VTE|WEZTERM|WT)_\w+
    |(WAYLAND_)?DISPLAY|XAUTHORITY|SESSION_MANAGER|GDMSESSION|(DESKTOP|GDK|GIO|GNOME|GTK|KDE)_\w+
    |XDG_(SESSION|CURRENT|SEAT|VTNR|MENU|ACTIVATION|DATA_DIRS|CONFIG_DIRS)\w*
    |INVOCATION_ID|JOURNAL_STREAM|MANAGERPID|SYSTEMD_EXEC_PID
    |(VSCODE|POSITRON|RSTUDIO|ELECTRON)\w*|RS_\w+|RMARKDOWN_MATHJAX_PATH|MPLENGINE
    |PYTHON(STARTUP|UNBUFFERED|_BASIC_REPL|IOENCODING)
    # R exports these to the programs that it starts, and sets them again when it starts.
    |R_(ARCH|BROWSER|PDFVIEWER|PLATFORM|RD4PDF|SESSION_TMPDIR|SYSTEM_ABI|(DOC|INCLUDE|SHARE)_DIR)
    |R_(\w+CMD|(CLI|STRIP)_\w+|PAPERSIZE\w*)|LN_S|MAKE|SED|TAR""",
    re.VERBOSE,
)
# They say where Quarto's parts or the session's services are. A kernel gets them, and their value
# counts only if the author's own code asks for it.
ADDRESSES = re.compile(
    r"(QUARTO_(?!PROFILE)|DENO_|CHIFFRES_|PYTEST_|SSH_|DBUS_)\w*"
    r"|XDG_RUNTIME_DIR|GIT_ASKPASS|WSL_INTEROP"
)
SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH")


def _fingerprint(value: str) -> str:
    return hashlib.sha256(os.fsencode(value)).hexdigest()[:16]


def _fingerprints(environment: Mapping[str, str]) -> dict[str, str]:
    """A digest of each value. A folder that a list repeats, as in PATH, counts once."""
    return {
        name: _fingerprint(":".join(dict.fromkeys(text.split(":"))) if "PATH" in name else text)
        for name, text in environment.items()
    }


@lru_cache(maxsize=100_000)
def _names(path: str, _modified: int, variable: str) -> bool:
    word = re.compile(rb"(?<![A-Z_])%b(?![A-Z_])" % re.escape(os.fsencode(variable)))
    with (
        open(path, "rb") as file,  # noqa: PTH123
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        first = content.find(os.fsencode(variable))
        return first >= 0 and bool(word.search(content, first))


def any_file_names(variable: str, paths: Iterable[str]) -> bool:
    """Whether the variable's name stands as a word in one of these files."""
    for path in paths:
        with suppress(OSError, ValueError):
            if os.path.isfile(path) and _names(path, os.stat(path).st_mtime_ns, variable):  # noqa: PTH113, PTH116
                return True
    return False


def _first_in(folders: list[str], name: str) -> str:
    paths = (os.path.join(folder, name) for folder in folders)  # noqa: PTH118
    return next((os.path.realpath(path) for path in paths if os.path.isfile(path)), "")  # noqa: PTH113


@dataclass
class Variables:
    """The variables of one run. No value is kept, but for the folders of the search paths."""

    fingerprints: dict[str, str] = field(default_factory=dict)
    search_paths: dict[str, str] = field(default_factory=dict)
    # Asked of Python or R by any code, and by the author's own.
    asked: list[str] = field(default_factory=list)
    asked_by_author: list[str] = field(default_factory=list)
    # Fingerprints of the values that R gave to variables that were not set.
    defaults: dict[str, str] = field(default_factory=dict)
    # Found since to be named in none of the run's files.
    unused: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        environment: Mapping[str, str],
        asked: Collection[str] = (),
        asked_by_author: Collection[str] = (),
        defaults: Mapping[str, str] | None = None,
    ) -> "Variables":
        """For a run that was given `environment`, and that read the variables named in `asked`."""
        return cls(
            _fingerprints(environment),
            {name: environment.get(name, "") for name in SEARCH_PATHS},
            sorted(asked),
            sorted(asked_by_author),
            _fingerprints(defaults or {}),
        )

    def differing(self, environment: Mapping[str, str]) -> list[str]:
        """The names whose value is another in this environment, whether or not it matters."""
        today = _fingerprints(environment)
        pairs = (today.items() ^ self.fingerprints.items()) - self.defaults.items()
        return sorted({name for name, _ in pairs})

    def changed(
        self, environment: Mapping[str, str], footprint: Footprint, disk: Disk, code: str = ""
    ) -> Iterator[str]:
        """As "$NAME", those that differ and may change what this code gives.

        Compiled code and other programs read a variable unseen, but one of their files must hold
        its name. A name that none holds is added to `unused`, to spare that search next time.
        """
        for name in self.differing(environment):
            if name in self.asked_by_author:
                yield f"${name}"
            elif name in SEARCH_PATHS:
                if self._finds_other_files(name, environment.get(name, ""), footprint, disk):
                    yield f"${name}"
            elif not (
                OF_THE_SESSION.fullmatch(name) or ADDRESSES.fullmatch(name) or name in self.unused
            ):
                files = map(disk.path, (*footprint.paths[READ], *footprint.installed))
                if name in self.asked or name in code or any_file_names(name, files):
                    yield f"${name}"
                else:
                    self.unused.append(name)

    def _finds_other_files(
        self, variable: str, today: str, footprint: Footprint, disk: Disk
    ) -> bool:
        """Whether a program or a library that the run looked for is now found in another place."""
        old, new = (
            [os.path.normpath(disk.path(folder or ".")) for folder in text.split(os.pathsep)]
            for text in (self.search_paths[variable], today)
        )
        names = (*footprint.installed, *(n for states in footprint.paths.values() for n in states))
        touched = [os.path.split(disk.path(name)) for name in names]
        if variable == "PATH":
            wanted = {name for folder, name in touched if folder in old}
        else:
            wanted = {name for _, name in touched if ".so" in name}
        loaded = {os.path.realpath(f"{folder}/{n}") for folder, n in touched if n in wanted}
        for name in wanted:
            before, now = _first_in(old, name), _first_in(new, name)
            # The linker has other ways to a library, and may have come to the same one.
            if now != before and (before or now not in loaded):
                return True
        return False
