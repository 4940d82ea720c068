"""The host's share of making a batch: choose the places, and read no more of each scan than the patch needs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from nnunetv2.training.dataloading.data_loader import nnUNetDataLoader
from numpy.typing import NDArray
from torch import Tensor

from nnunet_pancreas.augmentation.spatial import SpatialRanges
from nnunet_pancreas.nnunet.raw_data import check_labels

# For each loading process. Cases that do not fit are read from disk, patch by patch.
CACHE_BYTES = 256 * 2**20
MAX_CACHED_CASE_BYTES = CACHE_BYTES // 16  # reading all of a whole scan takes longer than its patches would


def generator(*keys: int) -> np.random.Generator:
    """Steps before a run's first, which only supply partners for mixing, are negative."""
    return np.random.default_rng([key % 2**64 for key in keys])


class Crops(NamedTuple):
    """Crops of one size. Without `matrices` they are patches; with them, regions to warp patches from."""

    images: Tensor
    labels: Tensor
    matrices: Tensor | None


class _Case(NamedTuple):
    name: str
    image: Any  # (channels, slices, rows, columns), in memory or on disk
    labels: Any
    previous_stage: Any
    locations: dict[Any, NDArray]


class _Place(NamedTuple):
    case: _Case
    start: NDArray[np.int_]
    size: NDArray[np.int_]
    matrix: NDArray[np.float64] | None


@dataclass
class PatchSource:
    """Indexed by step. A step's crops depend on the seed alone, not on which process reads them or when."""

    loader: nnUNetDataLoader  # supplies the cases, and nnU-Net's rules for placing a patch
    seed: Sequence[int]
    highest_label: int
    spatial: SpatialRanges = field(default_factory=SpatialRanges)
    slice_counts: Sequence[int] | None = None  # given these, each slice is visited once in a pass
    keep_inside: bool = False  # nnU-Net lets a patch round a foreground voxel hang over the far edges
    encode_previous_stage: Callable[[Tensor], Tensor] | None = None
    _cache: dict[str, _Case] = field(default_factory=dict)
    _cached_bytes: int = 0

    def __getitem__(self, step: int) -> list[Crops]:
        rng = generator(*self.seed, step)
        np.random.seed(rng.integers(2**32))  # nnU-Net and batchgenerators draw from the global generators
        torch.default_generator.manual_seed(int(rng.integers(2**32)))
        places = [self._place(step, position, rng) for position in range(self.loader.batch_size)]
        groups = [[place for place in places if (place.matrix is None) == plain] for plain in (True, False)]
        return [self._read(group) for group in groups if group]

    @property
    def patch_size(self) -> list[int]:
        return list(self.loader.patch_size[self.loader.patch_size_was_2d :])

    def _place(self, step: int, position: int, rng: np.random.Generator) -> _Place:
        name, slice_index = self._visit(step * self.loader.batch_size + position)
        case, flat = self._load(name), int(self.loader.patch_size_was_2d)
        shape, size = np.array(case.image.shape[1:]), np.array(self.loader.patch_size)
        start = np.array(self.loader.get_bbox(shape, self.loader.get_do_oversample(position), case.locations)[0])
        if self.keep_inside:
            start = np.minimum(start, np.maximum(shape - size, -((size - shape) // 2)))
        if slice_index is not None:
            start[0] = slice_index
        matrix = self.spatial.sample(self.patch_size, rng)
        if matrix is None:
            return _Place(case, start, size, None)
        half = (size[flat:] - 1) / 2
        centre, reach = start[flat:] + half + matrix[:, -1], np.abs(matrix[:, :-1]) @ half
        reach += self.spatial.bending_voxels
        start[flat:] = np.clip(np.floor(centre - reach), 0, shape[flat:] - 1)
        size[flat:] = np.clip(np.ceil(centre + reach), 0, shape[flat:] - 1) - start[flat:] + 1
        return _Place(case, start, size, np.column_stack([matrix[:, :-1], centre - start[flat:]]))

    def _visit(self, draw: int) -> tuple[str, int | None]:
        """The case, and perhaps its slice, at this point of an endless series of shuffled passes."""
        ends = np.cumsum(self.slice_counts or [1] * len(self.loader.indices))
        passes, position = divmod(draw, int(ends[-1]))
        item = _shuffled(int(ends[-1]), (*self.seed, passes, 1))[position]
        index = int(np.searchsorted(ends, item, side="right"))
        return self.loader.indices[index], int(ends[index] - 1 - item) if self.slice_counts else None

    def _load(self, name: str) -> _Case:
        if name in self._cache:
            return self._cache[name]
        image, labels, previous_stage, properties = self.loader._data.load_case(name)
        case = _Case(name, image, labels, previous_stage, properties["class_locations"])
        needed = sum(math.prod(array.shape) * array.dtype.itemsize for array in case[1:4] if array is not None)
        needed += sum(np.asarray(places).nbytes for places in case.locations.values())
        if needed <= min(MAX_CACHED_CASE_BYTES, CACHE_BYTES - self._cached_bytes):
            self._cached_bytes += needed
            previous_stage = None if previous_stage is None else previous_stage[:]
            case = self._cache[name] = _Case(name, image[:], labels[:], previous_stage, case.locations)
        return case

    def _read(self, places: list[_Place]) -> Crops:
        first, size = places[0].case, np.max([place.size for place in places], axis=0)
        images = np.zeros((len(places), first.image.shape[0], *size), np.float32)
        labels = np.zeros((len(places), 1 + (first.previous_stage is not None), *size), first.labels.dtype)
        for image, label, place in zip(images, labels, places, strict=True):
            _copy(place.case.image, image, place)
            _copy(place.case.labels, label[:1], place)
            check_labels(place.case.name, label[0], self.highest_label)  # the stock preprocessor lets any value pass
            if place.case.previous_stage is not None:
                _copy(place.case.previous_stage, label[1], place)
        inputs, targets = torch.from_numpy(images), torch.from_numpy(labels)
        if self.loader.patch_size_was_2d:
            inputs, targets = inputs[:, :, 0], targets[:, :, 0]
        if self.encode_previous_stage is not None:
            inputs = torch.cat([inputs, self.encode_previous_stage(targets[:, 1:])], dim=1)
        matrices = None if places[0].matrix is None else torch.tensor(np.array([p.matrix for p in places])).float()
        return Crops(inputs, targets[:, :1], matrices)


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: tuple[int, ...]) -> NDArray[np.int_]:
    return generator(*seed).permutation(count)


def _copy(source: Any, target: Any, place: _Place) -> None:
    """Copy the part of the place that lies inside the scan."""
    start, stop = np.maximum(place.start, 0), np.minimum(place.start + place.size, source.shape[-3:])
    inside = map(slice, start.tolist(), stop.tolist())
    target[(..., *map(slice, start - place.start, stop - place.start))] = source[(..., *inside)]
