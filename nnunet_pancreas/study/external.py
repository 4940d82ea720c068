"""A recipe's masks for an external test set."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.case_files import masks_in, scans_in
from nnunet_pancreas.evaluation.folds import works_in_a_box
from nnunet_pancreas.files import sha256
from nnunet_pancreas.inference.models import load_model
from nnunet_pancreas.study.dataset import digest, find_dataset
from nnunet_pancreas.study.jobs import Job
from nnunet_pancreas.study.training import Training


@dataclass(frozen=True)
class ExternalSet:
    folder: Path  # an nnU-Net raw data set
    digest: str
    locator: Path | None
    locator_digest: str

    @classmethod
    def find(cls, test: str, locator: Path | None) -> "ExternalSet":
        advice = "Convert the test set with `nnunet-pancreas convert`, and give its ID or folder."
        folder = Path(test).resolve() if Path(test, "imagesTr").is_dir() else find_dataset("nnUNet_raw", test, advice)
        scans, labels = scans_in(folder / "imagesTr"), masks_in(folder / "labelsTr")
        if not (folder / "dataset.json").exists() or not scans or scans.keys() != labels.keys():
            raise PancreasError(f"{folder} lacks dataset.json, or a label or scan of some case. {advice}")
        files = digest([(file.name, *_stamp(file)) for file in [*scans.values(), *labels.values()]])
        return cls(folder, files, locator and locator.resolve(), load_model(locator).digest if locator else "")

    @property
    def scans(self) -> Path:
        return self.folder / "imagesTr"

    @property
    def references(self) -> Path:
        return self.folder / "labelsTr"


def takes_box(training: Training) -> bool:
    recipe = training.recipe
    return works_in_a_box(training.dataset.configuration(recipe.plans, recipe.configuration))


def has_two_stages(training: Training, test: ExternalSet) -> bool:
    """`segment` then predicts the test set: it runs both, and gives an empty mask where the first finds nothing."""
    return bool(training.needs or (test.locator and takes_box(training)))


@dataclass(frozen=True, eq=False)
class Prediction(Job):
    """By the ensemble of finished `trainings`. Other weights, scans or another locator get another folder."""

    trainings: Sequence[Training]
    test: ExternalSet

    @classmethod
    def of(cls, trainings: Sequence[Training], test: ExternalSet, output: Path) -> "Prediction":
        first = trainings[0]
        basis = {
            "model": digest([(one.folder.relative_to(output).parts, one.record) for one in trainings]),
            "test set": test.digest,
            "locator": test.locator_digest if takes_box(first) else "",
        }
        name = first.recipe.name
        folder, log = output / "predictions" / f"{name}_{digest(basis)}", output / "logs" / f"{name}_test.log"
        return cls(f"{name} test", folder, log, first.environment, basis, (), trainings, test)

    @property
    def locator(self) -> Path | None:
        """The user's, if this recipe takes one."""
        return self.test.locator if self.basis["locator"] else None

    def command(self, device: str) -> list[str]:
        first, folds = self.trainings[0], [str(training.fold) for training in self.trainings]
        locator = ["--locator", str(self.locator)] if self.locator else []
        if has_two_stages(first, self.test):
            model = ["--model", str(first.run), "-f", *folds, *locator, "--exact", "--device", device, "--workers", "1"]
            return ["nnunet-pancreas", "segment", str(self.test.scans), "-o", str(self.folder), *model]
        recipe = first.recipe
        model = ["-d", first.dataset.name, "-c", recipe.configuration, "-tr", recipe.trainer, "-p", recipe.plans]
        boxes = ["-prev_stage_predictions", str(self.test.references)] if takes_box(first) else []
        how = ["-f", *folds, *boxes, "-device", device, "-npp", "0", "-nps", "0", "--disable_progress_bar"]
        return ["nnUNetv2_predict", "-i", str(self.test.scans), "-o", str(self.folder), *model, *how]

    def product(self) -> Any:
        masks = masks_in(self.folder) if self.folder.is_dir() else {}
        if masks.keys() != masks_in(self.test.references).keys():
            return None
        return digest({name: sha256(file) for name, file in masks.items()})

    def check(self) -> None:
        if not all(training.is_done for training in self.trainings):
            raise PancreasError(f"{self.trainings[0].run} has changed since the study began.")


def _stamp(file: Path) -> tuple[int, int]:
    return file.stat().st_size, file.stat().st_mtime_ns
