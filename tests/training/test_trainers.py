"""Trainers through nnU-Net's own entry points."""

import multiprocessing.dummy
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext

import nibabel
import numpy as np
import pytest
import torch
from loading import first_data_from_a_worker

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.nnunet.discovery import trainers
from nnunet_pancreas.phantoms import abdomen_phantom

NAMES = [name.removeprefix("nnUNetTrainer") for name in trainers()]


def assert_on_the_grid(mask_file, image_file):
    mask, image = nibabel.load(mask_file), nibabel.load(image_file)
    assert mask.shape == image.shape
    np.testing.assert_allclose(mask.affine, image.affine, atol=1e-4)


def summary(fold):
    return read_json(fold / "validation" / "summary.json")


def test_there_are_nineteen():
    assert len(NAMES) == 19


@pytest.mark.parametrize(
    ("name", "configuration"),
    [(name, "2d_nishio" if name.startswith(("Baseline", "Deep")) else "3d_fullres") for name in NAMES]
    + [(name, "2d") for name in ("Mixup", "RICAP", "RICAPMixup", "DeepUNetRICAPMixup", "ResidualDenseUNet3D")]
    + [("BaselineUNetConventional", "3d_fullres"), ("Pancreas", "3d_compact"), ("PancreasRobust", "3d_compact")],
)
def test_train_and_predict(workspace, name, configuration):
    fold = workspace.train(configuration, name, width=0.08)
    assert len(summary(fold)["metric_per_case"]) == 2
    assert "Window in effect: [-100, 240] HU, scaled to [0, 1]" in next(fold.glob("training_log*")).read_text()
    assert_on_the_grid(workspace.predict(configuration, name) / "new.nii.gz", workspace.root / "unseen/new_0000.nii.gz")


def test_it_learns_and_any_orientation_gives_the_same_mask(workspace):
    assert summary(workspace.train("3d_compact", "Pancreas", iterations=120))["foreground_mean"]["Dice"] > 0.6
    image = nibabel.load(workspace.root / "unseen/new_0000.nii.gz")
    image.as_reoriented([[2, -1], [0, 1], [1, -1]]).to_filename(workspace.root / "unseen/turned_0000.nii.gz")
    output = workspace.predict("3d_compact", "Pancreas")
    assert_on_the_grid(output / "turned.nii.gz", workspace.root / "unseen/turned_0000.nii.gz")
    masks = [nibabel.as_closest_canonical(nibabel.load(output / f"{n}.nii.gz")).get_fdata() for n in ("new", "turned")]
    assert masks[0].sum() > 50
    np.testing.assert_array_equal(*masks)


def two_parts_and_an_ignored_slab(labels):
    labels[:, :, 20:] *= 2
    labels[:4] = 3
    return labels


@pytest.mark.parametrize(
    ("labels", "extras"),
    [({"head": 1, "tail": 2}, {}), ({"gland": [1, 2], "tail": 2}, {"regions_class_order": [1, 2]})],
)
@pytest.mark.parametrize(("configuration", "name"), [("2d", "RICAPMixup"), ("3d_compact", "Pancreas")])
def test_classes_regions_and_the_ignore_label(empty_workspace, labels, extras, configuration, name):
    labels = {"background": 0, **labels, "ignore": 3}
    workspace = empty_workspace.write(4, labels, two_parts_and_an_ignored_slab, **extras).plan().narrow()
    assert len(summary(workspace.train(configuration, name))["mean"]) == 2


@pytest.mark.parametrize("planner", ["ExperimentPlanner", "nnUNetPlannerResEncM"])
def test_mixing_on_stock_plans(workspace, monkeypatch, planner):
    monkeypatch.setattr("multiprocessing.get_context", lambda method: multiprocessing.dummy)  # spares a torch import
    workspace.plan("-c", "3d_fullres", "-overwrite_plans_name", "nnUNetPlans", planner=planner).narrow()
    fold = workspace.train("3d_fullres", "RICAPMixup")
    assert "Window in effect" in next(fold.glob("training_log*")).read_text()
    assert "[-100, 240]" not in next(fold.glob("training_log*")).read_text()


def test_cascade(workspace):
    workspace.configure("3d_compact", next_stage="cascade")
    workspace.configure("cascade", inherits_from="3d_fullres", previous_stage="3d_compact")
    with pytest.raises(PancreasError, match="Train every fold of 3d_compact"):
        workspace.trainer("cascade", "RICAPMixup")
    first = workspace.train("3d_compact", "RICAPMixup", fold="all")
    assert next(workspace.trainer("cascade", "RICAPMixup").dataloader_train)["data"].shape[1] == 2
    assert len(summary(workspace.train("cascade", "RICAPMixup", iterations=4))["metric_per_case"]) == 2
    first.rename(first.with_name("fold_0"))
    earlier = workspace.predict("3d_compact", "RICAPMixup")
    assert (workspace.predict("cascade", "RICAPMixup", "-prev_stage_predictions", earlier) / "new.nii.gz").exists()


def test_lims_box_comes_from_a_mask_and_its_score_is_marked(workspace):
    recipe = workspace.plans["configurations"]["3d_lim"]["pancreas_preprocessing"]
    workspace.configure(
        "3d_lim", patch_size=[8, 16, 32], pancreas_preprocessing=recipe | {"resized_shape": [8, 16, 32]}
    )
    assert summary(workspace.train("3d_lim", "ResidualDenseUNet3D", width=0.08))["box_from_reference_label"]
    with pytest.raises(PancreasError, match="-prev_stage_predictions"):
        workspace.predict("3d_lim", "ResidualDenseUNet3D")
    masks = workspace.root / "masks"
    for shape, outcome in [
        ((15, 33, 40), pytest.raises(PancreasError, match="not on the grid")),
        ((15, 33, 41), nullcontext()),
    ]:
        label = abdomen_phantom(99, shape, (8.5, 7, 7))[1]
        write_nifti(masks / "new.nii.gz", label.labels, label.geometry)
        with outcome:
            output = workspace.predict("3d_lim", "ResidualDenseUNet3D", "-prev_stage_predictions", masks)
    assert_on_the_grid(output / "new.nii.gz", workspace.root / "unseen/new_0000.nii.gz")


def test_the_refiner_is_validated_in_its_locators_boxes(workspace):
    assert summary(workspace.train("3d_refine", "Pancreas", iterations=120))["box_from_reference_label"]
    locator = workspace.train("3d_locate", "Pancreas", iterations=100)
    missed = nibabel.load(locator / "validation/case2.nii.gz")
    nibabel.Nifti1Image(np.zeros(missed.shape, "u1"), missed.affine).to_filename(locator / "validation/case2.nii.gz")
    scores = summary(workspace.train("3d_refine", "Pancreas", "--val"))
    assert "box_from_reference_label" not in scores
    found, not_found = (case["metrics"]["1"]["Dice"] for case in scores["metric_per_case"])
    assert found > 0.5
    assert not_found == 0
    located = workspace.predict("3d_locate", "Pancreas")
    refined = workspace.predict("3d_refine", "Pancreas", "-prev_stage_predictions", located)
    assert nibabel.load(refined / "new.nii.gz").get_fdata().sum() > 50


def test_find_best_configuration_ensembling_and_export(workspace, monkeypatch):
    from nnunetv2.evaluation.find_best_configuration import find_best_configuration_entry_point
    from nnunetv2.model_sharing.entry_points import export_pretrained_model_entry

    configurations, trainer = ["3d_compact", "3d_refine"], ["-tr", "nnUNetTrainerPancreas"]
    folds = [workspace.train(name, "Pancreas", "--npz", iterations=20) for name in configurations]
    monkeypatch.setattr("multiprocessing.get_context", lambda method: multiprocessing.dummy)  # spares ten torch imports
    workspace.call(find_best_configuration_entry_point, [7, "-c", *configurations, *trainer, "-f", 0, "-np", 1])
    information = read_json(workspace.results / "inference_information.json")
    assert len(information["all_results"]) == 3
    assert set(information["box_from_reference_label"]) == {n for n in information["all_results"] if "refine" in n}
    assert read_json(next(workspace.results.glob("ensembles/*/summary.json")))["box_from_reference_label"]
    merged = [read_json(fold.parent / "crossval_results_folds_0/summary.json") for fold in folds]
    assert ["box_from_reference_label" in scores for scores in merged] == [False, True]
    archive = workspace.root / "model.zip"
    workspace.call(export_pretrained_model_entry, ["-d", 7, "-o", archive, "-c", "3d_compact", *trainer, "-f", 0])
    assert any(name.endswith("checkpoint_final.pth") for name in zipfile.ZipFile(archive).namelist())


def test_fine_tuning_starts_from_the_given_weights_even_if_a_gpu_saved_them(workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("torch.serialization.location_tag", lambda storage: "cuda:0")
        first = workspace.train("3d_compact", "Pancreas") / "checkpoint_final.pth"
    tuned, fresh = (
        torch.load(workspace.train("3d_compact", "Pancreas", *options, fold=1, seed=5) / first.name, weights_only=False)
        for options in (["-pretrained_weights", first], [])
    )
    start = torch.load(first, weights_only=False)["network_weights"]["decoder.0.0.weight"]
    distances = [(run["network_weights"]["decoder.0.0.weight"] - start).norm() for run in (tuned, fresh)]
    assert distances[0] < 0.3 * distances[1]


def test_validation_batches_are_never_mixed(workspace):
    trainer = workspace.trainer("2d", "RICAPMixup")
    assert next(trainer.dataloader_train)["target"].frac().any()
    assert not any(next(trainer.dataloader_val)["target"].frac().any() for _ in range(5))


def test_patches_keep_image_and_label_together(workspace):
    batches = workspace.trainer("3d_compact", "Pancreas").dataloader_train
    for batch in (next(batches) for _ in range(10)):
        assert 0.4 < batch["data"][batch["target"] > 0.9].mean() < 0.85  # the phantom's gland is 115 HU


def test_patches_from_disk_equal_patches_from_memory(workspace, monkeypatch):
    cached = next(workspace.trainer("3d_compact", "Pancreas").dataloader_train)
    monkeypatch.setattr("nnunet_pancreas.trainers.patches.CACHE_BYTES", 0)
    batches = workspace.trainer("3d_compact", "Pancreas").batches(training=True)
    torch.testing.assert_close(next(batches.stream(0, workers=0)), cached)
    assert not batches.source._cache
    # A worker's exit reaches its parent by a signal handler of torch's, so the parent gets a process of its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        np.testing.assert_allclose(pool.submit(first_data_from_a_worker, batches).result(), cached["data"], atol=1e-5)


def test_nishios_epoch_is_one_pass_over_the_slices(workspace):
    trainer = workspace.trainer("2d_nishio", "BaselineUNetNoDA", width=0.05, epochs="", iterations="")
    assert (trainer.run_length.epochs, trainer.run_length.iterations * trainer.batch_size) == (45, 2 * 16)
    slices = torch.cat([next(trainer.dataloader_train)["data"] for _ in range(trainer.run_length.iterations)])
    cases = trainer.get_tr_and_val_datasets()[0]
    stored = np.concatenate([cases.load_case(name)[0][0] for name in cases.identifiers])
    np.testing.assert_array_equal(np.unique(slices[:, 0], axis=0), np.unique(stored, axis=0))  # whole, and not moved
    assert trainer.inference_allowed_mirroring_axes is None


def test_the_included_model_is_fine_tuned_as_its_card_says(empty_workspace):
    from nnunet_pancreas.cli.export import export

    workspace = empty_workspace.write().plan(
        "-c", "3d_compact", "-overwrite_target_spacing", 2, 1.6, 1.6, window="-56,180"
    )
    assert workspace.plans["configurations"]["3d_compact"]["spacing"] == [2, 1.6, 1.6]
    export(output=workspace.root / "start", format="results")
    (checkpoint,) = workspace.root.glob("start/*/*/fold_0/checkpoint_final.pth")
    assert "CC BY-NC" in (checkpoint.parents[1] / "LICENSE").read_text()
    fold = workspace.train("3d_compact", "PancreasRobust", "-pretrained_weights", checkpoint)
    before, after = (torch.load(file, weights_only=False) for file in (checkpoint, fold / "checkpoint_final.pth"))
    kernels = [saved["network_weights"]["encoder.1.0.0.weight"].flatten() for saved in (before, after)]
    assert 0.9 < torch.cosine_similarity(*kernels, dim=0) < 1
