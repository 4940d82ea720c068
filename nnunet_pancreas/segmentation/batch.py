"""`segment` and `measure` as Python functions."""

from collections.abc import Sequence
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.machine import default_workers
from nnunet_pancreas.segmentation import inputs
from nnunet_pancreas.segmentation.batch_run import Progress, Run
from nnunet_pancreas.segmentation.cluster import Cluster
from nnunet_pancreas.segmentation.finding import every_scan, labelled_scan
from nnunet_pancreas.segmentation.folder import DICOM_SEG, DICOM_SR, MASK, SEG_NRRD, OutputFolder
from nnunet_pancreas.segmentation.methods import ExistingLabels, Prediction
from nnunet_pancreas.segmentation.model_choice import ModelChoice
from nnunet_pancreas.segmentation.options import BatchOptions
from nnunet_pancreas.segmentation.results import Results
from nnunet_pancreas.segmentation.steps import CaseSteps

DEFAULT_SEGMENTERS = 2  # one is at the model while the other reads or writes


def segment_batch(
    sources: Sequence[Path | str],
    options: BatchOptions,
    model: ModelChoice | None = None,
    *,
    series: str = "",
    dicom: bool = False,
    seg_nrrd: bool = False,
    cluster: Cluster | None = None,
    progress: Progress | None = None,
) -> Results:
    """Segment every CT series in the files, folder trees, zips and tables, but for those that are finished already.

    A case that cannot be processed raises nothing; see `Results.failures`. `progress` is called with a stage's name
    and how much of it is done and to do. Unless `options.workers` is 0, a script must make this call under
    `if __name__ == "__main__":`.
    """
    if isinstance(sources, str | Path):
        sources = [sources]
    if not sources:
        raise PancreasError("There is nothing to segment. Give a scan, a folder, a zip or a table.")
    requests, remarks = inputs.requests_from([Path(source) for source in sources], series)
    endings = (MASK, *[SEG_NRRD] * seg_nrrd, *[DICOM_SEG, DICOM_SR] * dicom)
    model = model or ModelChoice()
    if model.device and not cluster:  # a login node lacks the devices of the others
        from nnunet_pancreas.inference.backends import choose_device

        choose_device(model.device)
    steps = CaseSteps(Prediction(model), OutputFolder.of(options, "segment"), endings)
    return Run(steps, options, DEFAULT_SEGMENTERS, progress, cluster).complete(requests, every_scan, remarks)


def measure_batch(
    table: Path | str, options: BatchOptions, structures: Sequence[str] = (), progress: Progress | None = None
) -> Results:
    """Measure the masks that a table lists in its columns image and label; otherwise as `segment_batch`.

    `structures` are the names, codes or values that make up the pancreas, for files that hold other things too.
    """
    requests, remarks = inputs.requests_from_table(Path(table), ["image", "label"])
    steps = CaseSteps(ExistingLabels(tuple(structures)), OutputFolder.of(options, "measure"), ())
    return Run(steps, options, default_workers(), progress).complete(requests, labelled_scan, remarks)
