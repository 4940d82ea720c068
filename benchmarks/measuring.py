"""Time and peak memory of a command with all the processes that it starts, or of a call in this process."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

import psutil

SAMPLING_INTERVAL_S = 0.02
SAMPLING_SHARE = 0.02  # of one core; reading PSS walks the page tables, which takes longer the more memory is in use

Result = TypeVar("Result")


@dataclass(frozen=True)
class Usage:
    wall_s: float
    cpu_s: float  # user and system, of the processes that were waited for; Windows reports none for children
    peak_mb: float | None = None

    def then(self, later: "Usage") -> "Usage":
        """Of one process after the other."""
        return Usage(self.wall_s + later.wall_s, self.cpu_s + later.cpu_s, max(self.peak_mb or 0, later.peak_mb or 0))


def measure_command(command: Sequence[object], env: Mapping[str, object] | None = None) -> Usage:
    """Run `command` to its end, with `env` added to the environment. If it fails, exit with its output."""
    words = list(map(str, command))
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    with tempfile.TemporaryFile() as output:
        cpu_before_s, started = _children_cpu_s(), time.perf_counter()
        process = subprocess.Popen(words, env=environment, stdout=output, stderr=subprocess.STDOUT)
        with _watching(psutil.Process(process.pid)) as samples_mb:
            process.wait()
            wall_s = time.perf_counter() - started
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{' '.join(words)[:300]} failed:\n{output.read().decode(errors='replace')[-4000:]}")
    return Usage(wall_s, _children_cpu_s() - cpu_before_s, max(samples_mb, default=None))


def measure_call(function: Callable[..., Result], *arguments: object, **options: object) -> tuple[Usage, Result]:
    """The peak is that of this whole process, with whatever it held before the call."""
    with _watching(psutil.Process()) as samples_mb:
        cpu_before_s, started = time.process_time() + _children_cpu_s(), time.perf_counter()
        result = function(*arguments, **options)
        wall_s, cpu_s = time.perf_counter() - started, time.process_time() + _children_cpu_s() - cpu_before_s
    return Usage(wall_s, cpu_s, max(samples_mb, default=None)), result


def median_of(repeats: int, measure: Callable[[], Usage]) -> Usage:
    return sorted((measure() for _ in range(repeats)), key=lambda usage: usage.wall_s)[repeats // 2]


def _children_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system


@contextmanager
def _watching(main: psutil.Process) -> Iterator[list[float]]:
    samples_mb: list[float] = []
    ended = threading.Event()
    sampler = threading.Thread(target=_sample, args=(main, ended, samples_mb), daemon=True)
    sampler.start()
    try:
        yield samples_mb
    finally:
        ended.set()
        sampler.join()


def _sample(main: psutil.Process, ended: threading.Event, samples_mb: list[float]) -> None:
    """The sum over the tree is read as often as its cost allows; in between, the largest process is a lower bound."""
    tree, next_sum = [main], 0.0
    while not ended.is_set():
        if time.perf_counter() >= next_sum:
            cpu_before_s = time.thread_time()
            with suppress(psutil.Error):
                tree = [main, *main.children(recursive=True)]
            samples_mb.append(sum(_megabytes(process, proportional=len(tree) > 1) for process in tree))
            next_sum = time.perf_counter() + (time.thread_time() - cpu_before_s) / SAMPLING_SHARE
        samples_mb.append(max(_megabytes(process, proportional=False) for process in tree))
        ended.wait(SAMPLING_INTERVAL_S)


def _megabytes(process: psutil.Process, proportional: bool) -> float:
    """PSS divides each page among the processes that share it, so forks do not count twice. Only Linux has it."""
    try:
        return (process.memory_full_info().pss if proportional and psutil.LINUX else process.memory_info().rss) / 2**20
    except psutil.Error:  # it ended meanwhile
        return 0
