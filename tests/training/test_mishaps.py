"""Full disks, bad cases, and other commands that run at the same time."""

import locale
import os
import pickle
import sys
import threading
from multiprocessing.pool import ThreadPool
from queue import Queue
from types import SimpleNamespace

import nibabel
import numpy as np
import pytest
from nnunet_pancreas.trainers.base import PluginTrainer
from nnunetv2.inference import data_iterators

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.nnunet import messages, raw_data, record


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def after_the_first_epoch(monkeypatch, action):
    end = PluginTrainer.on_epoch_end
    monkeypatch.setattr(PluginTrainer, "on_epoch_end", lambda self: (end(self), self.current_epoch == 1 and action()))


def write_like(file, source, values):
    image = nibabel.load(source)
    file.parent.mkdir(exist_ok=True)
    nibabel.Nifti1Image(np.full(image.shape, values, "u1"), image.affine).to_filename(file)


def test_a_full_disk_costs_no_checkpoint(workspace, files_limited_to):
    fold = workspace.train("3d_compact", "Pancreas")
    final = (fold / "checkpoint_final.pth").read_bytes()
    with files_limited_to(len(final) // 2):
        with pytest.raises(PancreasError, match="could not be copied to earlier_runs"):
            workspace.train("3d_compact", "Pancreas", "--c", epochs=2)
        assert not list(fold.parent.glob("earlier_runs/*/fold_0"))
        with pytest.raises(PancreasError, match=r"checkpoint_final.pth could not be written .* resume with --c"):
            workspace.train("3d_compact", "Pancreas", "--c")
    assert (fold / "checkpoint_final.pth").read_bytes() == final
    assert not list(fold.parent.rglob("*.partial"))
    assert read_json(workspace.train("3d_compact", "Pancreas", "--c", epochs=2) / "run_length.json")["steps_done"] == 4


def test_a_full_disk_leaves_the_earlier_preprocessing_whole(workspace, files_limited_to):
    before = contents(workspace.preprocessed / "nnUNetPlans_2d")
    with files_limited_to(30_000), pytest.raises(PancreasError, match="could not be written"):
        workspace.plan("-c", "2d")
    assert contents(workspace.preprocessed / "nnUNetPlans_2d") == before
    assert not list(workspace.preprocessed.glob("*.partial"))


def test_references_follow_the_labels_whatever_their_dates(workspace):
    label, references = workspace.raw / "labelsTr/case0.nii.gz", workspace.preprocessed / "gt_segmentations"
    write_like(label, label, 1)
    os.utime(label, (1e9, 1e9))  # as when it is unpacked from an archive
    (references / "case1.nii.gz").write_bytes(b"half a copy")
    workspace.plan("-c", "2d")
    assert all(file.read_bytes() == (references / file.name).read_bytes() for file in label.parent.iterdir())


def test_preprocessing_holds_the_lock_that_trainers_wait_for(workspace, monkeypatch):
    lock, held = record.lock(workspace.preprocessed / "nnUNetPlans_2d"), []
    monkeypatch.setattr(raw_data, "copy_labels", lambda *_: held.append(lock.is_locked))
    workspace.plan("-c", "2d")
    assert held == [True]


def test_a_split_that_is_replaced_during_a_run_does_not_reach_its_validation(workspace, monkeypatch):
    splits = workspace.preprocessed / "splits_final.json"
    after_the_first_epoch(monkeypatch, lambda: write_json(splits, read_json(splits)[::-1]))
    validation = workspace.train("3d_compact", "Pancreas") / "validation"
    assert sorted(file.name for file in validation.glob("case*")) == ["case0.nii.gz", "case2.nii.gz"]


def test_a_split_whose_halves_overlap_is_refused(workspace):
    write_json(workspace.preprocessed / "splits_final.json", [{"train": ["case0", "case1"], "val": ["case1"]}])
    with pytest.raises(PancreasError, match="case1, in both halves of fold 0"):
        workspace.train("2d", "Mixup")


def test_data_that_is_scaled_anew_during_a_run_stops_it(workspace, monkeypatch):
    after_the_first_epoch(monkeypatch, lambda: workspace.plan("-c", "3d_compact", window="0,200"))
    with pytest.raises(PancreasError, match="preprocessed again with other plans during this run"):
        workspace.train("3d_compact", "Pancreas", epochs=2)
    assert read_json(workspace.fold("3d_compact", "Pancreas") / "run_length.json")["steps_done"] == 2


def test_a_label_that_the_data_set_does_not_name_is_not_learnt_as_background(workspace, monkeypatch):
    workspace.write(relabel=lambda labels: 2 * labels)
    with pytest.raises(PancreasError, match=r"case0.nii.gz holds the label 2"):
        workspace.plan("-c", "2d")
    monkeypatch.setattr("nnunet_pancreas.nnunet.preprocessor.raw_data.check_labels", lambda *_: None)  # as stock does
    with pytest.raises(PancreasError, match=r"case\d holds the label 2"):
        workspace.train("3d_compact", "Pancreas")


@pytest.mark.parametrize("size_bytes", [0, 5000])
def test_a_damaged_scan_is_named(empty_workspace, size_bytes):
    os.truncate(empty_workspace.write().raw / "imagesTr/case1_0000.nii.gz", size_bytes)
    with pytest.raises(PancreasError, match=r"case1_0000.nii.gz"):
        empty_workspace.plan()


def test_a_stock_trainer_on_a_compact_configuration_is_told_which_to_use(workspace):
    with pytest.raises(PancreasError, match="-tr nnUNetTrainerPancreas"):
        workspace.train("3d_compact", "")


def test_a_korean_folder_under_a_locale_without_korean(empty_workspace):
    workspace = type(empty_workspace)(empty_workspace.root / "췌장 연구 [1]").write().plan("-c", "3d_compact").narrow()
    before = locale.setlocale(locale.LC_CTYPE)
    locale.setlocale(locale.LC_CTYPE, "C")
    try:
        workspace.train("3d_compact", "Pancreas")
    finally:
        locale.setlocale(locale.LC_CTYPE, before)
    assert (workspace.predict("3d_compact", "Pancreas") / "new.nii.gz").exists()


def test_an_empty_or_missing_mask_costs_no_other_scan_its_prediction(workspace, monkeypatch, caplog):
    workspace.train("3d_refine", "Pancreas")
    scans, masks = workspace.raw / "imagesTr", workspace.root / "masks"
    for name, value in [("case0", 0), ("case2", 1), ("case3", 1)]:
        write_like(masks / f"{name}.nii.gz", scans / f"{name}_0000.nii.gz", value)
    threads = SimpleNamespace(Process=threading.Thread, Pool=ThreadPool, Event=threading.Event, Queue=Queue)
    monkeypatch.setattr("multiprocessing.get_context", lambda method: threads)  # spares two torch imports
    monkeypatch.setattr(data_iterators, "Manager", lambda: threads)
    options = "-prev_stage_predictions", masks, "-npp", 2, "-nps", 1, "--save_probabilities"
    with pytest.raises(PancreasError, match=r"^1 of 4 scans have no mask:\n.*case1.nii.gz"):
        workspace.predict("3d_refine", "Pancreas", *options, source=scans)
    output = workspace.root / "predicted_3d_refine_Pancreas"
    assert sorted(file.name for file in output.glob("*.gz")) == sorted(file.name for file in masks.iterdir())
    empty, scan = nibabel.load(output / "case0.nii.gz"), nibabel.load(scans / "case0_0000.nii.gz")
    assert empty.shape == scan.shape
    assert not empty.get_fdata().any()
    assert (np.load(output / "case0.npz")["probabilities"][0] == 1).all()
    assert "case0.nii.gz is empty" in caplog.text
    worker = data_iterators.preprocess_fromfiles_save_to_queue
    assert pickle.loads(pickle.dumps(worker)) is worker, "a spawned process can be given it"


def test_an_empty_label_gives_no_box_to_train_in(empty_workspace):
    label = empty_workspace.write().raw / "labelsTr/case2.nii.gz"
    write_like(label, label, 0)
    with pytest.raises(PancreasError, match=r"case2.nii.gz is empty"):
        empty_workspace.plan("-c", "3d_refine")


@pytest.mark.parametrize(
    ("program", "fail", "shown"),
    [
        ("nnUNetv2_train", lambda: raw_data.reorienting_reader(".png"), "Error: The data set has .png files."),
        ("nnUNetv2_train.exe", lambda: raw_data.digest({"a": {"images": [], "label": "lost"}}), "Error: [Errno 2]"),
        ("nnUNetv2_train", lambda: os.stat("lost"), "Traceback"),  # noqa: PTH116 - without any code of ours
        ("nnUNetv2_train", lambda: raw_data.digest(None), "Traceback"),
        ("my_script.py", lambda: raw_data.reorienting_reader(".png"), "Traceback"),
    ],
)
def test_expected_failures_of_nnunets_commands_are_one_line(monkeypatch, capsys, program, fail, shown):
    monkeypatch.setattr(sys, "argv", [program])
    monkeypatch.setattr(sys, "excepthook", sys.__excepthook__)
    messages.shorten_errors(None)
    with pytest.raises((PancreasError, OSError, AttributeError)) as caught:
        fail()
    sys.excepthook(caught.type, caught.value, caught.tb)
    text = capsys.readouterr().err
    assert text.startswith(shown)
    assert (text.count("\n") == 1) == (shown != "Traceback")


def test_a_failure_that_torch_passes_on_from_another_process_is_one_line():
    from torch._utils import ExceptionWrapper

    with pytest.raises(PancreasError) as caught:
        raw_data.reorienting_reader(".png")
    with pytest.raises(PancreasError, match="Traceback") as passed_on:
        ExceptionWrapper((caught.type, caught.value, caught.tb)).reraise()
    assert messages.expected_message(passed_on.value) == str(caught.value)
