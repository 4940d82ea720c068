"""Exact distances from points of a grid to the nearest of other points of it."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Points = NDArray[np.intp]  # indices, with a row for each axis

_MOVES_TRIED = 200  # with more, looking them up costs more than the tree's search
_BATCH_ENDS = 1, 7, 19, 40, 80, 130  # after each, the points that were found drop out


def nearest_distances_mm(sources: Points, targets: Points, steps_mm: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each source, on a grid whose axes are the columns of `steps_mm`.

    Most of a fair prediction's surface is a few voxels from the reference's. So the shortest moves are tried first,
    by looking them up, and only the points that remain are searched for in a tree.
    """
    distances_mm = _within_few_moves(sources, targets, steps_mm)
    if (far := np.isnan(distances_mm)).any():
        tree = KDTree(_in_mm(targets, steps_mm), leafsize=32, balanced_tree=False, compact_nodes=False)
        distances_mm[far] = tree.query(_in_mm(sources[:, far], steps_mm))[0]
    return distances_mm


def _within_few_moves(sources: Points, targets: Points, steps_mm: NDArray[np.float64]) -> NDArray[np.float64]:
    """NaN where none of the moves reaches a target."""
    moves, lengths_mm = _shortest_moves(steps_mm)
    reach = np.abs(moves).max(axis=1, keepdims=True)
    low, high = targets.min(axis=1, keepdims=True) - reach, targets.max(axis=1, keepdims=True) + reach
    _, rows, columns = shape = (high - low + 2 * reach + 1).ravel()  # no move from within `low` and `high` leaves it
    strides = np.array([rows * columns, columns, 1])
    is_target = np.zeros(shape.prod(), np.bool_)
    is_target[strides @ (targets - low + reach)] = True

    distances_mm = np.full(sources.shape[1], np.nan)
    left = np.flatnonzero(((sources >= low) & (sources <= high)).all(axis=0))
    places, jumps = (strides @ (sources - low + reach))[left], strides @ moves
    for batch in filter(len, np.split(np.arange(len(jumps)), _BATCH_ENDS)):
        hits = is_target.take(places[:, None] + jumps[batch])
        first = hits.argmax(axis=1)
        found = hits[np.arange(len(first)), first]
        distances_mm[left[found]] = lengths_mm[batch][first[found]]
        left, places = left[~found], places[~found]
    return distances_mm


def _shortest_moves(steps_mm: NDArray[np.float64]) -> tuple[Points, NDArray[np.float64]]:
    """By rising length. No move that is left out is shorter than one that is given."""
    radius_mm = 4 * np.cbrt(abs(np.linalg.det(steps_mm)))  # of a ball of about 270 voxels
    reach = np.ceil(radius_mm * np.linalg.norm(np.linalg.inv(steps_mm), axis=1)).astype(np.intp)
    moves = np.indices(2 * reach + 1).reshape(3, -1) - reach[:, None]
    lengths_mm = np.linalg.norm(_in_mm(moves, steps_mm), axis=1)
    order = np.argsort(lengths_mm)[:_MOVES_TRIED]
    order = order[lengths_mm[order] <= radius_mm]
    return moves[:, order], lengths_mm[order]


def _in_mm(points: Points, steps_mm: NDArray[np.float64]) -> NDArray[np.float64]:
    # Not a matrix product: BLAS would start threads of its own under each of the caller's.
    return np.einsum("ji,kj->ik", points, steps_mm)
