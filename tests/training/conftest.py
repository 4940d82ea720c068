import contextlib
import os
import sys
from multiprocessing.pool import ThreadPool
from pathlib import Path
from unittest import mock

import pytest

from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.phantoms import abdomen_phantom


class Workspace:
    """nnU-Net's three folders with one small data set, and its commands, run through their entry points."""

    def __init__(self, root):
        self.root = root
        self.raw, self.preprocessed, self.results = (
            root / name / "Dataset007_Test" for name in ("raw", "preprocessed", "results")
        )

    def environment(self, **settings):
        settings = {"epochs": 1, "iterations": 2, "seed": 0, **settings}
        folders = {f"nnUNet_{name}": str(self.root / name) for name in ("raw", "preprocessed", "results")}
        return os.environ | folders | {f"nnUNet_pancreas_{name}": str(value) for name, value in settings.items()}

    def write(self, cases=4, labels=None, relabel=lambda labels: labels, **extras):
        names = [f"case{seed}" for seed in range(cases)]
        for seed, name in enumerate(names):
            scan, label = abdomen_phantom(seed, (16, 32, 40), (8, 7 + seed / 10, 7.5))
            write_nifti(self.raw / "imagesTr" / f"{name}_0000.nii.gz", scan.hu, scan.geometry)
            write_nifti(self.raw / "labelsTr" / f"{name}.nii.gz", relabel(label.labels.copy()), scan.geometry)
        description = {"channel_names": {"0": "CT"}, "numTraining": cases, "file_ending": ".nii.gz", **extras}
        write_json(self.raw / "dataset.json", description | {"labels": labels or {"background": 0, "pancreas": 1}})
        write_json(self.raw / "splits_final.json", [{"train": names[1 - k :: 2], "val": names[k::2]} for k in (0, 1)])
        scan, _ = abdomen_phantom(99, (15, 33, 41), (8.5, 7, 7))
        write_nifti(self.root / "unseen" / "new_0000.nii.gz", scan.hu, scan.geometry)
        return self

    def call(self, entry_point, arguments, **settings):
        import torch

        argv, threads = ["nnUNetv2", *map(str, arguments)], torch.get_num_threads()
        with contextlib.ExitStack() as stack:
            stack.enter_context(mock.patch.dict(os.environ, self.environment(**settings)))
            stack.enter_context(mock.patch.object(sys, "argv", argv))
            stack.enter_context(mock.patch("multiprocessing.cpu_count", lambda: threads))  # tests share the cores
            entry_point()

    def plan(self, *arguments, planner="PancreasPlanner", **settings):
        from nnunetv2.experiment_planning.plan_and_preprocess_entrypoints import plan_and_preprocess_entry

        self.call(plan_and_preprocess_entry, ["-d", 7, "-pl", planner, "-npfp", 1, "-np", 1, *arguments], **settings)
        return self

    def train(self, configuration, trainer, *arguments, fold=0, **settings):
        from nnunetv2.run.run_training import run_training_entry

        options = ["-tr", f"nnUNetTrainer{trainer}", "-device", "cpu", *arguments]
        self.call(run_training_entry, [7, configuration, fold, *options], **settings)
        return self.fold(configuration, trainer, fold)

    def predict(self, configuration, trainer, *arguments, source="unseen"):
        from nnunetv2.inference.predict_from_raw_data import predict_entry_point

        output = self.root / f"predicted_{configuration}_{trainer}"
        options = ["-d", 7, "-c", configuration, "-tr", f"nnUNetTrainer{trainer}", "-f", 0, "-npp", 0, "-nps", 0]
        self.call(predict_entry_point, ["-i", self.root / source, "-o", output, "-device", "cpu", *options, *arguments])
        return output

    def trainer(self, configuration, trainer, **settings):
        """Initialised and ready for its first step."""
        import torch
        from nnunetv2.run.run_training import get_trainer_from_args

        with mock.patch.dict(os.environ, self.environment(**settings)):
            made = get_trainer_from_args("7", configuration, 0, f"nnUNetTrainer{trainer}", device=torch.device("cpu"))
            made.on_train_start()
        return made

    def fold(self, configuration, trainer, fold=0):
        return Path(self.results, f"nnUNetTrainer{trainer}__nnUNetPlans__{configuration}", f"fold_{fold}")

    @property
    def plans(self):
        return read_json(self.preprocessed / "nnUNetPlans.json")

    def narrow(self):
        """Few features, and smaller batches for the compact network. Muon takes only kernels of 16 or more."""
        for name, configuration in self.plans["configurations"].items():
            network = configuration["architecture"]
            is_compact, features = "training_patch_size" in configuration, network["arch_kwargs"]["features_per_stage"]
            features[:] = [16 if is_compact else 4] + [16] * (len(features) - 1)
            batches = {"batch_size": 4, "training_patch_size": [16, 32, 40]} if is_compact else {}  # a whole phantom
            self.configure(name, architecture=network, **batches)
        return self

    def configure(self, name, **changes):
        plans = self.plans
        plans["configurations"][name] = plans["configurations"].get(name, {}) | changes
        write_json(self.preprocessed / "nnUNetPlans.json", plans)


@pytest.fixture
def empty_workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def workspace(empty_workspace):
    return empty_workspace.write().plan().narrow()


@pytest.fixture(autouse=True)
def without_stock_overheads(monkeypatch):
    """12 processes to list a folder, and a figure of 3,000 x 5,400 pixels, each take longer than these trainings."""
    monkeypatch.setattr("nnunetv2.utilities.utils.Pool", ThreadPool)
    monkeypatch.setattr(
        "nnunetv2.training.logging.nnunet_logger.LocalLogger.plot_progress_png",
        lambda self, folder: Path(folder, "progress.png").touch(),
    )
