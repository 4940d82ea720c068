"""Masks saved as a TIFF stack, or as one PNG or TIFF image for each slice."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image

from nnunet_pancreas.imaging.geometry import Shape
from nnunet_pancreas.imaging.labels.errors import LabelError, parsing
from nnunet_pancreas.imaging.labels.mirroring import refusing_mirrored
from nnunet_pancreas.imaging.labels.parts import Part, check_one_folder
from nnunet_pancreas.imaging.labels.stack_order import check_stack_shape, stack_notes, stack_order
from nnunet_pancreas.imaging.labels.structures import LabelFile, Outlines
from nnunet_pancreas.imaging.labels.value_maps import stack_outlines
from nnunet_pancreas.imaging.sources import ScanSource
from nnunet_pancreas.imaging.volumes import Scan

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # a damaged file gets one message, ours


class MaskStack(LabelFile):
    def __init__(self, parts: list[Part]) -> None:
        check_one_folder(parts)
        self._parts = _numbered(parts) if len(parts) > 1 else parts
        shapes = [_shape(part) for part in self._parts]
        for part, shape in zip(self._parts, shapes, strict=True):
            if len(parts) > 1 and shape[0] > 1:
                raise LabelError(f"it holds the stack {part.name} among other images. Give one stack.")
            if shape != shapes[0]:
                raise LabelError(f"{part.name} is not of the size of {self._parts[0].name}. Remove stray images.")
        self._shape = len(parts) * shapes[0][0], *shapes[0][1:]

    def outlines(self, scan: Scan) -> Outlines:
        check_stack_shape(self._shape, scan)
        planes = (_checked(plane) for part in self._parts for plane in _planes(part))
        outlines = stack_outlines(zip(stack_order(scan), planes, strict=True), scan.geometry.shape)
        return refusing_mirrored(replace(outlines, notes=stack_notes(scan)), scan)

    def scans(self, sources: Sequence[ScanSource]) -> list[ScanSource]:
        return [source for source in sources if source.geometry.shape == self._shape]


def _numbered(parts: list[Part]) -> list[Part]:
    """In the order of the one number in which their names differ."""
    pieces = [re.split(r"(\d+)", part.name.stem.lower()) for part in parts]
    varying = [column for column in zip(*pieces, strict=False) if len(set(column)) > 1]
    if len({len(name) for name in pieces}) > 1 or len(varying) != 1 or not varying[0][0].isdecimal():
        raise LabelError(
            f"its images, {parts[0].name} to {parts[-1].name}, are not one numbered sequence. "
            "Save them with File > Save As > Image Sequence, and remove stray images."
        )
    by_number = dict(zip(map(int, varying[0]), parts, strict=True))
    numbers = range(min(by_number), min(by_number) + len(parts))
    if (missing := next((number for number in numbers if number not in by_number), None)) is not None:
        raise LabelError(f"its images lack number {missing}. Save one image for each slice, empty ones too.")
    return [by_number[number] for number in numbers]


def _shape(part: Part) -> Shape:
    with parsing(f"a mask, because of {part.name}"), part.open() as file:
        if part.suffix == ".png":
            with Image.open(file) as image:
                return 1, image.height, image.width
        with tifffile.TiffFile(file) as tiff:
            sizes = [_tiff_sizes(series) for series in tiff.series]
    if len({size[1:] for size in sizes}) != 1:
        raise LabelError(f"{part.name} has no pages, or pages of different sizes. Save the mask stack again.")
    return sum(size[0] for size in sizes), *sizes[0][1:]


def _tiff_sizes(series: tifffile.TiffPageSeries) -> Shape:
    stacked = [size for axis, size in zip(series.axes, series.shape, strict=True) if axis not in "YXS" and size > 1]
    if len(stacked) > 1:
        raise LabelError(f"it is a hyperstack of shape {series.shape}. Save the mask's channel as a plain stack.")
    if series.keyframe.samplesperpixel > 4:
        raise LabelError("its slices are stored as the samples of one image. Save it with one page for each slice.")
    return max(stacked, default=1), series.keyframe.imagelength, series.keyframe.imagewidth


def _planes(part: Part) -> Iterator[NDArray[Any]]:
    """Stored values. ImageJ shows 255 in black or in white, as its settings say; either way it is the mask."""
    with parsing(f"a mask, because of {part.name}"), part.open() as file:
        if part.suffix == ".png":
            with Image.open(file) as image:
                yield np.asarray(image)
            return
        with tifffile.TiffFile(file) as tiff:
            for series in tiff.series:
                pixels = series.asarray()
                if "S" in series.axes:
                    pixels = np.moveaxis(pixels, series.axes.index("S"), -1)
                yield from pixels.reshape(*_tiff_sizes(series), -1)


def _checked(pixels: NDArray[Any]) -> NDArray[Any]:
    channels = np.atleast_3d(pixels)
    plane = channels[..., 0]
    if channels.shape[2] > 2 and (channels[..., 1:3] != channels[..., :1]).any():
        raise LabelError("it is in colour, like an overlay. Save the mask itself, as 8-bit.")
    if channels.shape[2] in (2, 4) and not plane.any() and channels[..., -1].min() < channels[..., -1].max():
        raise LabelError("its outline is in the transparency of a black image. Save the mask itself, as 8-bit.")
    if plane[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        raise LabelError(
            "its background is not 0: it is inverted, or a picture of the scan. Use Edit > Invert on an inverted mask."
        )
    return plane
