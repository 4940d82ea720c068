"""The default mode, with a network that thresholds HU, so that the right mask is known voxel by voxel."""

import gc
import tracemalloc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inference_models import OURS, block_scan, configuration, dice, threshold_model, write_model
from nnunetv2.inference.sliding_window_prediction import compute_steps_for_sliding_window

from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import match_grid, reorient
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.inference.backends import Network
from nnunet_pancreas.inference.models import load_model
from nnunet_pancreas.inference.pieces import Pieces
from nnunet_pancreas.inference.plans import COARSE_VIEW_KEY
from nnunet_pancreas.inference.predict import Predictor
from nnunet_pancreas.inference.restoring import Restorer
from nnunet_pancreas.inference.tiles import tile_starts
from nnunet_pancreas.inference.torch_backend import TorchBackend
from nnunet_pancreas.phantoms import abdomen_phantom
from nnunet_pancreas.preprocessing.recipe import RECIPE_KEY
from nnunet_pancreas.preprocessing.resampling import apply_weights, linear_weights

HEAD, TAIL = np.s_[20:32, 30:42, 10:24], np.s_[26:31, 32:37, 24:72]
GLAND = (HEAD, 200), (TAIL, 100)


def predictor(run, **options):
    return Predictor(load_model(run), device="cpu", threads=1, **options)


def stored_as(scan, letters):
    hu, geometry = reorient(scan.hu, scan.geometry, letters)
    return Scan(np.ascontiguousarray(hu), geometry)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return threshold_model(tmp_path_factory.mktemp("model"), mirror_axes=(0, 2))


@pytest.fixture(scope="module")
def default(run):
    return predictor(run)


@pytest.fixture(scope="module")
def exact(run):
    return predictor(run, exact=True)


def test_finds_the_organ_for_a_fraction_of_the_thorough_tiles(default, exact, monkeypatch):
    scan, users = block_scan(*GLAND, shape=(120, 110, 100)), []
    logits = Network.logits
    monkeypatch.setattr(
        Network, "logits", lambda network, *args, **kw: users.append(network) or logits(network, *args, **kw)
    )
    for predict in (default, exact):
        mask = predict(scan)
        assert np.array_equal(mask.labels, scan.hu > 50)
        assert (mask.notes, mask.names, mask.geometry) == ((), {1: "pancreas"}, scan.geometry)
    assert users.count(default._network) < users.count(exact._network) / 8


@pytest.mark.parametrize("patch", [(16, 24, 24), (24, 24)])
def test_organ_that_the_glance_mostly_misses_is_not_cut(patch, tmp_path, monkeypatch):
    glance = Network.glance
    monkeypatch.setattr(Network, "glance", lambda network, tile: glance(network, tile - 1))  # it sees only the head
    scan = block_scan(*GLAND, (np.s_[2:58, 33:36, 68:72], 100))
    mask = predictor(threshold_model(tmp_path, patch=patch, spacing=(2.0,) * len(patch)))(scan)
    assert np.array_equal(mask.labels, scan.hu > 50)


def test_false_find_does_not_hide_the_organ(default, monkeypatch):
    glance = Network.glance
    monkeypatch.setattr(Network, "glance", lambda network, tile: glance(network, tile + 1))
    scan = block_scan(*GLAND, (np.s_[80:110, 10:50, 10:50], 0), shape=(120, 70, 80))
    assert np.array_equal(default(scan).labels, scan.hu > 50)


def test_near_piece_stays_and_far_speck_goes(default, exact):
    near, speck = (np.s_[38:42, 32:37, 60:70], 100), (np.s_[2:4, 2:4, 70:72], 100)
    mask = default(block_scan(*GLAND, near, speck))
    assert np.array_equal(mask.labels, block_scan(*GLAND, near).hu > 50)
    assert mask.notes == ()
    assert exact(block_scan(*GLAND, near, speck)).labels[speck[0]].all()


def test_near_speck_goes(default):
    mask = default(block_scan(*GLAND, (np.s_[35:37, 32:34, 60:62], 100)))
    assert np.array_equal(mask.labels, block_scan(*GLAND).hu > 50)


def test_a_tiny_find_is_no_pancreas(default, exact):
    scan = block_scan((np.s_[20:26, 30:36, 10:16], 200))
    mask = default(scan)
    assert not mask.labels.any()
    assert "1.7 mL" in mask.notes[0]
    assert exact(scan).volume_ml == pytest.approx(1.728)


def test_large_piece_is_never_dropped_silently(default):
    mask = default(block_scan(*GLAND, (np.s_[85:95, 50:60, 60:70], 100), shape=(100, 70, 80)))
    assert mask.volume_ml == pytest.approx(25.728)
    (note,) = mask.notes
    assert "8.0 mL" in note and "25.7 mL" in note


@pytest.mark.parametrize("hu", [-100, -1000, 0])
def test_scan_without_pancreas_gives_an_empty_mask(hu, default, exact):
    scan = block_scan((np.s_[:], hu), shape=(2, 30, 9))
    assert not default(scan).labels.any() and not exact(scan).labels.any()


def test_organ_in_the_corner_of_a_scan_in_air(default):
    scan = block_scan((np.s_[:], -1000), (np.s_[:30, :40, 35:], -100), (np.s_[:9, :7, 66:], 120))
    assert np.array_equal(default(scan).labels, scan.hu > 50)


@pytest.mark.parametrize(("reader", "given"), [("NibabelIOWithReorient", None), ("SimpleITKIO", "lps")])
def test_every_orientation_gives_the_same_mask(reader, given, tmp_path):
    model = load_model(write_model(tmp_path, configuration(), reader=reader), orientation=given)
    predict, (scan, _) = Predictor(model, device="cpu", threads=1), abdomen_phantom(1)
    expected = predict(scan)
    assert expected.labels.any() and not any("flipped" in note for note in expected.notes)
    for letters in ("RAI", "PIR", "SLA"):
        mask = predict(stored_as(scan, letters))
        assert np.array_equal(match_grid(mask.labels, mask.geometry, scan.geometry), expected.labels)


def test_model_of_unknown_orientation_gets_axial_slices_and_a_note(tmp_path):
    predict, (scan, _) = predictor(write_model(tmp_path, configuration(), reader="SimpleITKIO")), abdomen_phantom(1)
    sagittal = predict(stored_as(scan, "PSL"))
    assert np.array_equal(match_grid(sagittal.labels, sagittal.geometry, scan.geometry), predict(scan).labels)
    assert "--orientation" in sagittal.notes[0]


def test_tilted_and_unevenly_spaced_scan_keeps_its_grid(default):
    scan = block_scan(*GLAND)
    depths_mm = np.cumsum([2.0] * 29 + [4.0] * 31)
    origins = np.column_stack([np.zeros(60), 0.3 * depths_mm, depths_mm])
    geometry = Geometry(scan.hu.shape, origins, scan.geometry.row_step_mm, scan.geometry.column_step_mm)
    mask = default(replace(scan, geometry=geometry))
    assert mask.geometry is geometry
    assert dice(mask.labels, scan.hu > 50) > 0.9


def test_box_from_a_locator_grows_until_it_holds_the_organ(tmp_path):
    threshold_model(tmp_path, 150, "3d_locate", **OURS)
    refiner = threshold_model(tmp_path, 50, "3d_refine", **OURS, **{RECIPE_KEY: {"box_margin_mm": 40}})
    scan, predict = block_scan(*GLAND), predictor(refiner)
    assert np.array_equal(predict(scan).labels, scan.hu > 50) and predict(scan).notes == ()
    assert not predict(block_scan((TAIL, 100))).labels.any()
    long = predict(block_scan(*GLAND, (np.s_[26:31, 32:37, 24:190], 100), shape=(60, 70, 200)))
    assert "may be cut" in long.notes[0]
    exact = predictor(refiner, exact=True)
    assert "may be cut" in exact(scan).notes[0] and exact(block_scan((HEAD, 200))).notes == ()


def test_cascade_examines_what_its_first_stage_found(tmp_path):
    threshold_model(tmp_path, 150, "3d_lowres", spacing=(4.0, 4.0, 4.0))
    second = threshold_model(tmp_path, 50, "3d_cascade_fullres", previous_stage="3d_lowres")
    scan = block_scan(*GLAND)
    assert np.array_equal(predictor(second)(scan).labels, scan.hu > 50)


def test_long_scan_takes_little_memory_beyond_its_mask(default, exact):
    scan = block_scan(*GLAND, (np.s_[-3:, -3:, -3:], 100), shape=(600, 96, 96))
    for predict in (default, exact):
        tracemalloc.start()
        predict(scan)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 5 * scan.hu.size  # the scan and two logits as floats would take 12 bytes a voxel


def test_torch_back_end_agrees_with_openvino(tmp_path):
    model = load_model(write_model(tmp_path, configuration(), folds=(0, 1), mirror_axes=(0, 2)))
    network, tile = Network(model, "cpu", exact=True), np.random.default_rng(0).random((1, 16, 32, 32), np.float32)
    finer, usual, glance = network.logits(tile, finer=True), network.logits(tile), network.glance(tile)
    network._backend = TorchBackend(model, "cpu")
    np.testing.assert_allclose(network.logits(tile), finer, atol=1e-3)
    np.testing.assert_allclose([network.logits(tile), network.glance(tile)], [usual, glance], atol=0.2)  # bfloat16


@given(st.integers(0, 400), st.integers(2, 130))
def test_tiles_lie_where_nnunet_puts_them(extra, patch):
    assert [tile_starts(patch + extra, patch, 0.5)] == compute_steps_for_sliding_window([patch + extra], [patch], 0.5)


@given(st.integers(1, 12), st.integers(1, 60), st.integers(1, 5))
def test_restoring_slab_by_slab_equals_restoring_at_once(slices, scan_slices, slab):
    logits = np.random.default_rng(slices).normal(-1, 1, (1, slices, 6, 7)).astype(np.float32)
    weights = list(map(linear_weights, logits.shape[1:], (scan_slices, 13, 5)))
    labels = np.ones((scan_slices, 13, 5), np.uint8)
    restorer = Restorer(labels, weights, np.s_[0:slices, 0:6, 0:7], lambda planes: np.uint8(planes[0] > 0))
    for start in range(0, slices, slab):
        restorer.add(logits[:, start : start + slab])
    assert np.array_equal(labels, apply_weights(logits[0], weights) > 0)


def test_chain_of_near_pieces_is_one_group():
    mask = np.zeros((40, 50, 200), np.uint8)
    mask[5:25, 5:25, 0:30] = mask[10:15, 10:15, 48:80] = mask[10:15, 10:15, 98:130] = 1
    expected = mask.copy()
    mask[30:, 40:, 170:] = 1
    pieces = Pieces(mask, (1, 1, 1))
    pieces.keep_largest()
    assert [group.volume_ml for group in pieces.groups] == [13.6, 3.0]
    assert np.array_equal(mask, expected)


def test_coarse_view_finds_the_organ_in_fewer_tiles(default, tmp_path, monkeypatch):
    scan, users = block_scan(*GLAND, shape=(120, 110, 100)), []
    glance = Network.glance
    monkeypatch.setattr(Network, "glance", lambda network, tile: users.append(network) or glance(network, tile))
    coarse = predictor(threshold_model(tmp_path, **{COARSE_VIEW_KEY: 1.5}))
    for predict in (default, coarse):
        assert np.array_equal(predict(scan).labels, scan.hu > 50)
    assert users.count(coarse._network) < users.count(default._network) / 2


def test_a_scan_is_freed_without_the_garbage_collector(default):
    scan = block_scan(*GLAND)
    voxels = weakref.ref(scan.hu)
    gc.disable()
    try:
        default(scan)
        del scan
        assert voxels() is None
    finally:
        gc.enable()
