"""Which values of a folder's masks are the pancreas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.case_files import DATASET_LABELS
from nnunet_pancreas.evaluation.inputs import Pairing
from nnunet_pancreas.imaging.labels import ChoiceNeededError, LabelChoice, StructureNotFoundError
from nnunet_pancreas.imaging.labels.choice import select
from nnunet_pancreas.imaging.labels.structures import Outlines, Structure, Targets, listed
from nnunet_pancreas.imaging.limits import naming
from nnunet_pancreas.inference.folders import DATASET, read_settings
from nnunet_pancreas.inference.outputs import Outputs

PANCREAS, IGNORED = 1, 2


@dataclass(frozen=True)
class LabelRule:
    """With nothing `chosen`, each file must show what the pancreas is.

    `declared` are a dataset.json's values. `may_merge` is False where 1 and 2 are known not to be both the pancreas.
    """

    chosen: tuple[str | int, ...] = ()
    ignored: int | None = None
    declared: tuple[int, ...] = ()
    may_merge: bool = True

    def targets(self, outlines: Outlines) -> tuple[Targets, tuple[str, ...]]:
        """PANCREAS or IGNORED for each structure that is used, and notes on the choice."""
        ignored = {structure: IGNORED for structure in outlines.structures if structure.value == self.ignored}
        others = [structure for structure in outlines.structures if structure not in ignored]
        if self.declared and (strange := [structure for structure in others if structure.value not in self.declared]):
            raise PancreasError(f"it has values that its dataset.json lacks: {listed(strange)}. Choose with --labels.")
        try:
            selection = select(replace(outlines, structures=others), LabelChoice(self.chosen))
        except StructureNotFoundError as error:
            has_names = any(structure.name for structure in others)
            if not has_names and not all(str(label).strip().isdecimal() for label in self.chosen):
                raise _unclear(others) from error  # it may well have the organ: only its name cannot be looked up
            return ignored, ("has none of the chosen labels",)
        except ChoiceNeededError as error:
            raise _unclear(others) from error
        is_guess = not self.chosen and len(selection.targets) > 1 and not any(one.name for one in others)
        if is_guess and not self.may_merge:
            raise _unclear(others)
        return {**selection.targets, **ignored}, selection.notes


def _unclear(structures: Sequence[Structure]) -> ChoiceNeededError:
    return ChoiceNeededError(
        f"it does not show what the pancreas is. It holds: {listed(structures)}. "
        "Choose its values with --labels, or with --prediction-labels for the predictions alone."
    )


def label_rules(
    predictions: Path,
    pairing: Pairing,
    labels: Sequence[int | str],
    prediction_labels: Sequence[int | str],
    ignore: int | None,
) -> tuple[LabelRule, LabelRule]:
    """For the references and for the predictions. Where a dataset.json describes a folder, its names decide."""
    references = pairing.references.absolute()
    described = [references, *([references.parent] if references.name in DATASET_LABELS else [])]
    # A run's references are those of its own data set, wherever they have been copied to.
    for_references = _rule([*described, *([pairing.run] if pairing.run else [])], labels)
    for_predictions = _rule([pairing.run or predictions], prediction_labels or labels)
    if ignore is not None and ignore < 1:
        raise PancreasError(f"--ignore {ignore} is no label. Give the value of the unlabelled parts, 1 or more.")
    # Masks without a dataset.json are likely to be numbered as the other folder's are.
    others = {
        value for rule in (for_references, for_predictions) for value in rule.declared if value not in rule.chosen
    }
    may_merge = others.isdisjoint((1, 2))
    return (
        replace(for_references, ignored=ignore or for_references.ignored, may_merge=may_merge),
        replace(for_predictions, ignored=None, may_merge=may_merge),
    )


def _rule(folders: Sequence[Path], chosen: Sequence[int | str]) -> LabelRule:
    file = next((folder / DATASET for folder in folders if (folder / DATASET).exists()), None)
    if file is None:
        return LabelRule(tuple(chosen))
    dataset = read_settings(file)
    with naming(file):
        try:
            labels = dataset["labels"]
            if all(map(str.isdecimal, labels)):  # the Decathlon and nnU-Net v1 map values to names
                labels = {name: int(value) for value, name in labels.items()}
            outputs = Outputs.from_dataset(dataset | {"labels": labels})
            ignored = int(labels["ignore"]) if "ignore" in labels else None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise PancreasError(f"its labels cannot be read ({error!r}). Restore the file.") from error
        if not chosen:
            return LabelRule(outputs.pancreas(), ignored, tuple(outputs.foreground))
        values = [(int(one),) if str(one).isdecimal() else outputs.chosen([one]) for one in chosen]
        return LabelRule(tuple(value for own in values for value in own), ignored)
