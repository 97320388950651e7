"""Where a project's checkpoints live between commands, and how their keeper is found."""

import fcntl
import os
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from chiffres.base.files import digest, write_if_changed
from chiffres.project.configuration import Project
from chiffres.run.driver import tool_environment
from chiffres.run.resume.keeper import SOCKET

# A random name for the checkpoints' folder. Deleting it, or the cache, makes the keeper end.
TOKEN = "cache/resident"
# The system refuses a socket whose path is much longer.
MAX_TEMPORARY_PATH = 40


def is_wanted() -> bool:
    """Whether checkpoints are left here: on Linux, outside CI, unless they are turned off."""
    is_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    return sys.platform == "linux" and not is_ci and os.environ.get("CHIFFRES_RESIDENT") != "no"


def stop(project: Project) -> None:
    """Makes the keeper end within a second, and all the checkpoints with it."""
    (project.state_dir / TOKEN).unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Waits for the folder's lock and holds it. The keeper does not delete a locked home."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def folder_of(project: Project) -> Path | None:
    """The checkpoints' folder, for this user and this project. None if it is not private."""
    token = project.state_dir / TOKEN
    with locked(project.state_dir):
        if not token.exists():
            write_if_changed(token, uuid.uuid4().hex)
    parent = Path(tempfile.gettempdir()).resolve()
    parent = Path("/tmp") if len(bytes(parent)) > MAX_TEMPORARY_PATH else parent
    name = digest(token.read_text(), str(project.root), os.getuid())[:16]
    (folder := parent / f"chiffres-{name}").mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    return folder if status.st_uid == os.getuid() and not status.st_mode & 0o077 else None


def keeper_of(project: Project, folder: Path) -> Path:
    """The socket of the keeper, which is started if none answers there."""
    path = folder / SOCKET
    with locked(folder):
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
            probe.connect(str(path))
            return path
        path.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(path))
            listener.listen()
            arguments = map(str, (listener.fileno(), folder, project.state_dir / TOKEN))
            subprocess.run(
                [sys.executable, "-P", "-m", "chiffres.run.resume.keeper", *arguments],
                cwd=project.root,
                env=tool_environment(dict(os.environ)),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
    return path
