"""Install conda packages where there is no micromamba.

with_rattler.py PREFIX CACHE [--no-deps] PIN...
"""

from __future__ import annotations

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def create(prefix: Path, cache: Path, pins: list[str]) -> None:
    if pins[0] == "--no-deps":
        [builds] = await Gateway().query(["conda-forge"], ["noarch"], pins[1:], recursive=False)
        if not builds:
            sys.exit(f"livre: conda-forge has no {pins[1]}")
        records = [max(builds)]
    else:
        print(f"livre: solving {len(pins)} packages", flush=True)
        records = await solve(["conda-forge"], pins, virtual_packages=VirtualPackage.detect())
    print("livre: downloading and installing them", flush=True)
    await install(records, target_prefix=prefix, cache_dir=cache, execute_link_scripts=True)


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    # Rattler's worker threads can crash the interpreter while it shuts down.
    os._exit(0)
