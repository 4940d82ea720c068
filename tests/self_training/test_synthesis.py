"""Synthetic cases and a model's labels for whole scans."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.grids import reorient
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.imaging.volumes import LabelMap
from nnunet_pancreas.phantoms import abdomen_phantom
from nnunet_pancreas.preprocessing.box import bounding_box, grow_box
from nnunet_pancreas.self_training.labelling import label_host
from nnunet_pancreas.self_training.samples import GLAND, IGNORED, SPACING_MM, Sample
from nnunet_pancreas.self_training.synthesis import Host, paste, synthesise
from nnunet_pancreas.self_training.unlabelled import UnlabelledScan, read_unlabelled
from nnunet_pancreas.self_training.variation import deformed, with_even_gland, with_oral_contrast

GLAND_HU = 900  # unlike anything else in the phantom


def whole(seed):
    scan, label = abdomen_phantom(seed)
    scan.hu[label.labels > 0] = GLAND_HU
    return Sample.of(scan, label.labels)


def crop(seed):
    sample = whole(seed)
    return sample[grow_box(bounding_box(sample.labels), sample.hu.shape, sample.spacing_mm, 10)]


def brightest(scan):
    return LabelMap((scan.hu > 560).astype(np.uint8), scan.geometry)


def dice(first, second):
    return 2 * (first & second).sum() / (first.sum() + second.sum())


def test_a_sample_is_written_the_way_round_that_it_was_read():
    scan, label = abdomen_phantom(0)
    written = Sample.of(scan, label.labels).scan
    np.testing.assert_array_equal(reorient(written.hu, written.geometry, "LPS")[0], scan.hu)
    np.testing.assert_allclose(written.geometry.spacing_mm, scan.geometry.spacing_mm)


@pytest.mark.parametrize("leanness_mm2", [0, 100])
def test_the_label_follows_a_deformation(leanness_mm2):
    sample = deformed(crop(0), np.array([0.9, 1, 1.1]), leanness_mm2, np.random.default_rng(0))
    assert dice(sample.gland, sample.hu > 420) > 0.98


def test_a_lean_patient_has_less_fat():
    fat = [(deformed(crop(0), np.ones(3), mm2, np.random.default_rng(0)).hu < -25).mean() for mm2 in (0, 100)]
    assert fat[1] < 0.9 * fat[0]


def test_an_even_gland_has_no_dark_tumour():
    scan, label = abdomen_phantom(0)
    sample = Sample.of(scan, label.labels)
    tumour = sample.gland & (np.arange(96) > 54)
    sample.hu[tumour] -= 60
    assert with_even_gland(sample, 0).hu[tumour].mean() == pytest.approx(115, abs=15)


def test_oral_contrast_spares_the_gland():
    sample = whole(0).at_spacing(SPACING_MM)
    change = with_oral_contrast(sample, np.random.default_rng(0)).hu - sample.hu
    assert change.max() > 50
    assert change[sample.gland].max() < 5


@pytest.mark.parametrize("seed", range(4))
def test_the_hosts_own_gland_is_never_taught_as_background(seed):
    host = whole(1).at_spacing(SPACING_MM)
    small = deformed(crop(0), np.full(3, 0.6), 0, np.random.default_rng(0))
    pasted = paste(replace(small, hu=np.minimum(small.hu, 115)), host, np.random.default_rng(seed))
    assert pasted.gland.sum() == small.gland.sum()
    assert (pasted.hu[pasted.gland] <= 115.01).all()
    assert (pasted.hu > 700).any()
    assert (pasted.labels[pasted.hu > 700] == IGNORED).all()


def test_a_seed_gives_the_same_cases_of_every_kind():
    hosts = [Host(whole(1).at_spacing(SPACING_MM), np.zeros((0, 3), int))]
    first, second = (dict(synthesise([lambda: crop(0)], hosts, 4, [0])) for _ in range(2))
    assert {name.partition("_")[0] for name in first} == {"crop", "pasted", "whole", "elsewhere"}
    assert all(np.array_equal(first[name].hu, second[name].hu) for name in first)


@pytest.mark.parametrize("stored", ["LPS", "RAI"])
@pytest.mark.parametrize("knows_whole_scans", [False, True])
def test_the_gland_is_labelled_and_a_find_elsewhere_is_a_mistake(tmp_path, stored, knows_whole_scans):
    scan, label = abdomen_phantom(0, (70, 80, 96))
    scan.hu.clip(max=300, out=scan.hu)
    scan.hu[label.labels > 0] = scan.hu[2:6, 30:40, 40:50] = GLAND_HU
    write_nifti(tmp_path / "scan.nii.gz", *reorient(scan.hu, scan.geometry, stored))
    unlabelled = UnlabelledScan(tmp_path / "scan.nii.gz", 35).read()
    host = label_host(unlabelled, brightest, brightest if knows_whole_scans else None)
    rim = ndimage.binary_dilation(host.sample.gland, iterations=2) & ~host.sample.gland
    assert not host.sample.labels[rim].any(), "a model swells into an ignored rim"
    assert (host.sample.labels == GLAND).sum() * SPACING_MM.prod() / 1000 == pytest.approx(label.volume_ml, rel=0.2)
    assert len(host.mistakes) > 500
    assert host.mistakes[:, 0].max() * SPACING_MM[0] < 30


@pytest.mark.parametrize(("text", "message"), [("a.nii,-1", "row 2: the slice is '-1'"), ("a.nii,", "the slice is ''")])
def test_a_bad_slice_is_named(tmp_path, text, message):
    (tmp_path / "scans.csv").write_text(f"Image,Slice\n{text}\n")
    with pytest.raises(PancreasError, match=message):
        read_unlabelled(tmp_path / "scans.csv")
