"""`nnunet-pancreas self-train`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from nnunet_pancreas.cli.console import say, show_steps
from nnunet_pancreas.cli.options import Output


def self_train(
    cohort: Path,
    /,
    *,
    scans: Path,
    output: Output,
    minutes: Annotated[tuple[float, ...], Parameter(consume_multiple=True, negative=())] = (10, 30, 120),
    seed: int = 0,
) -> None:
    """Train a model for whole scans from labelled crops and a few whole scans without labels.

    Args:
        cohort: A table for `convert cohort`. A seventh of its patients are set aside.
        scans: A table of axial whole scans with the columns image and slice, the number of any slice through the
            pancreas, counted from 0, or none for a scan without one.
        output: The folder for everything. A rerun goes on where it stopped.
        minutes: The training time of each round. Each round after the first labels the whole scans anew.
        seed: For the synthetic cases and for training.
    """
    from nnunet_pancreas.self_training import rounds

    show_steps()
    say(f"The model is in {rounds.self_train(cohort, scans, output, minutes, seed)}.")
