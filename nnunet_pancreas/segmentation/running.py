"""Getting jobs done on this machine."""

import math
import tempfile
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from nnunet_pancreas.parallel import Failure, run_each
from nnunet_pancreas.segmentation.records import Record
from nnunet_pancreas.segmentation.statuses import Problem, Status
from nnunet_pancreas.segmentation.steps import CaseSteps, Job

Result = TypeVar("Result")
Outcomes = Generator[tuple[str, Record | Problem], None, None]

LARGE_SCAN_VOXELS = 512 * 512 * 1000  # larger ones are held in memory one at a time


def as_problem(outcome: Result | Failure) -> Result | Problem:
    return Problem(Status.FAILED, outcome.message) if isinstance(outcome, Failure) else outcome


def run_jobs(steps: CaseSteps, jobs: Sequence[Job], workers: int) -> Outcomes:
    """Yield each case's name and outcome. Workers take turns at the model, and read and write in between."""
    is_large = [math.prod(job.source.geometry.shape) > LARGE_SCAN_VOXELS for job in jobs]
    with tempfile.TemporaryDirectory() as scratch:
        if workers > 1 and steps.method.is_model:
            steps = replace(steps, turn=Path(scratch, "turn"))
        for size, count in ((False, workers), (True, min(workers, 1))):
            chosen = [job for job, large in zip(jobs, is_large, strict=True) if large == size]
            with closing(run_each(steps, chosen, count, steps.method.timeout_s)) as outcomes:
                yield from ((job.name, as_problem(outcome)) for job, outcome in outcomes)
