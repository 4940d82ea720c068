"""Whether two programs gave the same answer."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.analysis.overlap import Overlap
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.volume_files import read_volume


@dataclass(frozen=True)
class Answer:
    text: str
    agrees: bool = True


def dice(first: NDArray, second: NDArray) -> float:
    """Of the voxels that are not 0."""
    counts = map(np.count_nonzero, (first, second, np.logical_and(first, second)))
    return Overlap(*counts, first.size).dice


def same_mask(first: NDArray, second: NDArray, lowest_dice: float) -> Answer:
    score = dice(first, second)
    return Answer(f"Dice {score:.4f}", score >= lowest_dice)


def same_scan(first: Path, second: Path) -> Answer:
    """In whatever orientation each file is stored."""
    return Answer("Equal voxels", np.array_equal(*(reorient(*read_volume(file), "LPS")[0] for file in (first, second))))


def volume_rows(output: Path) -> dict[str, dict[str, str]]:
    """The table of `segment` or `measure`, by case."""
    with (output / "volumes.csv").open(encoding="utf-8-sig") as table:
        return {row["case"]: row for row in csv.DictReader(table)}
