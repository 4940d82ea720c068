"""A whole run: find, name, skip what is finished, do the rest, and write the table and the report."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version

from nnunet_pancreas.imaging.sources import Unused
from nnunet_pancreas.machine import default_workers
from nnunet_pancreas.parallel import Failure, run_each
from nnunet_pancreas.segmentation.cases import Case, Request
from nnunet_pancreas.segmentation.cluster import Cluster, end_abandoned_jobs
from nnunet_pancreas.segmentation.finding import Chooser, find_cases, unusable, without_repeats
from nnunet_pancreas.segmentation.follow_up import follow_up
from nnunet_pancreas.segmentation.naming import check_names
from nnunet_pancreas.segmentation.options import BatchOptions
from nnunet_pancreas.segmentation.ownership import check_only_pseudonyms, owning
from nnunet_pancreas.segmentation.records import Record, signature
from nnunet_pancreas.segmentation.remarks import remarks_on
from nnunet_pancreas.segmentation.results import COLUMNS, CaseResult, Results
from nnunet_pancreas.segmentation.running import run_jobs
from nnunet_pancreas.segmentation.statuses import Problem, Status
from nnunet_pancreas.segmentation.steps import CaseSteps, Job
from nnunet_pancreas.segmentation.volumes_page import write_volumes_page

Progress = Callable[[str, int, int], None]

FINDING_TIMEOUT_S = 12 * 3600.0  # one request may be a whole archive on a network drive


@dataclass(frozen=True)
class Run:
    steps: CaseSteps
    options: BatchOptions
    usual_workers: int
    progress: Progress | None
    cluster: Cluster | None = None

    def complete(self, requests: Sequence[Request], choose: Chooser, remarks: list[str]) -> Results:
        folder = self.steps.folder
        with owning(folder) as key:
            end_abandoned_jobs(folder)
            if self.options.pseudonyms:
                check_only_pseudonyms(folder)
            else:
                check_names(requests)
            cases, passed_over = self._find(requests, choose)
            cases, renamed = key.name_cases(cases, self.options.pseudonyms)
            key.save()  # before any file bears a name
            outcomes, reused = self._outcomes(cases)
            for name, outcome in outcomes.items():
                key.describe(name, {"problem": outcome.reason if isinstance(outcome, Problem) else ""})
            key.save()
            rows = self._rows(cases, outcomes)
            folder.write_table(list(COLUMNS), (row.row() for row in rows))
            write_volumes_page(folder.report, rows)
            remarks = [*remarks, *remarks_on(folder, cases, rows, renamed, passed_over)]
            return Results(rows, folder.table, folder.report, folder.key, reused, remarks)

    def _find(self, requests: Sequence[Request], choose: Chooser) -> tuple[list[Case], list[Unused]]:
        by_image = defaultdict(list)
        for request in requests:
            by_image[request.image].append(request)
        found: dict[Request, list[Case]] = {}
        passed_over: list[Unused] = []
        groups, workers = list(by_image.values()), self._workers(len(by_image), default_workers())
        self._show("Finding scans", 0, len(groups))
        with closing(run_each(partial(find_cases, choose), groups, workers, FINDING_TIMEOUT_S)) as searches:
            for done, (group, outcome) in enumerate(searches, start=1):
                if isinstance(outcome, Failure):
                    outcome = [[unusable(one, Problem(Status.FAILED, outcome.message))] for one in group], []
                found.update(zip(group, outcome[0], strict=True))
                passed_over += outcome[1]
                self._show("Finding scans", done, len(groups))
        return without_repeats(found[request] for request in requests), passed_over

    def _outcomes(self, cases: Sequence[Case]) -> tuple[dict[str, Record | Problem], int]:
        """Each case's outcome, and how many an earlier run has left."""
        steps = self.steps
        method = f"{version('nnunet-pancreas')} {steps.method.digest}"
        outcomes: dict[str, Record | Problem] = {}
        jobs = []
        for case in cases:
            if isinstance(case.scan, Problem):
                outcomes[case.name] = case.scan
                continue
            job = Job(case.name, case.scan, case.request.label, signature(case.scan, case.request.label, method))
            if record := steps.folder.finished(job.name, job.signature, steps.endings):
                outcomes[case.name] = record
            else:
                jobs.append(job)
        reused = sum(isinstance(outcome, Record) for outcome in outcomes.values())
        steps.folder.withdraw_table_for(case.name for case in cases if not isinstance(outcomes.get(case.name), Record))
        outcomes.update(self._do(jobs, self._workers(len(cases), self.usual_workers)))
        # A mask stays if only a format that was added later has failed.
        vouched_for = {job.name for job in jobs if steps.folder.record(job.name, job.signature)}
        for name, outcome in outcomes.items():
            if isinstance(outcome, Problem) and name not in vouched_for:
                steps.folder.clear(name, is_replaced=False)
        return outcomes, reused

    def _do(self, jobs: Sequence[Job], workers: int) -> Iterator[tuple[str, Record | Problem]]:
        if not jobs:
            return
        run = self.cluster.run if self.cluster else run_jobs
        stage = "Segmenting" if self.steps.method.is_model else "Measuring"
        self._show(stage, 0, len(jobs))
        with closing(run(self.steps, jobs, workers)) as finishing:
            for done, outcome in enumerate(finishing, start=1):
                yield outcome
                self._show(stage, done, len(jobs))

    def _rows(self, cases: Sequence[Case], outcomes: Mapping[str, Record | Problem]) -> list[CaseResult]:
        assessments = {name: outcome.assessment for name, outcome in outcomes.items() if isinstance(outcome, Record)}
        problems = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Problem)}
        visits = follow_up(cases, assessments)
        return [
            CaseResult(
                case.name,
                assessments.get(case.name) or problems[case.name],
                visits[case.name],
                case.series_number,
                self.steps.method.name,
                self.steps.folder.overlay(case.name),
            )
            for case in cases
        ]

    def _workers(self, items: int, default: int) -> int:
        """A lone item has no others to take down with it, so it saves the start of a process."""
        if self.options.workers is not None:
            return self.options.workers
        return default if items > 1 else 0

    def _show(self, stage: str, done: int, total: int) -> None:
        if self.progress:
            self.progress(stage, done, total)
