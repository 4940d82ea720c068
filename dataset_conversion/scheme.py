"""Which labels a data set has."""

import re
from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from nnunet_pancreas.errors import PancreasError


@Parameter(name="*", negative=())
@dataclass(frozen=True)
class LabelScheme:
    """By default there is one label, pancreas, from files with one foreground value or with 1 and 2.

    Attributes:
        structures: Take this name, code or value as the pancreas; several are merged.
        keep_labels: Keep every value as a label of its own.
        mapping: FROM=NAME, such as 1=pancreas 2=tumour. Labels are numbered as first named; all else is background.
        ignore: The value or structure that marks unlabelled parts of a scan. It becomes nnU-Net's ignore label.
    """

    structures: Annotated[tuple[str, ...], Parameter(name="--structure", consume_multiple=True)] = ()
    keep_labels: bool = False
    mapping: Annotated[tuple[str, ...], Parameter(name="--map", consume_multiple=True)] = ()
    ignore: str | None = None

    def __post_init__(self) -> None:
        if bool(self.structures) + self.keep_labels + bool(self.mapping) > 1:
            raise PancreasError("Use only one of --structure, --keep-labels and --map.")
        if self.keep_labels and self.ignore is not None:
            raise PancreasError("--ignore needs to know the highest label. List the labels with --map instead.")
        if str(self.ignore).strip() == "0":
            raise PancreasError("--ignore 0 would leave no background. Give unlabelled parts a value of their own.")
        self.name_of_source()

    def declared(self) -> dict[str, int]:
        """The labels of dataset.json, unless they are kept from the files."""
        names = list(self.name_of_source().values())
        classes = [name for name in dict.fromkeys(names) if name not in ("background", "ignore")] or ["pancreas"]
        return {name: value for value, name in enumerate(["background", *classes, *{"ignore"}.intersection(names)])}

    def name_of_source(self) -> dict[str, str]:
        pairs = [(str(structure), "pancreas") for structure in self.structures] + list(map(_parse_pair, self.mapping))
        if self.ignore is not None:
            pairs.append((str(self.ignore), "ignore"))
        names: dict[str, str] = {}
        for source, name in pairs:
            if names.setdefault(source, name) != name:
                raise PancreasError(f"{source} cannot be both {names[source]} and {name}. Give it once.")
        if self.mapping and set(names.values()) <= {"background", "ignore"}:
            raise PancreasError("--map names no label to learn. Add one, as in --map 1=pancreas.")
        return names


def _parse_pair(text: str) -> tuple[str, str]:
    source, _, name = (part.strip() for part in text.rpartition("="))
    if not source or not name or name.isdecimal() or re.search(r"[=,]\s*\d+$", source):
        raise PancreasError(f"--map got {text!r}. Give each structure a label's name, as in --map 1=pancreas 2=tumour.")
    return source, name.casefold()
