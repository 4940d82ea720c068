"""Properties of random geometries: whatever is done to a volume, each voxel keeps its place in the patient."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import match_grid, regularise, reorient, restore_grid
from nnunet_pancreas.imaging.labels.lattice import to_indices
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.imaging.volumes import LabelMap, Scan
from nnunet_pancreas.phantoms import write_dicom_series

SEEDS = st.integers(0, 2**32 - 1)
ORIENTATIONS = st.permutations(["LR", "PA", "SI"]).flatmap(lambda axes: st.tuples(*map(st.sampled_from, axes)))


def random_scan(seed, is_even=True):
    """Oblique, of either handedness, with oblong pixels and a gantry tilt."""
    random = np.random.default_rng(seed)
    shape = tuple(random.permutation([4, 5, 7]))
    across, down, along = Rotation.random(random_state=seed).as_matrix()
    slice_step = random.uniform(0.5, 5) * (random.choice([-1, 1]) * across + random.uniform(-0.4, 0.4) * down)
    gaps = np.ones(shape[0]) if is_even else random.uniform(1, 1.4, shape[0])
    origins = random.uniform(-900, 900, 3) + np.outer(gaps.cumsum(), slice_step)
    geometry = Geometry(shape, origins, random.uniform(0.4, 1.5) * down, random.uniform(0.4, 1.5) * along)
    return Scan((random.permutation(140).reshape(shape) * 10 - 1000).astype(np.int16), geometry)


def places_mm(scan):
    """Of the voxels, in the order of their values, which all differ."""
    slices, rows, columns = np.unravel_index(np.argsort(scan.hu, axis=None), scan.hu.shape)
    geometry = scan.geometry
    in_plane = np.outer(rows, geometry.row_step_mm) + np.outer(columns, geometry.column_step_mm)
    return geometry.slice_origins_mm[slices] + in_plane


@given(SEEDS, ORIENTATIONS)
def test_through_another_orientation_and_nifti(tmp_path_factory, seed, letters):
    scan, path = random_scan(seed), tmp_path_factory.getbasetemp() / "round-trip.nii"
    write_nifti(path, *reorient(scan.hu, scan.geometry, "".join(letters)))
    found = read_scan(path)
    np.testing.assert_allclose(places_mm(found), places_mm(scan), atol=1e-3)
    np.testing.assert_array_equal(match_grid(found.hu, found.geometry, scan.geometry), scan.hu)
    assert found.geometry.voxel_volumes_ml[0] == pytest.approx(scan.geometry.voxel_volumes_ml[0], rel=1e-5)


@given(SEEDS)
def test_through_dicom(tmp_path_factory, seed):
    scan, folder = random_scan(seed, is_even=False), tmp_path_factory.mktemp("series")
    write_dicom_series(scan, folder)
    np.testing.assert_allclose(places_mm(read_scan(folder)), places_mm(scan), atol=1e-4)


@given(SEEDS)
def test_from_indices_to_millimetres_and_back(seed):
    scan = random_scan(seed, is_even=False)
    indices = np.transpose(np.unravel_index(np.argsort(scan.hu, axis=None), scan.hu.shape))
    np.testing.assert_allclose(to_indices(places_mm(scan), scan.geometry), indices, atol=1e-6)


@given(SEEDS, ORIENTATIONS)
def test_through_the_regular_grid(seed, letters):
    scan = random_scan(seed)
    label = LabelMap((scan.hu // 10 + 101).astype(np.uint8), scan.geometry)
    regular = regularise(label)
    assert regular.geometry.is_orthogonal
    assert regular.volume_ml == pytest.approx(label.volume_ml)
    turned = LabelMap(*reorient(regular.labels, regular.geometry, "".join(letters)))
    np.testing.assert_array_equal(restore_grid(turned, scan.geometry).labels, label.labels)
