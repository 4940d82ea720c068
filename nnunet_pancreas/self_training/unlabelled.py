"""The table of whole scans without labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage

from nnunet_pancreas.analysis.duplicates import find_duplicates, fingerprint
from nnunet_pancreas.analysis.volumetry import Region
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.inference import boxes
from nnunet_pancreas.inference.search import body_box
from nnunet_pancreas.self_training.samples import BODY_ABOVE_HU, IGNORED, SPACING_MM, Sample
from nnunet_pancreas.tables import read_table

# Where a pancreas lies: from a slice through it, and from the middle of the body in that slice.
REGION_MM = np.array([[-60, 45], [-36, 72], [-88, 52]])


@dataclass(frozen=True)
class UnlabelledScan:
    image: Path
    slice: int | None  # zero-based, through the pancreas; None if the scan shows none
    series: str = ""

    def read_scan(self) -> Scan:
        scan = read_scan(self.image, self.series or None)
        if self.slice is not None and (self.slice >= len(scan.hu) or abs(scan.geometry.normal[2]) < 0.8):
            raise PancreasError(f"{self.image} has no axial slice {self.slice}. Give an axial scan; count from 0.")
        return scan

    def read(self) -> Sample:
        """The body at the network's spacing, with the region where its pancreas must lie labelled as ignored."""
        scan = self.read_scan()
        sample = Sample.of(scan, np.zeros(scan.hu.shape, np.uint8)).at_spacing(SPACING_MM)
        if self.slice is not None:
            heights_mm = scan.geometry.slice_origins_mm[:, 2]
            level = round((heights_mm[self.slice] - heights_mm.min()) / np.ptp(heights_mm) * (len(sample.hu) - 1))
            centre = np.array([level, *ndimage.center_of_mass(sample.hu[level] > BODY_ABOVE_HU)])
            corners = (centre[:, None] + REGION_MM / SPACING_MM[:, None]).round().astype(int)
            sample.labels[tuple(slice(*side) for side in corners.clip(min=0))] = IGNORED
        body = body_box(sample.hu, SPACING_MM.tolist()) or boxes.whole(sample.hu.shape)
        return sample[boxes.widened(body, 10, SPACING_MM.tolist(), sample.hu.shape)]


def read_unlabelled(table: Path) -> list[UnlabelledScan]:
    scans = []
    for row in read_table(table, ["image", "slice"], ["series"], path_columns=["image"]).rows:
        if not (text := row.cells["slice"]).isdecimal() and text.casefold() != "none":
            raise PancreasError(
                f"{table}, row {row.number}: the slice is {text!r}. Give a whole number from 0, or none for a scan "
                "without a pancreas."
            )
        index = int(text) if text.isdecimal() else None
        scans.append(UnlabelledScan(row.paths["image"], index, row.cells.get("series", "")))
    if all(scan.slice is None for scan in scans):
        raise PancreasError(f"{table} lists no scan with a pancreas.")
    return scans


def fingerprints(scans: Iterable[UnlabelledScan]) -> dict[str, bytes]:
    """Reads each scan, so that a bad one is refused before any training."""
    return {str(scan.image): _fingerprint(scan.read_scan()) for scan in scans}


def require_apart(unlabelled: Mapping[str, bytes], held_out: Iterable[Path]) -> None:
    """A scan that is set aside must not come back into training as a whole scan."""
    for file in held_out:
        for group in find_duplicates({**unlabelled, "": _fingerprint(read_scan(file))}):
            if "" in group:
                raise PancreasError(
                    f"{group[1]} is also in the cohort, where it is set aside as {file.name}. Take it out of the table "
                    "of whole scans, and start again in a new folder."
                )


def _fingerprint(scan: Scan) -> bytes:
    return fingerprint(scan, Region((slice(0, 0),) * 3, np.zeros((0, 0, 0), bool)))
