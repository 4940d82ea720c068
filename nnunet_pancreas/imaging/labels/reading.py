"""Reading a label of any format onto its scan."""

from collections.abc import Sequence
from pathlib import Path

from nnunet_pancreas.imaging.labels.choice import LabelChoice, select
from nnunet_pancreas.imaging.labels.errors import LabelError
from nnunet_pancreas.imaging.labels.formats import open_label
from nnunet_pancreas.imaging.labels.mirroring import refusing_mirrored
from nnunet_pancreas.imaging.labels.stack_order import check_stack_shape, stack_order
from nnunet_pancreas.imaging.labels.structures import Outlines
from nnunet_pancreas.imaging.labels.value_maps import stack_outlines
from nnunet_pancreas.imaging.limits import naming
from nnunet_pancreas.imaging.members import Opener
from nnunet_pancreas.imaging.sources import ScanSource
from nnunet_pancreas.imaging.volume_files import read_geometry, read_slices
from nnunet_pancreas.imaging.volumes import LabelMap, Scan

_DEFAULT_CHOICE = LabelChoice()


def read_label(path: Path | str, scan: Scan, choice: LabelChoice = _DEFAULT_CHOICE) -> LabelMap:
    """Read the label in a file, folder or zip onto the grid of `scan`.

    Raises:
        ForeignLabelError: The label does not belong to this scan.
        ChoiceNeededError: No `choice` was given, and the file does not show what the pancreas is.
        StructureNotFoundError: The file has none of the chosen structures.
        PancreasError: The file is damaged or is no label. The others are kinds of this error.
    """
    with naming(path), Opener() as opener:
        return _label_map(open_label(Path(path), opener).outlines(scan), scan, choice)


def read_stack_by_instance_number(path: Path | str, scan: Scan, choice: LabelChoice = _DEFAULT_CHOICE) -> LabelMap:
    """Read a volume file by Pancreas-CT's rule, whatever position its header gives it.

    In NIfTI's index order, label[i, j, k] is pixel_array[j, i] of the image with the k-th lowest InstanceNumber,
    counting from 0. A label of another patient may fit as well, so `read_label` is safer elsewhere.
    """
    with naming(path):
        if scan.dicom is None:
            raise LabelError("it is to be placed by InstanceNumber, but its scan is not DICOM. Give the DICOM files.")
        check_stack_shape(read_geometry(path).shape, scan)
        outlines = stack_outlines(zip(stack_order(scan), read_slices(path), strict=True), scan.geometry.shape)
        return _label_map(refusing_mirrored(outlines, scan), scan, choice)


def scans_for_label(path: Path | str, sources: Sequence[ScanSource]) -> list[ScanSource]:
    """The sources that the label says it belongs to, by its references or its grid; all, where it does not say."""
    with naming(path), Opener() as opener:
        return open_label(Path(path), opener).scans(sources)


def _label_map(outlines: Outlines, scan: Scan, choice: LabelChoice) -> LabelMap:
    selection = select(outlines, choice)
    labels = outlines.draw(selection.targets)
    notes = outlines.notes + selection.notes
    if not any(plane.any() for plane in labels):
        notes += ("the label is empty",)
    return LabelMap(labels, scan.geometry, notes, selection.names)
