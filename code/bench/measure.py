"""Wall time, CPU time and peak memory of all that works for one folder, detached or not."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from chiffres.run.resume.keeper import memory_of

# Holds the folder. Daemons leave their parent, but they keep its variables.
MARK = "LIVRE_BENCH_FOLDER"
SAMPLE_SECONDS = 0.2
# Reading a PSS walks the process's pages, so samples are spaced to use this share of one core.
SAMPLING_SHARE = 0.02


class Failure(Exception):
    """A figure that cannot be given."""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def median_wall(costs: Sequence[Cost]) -> float:
    return median(cost.wall for cost in costs)


def summary(costs: Sequence[Cost]) -> str:
    walls = [cost.wall for cost in costs]
    spread = f"{min(walls):.2f} to {max(walls):.2f}, {len(walls)} runs" if walls[1:] else "1 run"
    cpu, megabytes = median(c.cpu for c in costs), median(c.megabytes for c in costs)
    return f"{median(walls):7.2f} s {cpu:7.1f} s CPU {megabytes:6.0f} MB  ({spread})"


def started_for(folder: Path, strangers: Collection[int] = ()) -> Iterator[psutil.Process]:
    for pid in (pid for pid in psutil.pids() if pid not in strangers):
        with suppress(psutil.Error):
            if (process := psutil.Process(pid)).environ().get(MARK) == str(folder):
                yield process


def _megabytes(folder: Path, strangers: set[int]) -> float:
    return sum(memory_of(process.pid) for process in started_for(folder, strangers)) / 1e6


def _busy_seconds() -> float:
    """Of the whole machine, since nobody collects the times of a daemon or a killed kernel."""
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system)


def measure(work: Callable[[], object], folder: Path) -> Cost:
    strangers = set(psutil.pids()) - {process.pid for process in started_for(folder)}
    samples, done = [0.0], threading.Event()

    def sample() -> None:
        pause = SAMPLE_SECONDS / 2
        while not done.wait(pause):
            before = time.thread_time()
            samples.append(_megabytes(folder, strangers))
            pause = max(SAMPLE_SECONDS, (time.thread_time() - before) / SAMPLING_SHARE)

    sampler = threading.Thread(target=sample)
    sampler.start()
    started, busy = time.perf_counter(), _busy_seconds()
    try:
        work()
        wall, cpu = time.perf_counter() - started, _busy_seconds() - busy
    finally:
        done.set()
        sampler.join()
    return Cost(wall, cpu, max(samples))
