"""`nnunet-pancreas demo`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from nnunet_pancreas.cli.console import say, show_steps


def demo(*, output: Annotated[Path, Parameter(name=["-o", "--output"])] = Path("pancreas-demo")) -> None:
    """Generate DICOM phantoms, then convert, plan, train and predict, and measure the volumes.

    Parameters
    ----------
    output
        A new folder for everything that the demo makes. Your own nnU-Net folders are not touched.
    """
    from nnunet_pancreas.demo import run_demo

    show_steps()
    for result in run_demo(output):
        print(f"{result.case}: {result.volume_ml:.1f} mL (true: {result.true_volume_ml:.1f}), Dice {result.dice:.3f}")
    say(f"The masks are in {output / 'masks'} and the volumes in {output / 'volumes.csv'}.")
