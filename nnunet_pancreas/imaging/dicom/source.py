"""One CT scan in DICOM files."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.dicom.codecs import check_decodable
from nnunet_pancreas.imaging.dicom.pixels import read_hu
from nnunet_pancreas.imaging.dicom.slices import Series, Slice
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.hounsfield import check_hounsfield, stack_hu
from nnunet_pancreas.imaging.limits import check_scan_expansion, check_size, naming
from nnunet_pancreas.imaging.members import Opener
from nnunet_pancreas.imaging.orientations import orientation
from nnunet_pancreas.imaging.sources import ScanSource, check_spacing, normal_selector
from nnunet_pancreas.imaging.volumes import DicomDetails, Scan

_DIRECTION_TOLERANCE = 0.01
_PLANES = dict(zip("SIPALR", ["axial"] * 2 + ["coronal"] * 2 + ["sagittal"] * 2, strict=True))


class DicomSource(ScanSource):
    """Slices sorted along their normal, as ITK sorts them. Rows and columns stay as stored."""

    def __init__(self, slices: Sequence[Slice], is_phase: bool) -> None:
        self._slices = tuple(slices)
        first = slices[0]
        self.geometry = _geometry(slices)
        self.paths = tuple(dict.fromkeys(one.member.path for one in slices))
        self.dicom = _details(slices)
        self.series, self.first_file = first.series, first.member
        self.acquisition = min(one.acquisition or 0 for one in slices) if is_phase and first.acquisition else None
        self.selector = series_selectors(first.series)[0]
        self.description = (
            f"{series_name(first.series, self.acquisition)} ({len(slices)} {_PLANES[orientation(self.geometry)[2]]} "
            f"slices, {self.geometry.spacing_mm[0]:.3g} mm apart)"
        )
        check_scan_expansion(sum(file.size_bytes for file in {one.member for one in slices}), self.geometry.shape)
        for pixels in {one.pixels for one in slices}:
            check_decodable(pixels)
        if 0 < (unscaled := sum(one.rescale is None for one in slices)) < len(slices):
            raise PancreasError(
                f"{unscaled} of its slices lack the rescale tags that the others have. Export it again."
            )

    def load(self) -> Scan:
        with Opener() as opener:
            hu = stack_hu(read_hu(opener, self._slices), self.geometry.shape)
        with naming(f"{self._slices[0].member.location.parent}: {self.description}"):
            check_hounsfield(hu)
        return Scan(hu, self.geometry, self.dicom)

    def matches(self, series: str) -> bool:
        return normal_selector(series) in (self.selector, *series_selectors(self.series, self.acquisition))


def series_name(series: Series, acquisition: int | None = None) -> str:
    description = "".join(filter(str.isprintable, series.description))[:64]
    name = "series without a number" if series.number is None else f"series {series.number}"
    return name + (f' "{description}"' if description else "") + (f", acquisition {acquisition}" if acquisition else "")


def series_selectors(series: Series, acquisition: int | None = None) -> tuple[str, ...]:
    """Each `series` that names it; the first is the one to show."""
    names = ["series" if series.number is None else str(series.number), series.description, series.series_uid]
    if acquisition:
        names += [f"{name} acquisition {acquisition}" for name in ("", *names)]
    return tuple(normal_selector(name) for name in names if name)


def unit_directions(one: Slice) -> NDArray[np.float64]:
    """The directions along a row and along a column, freed of the header's rounding."""
    directions = np.reshape(one.directions, (2, 3))
    if np.abs(directions @ directions.T - np.eye(2)).max() > _DIRECTION_TOLERANCE:
        raise PancreasError(f"its ImageOrientationPatient {one.directions} is not two perpendicular unit vectors.")
    along_row = directions[0] / np.linalg.norm(directions[0])
    along_column = directions[1] - (directions[1] @ along_row) * along_row
    return np.array([along_row, along_column / np.linalg.norm(along_column)])


def _geometry(slices: Sequence[Slice]) -> Geometry:
    first = slices[0]
    shape = (len(slices), first.pixels.rows, first.pixels.columns)
    check_size(shape)
    row_mm, column_mm = first.pixel_spacing_mm
    if min(row_mm, column_mm) <= 0:
        raise PancreasError(f"its PixelSpacing {first.pixel_spacing_mm} is not positive.")
    along_row, along_column = unit_directions(first)
    origins_mm = np.array([one.position_mm for one in slices])
    geometry = Geometry(shape, origins_mm, row_mm * along_column, column_mm * along_row)
    check_spacing(geometry)
    return geometry


def _details(slices: Sequence[Slice]) -> DicomDetails:
    series = slices[0].series
    return DicomDetails(
        patient_id=series.patient_id,
        patient_name=series.patient_name,
        birth_date=series.birth_date,
        study_date=series.study_date,
        study_uid=series.study_uid,
        series_uid=series.series_uid,
        frame_of_reference_uid=series.frame_of_reference_uid,
        sop_instance_uids=tuple(one.sop_uid for one in slices),
        instance_numbers=tuple(one.instance_number for one in slices),
        frame_numbers=tuple(one.frame + 1 for one in slices),
    )
