"""Spreading jobs over a Slurm cluster whose nodes share the files."""

import getpass
import hashlib
import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import full_disk_error
from nnunet_pancreas.segmentation.folder import OutputFolder
from nnunet_pancreas.segmentation.records import Record
from nnunet_pancreas.segmentation.running import Outcomes, run_jobs
from nnunet_pancreas.segmentation.statuses import Problem, Status
from nnunet_pancreas.segmentation.steps import CaseSteps, Job
from nnunet_pancreas.slurm import Slurm

POLL_S = 2.0
LOG_LINES = 3


class Cluster(Slurm):
    """A job array, among whose `jobs` tasks the cases are dealt out."""

    def run(self, steps: CaseSteps, jobs: Sequence[Job], workers: int) -> Outcomes:
        """As `run_jobs`. Tasks that are still running when this ends are cancelled."""
        shares = [list(jobs[first :: self.jobs]) for first in range(min(self.jobs, len(jobs)))]
        if {"job_name", "array"} & set(self.options):
            raise PancreasError("segment names its Slurm jobs itself. Leave job-name and array out of --sbatch.")
        private = _private_folder(steps.folder)
        private.mkdir(mode=0o700, parents=True)
        tasks: list[Any] = []
        try:
            tasks = self._submit(private, steps, shares, workers)
            yield from _collect(steps, dict(zip(tasks, shares, strict=True)))
        finally:
            for task in tasks:
                if not task.done():
                    task.cancel(check=False)
            shutil.rmtree(private, ignore_errors=True)

    def _submit(self, folder: Path, steps: CaseSteps, shares: Sequence[Sequence[Job]], workers: int) -> list[Any]:
        with self.submitting(folder, _job_name(steps.folder)) as executor:
            return executor.map_array(_run_share, [steps] * len(shares), shares, [workers] * len(shares))


def end_abandoned_jobs(folder: OutputFolder) -> None:
    """Those of a killed run would go on writing masks, and what they leave behind identifies patients."""
    if (private := _private_folder(folder)).exists():
        if shutil.which("scancel"):
            subprocess.run(["scancel", f"--user={getpass.getuser()}", f"--name={_job_name(folder)}"], check=False)
        shutil.rmtree(private)


def _private_folder(folder: OutputFolder) -> Path:
    """The tasks' pickles and logs name patients, so they lie beside the key and only while they are needed."""
    return folder.key.with_name(f"{folder.key.name}.slurm")


def _job_name(folder: OutputFolder) -> str:
    """All users of a cluster can see it."""
    return f"nnunet-pancreas-{hashlib.sha256(os.fsencode(folder.key.resolve())).hexdigest()[:12]}"


def _run_share(steps: CaseSteps, jobs: Sequence[Job], workers: int) -> dict[str, Record | Problem] | OSError:
    """Runs on a node. Of an error that is raised there, submitit hands back only the text."""
    try:
        return dict(run_jobs(steps, jobs, workers))
    except OSError as error:
        if full := full_disk_error(error):
            return full
        raise


def _collect(steps: CaseSteps, waiting: dict[Any, list[Job]]) -> Iterator[tuple[str, Record | Problem]]:
    """Records tell of finished cases while a task runs, and outlast one that is cut short."""
    while waiting:
        time.sleep(POLL_S)
        for task in list(waiting):
            returned = _returned(task)
            jobs, waiting[task] = waiting[task], []
            for job in jobs:
                if record := steps.folder.finished(job.name, job.signature, steps.endings):
                    yield job.name, record
                elif returned is None:
                    waiting[task].append(job)
                else:
                    yield job.name, returned.get(job.name) or _cut_short(task)
            if returned is not None:
                del waiting[task]


def _returned(task: Any) -> dict[str, Record | Problem] | None:
    """None while the task waits or runs."""
    from submitit.core.utils import UncompletedJobError

    try:
        returned = task.result() if task.done() else None
    except UncompletedJobError:
        return {}
    if isinstance(returned, OSError):
        raise returned
    return returned


def _cut_short(task: Any) -> Problem:
    log = " ".join((task.stderr() or "").strip().splitlines()[-LOG_LINES:])
    reason = f"Slurm job {task.job_id} ended ({task.state}) without it. Run the same command again. {log}"
    return Problem(Status.FAILED, reason.strip())
