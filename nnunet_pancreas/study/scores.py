"""A study's evaluations and their comparison, which are only ever those of its present runs."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import sha256
from nnunet_pancreas.parallel import Failure, attempt
from nnunet_pancreas.study.dataset import digest
from nnunet_pancreas.study.external import has_two_stages
from nnunet_pancreas.study.jobs import Job, read_record, record_file, write_record
from nnunet_pancreas.study.plan import Study

VALIDATION, TEST = "validation", "test"


@dataclass(frozen=True)
class Report:
    """A folder that `make` writes. `source` is a digest of all that goes into it."""

    folder: Path
    source: str
    make: Callable[[Path], Any]

    @property
    def is_current(self) -> bool:
        is_whole = (self.folder / "report.html").exists()
        return is_whole and read_record(record_file(self.folder)).get("source") == self.source


@dataclass
class Scores:
    """`cohorts` has the table, if any, for "validation" and for "test"."""

    study: Study
    cohorts: Mapping[str, Path | None]
    labels: Sequence[str] = ()
    failures: dict[Path, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if missing := [table for table in self.cohorts.values() if table and not table.is_file()]:
            raise PancreasError(f"There is no cohort table at {missing[0]}. Correct the path.")
        test = self.study.test
        if self.labels and test and any(has_two_stages(folds[0], test) for folds in self.study.trainings.values()):
            raise PancreasError(
                "A recipe of two stages predicts the test set as one label, the whole pancreas, which --labels cannot "
                "choose from. Leave --labels out; or leave --test out, then run `segment --labels` and `evaluate`."
            )

    def set_aside_stale(self) -> Path | None:
        """Move away what was made from other runs or settings, and say where to."""
        output = self.study.output
        aside = output / "earlier" / time.strftime("%Y-%m-%d_%H-%M-%S")
        while aside.exists():
            aside = aside.with_name(f"{aside.name}_")
        for part in (VALIDATION, TEST):
            current = self.reports(part)
            for folder in [*(output / part / "recipes").glob("[!.]*/"), *(output / part).glob("comparison/")]:
                if folder not in current:
                    (target := aside / folder.relative_to(output)).parent.mkdir(parents=True, exist_ok=True)
                    folder.rename(target)
        return aside if aside.exists() else None

    def update(self, part: str, say: Callable[[str], None]) -> None:
        """Evaluate each recipe that is complete, and compare those that could be evaluated."""
        for report in self.evaluations(part).values():
            self._make(report, say)
        if comparison := self.comparison(part):
            self._make(comparison, say)

    def reports(self, part: str) -> list[Path]:
        """The folders that are up to date."""
        wanted = [*self.evaluations(part).values(), self.comparison(part)]
        return [report.folder for report in wanted if report and report.is_current]

    def evaluations(self, part: str) -> dict[str, Report]:
        study = self.study
        if part == VALIDATION:
            trained = study.trained().items()
            return {name: self._evaluation(part, name, folds, folds[0].run, None) for name, folds in trained}
        return {
            name: self._evaluation(
                part, name, [job], job.folder, job.test.references, model=job.trainings[0].run, locator=job.locator
            )
            for name, job in study.predictions().items()
            if job.is_done
        }

    def comparison(self, part: str) -> Report | None:
        evaluated = {name: report for name, report in self.evaluations(part).items() if report.is_current}
        if len(evaluated) < 2:
            return None
        source = digest([(name, report.source) for name, report in evaluated.items()])
        runs = {name: report.folder for name, report in evaluated.items()}
        return Report(self.study.output / part / "comparison", source, partial(_compare, runs))

    def _evaluation(
        self, part: str, name: str, jobs: Sequence[Job], masks: Path, references: Path | None, **models: Any
    ) -> Report:
        output, cohort = self.study.output, self.cohorts[part]
        made = [(job.folder.relative_to(output).parts, job.record) for job in jobs]
        # A fold can be validated again, with its best checkpoint for one, and still be the same finished run.
        validated = [sha256(job.folder / "validation" / "summary.json") for job in jobs if part == VALIDATION]
        source = digest([made, validated, cohort and sha256(cohort), self.labels, version("nnunet-pancreas")])
        folds = self.study.folds
        make = partial(_evaluate, masks, references, folds=folds, cohort=cohort, labels=self.labels, **models)
        return Report(output / part / "recipes" / name, source, make)

    def _make(self, report: Report, say: Callable[[str], None]) -> None:
        if report.is_current:
            return
        say(f"Writing {report.folder}")
        record_file(report.folder).unlink(missing_ok=True)
        if isinstance(outcome := attempt(report.make, report.folder), Failure):
            self.failures[report.folder] = outcome.message
        else:
            write_record(record_file(report.folder), source=report.source)


def _evaluate(masks: Path, references: Path | None, output: Path, **how: Any) -> None:
    from nnunet_pancreas.evaluation.api import evaluate

    evaluate(masks, references, output, **how)


def _compare(runs: Mapping[str, Path], output: Path) -> None:
    from nnunet_pancreas.evaluation.comparison import compare

    compare(runs, output)
