"""Everything that is said about one mask."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nnunet_pancreas.analysis.field_of_view import check_field_of_view
from nnunet_pancreas.analysis.plausibility import Finding, check_alignment
from nnunet_pancreas.analysis.volumetry import Measurements, Region, measure
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.segmentation.gland import FAT_HU, Gland, describe_gland
from nnunet_pancreas.segmentation.statuses import Status, find_doubts, status_of

WARNING_SEVERITY = 2.0


@dataclass(frozen=True)
class Assessment:
    """Figures and doubts. None of its text comes from a header or a path."""

    measured: Measurements
    gland: Gland | None
    findings: list[Finding]
    notes: list[str]  # worth knowing, but no reason to distrust the volume
    slice_mm: float

    @property
    def status(self) -> Status:
        return status_of(self.findings)

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Assessment":
        """The inverse of `dataclasses.asdict`."""
        return cls(
            Measurements(**content["measured"]),
            Gland(**content["gland"]) if content["gland"] else None,
            [Finding(**finding) for finding in content["findings"]],
            content["notes"],
            content["slice_mm"],
        )


def assess(scan: Scan, region: Region, mask_notes: Sequence[str] = (), is_predicted: bool = True) -> Assessment:
    """Measure a mask on its scan's own grid. A predictor's notes take away the status `ok`; a reader's do not."""
    measured, gland = measure(scan, region), describe_gland(scan, region)
    notes = [] if is_predicted else list(mask_notes)
    # Next to any real pancreas lies fat, and somewhere in its slices gas or air.
    if gland and (lowest_hu := scan.hu[region.box[0], ::2, ::2].min()) > (FAT_HU[0] + FAT_HU[1]) / 2:
        notes.append(f"the scan seems clipped at {lowest_hu:.0f} HU, which biases the mean and SD of HU")
    others = [_warning(note) for note in mask_notes] if is_predicted else check_alignment(measured)
    findings = [*find_doubts(measured, gland), *check_field_of_view(scan, region), *others]
    findings.sort(key=lambda finding: -finding.severity)
    return Assessment(measured, gland, findings, notes, float(scan.geometry.spacing_mm[0]))


def _warning(note: str) -> Finding:
    return Finding("warning", f"{note[:1].upper()}{note[1:].rstrip('.')}.", WARNING_SEVERITY)
