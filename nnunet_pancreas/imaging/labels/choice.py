"""Which of a file's structures become which label."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.labels.anatomy import Kind, folded, kind_of
from nnunet_pancreas.imaging.labels.errors import ChoiceNeededError, LabelError, StructureNotFoundError
from nnunet_pancreas.imaging.labels.structures import Outlines, Structure, Targets, listed

HIGHEST_LABEL = 255


@dataclass(frozen=True)
class LabelChoice:
    """What to take from a label file. Set one field at most; with none, the file must show what the pancreas is.

    A structure is given by its name or code, in any letter case, or by its value in the file.

    Attributes:
        structures: Merged into label 1; all else is background.
        keep_all: Every structure keeps its value.
        mapping: The label that each structure gets; all else is background.
    """

    structures: tuple[str | int, ...] = ()
    keep_all: bool = False
    mapping: Mapping[str, int] | Mapping[int, int] | Mapping[str | int, int] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        structures = (self.structures,) if isinstance(self.structures, str | int) else tuple(self.structures)
        object.__setattr__(self, "structures", structures)
        if bool(self.structures) + self.keep_all + bool(self.mapping) > 1:
            raise PancreasError("Choose structures, keep all labels or map them: only one of the three.")
        for wanted, label in self.mapping.items():
            if not 0 <= label <= HIGHEST_LABEL:
                raise PancreasError(f"{wanted!r} is mapped to {label}. Use a label from 0 to {HIGHEST_LABEL}.")


@dataclass(frozen=True)
class Selection:
    targets: Targets
    names: Mapping[int, str]
    notes: tuple[str, ...]


def select(outlines: Outlines, choice: LabelChoice) -> Selection:
    structures = outlines.structures
    if not structures:
        return Selection({}, {}, ())
    if choice.keep_all:
        return _keep_all(structures)
    if choice.mapping:
        targets, notes = _find(structures, list(choice.mapping.items()))
        return Selection(targets, _names(targets), notes + _describe(structures, targets))
    if choice.structures:
        targets, notes = _find(structures, [(wanted, 1) for wanted in choice.structures])
    else:
        targets, notes = dict.fromkeys(_pancreas(outlines), 1), ()
    return Selection(targets, {1: "pancreas"}, notes + _describe(structures, targets))


def _pancreas(outlines: Outlines) -> Sequence[Structure]:
    """The default rule: one value, or 1 and 2. Names can speak against such a file, but never for another."""
    structures = outlines.structures
    kinds = {structure: kind_of(structure) for structure in structures}
    if outlines.names_are_captions:
        kinds |= {structure: Kind.UNNAMED for structure in structures if kinds[structure] is Kind.UNKNOWN}
    of_kind = {kind: [structure for structure in structures if kinds[structure] is kind] for kind in Kind}
    glands, lesions, unnamed = of_kind[Kind.PANCREAS], of_kind[Kind.LESION], of_kind[Kind.UNNAMED]
    values = {structure.value for structure in structures}
    has_usual_values = len(values) == 1 or values == {1, 2}

    if has_usual_values and len(unnamed) == len(structures):
        return structures
    if has_usual_values and len(glands) == 1 and len(glands + lesions) == len(structures):
        # Templates list the pancreas whether or not anyone has outlined it.
        if len(structures) > 1 and not outlines.draw({glands[0]: 1}).any():
            raise ChoiceNeededError(
                f"nothing is outlined in {glands[0]}. It holds: {listed(structures)}. "
                "Outline the pancreas, or choose the structures that make it up."
            )
        return structures
    if len(structures) == 1:
        raise ChoiceNeededError(
            f"its only structure is {structures[0]}, which is not named as the pancreas. "
            "Give the pancreas's label, or choose this structure by name if it is the one you want."
        )
    raise ChoiceNeededError(
        f"it holds {len(structures)} structures: {listed(structures)}. "
        "Choose those that make up the pancreas, keep all labels, or map them."
    )


def _keep_all(structures: Sequence[Structure]) -> Selection:
    targets = {structure: structure.value for structure in structures}
    if unfit := [structure for structure in structures if not 1 <= structure.value <= HIGHEST_LABEL]:
        raise LabelError(f"only values from 1 to {HIGHEST_LABEL} can be kept, not {listed(unfit)}. Map them instead.")
    if len(set(targets.values())) < len(targets):
        raise LabelError(f"some of its structures share a value: {listed(structures)}. Map them by name instead.")
    return Selection(targets, _names(targets), ())


def _find(structures: Sequence[Structure], wishes: Sequence[tuple[str | int, int]]) -> tuple[Targets, tuple[str, ...]]:
    """A wish may go unmet, since not every patient has a tumour; but not all of them."""
    targets: dict[Structure, int] = {}
    missing = []
    for wanted, label in wishes:
        found = _matching(structures, str(wanted))
        if not found:
            missing.append(repr(wanted))
        for structure in found:
            if targets.setdefault(structure, label) != label:
                raise LabelError(f"{structure} is mapped to both {targets[structure]} and {label}. Map it once.")
    if not targets:
        raise StructureNotFoundError(f"it has no structure {' or '.join(missing)}. It holds: {listed(structures)}.")
    notes = (f"has no {' or '.join(missing)}",) if missing else ()
    return {structure: label for structure, label in targets.items() if label}, notes


def _matching(structures: Sequence[Structure], wanted: str) -> list[Structure]:
    key = _key(wanted)
    code = _key(wanted.rpartition(":")[2])  # SCT:15776009
    attempts = (
        [s for s in structures if key == str(s.value)],
        [s for s in structures if key == _key(s.name)],
        [s for s in structures if key == _key(s.code_meaning) or code in map(_key, s.codes)],
    )
    found = next(filter(None, attempts), []) if key else []
    if not found and key == "pancreas" and len(structures) == 1 and kind_of(structures[0]) is Kind.UNNAMED:
        return list(structures)  # so that one choice serves a cohort of structure sets and plain masks
    return found


def _key(text: str) -> str:
    return re.sub(r"(?<=\S)[\s_-]+", " ", folded(text).strip())


def _names(targets: Targets) -> dict[int, str]:
    """The file's own names, for the labels that stand for a single structure."""
    labels = list(targets.values())
    names = {label: s.name or s.code_meaning for s, label in targets.items() if labels.count(label) == 1}
    return {label: name for label, name in sorted(names.items()) if name}


def _describe(structures: Sequence[Structure], targets: Targets) -> tuple[str, ...]:
    """Notes name structures by value alone: they reach reports, and people type patients' names into any field."""
    notes = []
    for label in sorted(set(targets.values())):
        merged = [structure for structure, target in targets.items() if target == label]
        values = sorted({structure.value for structure in merged})
        if len(values) > 1:
            notes.append(f"merged {listed(values[:-1])} and {values[-1]}")
        elif len(merged) > 1:  # ImageJ's ROIs can differ by name alone
            notes.append(f"merged outlines with {len(merged)} different names")
    if len(targets) < len(structures):
        notes.append(f"took {len(targets)} of {len(structures)} structures")
    return tuple(notes)
