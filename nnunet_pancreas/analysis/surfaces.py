"""Surface Dice and HD95, with each piece of surface weighted by its area, as in DeepMind's surface-distance.

That library transforms the whole box round both masks. Here only the surfaces' own points are searched, which gives
the same distances at a cost that a stray voxel far from the organ does not raise.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from surface_distance.lookup_tables import create_table_neighbour_code_to_surface_area

from nnunet_pancreas.analysis.nearest import nearest_distances_mm

_ALL_INSIDE = 255
# Headers hold voxel sizes as float32, and a distance that is exactly the tolerance must not fall on either side of it.
_ROUNDING_MM = 1e-5


@dataclass(frozen=True, eq=False)
class Surface:
    """The voxel corners that have both mask and background round them."""

    corners: NDArray[np.intp]  # a row for each axis
    areas_mm2: NDArray[np.float64]
    steps_mm: NDArray[np.float64]

    @classmethod
    def of(
        cls,
        mask: NDArray[np.bool_],
        start: NDArray[np.intp],
        steps_mm: NDArray[np.float64],
        unknown: NDArray[np.bool_] | None = None,
    ) -> "Surface":
        """`mask` is a box from the index `start` of a grid whose axes are the columns of `steps_mm`.

        Corners of `unknown` voxels are left out. That array is the same box with one more voxel on every side.
        """
        codes = _corner_codes(np.pad(mask, 1))
        is_surface = (codes != 0) & (codes != _ALL_INSIDE)
        if unknown is not None:
            is_surface &= _corner_codes(unknown) == 0
        flat = np.flatnonzero(is_surface)
        corners = np.array(np.unravel_index(flat, codes.shape)) + start[:, None]
        areas_mm2 = _areas_by_code(tuple(np.linalg.norm(steps_mm, axis=0)))
        return cls(corners, areas_mm2[codes.ravel()[flat]], steps_mm)


def surface_scores(first: Surface, second: Surface, tolerance_mm: float) -> tuple[float, float]:
    """Surface Dice, and HD95 in mm: the larger of the two directions' 95th percentiles.

    They are 0 and infinity if one surface is empty, and NaN if both are.
    """
    if not (first.corners.size and second.corners.size):
        return (0.0, math.inf) if first.corners.size or second.corners.size else (math.nan, math.nan)
    near_mm2, hd95_mm = 0.0, 0.0
    for source, target in ((first, second), (second, first)):
        distances_mm = nearest_distances_mm(source.corners, target.corners, source.steps_mm)
        near_mm2 += source.areas_mm2[distances_mm <= tolerance_mm + _ROUNDING_MM].sum()
        order = np.argsort(distances_mm)
        covered_mm2 = np.cumsum(source.areas_mm2[order])
        hd95_mm = max(hd95_mm, distances_mm[order[np.searchsorted(covered_mm2, 0.95 * covered_mm2[-1])]])
    return float(near_mm2 / (first.areas_mm2.sum() + second.areas_mm2.sum())), float(hd95_mm)


def _corner_codes(mask: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """For each 2 x 2 x 2 block, one bit a voxel, the first voxel's highest."""
    codes = mask.view(np.uint8)
    codes = codes[:, :, :-1] * np.uint8(2) + codes[:, :, 1:]
    codes = codes[:, :-1] * np.uint8(4) + codes[:, 1:]
    return codes[:-1] * np.uint8(16) + codes[1:]


@lru_cache(maxsize=64)
def _areas_by_code(spacing_mm: tuple[float, ...]) -> NDArray[np.float64]:
    return create_table_neighbour_code_to_surface_area(spacing_mm)
