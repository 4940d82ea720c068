"""What the user decides about a data set, whichever converter makes it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from nnunet_pancreas.errors import PancreasError


def check_dataset_name(name: str) -> None:
    # nnU-Net splits the names of result folders at double underscores.
    if not re.fullmatch(r"[A-Za-z0-9]+(?:[_-][A-Za-z0-9]+)*", name):
        raise PancreasError(f"The data set name is {name!r}. Use A-Z and digits, joined by a single _ or -.")


@Parameter(name="*")
@dataclass(frozen=True)
class DatasetOptions:
    """Where a data set goes and how it is split.

    Attributes:
        dataset_id: nnU-Net's number for the data set, from 1 to 999.
        name: The Name in DatasetID_Name.
        folds: Cross-validation folds: 5 unless the data set has a published split or was converted with another
            number. The papers use 4.
        seed: Seed of the split: 12345 unless the data set was converted with another.
        workers: Cases converted at once; by default one per core, up to 8.
        private: Folder for the key and all else that can identify patients; by default beside nnUNet_raw.
        update: Take the data set under this ID for the same cohort, though its table or files have moved or changed.
    """

    dataset_id: Annotated[int, Parameter(name=["--dataset-id", "-d"])]
    name: str | None = None
    folds: int | None = None
    seed: int | None = None
    workers: int | None = None
    private: Path | None = None
    update: Annotated[bool, Parameter(negative=())] = False

    def __post_init__(self) -> None:
        if not 1 <= self.dataset_id <= 999:
            raise PancreasError(f"The data set ID is {self.dataset_id}. nnU-Net needs one from 1 to 999.")
        if self.name is not None:
            check_dataset_name(self.name)
        if self.folds is not None and not 2 <= self.folds <= 1000:
            raise PancreasError(f"{self.folds} folds were asked for. Cross-validation takes from 2 to 1000.")
        if self.workers is not None and self.workers < 1:
            raise PancreasError(f"{self.workers} workers were asked for. Ask for at least 1.")
