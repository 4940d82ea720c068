"""Doing one job in a process of its own, which ends with the process that started it, even after `kill -9`."""

import multiprocessing
import os
import shlex
import signal
import sys
import threading
import time
from dataclasses import dataclass
from importlib.metadata import entry_points
from multiprocessing.process import BaseProcess

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.study.jobs import Job

TOLD_TO_STOP = 128 + signal.SIGTERM
_CAUSES = {-9: "Its process was killed, perhaps for lack of memory.", TOLD_TO_STOP: "Its process was told to stop."}


@dataclass(frozen=True)
class Slot:
    """Where one job runs: "cpu", "mps", "cuda" or "cuda:N", with its share of the cores."""

    device: str
    cores: int

    @property
    def environment(self) -> dict[str, str]:
        """nnU-Net takes the first GPU that it can see."""
        _, _, index = self.device.partition(":")
        if not index:
            return {}
        visible = os.environ.get("CUDA_VISIBLE_DEVICES")
        return {"CUDA_VISIBLE_DEVICES": visible.split(",")[int(index)].strip() if visible else index}


def start(job: Job, slot: Slot) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_work, args=(job, slot))
    process.start()
    return process


def stop(process: BaseProcess) -> None:
    process.terminate()
    process.join(10)
    process.kill()
    process.join()


def conclude(job: Job, process: BaseProcess) -> None:
    """Once the process has ended: record why, if it left the job unfinished without saying so itself."""
    if not job.is_done and not job.record.get("failure"):
        code = process.exitcode or 0
        job.note(failure=_CAUSES.get(code, f"Its process ended with status {code}."))


def _work(job: Job, slot: Slot) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, lambda *_: _end())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    job.log.parent.mkdir(parents=True, exist_ok=True)
    with job.log.open("ab") as log:
        for descriptor in (1, 2):
            os.dup2(log.fileno(), descriptor)
    # The old streams have the locale's encoding, and on Windows they still take their files for a console.
    sys.stdout = sys.stderr = os.fdopen(1, "w", 1, encoding="utf-8", errors="backslashreplace", closefd=False)
    with job.lock:  # a Slurm job of an earlier call may still be at it
        if job.is_done:
            return
        try:
            job.check()
            job.note(basis=job.basis, product=None, failure=None)
            job.prepare()
            _call(job.command(slot.device.partition(":")[0]), job.environment | slot.environment, slot.cores)
            if (product := job.product()) is None:
                raise PancreasError(f"The command ended, but {job.folder} is incomplete.")
        except (Exception, SystemExit) as error:
            kind = "" if isinstance(error, PancreasError | SystemExit) else f"{type(error).__name__}: "
            job.note(failure=f"{kind}{error}")
            raise
        job.note(product=product)


def _call(command: list[str], environment: dict[str, str], cores: int) -> None:
    """Run a console script in this process, so that no process is left to hold a fold if this one is killed."""
    settings = [f"{name}={shlex.quote(value)}" for name, value in environment.items() if value]
    print(f"\n{time.strftime('%Y-%m-%d %H:%M:%S')} $", *settings, shlex.join(command), flush=True)
    os.environ.update(environment)
    sys.argv = command
    multiprocessing.set_start_method(None, force=True)  # the system's default, as from a shell
    multiprocessing.cpu_count = lambda: cores  # nnU-Net starts this many threads, and has no option for it
    script = next(iter(entry_points(group="console_scripts", name=command[0])))
    try:
        script.load()()
    except SystemExit as end:
        if end.code:
            raise PancreasError(end.code if isinstance(end.code, str) else f"{command[0]} failed.") from None


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _end()


def _end() -> None:
    for loader in multiprocessing.active_children():
        loader.kill()
    os._exit(TOLD_TO_STOP)
