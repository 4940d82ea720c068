"""A model's labels for whole scans. Where it may have missed a part of the gland, they are ignored."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from nnunet_pancreas.imaging.volumes import LabelMap, Scan
from nnunet_pancreas.preprocessing.box import Box, bounding_box, grow_box
from nnunet_pancreas.self_training.samples import (
    FAT_BELOW_HU,
    GLAND,
    IGNORED,
    SPACING_MM,
    Sample,
    blurred,
    distance_mm,
)
from nnunet_pancreas.self_training.synthesis import Host

Predict = Callable[[Scan], LabelMap]

# The size of the voxels and the contrast in each of the views that vote.
VIEWS = ((1.0, 1.0), (0.9, 0.85), (1.1, 1.15), (0.95, 1.25), (1.05, 0.75))
MIN_VOTES = 3
CROP_MARGIN_MM = 12
BOX_PASSES = 3
RIM_MM = 6
SLAB_SLICES, SLAB_STEP = 56, 24


def label_host(scan: Sample, outline: Predict, locate: Predict | None) -> Host:
    """`scan` comes from `UnlabelledScan.read`. Neither model may remove pieces.

    `outline` has learnt from real labels alone, so no error of an earlier round grows, but it must be shown a crop.
    `locate`, once there is such a model, knows whole scans.
    """
    shape, region = scan.hu.shape, bounding_box(scan.labels)
    everywhere = (locate or outline)(scan.scan).labels > 0
    tempting = everywhere | _found_in_slabs(scan, locate) if locate else everywhere
    if region is None:
        return Host(scan, np.argwhere(tempting))
    box, found = region, everywhere
    for _ in range(1 if locate else BOX_PASSES):
        if not locate:
            found = _placed(outline(scan[box].scan).labels, box, shape)
        box = grow_box(bounding_box(_main_pieces(found, region)) or box, shape, [*SPACING_MM], CROP_MARGIN_MM)
    votes = _placed(np.sum([outline(_view(scan[box], *view)).labels for view in VIEWS], axis=0), box, shape)
    gland = _main_pieces(votes >= MIN_VOTES, region)
    # A missed part must not be taught as background. But the rim must be, or the next model swells into it.
    possible = _main_pieces(everywhere | gland if locate else votes > 0, region)
    beyond_rim = distance_mm(gland) > RIM_MM
    doubtful = (distance_mm(possible) <= (3 if locate else 14)) & beyond_rim
    doubtful &= possible | (blurred(scan.hu, 2) > FAT_BELOW_HU)
    labels = np.select([gland, doubtful if gland.any() else scan.labels > 0], [GLAND, IGNORED]).astype(np.uint8)
    return Host(replace(scan, labels=labels), np.argwhere(tempting & beyond_rim & ~possible & (labels == 0)))


def _view(sample: Sample, size: float, gain: float) -> Scan:
    return replace(sample, hu=sample.hu * gain, spacing_mm=SPACING_MM * size).scan


def _found_in_slabs(scan: Sample, locate: Predict) -> NDArray[np.bool_]:
    """What the model marks in other views of the scan, and when it ends elsewhere."""
    found = np.zeros(scan.hu.shape, bool)
    for start, view in zip(range(0, len(found) - SLAB_STEP, SLAB_STEP), cycle(VIEWS[1:])):
        slab = (slice(start, start + SLAB_SLICES),)
        found[slab] |= locate(_view(scan[slab], *view)).labels > 0
    return found


def _main_pieces(mask: NDArray, region: Box) -> NDArray[np.bool_]:
    """The connected pieces with at least a tenth as many voxels in the region as the one with the most."""
    pieces, count = ndimage.label(mask)
    sizes = np.bincount(pieces[region].ravel(), minlength=count + 1)
    sizes[0] = 0
    return (sizes > sizes.max() / 10)[pieces]


def _placed(values: NDArray, box: Box, shape: tuple[int, ...]) -> NDArray:
    whole = np.zeros(shape, values.dtype)
    whole[box] = values
    return whole
