"""Pairing predictions, references and scans by case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.case_files import case_key, hidden_masks, masks_in, scans_in
from nnunet_pancreas.evaluation.folds import (
    Fold,
    Split,
    dataset_folder,
    find_run,
    finished_folds,
    labels_folder,
    read_splits,
)
from nnunet_pancreas.evaluation.reference_help import is_helped_by_references
from nnunet_pancreas.imaging.labels.structures import listed
from nnunet_pancreas.imaging.volume_files import volume_name

_SCANS_BESIDE = {"labelsTr": "imagesTr", "labelsTs": "imagesTs", "labels": "images"}


@dataclass(frozen=True)
class CaseFiles:
    """`prediction` is None if it is missing. `scan` is a volume file, or a folder or zip of DICOM."""

    name: str
    reference: Path
    prediction: Path | None
    scan: Path | None = None
    fold: str | None = None
    box_from_reference: bool = False


@dataclass(frozen=True)
class Pairing:
    """The cases, by name. `run` is the nnU-Net run whose validation they are; `remarks` are for the user."""

    cases: list[CaseFiles]
    references: Path
    remarks: list[str] = field(default_factory=list)
    run: Path | None = None
    folds: tuple[str, ...] = ()
    splits: list[Split] = field(default_factory=list)  # empty if unknown


def pair_cases(
    predictions: Path,
    references: Path | None = None,
    scans: Path | None = None,
    folds: Sequence[int | str] | None = None,
) -> Pairing:
    """Match files by their case's name, without reading a voxel.

    Args:
        predictions: A folder of masks, such as the output of `segment`: each reference is then a case. Or an nnU-Net
            run (`TRAINER__PLANS__CONFIGURATION`) or one of its folds: each case that it validated is then a case.
        references: A folder of masks. For a run, by default those of its data set.
        scans: A folder of scans named as the masks are. By default `imagesTr` beside `labelsTr`, and the like.
        folds: The folds of a run; by default all that were begun. An unfinished or stale fold is refused.
    """
    if found := find_run(predictions):
        run, fold = found
        if fold and folds and [str(one).removeprefix("fold_") for one in folds] != [fold]:
            raise PancreasError(f"{predictions} is fold {fold} alone. To choose folds, give {run}.")
        pairing = _pair_run(run, references, [fold] if fold else folds)
    else:
        pairing = _pair_folders(predictions, references)
    images = scans_in(scans) if scans else _usual_scans(pairing)
    cases = [replace(case, scan=images.get(case_key(case.name))) for case in pairing.cases]
    if scans and not any(case.scan for case in cases):
        raise PancreasError(f"No scan in {scans} is named after a case, such as {cases[0].name}. Rename them.")
    return replace(pairing, cases=sorted(cases, key=lambda case: case.name))


def _pair_folders(predictions: Path, references: Path | None) -> Pairing:
    predicted = _some_masks(predictions)
    if references is None:
        raise PancreasError(f"{predictions} is no nnU-Net run, so its references are not known. Give their folder.")
    truths = _some_masks(references)
    if predicted.keys().isdisjoint(truths):
        raise PancreasError(
            f"No mask in {predictions} ({_names(predicted, 3)}) is named as one in {references} "
            f"({_names(truths, 3)}). Give a case's two masks the same name."
        )
    is_helped = is_helped_by_references(predictions, references)
    cases = [
        CaseFiles(volume_name(file), file, predicted.get(key), box_from_reference=is_helped)
        for key, file in truths.items()
    ]
    spare = {key: file for key, file in predicted.items() if key not in truths}
    remarks = [f"Predictions that have no reference were not scored: {_names(spare, 10)}."] if spare else []
    if hidden := hidden_masks(references):
        remarks.append(f"References whose names start with a dot were not used: {listed(hidden, 10)}.")
    return Pairing(cases, references, remarks)


def _pair_run(run: Path, references: Path | None, wanted: Sequence[int | str] | None) -> Pairing:
    folds = finished_folds(run, wanted)
    references = references or _references_of(run, folds[0])
    truths = _some_masks(references)
    splits = read_splits([dataset_folder(run, "nnUNet_preprocessed"), folds[0].references.parent, references.parent])
    cases: dict[str, CaseFiles] = {}
    for fold in folds:
        _check_split(run, fold, splits)
        predicted = masks_in(fold.validation)
        for name in fold.cases:
            key = case_key(name)
            if key in cases:
                raise PancreasError(
                    f"Folds {cases[key].fold} and {fold.name} of {run} both validate {name}, which would count twice. "
                    "Choose folds that share no case with --folds."
                )
            if key not in truths:
                raise PancreasError(
                    f"Fold {fold.name} of {run} validated {name}, which has no reference in {references}. Give the "
                    "references of the run's own data set. To score other scans, segment them first."
                )
            cases[key] = CaseFiles(name, truths[key], predicted.get(key), None, fold.name, fold.box_from_reference)
    return Pairing(list(cases.values()), references, [], run, tuple(fold.name for fold in folds), splits)


def _check_split(run: Path, fold: Fold, splits: Sequence[Split]) -> None:
    if fold.name.isdecimal() and int(fold.name) < len(splits):
        validated = set(map(case_key, fold.cases))
        if skipped := [name for name in splits[int(fold.name)]["val"] if case_key(name) not in validated]:
            raise PancreasError(
                f"Fold {fold.name} of {run} is stale: splits_final.json now gives it cases that it has not validated "
                f"({listed(skipped, 3)}). Run nnUNetv2_train --val, or restore the split."
            )


def _references_of(run: Path, fold: Fold) -> Path:
    if (folder := labels_folder(run) or fold.references).is_dir():
        return folder
    raise PancreasError(f"The references of {run} were not found. Give their folder, or set nnUNet_preprocessed.")


def _usual_scans(pairing: Pairing) -> dict[str, Path]:
    references = pairing.references.absolute()
    folders = [references.with_name(_SCANS_BESIDE[references.name])] if references.name in _SCANS_BESIDE else []
    if pairing.run and (raw := dataset_folder(pairing.run, "nnUNet_raw")):
        folders.append(raw / "imagesTr")
    return next((scans_in(folder) for folder in folders if folder.is_dir()), {})


def _some_masks(folder: Path) -> dict[str, Path]:
    if masks := masks_in(folder):
        return masks
    runs = [run.name for run in sorted(folder.glob("*__*__*/"))]
    advice = (
        f"Give one of its runs: {listed(runs)}." if runs else "Turn other formats into NIfTI with `convert cohort`."
    )
    raise PancreasError(f"{folder} holds no NIfTI, NRRD or MetaImage mask. {advice}")


def _names(files: Mapping[str, Path], most: int) -> str:
    return listed([volume_name(file) for file in files.values()], most)
