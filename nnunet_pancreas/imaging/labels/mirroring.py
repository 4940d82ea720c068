"""Noticing that a label without geometry was drawn on a mirrored or turned copy of its scan.

The pancreas is brighter than what surrounds it, so values fall across a true outline and not across a misplaced one.
This only refuses: a label is never moved to where it fits better.
"""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.imaging.labels.errors import LabelError
from nnunet_pancreas.imaging.labels.structures import Outlines, Targets
from nnunet_pancreas.imaging.volumes import LabelMap, Scan

# On 100 glands, true outlines had a contrast of 14 to 68 HU, and mirrored ones of -10 to 12 HU.
MIN_CONTRAST_HU = 13.0
MIN_VOLUME_ML = 20.0  # a smaller outline finds an edge by chance
_STEP_MM = 3.5  # across the outline
_SOFT_TISSUE_HU = (-100, 200)  # so that gas and bone count for no more than fat and vessels
_AXES = ("slices", "rows", "columns")

Voxels = tuple[NDArray[np.intp], ...]


def refusing_mirrored(outlines: Outlines, scan: Scan) -> Outlines:
    """The same outlines, checked against the scan whenever they are drawn."""

    def draw(targets: Targets) -> NDArray[np.uint8]:
        labels = outlines.draw(targets)
        if change := better_fit(labels, scan):
            raise LabelError(
                f"its outline follows no edge in the scan, but would with {change}, so it was drawn on a copy that is "
                "stored another way. Give the very files that it was drawn on, or save it as NIfTI with their geometry."
            )
        return labels

    return replace(outlines, draw=draw)


def better_fit(labels: NDArray[np.uint8], scan: Scan) -> str | None:
    """The change to the scan, if any, that clearly gives the outline an edge that it now lacks."""
    if LabelMap(labels, scan.geometry).volume_ml < MIN_VOLUME_ML:
        return None
    inside, outside = _pairs_across_outline(labels, scan.geometry.spacing_mm)

    def contrast_hu(hu: NDArray[Any]) -> float:
        return float((hu[inside].clip(*_SOFT_TISSUE_HU) - hu[outside].clip(*_SOFT_TISSUE_HU)).mean())

    if not len(inside[0]):
        return None
    own_hu = abs(contrast_hu(scan.hu))  # an outline round something dark, such as a cyst, has an edge too
    best_hu, change = max((contrast_hu(hu), change) for change, hu in _rearrangements(scan.hu).items())
    return change if best_hu >= max(MIN_CONTRAST_HU, 2 * own_hu) else None


def _rearrangements(hu: NDArray[Any]) -> dict[str, NDArray[Any]]:
    views = {}
    for swapped, *flips in product((False, True), repeat=4):
        if swapped and hu.shape[1] != hu.shape[2]:
            continue
        axes = tuple(axis for axis, flipped in enumerate(flips) if flipped)
        changes = ["rows and columns swapped"] * swapped + [f"the {_AXES[axis]} reversed" for axis in axes]
        views[" and ".join(changes)] = np.flip(hu.swapaxes(1, 2) if swapped else hu, axes)
    return views


def _pairs_across_outline(labels: NDArray[np.uint8], spacing_mm: NDArray[np.float64]) -> tuple[Voxels, Voxels]:
    """Voxels of the label, and for each one outside it, a step away along its row or column."""
    slices = np.flatnonzero([plane.any() for plane in labels])
    mask = labels[slices] > 0
    inside, outside = [], []
    for axis in (1, 2):
        step = np.eye(3, dtype=np.intp)[axis] * max(1, round(_STEP_MM / spacing_mm[axis]))
        near, far = mask[:, : -step[1] or None, : -step[2] or None], mask[:, step[1] :, step[2] :]
        first = np.column_stack(np.unravel_index(np.flatnonzero(near != far), near.shape))
        leaves = near[tuple(first.T)][:, None]
        first[:, 0] = slices[first[:, 0]]
        inside.append(np.where(leaves, first, first + step))
        outside.append(np.where(leaves, first + step, first))
    return tuple(np.concatenate(inside).T), tuple(np.concatenate(outside).T)
