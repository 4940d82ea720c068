"""Scans and labels with one order of axes (superior, anterior, right), which is all that synthesis needs of them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import regularise, reorient
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import read_volume, write_nifti
from nnunet_pancreas.imaging.volumes import LabelMap, Scan
from nnunet_pancreas.preprocessing.box import Box
from nnunet_pancreas.preprocessing.resampling import resample, resample_labels, shape_at_spacing

GLAND, IGNORED = 1, 2
SPACING_MM = np.array([2.0, 1.6, 1.6])  # finer than the planner's choice, which pays only in long runs
FAT_BELOW_HU = -25
BODY_ABOVE_HU = -300

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Sample:
    hu: Floats
    labels: NDArray[np.uint8]
    spacing_mm: NDArray[np.float64]

    @classmethod
    def read(cls, image: Path, label: Path) -> "Sample":
        """From two files on one grid."""
        scan = read_scan(image)
        return cls.of(scan, read_volume(label)[0].astype(np.uint8))

    @classmethod
    def of(cls, scan: Scan, labels: NDArray[np.uint8]) -> "Sample":
        regular, label_map = regularise(scan), regularise(LabelMap(labels, scan.geometry))
        hu, geometry = reorient(regular.hu, regular.geometry, "RAS")
        return cls(hu.astype(np.float32), reorient(label_map.labels, regular.geometry, "RAS")[0], geometry.spacing_mm)

    @property
    def gland(self) -> NDArray[np.bool_]:
        return self.labels == GLAND

    @property
    def scan(self) -> Scan:
        affine = np.eye(4)
        affine[:3, :3] = np.array([[0, 0, -1], [0, -1, 0], [1, 0, 0]]) * self.spacing_mm
        return Scan(self.hu.round().astype(np.int16), Geometry.from_affine(self.hu.shape, affine))

    def __getitem__(self, box: Box) -> "Sample":
        return Sample(self.hu[box], self.labels[box], self.spacing_mm)

    def at_spacing(self, spacing_mm: NDArray[np.float64]) -> "Sample":
        shape = shape_at_spacing(self.hu.shape, self.spacing_mm.tolist(), spacing_mm.tolist())
        return Sample(resample(self.hu, shape), resample_labels(self.labels, shape), spacing_mm)

    def write(self, image: Path, label: Path) -> None:
        scan = self.scan
        write_nifti(image, scan.hu, scan.geometry)
        write_nifti(label, self.labels, scan.geometry)


def blurred(values: NDArray, sigma_mm: float, spacing_mm: NDArray[np.float64] = SPACING_MM) -> Floats:
    return ndimage.gaussian_filter(values.astype(np.float32), sigma_mm / spacing_mm, truncate=2.5)


def distance_mm(mask: NDArray[np.bool_], spacing_mm: NDArray[np.float64] = SPACING_MM) -> NDArray[np.float64]:
    """From each voxel to the mask; infinite if that is empty."""
    return ndimage.distance_transform_edt(~mask, spacing_mm) if mask.any() else np.full(mask.shape, np.inf)


def smooth_field(shape: tuple[int, ...], cell_mm: float, rng: np.random.Generator) -> Floats:
    """Random values with a standard deviation near 1, which change over about `cell_mm`."""
    cells = 2 + np.array(shape) * SPACING_MM // cell_mm
    return 1.6 * resample(rng.standard_normal(cells.astype(int), np.float32), shape)
