"""One network on one scan: everywhere, as nnU-Net does, or thoroughly only where a glance finds the organ."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.inference import boxes
from nnunet_pancreas.inference.backends import Network, Tile
from nnunet_pancreas.inference.network_grid import NetworkGrid
from nnunet_pancreas.inference.pieces import Pieces
from nnunet_pancreas.inference.restoring import Restorer
from nnunet_pancreas.inference.tiles import blended_logits
from nnunet_pancreas.preprocessing.box import Box, span

# The thorough pass gets this much context round what was found, and is widened if the organ ends nearer its side.
MARGIN_MM, CLEARANCE_MM = 24.0, 8.0
GLANCE_SLICE_GAP_MM = 6.0  # for 2D networks
_BODY_HU, _BODY_SAMPLE_MM, _BODY_SHARE = -300, 6.0, 0.1


class Search:
    """Writes into `labels`, which is on the scan's grid: 1 for the pancreas, or every label for a cascade to use."""

    def __init__(self, network: Network, grid: NetworkGrid, labels: NDArray[np.uint8], all_labels: bool) -> None:
        self._network, self._grid, self._labels = network, grid, labels
        self._outputs = grid.plans.outputs
        self._is_pancreas = np.isin(np.arange(256), network.model.pancreas_labels).astype(np.uint8)
        self._all_labels = all_labels
        self._last_held_pancreas = False

    def everywhere(self) -> None:
        box = boxes.whole(self._grid.shape)
        restorer = Restorer(self._labels, self._grid.to_scan, box, self._decide)
        predict = self._finer_near_pancreas if self._network.has_finer_precision else self._network.logits
        for _, logits in blended_logits(predict, self._network.patch, self._grid, box):
            restorer.add(logits)

    def round_the_organ(self) -> None:
        """Examine a box round each large find, widening and merging boxes until none cuts what it holds."""
        waiting = [self._with_context(box) for box in self._finds()]
        done: list[Box] = []
        while waiting:
            box = waiting.pop(0)
            while touching := [other for other in waiting + done if boxes.overlap(box, other)]:
                box = boxes.union(box, *touching)
                waiting, done = ([other for other in group if other not in touching] for group in (waiting, done))
            wider = box
            for find in self._examine(box):
                wider = boxes.pushed_out(wider, self._widened(find, CLEARANCE_MM), self._widened(find, 2 * MARGIN_MM))
            if wider == box:
                done.append(box)
            else:
                waiting.append(wider)

    def _finer_near_pancreas(self, tile: Tile) -> Tile:
        """Rounding matters only in tiles that hold pancreas. After one of those, the next probably does too."""
        if not self._last_held_pancreas:
            logits = self._network.logits(tile)
            if not self._pancreas(logits).any():
                return logits
        logits = self._network.logits(tile, finer=True)
        self._last_held_pancreas = bool(self._pancreas(logits).any())
        return logits

    def _decide(self, logits: Sequence[NDArray[np.float32]] | Tile) -> NDArray[np.uint8]:
        return self._outputs.labels(logits) if self._all_labels else self._pancreas(logits)

    def _pancreas(self, logits: Sequence[NDArray[np.float32]] | Tile) -> NDArray[np.uint8]:
        labels = self._outputs.labels(logits)
        is_only_label = self._is_pancreas[1] and self._outputs.foreground == [1]
        return labels if is_only_label else self._is_pancreas[labels]

    def _widened(self, box: Box, margin_mm: float) -> Box:
        return boxes.widened(box, margin_mm, self._grid.spacing_mm, self._grid.shape)

    def _with_context(self, box: Box) -> Box:
        return boxes.at_least(self._widened(box, MARGIN_MM), self._network.patch, self._grid.shape)

    def _examine(self, box: Box) -> list[Box]:
        """Predict a box with overlap, mirroring and all folds. Gives the boxes of the large finds in it."""
        restorer = Restorer(self._labels, self._grid.to_scan, box, self._decide)
        found = np.zeros(self._grid.shape, np.uint8)
        for slab, logits in blended_logits(self._network.logits, self._network.patch, self._grid, box):
            restorer.add(logits)
            self._mark(found, slab, logits)
        return [boxes.inside(box, group.box) for group in Pieces(found[box], self._grid.spacing_mm).large]

    def _finds(self) -> list[Box]:
        grid = self._grid
        if grid.previous is None:
            coarse = grid.coarse()
            found, spacing_mm = self._glance(coarse), coarse.spacing_mm
        else:
            found, spacing_mm = np.zeros(grid.previous.shape, np.uint8), list(grid.scan_spacing_mm)
            for index in np.flatnonzero(grid.previous.any(axis=(1, 2))):
                found[index] = self._is_pancreas[grid.previous[index]]
        return [boxes.rescaled(group.box, found.shape, grid.shape) for group in Pieces(found, spacing_mm).large]

    def _glance(self, grid: NetworkGrid) -> NDArray[np.uint8]:
        found = np.zeros(grid.shape, np.uint8)
        body = body_box(grid.hu, grid.scan_spacing_mm)
        if body is None:
            return found
        box = boxes.at_least(boxes.rescaled(body, grid.hu.shape, grid.shape), self._network.patch, grid.shape)
        gap = max(1, int(GLANCE_SLICE_GAP_MM / grid.spacing_mm[0])) if self._network.patch[0] == 1 else 0
        for part in [(slice(z, z + 1), *box[1:]) for z in range(box[0].start, box[0].stop, gap)] if gap else [box]:
            for slab, logits in blended_logits(self._network.glance, self._network.patch, grid, part, step=1):
                self._mark(found, (slice(slab[0].start, slab[0].start + gap), *slab[1:]) if gap else slab, logits)
        return found

    def _mark(self, found: NDArray[np.uint8], slab: Box, logits: Tile) -> None:
        if (pancreas := self._pancreas(logits)).any():  # zeros that are never written take no memory
            found[slab] = pancreas


def body_box(hu: NDArray, spacing_mm: Sequence[float]) -> Box | None:
    """Leaves out the air, and planes that hold only a sliver of tissue or table: the pancreas lies deep."""
    steps = [max(1, round(_BODY_SAMPLE_MM / mm)) for mm in spacing_mm]
    tissue = hu[:: steps[0], :: steps[1], :: steps[2]] > _BODY_HU
    if not tissue.any():
        return None
    profiles = [tissue.sum(axis=others) for others in ((1, 2), (0, 2), (0, 1))]
    sides = zip((span(counts > _BODY_SHARE * counts.max()) for counts in profiles), steps, hu.shape, strict=True)
    return tuple(slice(side.start * step, min(side.stop * step, size)) for side, step, size in sides)
