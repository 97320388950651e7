"""Install the pinned environment if it is missing, and print where it is.

Runs on the system's Python, before anything is installed: standard library only.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
RATTLER = "py-rattler==0.30.0"
BROWSER_PYTHON = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")
DONE = "livre-ready"
# A terminal rewrites one line of progress; a log gains a line each time.
PROGRESS_SECONDS = 1 if sys.stderr.isatty() else 30
# The environment is shared between clones, so `chiffres` is the one of the current project.
LAUNCHER = """#!/bin/sh
PYTHONPATH="code${PYTHONPATH:+:$PYTHONPATH}" exec "$(dirname "$0")/python" -P -m chiffres "$@"
"""


class SetupError(Exception):
    pass


def say(message: str) -> None:
    print(f"livre: {message}", file=sys.stderr, flush=True)


@dataclass
class Installer:
    """Runs each command with its output in a log, which is shown only if one fails."""

    prefix: Path
    lock: int
    log: Path
    started: float = field(default_factory=time.monotonic)

    def run(self, *command: str | Path) -> None:
        with self.log.open("ab") as log:
            # The child holds the lock too: if we are killed, the next run waits for it to end.
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, pass_fds=[self.lock]
            )
        if self.wait(child):
            sys.stderr.write(self.log.read_text(encoding="utf-8", errors="replace"))
            raise SetupError(
                f"{Path(command[0]).name} failed (see above, or {self.log}). "
                "Run the command again to retry."
            )

    def wait(self, child: subprocess.Popen[bytes]) -> int:
        erase, end = ("\r\033[K", "") if sys.stderr.isatty() else ("", "\n")
        try:
            while True:
                try:
                    return child.wait(PROGRESS_SECONDS)
                except subprocess.TimeoutExpired:
                    print(f"{erase}livre: {self.progress()}", end=end, file=sys.stderr, flush=True)
        finally:
            child.kill()
            print(erase, end="", file=sys.stderr, flush=True)

    def progress(self) -> str:
        installed = len(list(self.prefix.glob("conda-meta/*.json")))
        state = f"{installed} of {max(installed, len(pins()))} packages installed"
        return f"{time.monotonic() - self.started:.0f} s, {state if installed else 'downloading'}"


def pins() -> list[str]:
    text = (HERE / "environment.yml").read_text(encoding="utf-8-sig")
    dependencies = text.partition("dependencies:")[2]
    return re.findall(r"^\s*-\s*(\S+)", dependencies, re.MULTILINE)


def data_pins() -> list[str]:
    text = (HERE / "data-packages.txt").read_text(encoding="utf-8-sig")
    return re.findall(r"^[^#\s]+", text, re.MULTILINE)


def is_plain(path: Path) -> bool:
    """R's and Quarto's launch scripts break on a space or an accent in their own path."""
    return re.fullmatch(r"[\w./+@-]+", str(path), re.ASCII) is not None


def home() -> Path:
    if chosen := os.environ.get("LIVRE_HOME"):
        if not is_plain(Path(chosen).resolve()):
            raise SetupError(f"LIVRE_HOME must have no space or accent in its path: {chosen}")
        return Path(chosen).resolve()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "livre").resolve()
    if is_plain(cache):
        return cache
    fallback = Path(f"/var/tmp/livre-{os.getuid()}")
    fallback.mkdir(mode=0o700, exist_ok=True)
    if fallback.lstat().st_uid != os.getuid():
        raise SetupError(
            f"{fallback} belongs to someone else. Set LIVRE_HOME to a folder of yours."
        )
    return fallback


def install_conda_packages(installer: Installer, arguments: list[str]) -> None:
    """The arguments are pins, after `--no-deps` to leave out what they depend on."""
    prefix, run = installer.prefix, installer.run
    packages = prefix.parent / "packages"
    if shutil.which("micromamba"):
        options = ["--yes", "--override-channels", "--channel", "conda-forge"]
        run("micromamba", "create", *options, "--root-prefix", packages, "-p", prefix, *arguments)
        return
    if sys.version_info < (3, 10):  # noqa: UP036
        raise SetupError("the set-up needs micromamba on the PATH, or Python 3.10 or later.")
    say("no micromamba on the PATH: fetching py-rattler to install with")
    venv = prefix.parent / "installer"
    run(sys.executable, "-m", "venv", "--clear", venv)
    run(venv / "bin/python", "-m", "pip", "install", "--quiet", RATTLER)
    script = HERE / "with_rattler.py"
    run(venv / "bin/python", script, prefix, packages / "rattler", *arguments)


def install_web_assets(installer: Installer) -> None:
    prefix = installer.prefix
    assets = prefix / "share/livre"
    assets.mkdir()
    shutil.copy(HERE / "package.json", assets)
    os.environ["PATH"] = f"{prefix / 'bin'}:{os.environ['PATH']}"
    options = [
        "--ignore-scripts",
        "--no-package-lock",
        "--no-audit",
        "--no-fund",
        "--no-update-notifier",
    ]
    installer.run("npm", "install", "--prefix", assets, *options)
    wheels = ["--requirement", str(HERE / "browser-wheels.txt"), "--dest", str(assets / "wheels")]
    installer.run("pip", "download", "--no-deps", *BROWSER_PYTHON, *wheels)


def install(prefix: Path) -> None:
    import fcntl

    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / "setup.lock").open("w") as lock:
        say(f"setting up {prefix} (once; about 4 GB)")
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (prefix / DONE).exists():
            return
        if prefix.exists():
            say("the last set-up was interrupted: starting it again")
            shutil.rmtree(prefix)
        installer = Installer(prefix, lock.fileno(), prefix.parent / "setup.log")
        installer.log.write_bytes(b"")
        say("[1/2] Python, R and Quarto")
        install_conda_packages(installer, pins())
        say("[2/2] what the site serves, and test assets")
        install_web_assets(installer)
        (prefix / "bin/chiffres").write_text(LAUNCHER)
        (prefix / "bin/chiffres").chmod(0o755)
        (prefix / DONE).touch()
        say(f"set up in {time.monotonic() - installer.started:.0f} s")


def unpack_data(folder: Path, pin: str) -> None:
    import fcntl

    with (folder.parent / "setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (folder / DONE).exists():
            return
        say(f"unpacking {pin}, for its data")
        shutil.rmtree(folder, ignore_errors=True)
        installer = Installer(folder, lock.fileno(), folder.parent / "setup.log")
        install_conda_packages(installer, ["--no-deps", pin])
        (folder / DONE).touch()


def environment() -> Path:
    system, machine = platform.system(), platform.machine()
    if (system, machine) != ("Linux", "x86_64"):
        raise SetupError(
            f"{system} on {machine} is not supported: the pinned packages are for Linux on x86_64. "
            "Use WSL 2 on Windows, or an x86_64 Linux container or virtual machine elsewhere."
        )
    lists = (HERE / name for name in ("package.json", "browser-wheels.txt"))
    assets = (path.read_text(encoding="utf-8-sig") for path in lists)
    recipe = "\n".join([*sorted(pins()), *assets, LAUNCHER])
    prefix = home() / f"env-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    if not (prefix / DONE).exists():
        install(prefix)
    # Beside the environment, which cannot hold a package built for another R.
    for pin in data_pins():
        folder = prefix.with_name(pin.replace("=", "-"))
        if not (folder / DONE).exists():
            unpack_data(folder, pin)
    return prefix


if __name__ == "__main__":
    try:
        print(environment())
    except (SetupError, OSError) as error:
        sys.exit(f"livre: {error}")
    except KeyboardInterrupt:
        sys.exit("livre: set-up interrupted. The next run starts it again.")
