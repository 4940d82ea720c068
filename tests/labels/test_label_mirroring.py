"""Labels without geometry that were drawn on a copy of the scan that is stored another way."""

import csv
from dataclasses import replace

import numpy as np
import pytest
import tifffile
from roifile import ImagejRoi
from skimage.measure import find_contours

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.labels import read_label
from nnunet_pancreas.imaging.labels.mirroring import better_fit
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import read_volume
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.phantoms import abdomen_phantom


@pytest.fixture(scope="module", params=["rois", "mask.tif"])
def label_path(request, phantom, tmp_path_factory):
    folder, truth = tmp_path_factory.mktemp("drawn"), phantom[1]
    if request.param == "mask.tif":
        tifffile.imwrite(folder / "mask.tif", truth * 255)
        return folder
    outlines = [(index, line) for index, plane in enumerate(truth) for line in find_contours(plane, 0.5)]
    for number, (index, line) in enumerate(outlines):
        ImagejRoi.frompoints(line[:, ::-1] + 0.5, position=index).tofile(folder / f"{number}.roi")
    return folder


def test_the_scan_that_it_was_drawn_on_is_accepted(phantom, label_path):
    assert np.array_equal(read_label(label_path, phantom[0]).labels, phantom[1])


@pytest.mark.parametrize(
    ("stored_as", "change"),
    [
        ("LAS", "the rows reversed"),
        ("RPS", "the columns reversed"),
        ("LAI", "the slices reversed and the rows reversed"),
    ],
)
def test_a_converted_scan_is_refused(phantom, label_path, stored_as, change):
    converted = Scan(*reorient(phantom[0].hu, phantom[0].geometry, stored_as))
    with pytest.raises(PancreasError, match=f"would with {change},"):
        read_label(label_path, converted)


def test_a_transposed_mask_is_noticed():
    scan, label = abdomen_phantom(shape=(24, 90, 90), spacing_mm=(5, 3.2, 3.2))
    assert better_fit(label.labels.swapaxes(1, 2), scan) == "rows and columns swapped"


@pytest.mark.parametrize("hu", [-500, 0])
def test_an_outline_without_a_better_place_is_left_alone(phantom, hu):
    scan, truth = phantom
    assert better_fit(truth, replace(scan, hu=np.where(truth, hu, 0).astype(np.int16))) is None


def test_real_glands_are_told_from_their_mirror_images(real_data):
    with (real_data / "crops" / "cohort.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    noticed = 0
    for row in rows:
        scan = read_scan(real_data / "crops" / row["image"])
        labels, _ = read_volume(real_data / "crops" / row["label"])
        for outline in (labels > 0, labels == 2):
            assert better_fit(outline.view(np.uint8), scan) is None
        noticed += better_fit((labels[:, ::-1] > 0).view(np.uint8), scan) is not None
    assert noticed >= 99
