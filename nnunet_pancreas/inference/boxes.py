"""Arithmetic on boxes of voxels."""

from collections.abc import Iterable, Sequence

import numpy as np

from nnunet_pancreas.preprocessing.box import Box, span
from nnunet_pancreas.preprocessing.resampling import Weights


def whole(shape: Sequence[int]) -> Box:
    return tuple(slice(0, size) for size in shape)


def shape_of(box: Box) -> tuple[int, ...]:
    return tuple(side.stop - side.start for side in box)


def inside(outer: Box, box: Box) -> Box:
    """`box`, which is counted from the corner of `outer`, in the coordinates that `outer` is given in."""
    return tuple(slice(o.start + side.start, o.start + side.stop) for o, side in zip(outer, box, strict=True))


def union(*boxes: Box) -> Box:
    sides = zip(*boxes, strict=True)
    return tuple(slice(min(side.start for side in axis), max(side.stop for side in axis)) for axis in sides)


def overlap(first: Box, second: Box) -> bool:
    return all(a.start < b.stop and b.start < a.stop for a, b in zip(first, second, strict=True))


def widened(box: Box, margin_mm: float, spacing_mm: Sequence[float], shape: Sequence[int]) -> Box:
    margins = np.ceil(margin_mm / np.asarray(spacing_mm)).astype(int).tolist()
    sides = zip(box, margins, shape, strict=True)
    return tuple(slice(max(0, side.start - margin), min(size, side.stop + margin)) for side, margin, size in sides)


def pushed_out(box: Box, needed: Box, generous: Box) -> Box:
    """Move each side of `box` that `needed` reaches past out to that side of `generous`."""
    return tuple(
        slice(far.start if near.start < side.start else side.start, far.stop if near.stop > side.stop else side.stop)
        for side, near, far in zip(box, needed, generous, strict=True)
    )


def at_least(box: Box, sizes: Iterable[int], shape: Sequence[int]) -> Box:
    """Lengthen short sides about their middle, as far as `shape` allows."""
    sides = []
    for side, wanted, limit in zip(box, sizes, shape, strict=True):
        size = min(limit, max(wanted, side.stop - side.start))
        start = min(max(0, (side.start + side.stop - size) // 2), limit - size)
        sides.append(slice(start, start + size))
    return tuple(sides)


def rescaled(box: Box, shape: Sequence[int], new_shape: Sequence[int]) -> Box:
    """The smallest box that covers `box` on another grid over the same space."""
    sides = zip(box, shape, new_shape, strict=True)
    return tuple(slice(side.start * new // old, -(-side.stop * new // old)) for side, old, new in sides)


def sources(weights: Sequence[Weights], box: Box) -> tuple[Box, list[Weights]]:
    """The box of old voxels that a box of new ones is interpolated from, and the matrices between the two."""
    rows = [matrix[side] for matrix, side in zip(weights, box, strict=True)]
    source = tuple(span(matrix.any(axis=0)) for matrix in rows)
    return source, [matrix[:, side] for matrix, side in zip(rows, source, strict=True)]


def reach(weights: Sequence[Weights], box: Box) -> Box:
    """The new voxels that a box of old ones contributes to."""
    return tuple(span(matrix[:, side].any(axis=1)) for matrix, side in zip(weights, box, strict=True))
