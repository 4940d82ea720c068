"""Refusing a test set that a model has trained on. `convert` writes the same scan as the same bytes, by any name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.case_files import masks_in, scans_in
from nnunet_pancreas.evaluation.folds import dataset_folder
from nnunet_pancreas.files import sha256
from nnunet_pancreas.inference.folders import PLANS, find_weights, read_settings
from nnunet_pancreas.study.dataset import Dataset
from nnunet_pancreas.study.external import ExternalSet


def check_is_unseen(test: ExternalSet, dataset: Dataset) -> None:
    """By the study's own models, and by the locator."""
    if test.folder.name == dataset.name:
        raise PancreasError(f"{dataset.name} is the training set, so it is no test set. Give another.")
    for file, trained in _shared_files(test, dataset.raw, dataset.folder, None):
        raise PancreasError(f"{file} is the same scan as {trained}. Take it out of the test set.")
    if test.locator:
        _check_locator(test, test.locator)


def _check_locator(test: ExternalSet, locator: Path) -> None:
    from nnunet_pancreas.evaluation.model_facts import training_cases

    run, _ = find_weights(locator, None)
    advice = "Its boxes would flatter the scores. Give a locator that has not seen the test set."
    if read_settings(run / PLANS).get("dataset_name") == test.folder.name:
        raise PancreasError(f"The locator {locator} was trained on {test.folder.name}, the test set. {advice}")
    raw, preprocessed = (dataset_folder(run, variable) for variable in ("nnUNet_raw", "nnUNet_preprocessed"))
    for file, trained in _shared_files(test, raw, preprocessed, training_cases(locator)):
        raise PancreasError(f"{file} is the same scan as {trained}, on which the locator was trained. {advice}")


def _shared_files(
    test: ExternalSet, raw: Path | None, preprocessed: Path | None, cases: Collection[str] | None
) -> Iterator[tuple[Path, Path]]:
    """With a data set's `cases`, by default all. Where only its preprocessed form is here, the labels tell."""
    if raw and (raw / "imagesTr").is_dir():
        tested, trained = scans_in(test.scans), scans_in(raw / "imagesTr")
    elif preprocessed and (preprocessed / "gt_segmentations").is_dir():
        tested, trained = masks_in(test.references), masks_in(preprocessed / "gt_segmentations")
    else:
        return iter(())
    return _equal_files(tested.values(), (file for key, file in trained.items() if cases is None or key in cases))


def _equal_files(some: Iterable[Path], others: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
    by_size, digest = defaultdict(list), cache(sha256)  # uncompressed scans are often of one size
    for other in others:
        by_size[other.stat().st_size].append(other)
    return ((one, other) for one in some for other in by_size[one.stat().st_size] if digest(one) == digest(other))
