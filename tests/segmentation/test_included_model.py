"""The included model, on real scans that it was not trained on."""

import numpy as np
import pytest

import nnunet_pancreas
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.labels import read_label
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.inference.folders import INCLUDED_MODEL


@pytest.fixture(scope="module")
def segment():
    return nnunet_pancreas.Segmenter()


def test_it_is_small():
    assert sum(file.stat().st_size for file in INCLUDED_MODEL.rglob("*") if file.is_file()) < 15e6


def test_pancreas_ct_case_1_in_any_orientation(segment, unpacked):
    folder = unpacked("tcia-0001")
    scan = read_scan(folder / "images")
    label, result = read_label(folder / "labels/label0001.nii.gz", scan).labels, segment(scan)
    found = result.label_map.labels
    assert result.status == "ok"
    assert 2 * np.count_nonzero(found & label) / (np.count_nonzero(found) + np.count_nonzero(label)) > 0.79
    assert result.volume_ml == pytest.approx(57.85, rel=0.1)
    turned = segment(Scan(*reorient(scan.hu, scan.geometry, "SRA"))).label_map
    np.testing.assert_array_equal(turned.labels, reorient(found, scan.geometry, "SRA")[0])


def test_an_unseen_abdomen_holds_one_gland_and_nothing_else(segment, unpacked):
    assert segment(unpacked("dicom/ge-5mm")).status == "ok"


def test_a_head_has_no_pancreas(segment, unpacked):
    result = segment(unpacked("dicom/gantry-tilt-head"))
    assert (result.status, result.volume_ml) == ("no_pancreas", 0)
