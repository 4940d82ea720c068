"""How each file's structures become the labels of the data set."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nnunet_pancreas.imaging.volumes import LabelMap, Scan

from .cases import LabelReader
from .scheme import LabelScheme

if TYPE_CHECKING:
    from nnunet_pancreas.imaging.labels import LabelChoice

GLAND_WORDS = r"pancreas|pancreatic|tumou?r|cancer|cyst|lesion|duct|head|neck|body|tail|uncinate"
ONLY_GLAND_WORDS = re.compile(rf"(?:(?:{GLAND_WORDS})[ _-]?)+", re.IGNORECASE)


def read_labelled(scheme: LabelScheme, path: Path, scan: Scan, reader: LabelReader) -> LabelMap:
    """The label with the data set's values."""
    from nnunet_pancreas.imaging.labels import LabelChoice

    declared = scheme.declared()
    if scheme.keep_labels:
        return reader(path, scan, LabelChoice(keep_all=True))
    if not scheme.mapping and scheme.ignore is None:
        choice = LabelChoice(scheme.structures)
    elif scheme.mapping or scheme.structures:
        choice = LabelChoice(mapping={source: declared[name] for source, name in scheme.name_of_source().items()})
    else:
        choice = _default_beside_ignored(path, scan, reader, str(scheme.ignore))
    return replace(reader(path, scan, choice), names={value: name for name, value in declared.items() if value})


def _default_beside_ignored(path: Path, scan: Scan, reader: LabelReader, ignored: str) -> "LabelChoice":
    """Apply the default rule to all structures but the ignored one."""
    from nnunet_pancreas.imaging.labels import LabelChoice
    from nnunet_pancreas.imaging.labels.choice import select
    from nnunet_pancreas.imaging.labels.structures import Outlines, Structure
    from nnunet_pancreas.imaging.limits import naming

    kept = reader(path, scan, LabelChoice(keep_all=True))
    structures = [Structure(value, kept.names.get(value, "")) for value in values_of(kept)]
    others = [s for s in structures if ignored.casefold() not in (str(s.value), s.name.casefold())]
    with naming(path):
        pancreas = select(Outlines(others, lambda _: kept.labels), LabelChoice()).targets
    return LabelChoice(mapping={s.value: pancreas.get(s, 0) if s in others else 2 for s in structures})


def values_of(label_map: LabelMap) -> list[int]:
    """The values that occur, background aside."""
    return sorted({int(value) for plane in label_map.labels if plane.any() for value in np.unique(plane[plane > 0])})


def pancreas_values(names: Mapping[int, str]) -> list[int]:
    """Those labels that make up the gland, and so are measured and checked; none if their names do not tell."""
    if not any(names.values()):
        return list(names) if len(names) == 1 or set(names) == {1, 2} else []
    from nnunet_pancreas.imaging.labels.anatomy import Kind, kind_of
    from nnunet_pancreas.imaging.labels.structures import Structure

    parts = [
        value
        for value, name in names.items()
        if ONLY_GLAND_WORDS.fullmatch(name) or kind_of(Structure(value, name)) is Kind.PANCREAS
    ]
    if any(name.casefold() == "pancreas" for name in names.values()):  # beside which "body" is the patient's outline
        parts = [value for value in parts if names[value].casefold() not in ("head", "neck", "body")]
    return parts if parts or len(names) > 1 else list(names)


def agreed_names(kept: Mapping[str, Mapping[int, str]]) -> tuple[dict[str, int], dict[str, str]]:
    """The labels of dataset.json from each case's kept values, and why some cases do not fit them.

    Exporters number structures as they come, so value 1 may be the pancreas in one file and the liver in the next.
    """
    from nnunet_pancreas.imaging.labels.anatomy import is_other_organ

    votes = Counter((value, name.casefold()) for names in kept.values() for value, name in names.items() if name)
    agreed: dict[int, str] = {}
    for (value, name), _ in votes.most_common():
        if value not in agreed and name not in agreed.values():
            agreed[value] = name
    misfits = {
        case: f"Its label {value} is {name!r}, unlike in other cases. Map the structures by name with --map."
        for case, names in kept.items()
        for value, name in names.items()
        if name and agreed.get(value) != name.casefold()
    }
    labels = {"background": 0}
    for value in range(1, max((value for case in kept.keys() - misfits for value in kept[case]), default=1) + 1):
        name = agreed.get(value, "")  # people type patients' names into any field, so only anatomy is passed on
        is_anatomy = ONLY_GLAND_WORDS.fullmatch(name) or is_other_organ(name)
        labels[name if is_anatomy else f"label_{value}"] = value
    return labels, misfits
