"""The edge of what was scanned, where that is not the edge of the array: a round field of view, or added padding."""

import numpy as np

from nnunet_pancreas.analysis.plausibility import Finding
from nnunet_pancreas.analysis.volumetry import SOFT_TISSUE_HU, Region
from nnunet_pancreas.imaging.volumes import Scan

HIGHEST_PADDING_HU = -1000


def check_field_of_view(scan: Scan, region: Region) -> list[Finding]:
    """Unlike gas, padding runs on to the array's edge; and unlike skin, it meets soft tissue without a blur."""
    outlined = np.array(np.nonzero(region.mask & (scan.hu[region.box] > SOFT_TISSUE_HU[0])))
    if not outlined.size:
        return []
    for axis, side in enumerate(region.box):
        through_box = [*region.box[:axis], slice(None), *region.box[axis + 1 :]]
        scanned = np.moveaxis(scan.hu[tuple(through_box)] > HIGHEST_PADDING_HU, axis, 0)
        lines, places = tuple(np.delete(outlined, axis, 0)), outlined[axis] + side.start
        for from_edge, depths in ((scanned, places), (scanned[::-1], len(scanned) - 1 - places)):
            if ((from_edge.argmax(axis=0)[lines] == depths) & (depths > 0)).any():
                return [Finding("edge", "Cut by the edge of the field of view.", 2.0)]
    return []
