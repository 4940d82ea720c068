"""What a run gives, and its table."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nnunet_pancreas.segmentation.assessment import Assessment
from nnunet_pancreas.segmentation.follow_up import Visit
from nnunet_pancreas.segmentation.statuses import Problem, Status

# Each column of volumes.csv, with the decimals of those that hold fractions.
COLUMNS = {
    "case": None,
    "status": None,
    "volume_ml": 3,
    "mean_hu": 2,
    "median_hu": 2,
    "sd_hu": 2,
    "fat_share": 4,
    "extent_lr_mm": 1,
    "extent_ap_mm": 1,
    "extent_si_mm": 1,
    "voxels": None,
    "pieces": None,
    "series": None,
    "slice_mm": 3,
    "patient": None,
    "day": None,
    "change_ml": 3,
    "change_percent": 1,
    "change_status": None,
    "model": None,
    "notes": None,
}
# The reasons themselves name source files.
WITHOUT_VOLUME = {
    Status.UNREADABLE: "The scan cannot be used; the key says why.",
    Status.BAD_LABEL: "The label cannot be used; the key says why.",
    Status.FAILED: "Processing failed; the key says why.",
}


@dataclass(frozen=True)
class CaseResult:
    """One row of volumes.csv."""

    name: str
    outcome: Assessment | Problem
    visit: Visit
    series: int | None
    model: str
    overlay: Path

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def assessment(self) -> Assessment | None:
        return self.outcome if isinstance(self.outcome, Assessment) else None

    @property
    def volume_ml(self) -> float | None:
        """None if the case could not be processed."""
        return self.assessment.measured.volume_ml if self.assessment else None

    @property
    def doubts(self) -> list[str]:
        """Why the status is not `ok`, in words that identify nobody."""
        return (
            [finding.message for finding in self.assessment.findings]
            if self.assessment
            else [WITHOUT_VOLUME[self.status]]
        )

    def row(self) -> dict[str, object]:
        cells = {"case": self.name, "status": self.status, "series": self.series, "model": self.model}
        values: dict[str, Any] = asdict(self.visit) | cells
        notes = []
        if found := self.assessment:
            values |= (
                asdict(found.measured) | (asdict(found.gland) if found.gland else {}) | {"slice_mm": found.slice_mm}
            )
            notes = [f"Note: {note}." for note in found.notes]
        values["notes"] = " ".join(self.doubts + notes)
        return {
            column: round(value, decimals) if decimals else value
            for column, decimals in COLUMNS.items()
            if (value := values.get(column)) is not None
        }


@dataclass(frozen=True)
class Results:
    """The outcome of `segment_batch` or `measure_batch`.

    Attributes:
        cases: In the order of the inputs.
        reused: How many were finished by an earlier run.
        remarks: Anything else that the user should know. They can identify patients.
    """

    cases: list[CaseResult]
    table: Path
    report: Path
    key: Path
    reused: int
    remarks: list[str]

    @property
    def failures(self) -> dict[str, str]:
        """Why each case without a volume has none. The reasons can identify patients."""
        return {case.name: case.outcome.reason for case in self.cases if isinstance(case.outcome, Problem)}
