"""What is known of the model behind the predictions: its size, and the cases that it trained on."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import permutations
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.case_files import case_key, masks_in
from nnunet_pancreas.evaluation.folds import Split, dataset_folder, labels_folder, read_splits, works_in_a_box
from nnunet_pancreas.evaluation.inputs import CaseFiles, Pairing
from nnunet_pancreas.evaluation.parameters import count_exported_parameters, count_parameters
from nnunet_pancreas.imaging.labels import ForeignLabelError
from nnunet_pancreas.imaging.labels.volume_labels import check_grid
from nnunet_pancreas.imaging.volume_files import read_geometry
from nnunet_pancreas.inference.folders import (
    FINAL_CHECKPOINT,
    PLANS,
    WEIGHTS,
    find_first_stage,
    find_weights,
    read_manifest,
    read_settings,
)
from nnunet_pancreas.inference.models import LOCATOR
from nnunet_pancreas.inference.plans import resolved_configuration

_TRAINED_ON_KEY = "pancreas_trained_on"  # written by SafeRunTrainer, which cannot be imported without nnU-Net
_PSEUDONYM = re.compile(r"case_[0-9]{4,}")  # `convert` numbers them from 1 in every data set


@dataclass(frozen=True)
class ModelFacts:
    """`trained_on` has each fold's cases as `case_key` gives them, or None where nothing records them."""

    name: str | None = None
    parameters: int | None = None
    trained_on: Mapping[str, frozenset[str] | None] = field(default_factory=dict)
    first_stage: "ModelFacts | None" = None  # the locator of a boxed network, or a cascade's first network

    def has_trained_on(self, case: CaseFiles) -> bool | None:
        """A validation case is asked of its own fold, any other of all, in both stages. None if it cannot be told."""
        lists = [self.trained_on[case.fold]] if case.fold else list(self.trained_on.values())
        answers = [None if cases is None else case_key(case.name) in cases for cases in lists] or [None]
        answers += [self.first_stage.has_trained_on(case)] if self.first_stage else []
        if case.fold == "all" or any(answers):
            return True
        return None if None in answers else False


def model_facts(
    pairing: Pairing, model: Path | None, locator: Path | None, folds: Sequence[int | str] | None
) -> ModelFacts:
    if pairing.run:
        if model or locator:
            raise PancreasError(f"{pairing.run} is itself the model. Leave --model and --locator out.")
        files = [pairing.run / f"fold_{fold}" / FINAL_CHECKPOINT for fold in pairing.folds]
        return _read(pairing.run, files, pairing.splits)[0]
    if not model:
        if folds or locator:
            raise PancreasError("--folds and --locator describe the model that made the masks. Give it with --model.")
        return ModelFacts()
    run, facts, configuration = _read_for(pairing.cases, Path(model), folds)
    if locator:
        return replace(facts, first_stage=_read_for(pairing.cases, Path(locator), None)[1])
    is_helped = all(case.box_from_reference for case in pairing.cases)
    if is_helped or not configuration or not (first := _first_stage_name(run, configuration)):
        return facts
    try:  # where `segment` finds it
        return replace(facts, first_stage=_read_for(pairing.cases, find_first_stage(run, first), None)[1])
    except PancreasError:
        return replace(facts, first_stage=ModelFacts())


def training_cases(model: Path) -> frozenset[str] | None:
    """Of all its folds together, as `case_key` gives them. None if they are not recorded."""
    lists = _read_for((), model, None)[1].trained_on.values()
    return None if None in lists else frozenset().union(*filter(None, lists))


def _read_for(
    cases: Sequence[CaseFiles], model: Path, folds: Sequence[int | str] | None
) -> tuple[Path, ModelFacts, str | None]:
    """The model's folder, its facts as far as they concern `cases` of any data set, and its configuration."""
    run, files = find_weights(model, folds)
    if files[0].name == WEIGHTS:
        unknown = dict.fromkeys(map(_fold, files))
        return run, ModelFacts(read_manifest(run)["name"], count_exported_parameters(files[0]), unknown), None
    facts, configuration = _read(run, files, read_splits([dataset_folder(run, "nnUNet_preprocessed")]))
    namesakes = _namesakes(cases, _training_labels(run))
    trained_on = {fold: names and names - namesakes for fold, names in facts.trained_on.items()}
    return run, replace(facts, trained_on=trained_on), configuration


def _read(run: Path, files: Sequence[Path], splits: Sequence[Split]) -> tuple[ModelFacts, str | None]:
    from nnunet_pancreas.inference.checkpoints import read_checkpoint

    trained_on = {}
    for fold, checkpoint in zip(map(_fold, files), map(read_checkpoint, files), strict=True):
        cases = checkpoint["init_args"].get(_TRAINED_ON_KEY) or _split_cases(run, fold, splits)
        trained_on[fold] = None if cases is None else frozenset(map(case_key, cases))
    facts = ModelFacts(run.name, count_parameters(checkpoint["network_weights"]), trained_on)
    return facts, checkpoint["init_args"].get("configuration")


def _fold(weights: Path) -> str:
    return weights.parent.name.removeprefix("fold_")


def _first_stage_name(run: Path, configuration: str) -> str | None:
    planned = read_settings(run / PLANS).get("configurations", {})
    settings = resolved_configuration(planned, configuration) if configuration in planned else {}
    return settings.get("previous_stage") or (LOCATOR if works_in_a_box(settings) else None)


def _training_labels(run: Path) -> dict[str, Path]:
    """Empty if the model's data set is not on this machine."""
    folder = labels_folder(run)
    return masks_in(folder) if folder else {}


def _namesakes(cases: Sequence[CaseFiles], labels: Mapping[str, Path]) -> set[str]:
    """The pseudonyms that stand for another scan in the model's data set. A name that a user gave is trusted."""
    shared = {key: case for case in cases if (key := case_key(case.name)) in labels and _PSEUDONYM.fullmatch(key)}
    return {key for key, case in shared.items() if not _share_a_grid(case.reference, labels[key])}


def _share_a_grid(*masks: Path) -> bool:
    """By their headers, so that a label that was corrected, cropped or stored another way is still recognised."""
    for one, other in permutations(map(read_geometry, masks)):
        with suppress(ForeignLabelError):
            check_grid(one, other)
            return True
    return False


def _split_cases(run: Path, fold: str, splits: Sequence[Split]) -> list[str] | None:
    if fold == "all":
        return list(_training_labels(run)) or None
    return splits[int(fold)]["train"] if fold.isdecimal() and int(fold) < len(splits) else None
