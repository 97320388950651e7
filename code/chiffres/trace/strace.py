"""Starts a program under strace, where that is possible."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

# The first that knows all the system calls below.
LEAST_VERSION = (5, 6)
# With -DDD the program stays our own child, and strace watches from a session of its own.
OPTIONS = (
    "-DDD -f -qq -y --seccomp-bpf -e signal=none -e verbose=connect,clone3,openat2 "
    "-e trace=%file,connect,fchdir,?fork,?vfork,clone,clone3,pidfd_open,io_uring_setup "
    # Programs fall back on other calls when these two are refused. Deno aborts when a traced
    # child ends before strace says so, and io_uring would open files unseen.
    "-e inject=pidfd_open,io_uring_setup:error=ENOSYS"
)


@cache
def _program() -> str | None:
    beside_python = os.pathsep.join(f"{prefix}/bin" for prefix in (sys.prefix, sys.base_prefix))
    return shutil.which("strace") or shutil.which("strace", path=beside_python)


@cache
def why_untraced() -> str:
    """Why no program can be traced on this machine; empty if one can."""
    least = ".".join(map(str, LEAST_VERSION))
    if not (program := _program()):
        return f"strace is not installed (it takes Linux, and strace {least} or later)"
    if not Path("/proc/self/fd").exists():
        return "strace needs /proc, which this system lacks"
    # Without -DDD, so that a refusal shows in the exit status.
    trial = [program, *OPTIONS.split()[1:], "-o", os.devnull, "true"]
    if subprocess.run(trial, capture_output=True).returncode == 0:
        return ""
    banner = subprocess.run([program, "-V"], capture_output=True, text=True).stdout
    version = re.search(r"(\d+)\.(\d+)", banner)
    if version and (int(version[1]), int(version[2])) < LEAST_VERSION:
        return f"strace is version {version[0]}, and {least} or later is needed"
    return "strace is not allowed here, as in a sandbox or under another tracer"


def traced(command: list[str], log: Path) -> list[str]:
    """The command that writes a trace to `log`. Where none can be taken, `log` never appears."""
    if why_untraced():
        return command
    return [str(_program()), *OPTIONS.split(), "-o", str(log), *command]
