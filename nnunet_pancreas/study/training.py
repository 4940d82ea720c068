"""One fold of one recipe, trained by `nnUNetv2_train`."""

import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json
from nnunet_pancreas.inference.folders import FINAL_CHECKPOINT, PLANS
from nnunet_pancreas.nnunet.configurations import LOCATOR, REFINER
from nnunet_pancreas.study.dataset import Dataset
from nnunet_pancreas.study.grid import Recipe
from nnunet_pancreas.study.jobs import Job, read_record, record_file

CHECKPOINTS = "checkpoint_*.pth"


@dataclass(frozen=True, eq=False)
class Training(Job):
    needs: tuple["Training", ...]
    recipe: Recipe
    dataset: Dataset
    fold: int

    @classmethod
    def of(cls, recipe: Recipe, dataset: Dataset, fold: int, output: Path) -> "Training":
        results = output / "models" / recipe.settings.folder_name
        run = results / dataset.name / f"{recipe.trainer}__{recipe.plans}__{recipe.configuration}"
        return cls(
            name=f"{recipe.name} fold {fold}",
            folder=run / f"fold_{fold}",
            log=output / "logs" / f"{recipe.name}_fold_{fold}.log",
            environment={"nnUNet_results": str(results), **recipe.settings.environment},
            basis=dataset.basis(recipe.plans, recipe.configuration),
            needs=tuple(cls.of(first, dataset, of, output) for first, of in _first_stages(recipe, dataset, fold)),
            recipe=recipe,
            dataset=dataset,
            fold=fold,
        )

    @property
    def run(self) -> Path:
        return self.folder.parent

    @property
    def run_length(self) -> dict[str, Any]:
        """As of the last checkpoint. Only our trainers record it."""
        file = self.folder / "run_length.json"
        return read_json(file) if file.exists() else {}

    @property
    def width(self) -> float | None:
        """Once a paper's trainer has started."""
        try:
            return read_json(self.run / PLANS).get("pancreas_width")
        except (FileNotFoundError, ValueError):  # nnU-Net's own trainers write it in place, for each fold
            return None

    def prepare(self) -> None:
        """nnU-Net's own trainers write checkpoints in place, and cannot resume past one that was cut short."""
        for checkpoint in list(self.folder.glob(CHECKPOINTS)):
            with checkpoint.open("rb") as file:  # given a path, `is_zipfile` takes a failure to open it for damage
                is_whole = zipfile.is_zipfile(file)
            if not is_whole:
                checkpoint.replace(checkpoint.with_suffix(".damaged"))

    def command(self, device: str) -> list[str]:
        recipe = self.recipe
        is_trained = (self.folder / FINAL_CHECKPOINT).exists() and not (self.folder / "checkpoint_latest.pth").exists()
        resume = ["--val"] if is_trained else ["--c"] * _has_checkpoint(self.folder)
        options = ["-tr", recipe.trainer, "-p", recipe.plans, "-device", device, *resume]
        return ["nnUNetv2_train", self.dataset.name, recipe.configuration, str(self.fold), *options]

    def product(self) -> Any:
        checkpoint = self.folder / FINAL_CHECKPOINT
        if not checkpoint.exists() or not (self.folder / "validation" / "summary.json").exists():
            return None
        return {"checkpoint_bytes": checkpoint.stat().st_size, **self.run_length}

    def progress(self) -> str:
        if steps := self.run_length.get("steps_done"):
            return f"step {steps}"
        # nnU-Net's own trainers keep no count, but add to their log with each epoch.
        logs = self.folder.glob("training_log_*.txt")
        epochs = sum(log.read_bytes().count(b"Epoch time") for log in logs) if _has_checkpoint(self.folder) else 0
        return f"epoch {epochs}" if epochs else ""

    def check(self) -> None:
        # Read anew: a job may have been in a queue for days.
        if Dataset(self.dataset.folder).basis(self.recipe.plans, self.recipe.configuration) != self.basis:
            raise PancreasError(f"{self.dataset.name} has been planned again since the study began.")
        self.check_earlier_work()

    def check_earlier_work(self) -> None:
        if difference := next(self._differences(), None):
            raise PancreasError(
                f"{difference}, so it is no run of this study. It is untouched. Choose another folder with -o, or "
                f"move {self.run} away."
            )

    def _differences(self) -> Iterator[str]:
        for fold in filter(_has_checkpoint, sorted(self.run.glob("fold_*"))):  # they all share one plans.json
            if (basis := read_record(record_file(fold)).get("basis")) is None:
                yield f"{fold} was not trained by `study`"
            elif changed := [name for name, value in self.basis.items() if basis.get(name) != value]:
                yield f"{fold} was trained with other {' and '.join(changed)} than {self.dataset.name} has now"
        if not _has_checkpoint(self.folder):
            return
        found = self.run_length | {"width": self.width}
        for name, value in self.recipe.settings.given.items():
            if found.get(name) not in (None, value):
                yield f"{self.folder} was trained with {name} {found[name]}, not {value}"
        finished = self.record.get("product")
        if finished and (self.run_length.items() - finished.items() or self.product() not in (None, finished)):
            yield f"{self.folder} has been trained further or anew since the study finished it"


def with_first_stages(trainings: Iterable[Training]) -> list[Training]:
    """Each once, after those that it needs. A first stage that is also a recipe of the study keeps that name."""
    by_folder = {training.folder: training for training in trainings}

    def ordered(some: Iterable[Training]) -> Iterator[Training]:
        for training in some:
            yield from ordered(training.needs)
            yield by_folder.setdefault(training.folder, training)

    return list(dict.fromkeys(ordered(list(by_folder.values()))))


def _has_checkpoint(fold_folder: Path) -> bool:
    return any(fold_folder.glob(CHECKPOINTS))


def _first_stages(recipe: Recipe, dataset: Dataset, fold: int) -> list[tuple[Recipe, int]]:
    """A cascade trains on what every fold of its first stage has predicted; a refiner is scored in its fold's boxes."""
    previous = dataset.configuration(recipe.plans, recipe.configuration).get("previous_stage")
    if not previous and recipe.configuration != REFINER:
        return []
    first = replace(recipe, name=f"{recipe.name}_first_stage", configuration=previous or LOCATOR)
    return [(first, of) for of in (dataset.folds() if previous else [fold])]
