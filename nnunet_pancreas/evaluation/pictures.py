"""Where a prediction and its reference differ, drawn on the scan if there is one."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.evaluation.inputs import CaseFiles
from nnunet_pancreas.evaluation.masks import as_box, box_on, part_of
from nnunet_pancreas.evaluation.scoring import Masks
from nnunet_pancreas.imaging.grids import match_grid, regularise
from nnunet_pancreas.imaging.limits import naming
from nnunet_pancreas.imaging.scans import find_scans
from nnunet_pancreas.imaging.volumes import LabelMap, Scan
from nnunet_pancreas.pairing import scan_for_label
from nnunet_pancreas.reports.overlays import WINDOW_HU, overlay_jpeg

LEGEND = {1: "in both", 2: "reference only", 3: "prediction only"}
_MARGIN_MM = 40


def error_picture(case: CaseFiles, masks: Masks, scan: Path | None) -> bytes:
    """A JPEG of three planes. Only the box round both masks is drawn from."""
    grid = masks.grid
    filled = [patch for patch in (masks.reference, masks.predicted) if patch.voxels.size] or [masks.reference]
    margin = np.ceil(_MARGIN_MM / grid.spacing_mm).astype(np.intp)
    start = np.maximum(np.min([patch.start for patch in filled], axis=0) - margin, 0)
    stop = np.minimum(np.max([patch.stop for patch in filled], axis=0) + margin, grid.shape)
    reference, predicted = (patch.window(start, stop) for patch in (masks.reference, masks.predicted))
    labels = np.array([0, 3, 2, 1], np.uint8)[reference * np.uint8(2) + predicted]
    geometry = part_of(grid, start, stop)
    if scan is None:
        hu: NDArray = np.broadcast_to(np.int16(WINDOW_HU[0]), labels.shape)
    else:
        whole = scan_for_label(find_scans(scan), case.reference).load()
        with naming(case.reference):
            match_grid(np.empty(grid.shape, []), grid, whole.geometry)  # compares the headers
            start, stop = box_on(whole.geometry, grid, start, stop)
            part = part_of(whole.geometry, start, stop)
            hu, labels, geometry = whole.hu[as_box(start, stop)], match_grid(labels, geometry, part), part
    return overlay_jpeg(regularise(Scan(hu, geometry)), regularise(LabelMap(labels, geometry)))
