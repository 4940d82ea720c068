import itertools
import signal
import subprocess
import sysconfig
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from nnunet_pancreas.trainers.base import PluginTrainer
from nnunet_pancreas.trainers.run_folder import lock_fold

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json


def weights(fold):
    return torch.load(fold / "checkpoint_final.pth", weights_only=False)["network_weights"]


@pytest.mark.parametrize(("configuration", "name"), [("3d_compact", "Pancreas"), ("3d_fullres", "RICAPMixup")])
def test_a_seeded_run_repeats_exactly_even_when_interrupted(workspace, monkeypatch, configuration, name):
    expected = weights(workspace.train(configuration, name, epochs=2))
    save = torch.save

    def die_in_the_second_epoch(checkpoint, file):
        if checkpoint["current_epoch"] == 2:
            Path(file).write_bytes(b"half a checkpoint")
            raise KeyboardInterrupt
        save(checkpoint, file)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(torch, "save", die_in_the_second_epoch)
        workspace.train(configuration, name, epochs=2)
    resumed = workspace.train(configuration, name, "--c", epochs="", iterations="", seed="")
    torch.testing.assert_close(weights(resumed), expected, atol=0, rtol=0)


def test_resuming_after_kill_9_without_a_device_flag(workspace):
    command = [
        Path(sysconfig.get_path("scripts"), "nnUNetv2_train"),
        "7",
        "3d_compact",
        "0",
        "-tr",
        "nnUNetTrainerPancreas",
    ]
    progress = workspace.fold("3d_compact", "Pancreas") / "run_length.json"
    with subprocess.Popen(command, env=workspace.environment(epochs=10_000), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (progress.exists() and read_json(progress)["steps_done"] >= 4):
            time.sleep(0.05)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    epochs = read_json(progress)["steps_done"] // 2 + 2
    fold = workspace.train("3d_compact", "Pancreas", "--c", epochs=epochs)
    assert read_json(progress)["steps_done"] == 2 * epochs
    assert "Epoch 0" not in max(fold.glob("training_log*"), key=lambda log: log.stat().st_mtime).read_text()


def test_a_new_or_longer_run_keeps_the_earlier_checkpoints(workspace):
    fold = workspace.train("3d_compact", "Pancreas")
    first = (fold / "checkpoint_final.pth").read_bytes()
    second = (workspace.train("3d_compact", "Pancreas", seed=1) / "checkpoint_final.pth").read_bytes()
    workspace.train("3d_compact", "Pancreas", "--c", epochs=2)
    archives = sorted((fold.parent / "earlier_runs").iterdir())
    assert [(archive / "fold_0/checkpoint_final.pth").read_bytes() for archive in archives] == [first, second]
    assert (archives[0] / "plans.json").exists()
    assert read_json(fold / "run_length.json")["steps_done"] == 4


def test_the_schedule_is_fitted_to_the_minutes(workspace, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr("nnunet_pancreas.trainers.scheduled.time", SimpleNamespace(monotonic=lambda: next(ticks)))
    fold = workspace.train("3d_compact", "Pancreas", epochs="", iterations=4, minutes=0.5)
    assert 30 <= read_json(fold / "run_length.json")["seconds_done"] < 36
    rates = torch.load(fold / "checkpoint_final.pth", weights_only=False)["logging"]["lrs"]
    assert rates[-1] < 0.3 * max(rates)


def test_a_loss_that_is_not_finite_stops_the_run(workspace, monkeypatch):
    monkeypatch.setattr(PluginTrainer, "cross_entropy_weight", float("nan"))
    with pytest.raises(PancreasError, match="The loss is nan at step 0"):
        workspace.train("2d", "Mixup")
    assert not list(workspace.fold("2d", "Mixup").glob("checkpoint*"))


@pytest.mark.parametrize("fold", [2, 7])
def test_a_fold_outside_the_split_is_refused(workspace, fold):
    with pytest.raises(PancreasError, match="one of: 0, 1, all"):
        workspace.train("2d", "Mixup", fold=fold)


def test_two_runs_cannot_share_a_fold(workspace):
    with lock_fold(workspace.train("3d_compact", "Pancreas")):
        for options in ([], ["--c"], ["--val"]):
            with pytest.raises(PancreasError, match="Another process"):
                workspace.train("3d_compact", "Pancreas", *options)


@pytest.mark.parametrize("setting", [{"epochs": "ten"}, {"minutes": -1}, {"iterations": 0}, {"seed": 2**64}])
def test_a_bad_setting_is_named(workspace, setting):
    with pytest.raises(PancreasError, match=f"nnUNet_pancreas_{next(iter(setting))} is"):
        workspace.train("3d_compact", "Pancreas", **setting)


def test_folds_share_their_plans(workspace):
    workspace.train("2d", "BaselineUNetNoDA", width=0.05)
    with pytest.raises(PancreasError, match=r"fold_0 .* other plans: architecture"):
        workspace.train("2d", "BaselineUNetNoDA", fold=1, width=0.1)
    assert (workspace.train("2d", "BaselineUNetNoDA", fold=1) / "checkpoint_final.pth").exists()
    workspace.plan(window="0,200")
    for options in ([], ["--c"], ["--val"]):
        with pytest.raises(PancreasError, match="other plans: normalisation"):
            workspace.train("2d", "BaselineUNetNoDA", *options)


def test_bfloat16_is_not_used_on_feature_maps_where_its_gradients_are_wrong(workspace, monkeypatch):
    monkeypatch.setattr("nnunet_pancreas.trainers.steps.has_fast_bfloat16", lambda: True)
    assert workspace.trainer("3d_compact", "Pancreas").precision is None
    workspace.configure("3d_compact", training_patch_size=[32, 32, 40])
    assert workspace.trainer("3d_compact", "Pancreas").precision == torch.bfloat16


@pytest.mark.parametrize("option", ["--val", "--c"])
def test_a_fold_is_never_scored_on_cases_that_it_trained_on(workspace, option):
    workspace.train("3d_compact", "Pancreas")
    splits = workspace.preprocessed / "splits_final.json"
    write_json(splits, read_json(splits)[::-1])
    with pytest.raises(PancreasError, match="trained on 2 of its validation cases"):
        workspace.train("3d_compact", "Pancreas", option)


def test_an_interrupted_validation_leaves_the_earlier_one_whole(workspace, monkeypatch):
    folder = workspace.train("3d_compact", "Pancreas") / "validation"
    monkeypatch.setattr("nnunet_pancreas.trainers.validation.export_prediction_from_logits", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        workspace.train("3d_compact", "Pancreas", "--val")
    assert sorted(path.name for path in folder.iterdir()) == ["case0.nii.gz", "case2.nii.gz", "summary.json"]
