"""`nnunet-pancreas measure`."""

from pathlib import Path

from nnunet_pancreas.cli.console import progress_display
from nnunet_pancreas.cli.options import Several
from nnunet_pancreas.segmentation.options import BatchOptions


def measure(
    table: Path,
    /,
    *,
    options: BatchOptions,
    structure: Several = (),
) -> None:
    """Write volumes.csv and report.html for masks that exist.

    Args:
        table: A CSV or XLSX table with the columns image, label and, as needed, case, patient, date and series.
        structure: Take this name, code or value as the pancreas; several are merged. By default a label file must
            have one foreground value, or 1 and 2.
    """
    from nnunet_pancreas.cli.volumes import conclude
    from nnunet_pancreas.segmentation.batch import measure_batch

    with progress_display() as progress:
        results = measure_batch(table, options, structure, progress)
    conclude(results)
