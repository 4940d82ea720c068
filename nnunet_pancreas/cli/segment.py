"""`nnunet-pancreas segment`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from nnunet_pancreas.cli.console import progress_display
from nnunet_pancreas.cli.options import Flag, Several
from nnunet_pancreas.segmentation.model_choice import ModelChoice
from nnunet_pancreas.segmentation.options import BatchOptions


def segment(
    *inputs: Path,
    options: BatchOptions,
    model: ModelChoice | None = None,
    series: Annotated[str, Parameter(show_default=False)] = "",
    dicom: Flag = False,
    seg_nrrd: Flag = False,
    slurm_jobs: int | None = None,
    sbatch: Several = (),
) -> None:
    """Segment the pancreas, and write masks, volumes.csv and report.html.

    Args:
        inputs: NIfTI, NRRD or MHA files, DICOM folders or zips, folder trees of these, or CSV or XLSX tables with the
            column image and, as needed, case, patient, date and series. Each CT series gets a row.
        series: Take only the series with this number, description or UID. A study that lacks it gets a failed row.
        dicom: Also write a DICOM SEG and a DICOM SR for each DICOM scan. They identify the patient.
        seg_nrrd: Also write each mask as a 3D Slicer segmentation.
        slurm_jobs: Spread the cases over this many Slurm jobs, and wait for them.
        sbatch: Options for those jobs, such as partition=gpu gres=gpu:1 time=120.
    """
    from nnunet_pancreas.cli.volumes import conclude
    from nnunet_pancreas.segmentation.batch import segment_batch
    from nnunet_pancreas.segmentation.cluster import Cluster

    cluster = Cluster.from_options(slurm_jobs, sbatch)
    with progress_display() as progress:
        results = segment_batch(
            inputs, options, model, series=series, dicom=dicom, seg_nrrd=seg_nrrd, cluster=cluster, progress=progress
        )
    conclude(results)
