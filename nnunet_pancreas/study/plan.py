"""A study: its grid on a data set, in an output folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.locks import lock_or_refuse
from nnunet_pancreas.study.dataset import Dataset
from nnunet_pancreas.study.external import ExternalSet, Prediction, takes_box
from nnunet_pancreas.study.grid import Recipe, read_grid
from nnunet_pancreas.study.jobs import read_record, write_record
from nnunet_pancreas.study.leaks import check_is_unseen
from nnunet_pancreas.study.options import ExternalTest, Overrides
from nnunet_pancreas.study.settings import Settings
from nnunet_pancreas.study.training import Training, with_first_stages

DESCRIPTION, LOCK = "study.json", ".study.lock"


@dataclass(frozen=True)
class Study:
    recipes: tuple[Recipe, ...]
    folds: tuple[int, ...]
    dataset: Dataset
    output: Path
    test: ExternalSet | None = None

    @classmethod
    def define(
        cls,
        source: str | Path,
        dataset: int | str,
        output: str | Path,
        overrides: Overrides | None = None,
        external: ExternalTest | None = None,
    ) -> "Study":
        """Read and check a study, and write nothing.

        Args:
            source: "nishio", "lim" or a TOML file.
            dataset: The ID or name of a planned data set.
            output: A new folder, or that of an earlier study.
            overrides: Folds, a subset of the recipes, and settings in place of the source's.
            external: A test set, and how to find its boxes.
        """
        grid, planned, external = read_grid(source, overrides), Dataset.find(dataset), external or ExternalTest()
        if external.test is None and external != ExternalTest():
            raise PancreasError("--locator and --test-cohort are for an external test set. Give one with --test.")
        test = ExternalSet.find(str(external.test), external.locator) if external.test else None
        study = cls(grid.recipes, tuple(planned.folds(grid.folds)), planned, Path(output).resolve(), test)
        study._check()
        return study

    @classmethod
    def last_in(cls, output: str | Path) -> "Study":
        """The study that was last started in this folder."""
        output = Path(output).resolve()
        if not (saved := read_record(output / DESCRIPTION)):
            raise PancreasError(f"No study has been started in {output}. Give the study and -d too.")
        recipes = tuple(Recipe(**recipe | {"settings": Settings(**recipe["settings"])}) for recipe in saved["recipes"])
        locator = Path(saved["locator"]) if saved["locator"] else None
        test = ExternalSet.find(saved["test"], locator) if saved["test"] else None
        return cls(recipes, tuple(saved["folds"]), Dataset(Path(saved["dataset"])), output, test)

    @cached_property
    def trainings(self) -> dict[str, list[Training]]:
        """Each recipe's folds, by its name."""
        return {
            recipe.name: [Training.of(recipe, self.dataset, fold, self.output) for fold in self.folds]
            for recipe in self.recipes
        }

    @property
    def all_trainings(self) -> list[Training]:
        """With the first stages that the recipes need."""
        return with_first_stages(training for folds in self.trainings.values() for training in folds)

    def trained(self) -> dict[str, list[Training]]:
        """The recipes whose folds are all done."""
        return {name: folds for name, folds in self.trainings.items() if all(fold.is_done for fold in folds)}

    def predictions(self) -> dict[str, Prediction]:
        """Those that can be made by now."""
        test = self.test
        return {name: Prediction.of(folds, test, self.output) for name, folds in self.trained().items()} if test else {}

    @contextmanager
    def started(self) -> Iterator[None]:
        refusal = f"A study is running in {self.output}. See how far it is with --status."
        with lock_or_refuse(self.output / LOCK, refusal):
            write_record(
                self.output / DESCRIPTION,
                dataset=str(self.dataset.folder),
                folds=self.folds,
                recipes=[asdict(recipe) for recipe in self.recipes],
                test=self.test and str(self.test.folder),
                locator=self.test and self.test.locator and str(self.test.locator),
            )
            yield

    def _check(self) -> None:
        if not read_record(self.output / DESCRIPTION) and any(self.output.glob("[!.]*")):
            raise PancreasError(f"{self.output} holds other files than a study's. Choose a new folder with -o.")
        for training in self.all_trainings:
            training.check_earlier_work()
        if self.test:
            if self.test.locator and not any(takes_box(folds[0]) for folds in self.trainings.values()):
                raise PancreasError("No recipe of this study works in a box, so it takes no --locator.")
            check_is_unseen(self.test, self.dataset)
