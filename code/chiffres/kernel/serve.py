"""A kernel's entry point. Its first request starts a session, which answers the others."""

import builtins
import os
import sys

from chiffres.kernel.channel import channel
from chiffres.kernel.imports import distrust_bytecode
from chiffres.kernel.protocol import FAULT, Start
from chiffres.kernel.session import Session


def _session(settings: Start) -> Session:
    if settings["language"] == "r":
        from chiffres.kernel.r_session import RSession

        return RSession(settings)
    from chiffres.kernel.jupyter import Jupyter
    from chiffres.kernel.python_session import PythonSession

    return PythonSession(Jupyter(), settings)


def main() -> None:
    channel.open(*map(int, sys.argv[1:]))
    del sys.argv[1:]
    distrust_bytecode()
    environment = dict(os.environ)
    try:
        session = vars(builtins)["__chiffres__"] = _session(channel.next_request()[1])
        session.serve(environment)
    except Exception as error:
        channel.send(FAULT, {"ename": type(error).__name__, "evalue": str(error)})
