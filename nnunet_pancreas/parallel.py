"""Running one job per case in worker processes, so that a case that crashes or hangs takes only itself down."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Generic, TypeVar

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import full_disk_error

Item = TypeVar("Item")
Result = TypeVar("Result")

CASE_TIMEOUT_S = 1800.0


@dataclass(frozen=True)
class Failure:
    """Why a job gave no result. The message may name source files, and so patients."""

    message: str


@dataclass(frozen=True)
class _Stop:
    """From a worker that has met what would fail every item."""

    error: OSError


def run_each(
    job: Callable[[Item], Result], items: Iterable[Item], workers: int, timeout_s: float = CASE_TIMEOUT_S
) -> Generator[tuple[Item, Result | Failure], None, None]:
    """As `run_isolated`, or in this process if there are no `workers`."""
    if workers:
        return run_isolated(job, items, workers, timeout_s)
    return ((item, attempt(job, item)) for item in items)


def run_isolated(
    job: Callable[[Item], Result], items: Iterable[Item], workers: int, timeout_s: float = CASE_TIMEOUT_S
) -> Generator[tuple[Item, Result | Failure], None, None]:
    """Yield each item with `job(item)` or its `Failure`, as they finish.

    `job`, items and results must be picklable. A worker holds one item at a time, so a crash is pinned on the right
    one (a standard pool fails every pending job instead). Workers end with this process, even if it is killed.
    A full disk is no item's failure: its OSError is raised here.
    """
    if workers < 1:
        raise PancreasError(f"{workers} workers cannot do anything. Ask for at least 1.")
    waiting = deque(items)
    busy: list[_Worker[Item]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                busy.append(_Worker(job, waiting.popleft(), timeout_s))
            next_deadline = min(worker.deadline for worker in busy)
            wait([worker.pipe for worker in busy], timeout=max(0.0, next_deadline - time.monotonic()))
            for worker in list(busy):
                if finished := worker.collect():
                    if isinstance(finished[1], _Stop):
                        raise finished[1].error
                    if waiting and worker.process.is_alive():
                        worker.give(waiting.popleft())
                    else:
                        busy.remove(worker)
                        worker.stop()
                    yield finished
    finally:
        for worker in busy:
            worker.stop()


class _Worker(Generic[Item]):
    def __init__(self, job: Callable[[Item], Any], item: Item, timeout_s: float) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(job, far_end), daemon=True)
        self.process.start()
        far_end.close()
        self._timeout_s = timeout_s
        self._has_started = False
        self.give(item)

    def give(self, item: Item) -> None:
        self._item = item
        self.deadline = time.monotonic() + self._timeout_s
        if self._has_started:
            with suppress(ConnectionError):  # it has just died, as `collect` will find
                self.pipe.send(item)

    def collect(self) -> tuple[Item, Any] | None:
        """The item and its outcome, once there is one."""
        try:
            if self.pipe.poll():
                message = self.pipe.recv()
                if self._has_started:
                    return self._item, message
                self._has_started = True
                self.give(self._item)
        except (EOFError, OSError):
            return self._item, self._cause_of_death()
        if self._has_started and time.monotonic() >= self.deadline:
            self.stop()
            return self._item, Failure(
                f"It was stopped after {self._timeout_s:.0f} s. Check its files and their drive."
            )
        return None

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def _cause_of_death(self) -> Failure:
        self.process.join()
        code = self.process.exitcode or 0
        if not self._has_started:
            raise PancreasError(
                f"A worker process could not start (exit code {code}). "
                'In a script, make this call under `if __name__ == "__main__":`.'
            )
        if code == -9:
            return Failure("Its process was killed, probably for lack of memory. Run again with fewer workers.")
        cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return Failure(f"Its process crashed ({cause}), probably on a damaged file. Export the case again.")


def _serve(job: Callable[[Any], Any], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        pipe.send("started")
        while True:
            item = pipe.recv()
            try:
                outcome = attempt(job, item)
            except OSError as error:
                outcome = _Stop(error)
            pipe.send(outcome)
    except (EOFError, ConnectionError):
        return


def attempt(job: Callable[[Item], Result], item: Item) -> Result | Failure:
    """`job(item)` in this process, with any exception as its `Failure`, except that of a full disk."""
    try:
        return job(item)
    except Exception as error:
        if full := full_disk_error(error):
            raise OSError(full.errno, full.strerror, full.filename) from error
        if isinstance(error, PancreasError | OSError):
            return Failure(str(error))
        if isinstance(error, MemoryError):
            return Failure("There was not enough memory for it. Run again with fewer workers.")
        return Failure(f"Unexpected {type(error).__name__}: {error}")


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
