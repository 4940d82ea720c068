import multiprocessing.dummy

import blosc2
import nibabel
import numpy as np
import pytest
from nnunetv2.experiment_planning.dataset_fingerprint.fingerprint_extractor import DatasetFingerprintExtractor
from nnunetv2.imageio.nibabel_reader_writer import NibabelIOWithReorient
from nnunetv2.training.dataloading.nnunet_dataset import infer_dataset_class

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.nnunet.raw_data import read_case


def stored(workspace, configuration):
    return blosc2.open(workspace.preprocessed / f"nnUNetPlans_{configuration}" / "case1.b2nd", "r")[0]


@pytest.mark.parametrize(("window", "low", "high"), [("", -100, 240), ("[-56, 180]", -56, 180)])
def test_native_slices_are_windowed_and_nothing_else(empty_workspace, window, low, high):
    workspace = empty_workspace.write().plan("-c", "2d_nishio", window=window)
    hu = NibabelIOWithReorient().read_images([workspace.raw / "imagesTr/case1_0000.nii.gz"])[0][0]
    np.testing.assert_allclose(stored(workspace, "2d_nishio"), (hu.clip(low, high) - low) / (high - low), atol=1e-6)


def test_lims_configuration(empty_workspace):
    image = stored(empty_workspace.write(cases=2).plan("-c", "3d_lim"), "3d_lim")
    assert image.shape == (64, 128, 256)
    assert 0 <= image.min() < image.max() <= 1


def test_planning_agrees_with_the_stock_planner(empty_workspace, monkeypatch):
    monkeypatch.setattr("multiprocessing.get_context", lambda method: multiprocessing.dummy)  # spares a torch import
    sample = DatasetFingerprintExtractor.collect_foreground_intensities  # of 100 million voxels, whatever the cohort
    fewer = staticmethod(lambda labels, images, num_samples: sample(labels, images, num_samples=100_000))
    monkeypatch.setattr(DatasetFingerprintExtractor, "collect_foreground_intensities", fewer)
    workspace = empty_workspace.write().plan()
    ours, fingerprint = workspace.plans, read_json(workspace.preprocessed / "dataset_fingerprint.json")
    workspace.plan("--clean", "--no_pp", planner="ExperimentPlanner")
    for name in ("2d", "3d_fullres"):
        for key in ("patch_size", "batch_size", "architecture"):
            assert ours["configurations"][name][key] == workspace.plans["configurations"][name][key]
        assert ours["configurations"][name]["spacing"] == pytest.approx(
            workspace.plans["configurations"][name]["spacing"]
        )
    stock = read_json(workspace.preprocessed / "dataset_fingerprint.json")
    key = "foreground_intensity_properties_per_channel"
    assert fingerprint[key]["0"] == pytest.approx(stock[key]["0"], abs=2)
    assert (workspace.preprocessed / "nnUNetPlans_2d/OUT_OF_DATE.txt").exists()
    for configuration in ("2d", "3d_compact"):
        with pytest.raises(PancreasError, match=r"other plans|other settings"):
            workspace.train(configuration, "Mixup")


def test_reading_equals_the_stock_reader(workspace):
    file = str(workspace.root / "turned.nii.gz")
    nibabel.load(workspace.root / "unseen/new_0000.nii.gz").as_reoriented([[1, 1], [2, -1], [0, 1]]).to_filename(file)
    images, _, properties = read_case(NibabelIOWithReorient, [file], None)
    expected, expected_properties = NibabelIOWithReorient().read_images([file])
    np.testing.assert_array_equal(images, expected)
    np.testing.assert_equal(properties, expected_properties)


def test_data_scaled_another_way_stops_every_trainer_until_it_fits_again(workspace):
    folder = str(workspace.preprocessed / "nnUNetPlans_2d")
    workspace.plan("-c", "3d_fullres", window="0,200")
    with pytest.raises(PancreasError, match=r"normalisation was .*nnUNetv2_preprocess -d 7"):
        workspace.train("2d", "Mixup")
    with pytest.raises(AssertionError):
        infer_dataset_class(folder)  # as every stock trainer calls it
    workspace.plan("--no_pp")
    assert infer_dataset_class(folder)


def test_data_without_a_record_is_compared_with_the_raw_data(workspace):
    record = workspace.preprocessed / "nnUNetPlans_2d/record/preprocessing.json"
    record.unlink()
    workspace.trainer("2d", "Mixup")
    record.unlink()  # the trainer has written it again
    workspace.configure("2d", spacing=[5, 5])
    with pytest.raises(PancreasError, match="another spacing or normalisation"):
        workspace.trainer("2d", "Mixup")


def test_more_cases_bring_a_fresh_fingerprint_and_split(workspace):
    workspace.configure("mine", inherits_from="2d", batch_size=3)
    workspace.write(cases=6).plan()
    assert len(read_json(workspace.preprocessed / "dataset_fingerprint.json")["spacings"]) == 6
    assert workspace.trainer("mine", "Mixup").do_split()[1] == ["case0", "case2", "case4"]
    assert len(list(workspace.preprocessed.glob("splits_replaced_*.json"))) == 1


def test_what_is_not_ct_is_refused(empty_workspace):
    file = empty_workspace.write().raw / "dataset.json"
    write_json(file, read_json(file) | {"channel_names": {"0": "T2"}})
    with pytest.raises(PancreasError, match="is for CT"):
        empty_workspace.plan()


@pytest.mark.parametrize("window", ["240,-100", "40", "soft"])
def test_a_bad_window_is_named(empty_workspace, window):
    with pytest.raises(PancreasError, match="nnUNet_pancreas_window is"):
        empty_workspace.write().plan(window=window)


def test_corrected_cases_reach_a_configuration_that_planning_does_not_preprocess(workspace):
    workspace.trainer("3d_compact", "Pancreas")
    workspace.write(relabel=lambda labels: 1 - labels).plan()
    assert next(workspace.trainer("3d_compact", "Pancreas").dataloader_val)["target"].mean() > 0.3
