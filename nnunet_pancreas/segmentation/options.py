"""What the user decides about a run of `segment` or `measure`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from nnunet_pancreas.errors import PancreasError


@Parameter(name="*", negative=(), show_default=False)
@dataclass(frozen=True)
class BatchOptions:
    """Where results go and how they are made.

    Attributes:
        output: The folder for the results. Running again with the same folder does only what is missing or changed.
        key: The file that links case names to patients and source files; by default key.csv in the output folder.
        pseudonyms: Give every case a pseudonym, also where a table or a file's name would name it.
        workers: Processes that each work on one case; by default 2 for segment, and one for each core, up to 8, for
            measure. Use 1 if memory is short. With 0, all is done in this process.
    """

    output: Annotated[Path, Parameter(name=["--output", "-o"])]
    key: Path | None = None
    pseudonyms: bool = False
    workers: int | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 0:
            raise PancreasError(f"{self.workers} workers were asked for. Ask for 0 or more.")
