"""Training cases that show a pancreas in a whole abdomen, and the rest of the body without one.

A network trained on crops alone learns that the pancreas fills the picture, and finds it everywhere in a whole scan.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.hounsfield import check_hounsfield
from nnunet_pancreas.inference import boxes
from nnunet_pancreas.preprocessing.box import Box, bounding_box, grow_box
from nnunet_pancreas.self_training.samples import (
    BODY_ABOVE_HU,
    FAT_BELOW_HU,
    IGNORED,
    SPACING_MM,
    Sample,
    blurred,
    distance_mm,
)
from nnunet_pancreas.self_training.variation import vary

# The share of each kind among a round's cases.
SHARES = {"crop": 0.27, "pasted": 0.36, "whole": 0.07, "elsewhere": 0.3}
CROP_MARGIN_MM = 50
CONTEXT_MM = 24
# As small as a crop or larger than a patch, so that padding tells nothing.
MISTAKE_SHAPES = (36, 46, 62), (60, 70, 88)
ANYWHERE_SHAPE = (72, 88, 104)  # together these must cover every host, or the model forgets ribs and shoulders
FEATHER_MM = 5
MAX_DRAWS = 20


@dataclass(frozen=True)
class Host:
    """A whole scan with a model's labels, and the voxels (count, 3) that the model wrongly took for pancreas."""

    sample: Sample
    mistakes: NDArray[np.intp]


def synthesise(
    crops: Sequence[Callable[[], Sample]], hosts: Sequence[Host], count: int, seed: Sequence[int]
) -> Iterator[tuple[str, Sample]]:
    """About `count` named cases. `crops` read the labelled cases, which take turns."""
    for kind_number, (kind, share) in enumerate(SHARES.items()):
        order = np.random.default_rng([*seed, kind_number]).permutation(len(crops))
        for number in range(max(1, round(share * count))):
            rng = np.random.default_rng([*seed, kind_number, number])
            crop = _round_gland(crops[order[number % len(crops)]](), CROP_MARGIN_MM)
            is_original = kind == "crop" and number // len(crops) % 2 == 0
            yield f"{kind}_{number:04}", crop.at_spacing(SPACING_MM) if is_original else _draw(kind, crop, hosts, rng)


def _draw(kind: str, crop: Sample, hosts: Sequence[Host], rng: np.random.Generator) -> Sample:
    if kind != "elsewhere":
        hosts = [host for host in hosts if host.sample.labels.any()]
    for draws_left in reversed(range(MAX_DRAWS)):
        host = hosts[int(rng.integers(len(hosts)))]
        if kind == "crop":
            sample = vary(crop, rng)
        elif kind == "pasted":
            sample = paste(vary(crop, rng), host.sample, rng)
        elif kind == "whole":
            sample = vary(_round_gland(host.sample, 2 * CONTEXT_MM), rng)
        else:
            sample = _elsewhere(hosts, rng)
        try:
            check_hounsfield(sample.hu)  # a piece that is all liver, or all air, would not pass for CT
            break
        except PancreasError:
            if not draws_left:
                raise
    return sample


def paste(crop: Sample, host: Sample, rng: np.random.Generator) -> Sample:
    """The crop takes the place of the host's pancreas. The seam lies close to the gland or far, so it tells nothing."""
    centre = np.mean([[side.start, side.stop] for side in _gland_box(host)], axis=1) + rng.normal(0, 2, 3)
    corner = centre - np.mean([[side.start, side.stop] for side in _gland_box(crop)], axis=1)
    place = tuple(slice(int(start), int(start) + size) for start, size in zip(corner, crop.hu.shape, strict=True))
    margins = np.ceil(CONTEXT_MM / SPACING_MM).astype(int)
    window = [np.arange(side.start - margin, side.stop + margin) for side, margin in zip(place, margins, strict=True)]
    # Where the host ends, it goes on as its mirror image.
    indices = np.ix_(*(_reflected(axis, size) for axis, size in zip(window, host.hu.shape, strict=True)))
    hu, labels = blurred(host.hu[indices], rng.uniform(0.5, 1.4)), np.where(host.labels[indices], IGNORED, 0)
    inner = tuple(slice(margin, -margin) for margin in margins)

    reach_mm = np.exp(rng.uniform(np.log(8), np.log(80)))
    near = (reach_mm - distance_mm(crop.gland | (labels[inner] > 0))) / FEATHER_MM
    inside = (distance_mm(np.pad(np.zeros(crop.hu.shape, bool), 1, constant_values=True)) / FEATHER_MM)[
        1:-1, 1:-1, 1:-1
    ]
    opacity = np.maximum(np.minimum(near, inside).clip(0, 1), crop.gland)
    hu = hu.clip(min=crop.hu.min())  # else the seam of a clipped crop would show as a dark or a bright line
    hu[inner] += opacity * (crop.hu - hu[inner])
    labels[inner] = np.where(opacity > 0.5, crop.labels, labels[inner])
    return Sample(hu, labels.astype(np.uint8), SPACING_MM)


def _elsewhere(hosts: Sequence[Host], rng: np.random.Generator) -> Sample:
    """A small part of a body round one of the model's mistakes, or a large one anywhere. Its gland is ignored."""
    sizes = np.array([host.sample.hu.size for host in hosts])
    host = hosts[rng.choice(len(hosts), p=sizes / sizes.sum())]
    places, shape = host.mistakes, rng.integers(*MISTAKE_SHAPES)
    if not len(places) or rng.random() < 0.5:
        lowest_hu = FAT_BELOW_HU if rng.random() < 0.7 else BODY_ABOVE_HU
        places, shape = 4 * np.argwhere(host.sample.hu[::4, ::4, ::4] > lowest_hu), np.array(ANYWHERE_SHAPE)
    # Not in the part's middle, since an organ that the scan's end cuts is the easiest to mistake.
    centre = places[rng.integers(len(places))] + (shape * rng.uniform(-0.45, 0.45, 3) * (1, 0.6, 0.6)).astype(int)
    voxel = tuple(slice(index, index + 1) for index in centre.clip(0, np.subtract(host.sample.hu.shape, 1)).tolist())
    part = host.sample[boxes.at_least(voxel, shape.tolist(), host.sample.hu.shape)]
    if not part.labels.any():  # a few hosts show few of the shapes that there are
        part = replace(part, hu=np.flip(part.hu, tuple(np.flatnonzero(rng.random(3) < 0.2).tolist())))
    part = replace(part, labels=np.where(part.labels, IGNORED, 0).astype(np.uint8))
    return vary(part, rng) if rng.random() < 0.35 else part  # else its blur would mark the background


def _round_gland(sample: Sample, margin_mm: float) -> Sample:
    return sample[grow_box(_gland_box(sample), sample.hu.shape, sample.spacing_mm.tolist(), margin_mm)]


def _gland_box(sample: Sample) -> Box:
    return bounding_box(sample.gland) or bounding_box(sample.labels) or boxes.whole(sample.hu.shape)


def _reflected(indices: NDArray[np.int_], size: int) -> NDArray[np.int_]:
    return size - 1 - np.abs(indices % (2 * size - 2) - (size - 1))
