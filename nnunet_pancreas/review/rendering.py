"""From one case's files to its file in the page."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.inputs import CaseFiles
from nnunet_pancreas.evaluation.label_rules import IGNORED, LabelRule
from nnunet_pancreas.imaging.grids import regularise
from nnunet_pancreas.imaging.labels import ForeignLabelError
from nnunet_pancreas.imaging.labels.formats import open_label
from nnunet_pancreas.imaging.limits import naming
from nnunet_pancreas.imaging.members import Opener
from nnunet_pancreas.imaging.scans import find_scans
from nnunet_pancreas.imaging.volumes import LabelMap, Scan
from nnunet_pancreas.pairing import scan_for_label
from nnunet_pancreas.review.key import Key
from nnunet_pancreas.review.scale import AUTOMATIC, MANUAL
from nnunet_pancreas.review.stacks import Stack


@dataclass(frozen=True)
class Rendered:
    fingerprint: str
    outlined: frozenset[str]  # the origins whose outline is not empty
    notes: tuple[str, ...]  # for whoever runs the study, never for a reader


@dataclass(frozen=True)
class Renderer:
    key: Key
    reference_rule: LabelRule
    prediction_rule: LabelRule
    whole_scans: bool

    def __call__(self, case: CaseFiles) -> tuple[Rendered, dict[str, Any]]:
        """Also gives the case's content for the page. It writes nothing, so every failure here is the case's own."""
        if case.scan is None:
            raise PancreasError("it has no scan.")
        scan = scan_for_label(find_scans(case.scan), case.reference).load()
        label_maps = {
            MANUAL: _read(case.reference, scan, self.reference_rule),
            AUTOMATIC: _read(case.prediction, scan, self.prediction_rule),
        }
        shown = self.key.cases[case.name]
        in_order = [label_maps[origin] for origin in self.key.origins(case.name)]
        stack = Stack.cut(scan, in_order, None if self.whole_scans else shown.margins_mm)
        notes = [f"{origin.capitalize()} outline: {note}" for origin, one in label_maps.items() for note in one.notes]
        outlined = frozenset(origin for origin, one in label_maps.items() if one.labels.any())
        return Rendered(stack.fingerprint(), outlined, tuple(notes)), stack.for_page()


def _read(path: Path | None, scan: Scan, rule: LabelRule) -> LabelMap:
    if path is None:
        return LabelMap(np.zeros(scan.hu.shape, np.uint8), scan.geometry, ("it is missing, and is shown as empty",))
    with naming(path), Opener() as opener:
        label_file = open_label(path, opener)
        try:
            outlines = label_file.outlines(scan)
        except ForeignLabelError:
            # `convert` and `segment` store the mask of a tilted or unevenly spaced scan on a straightened grid.
            scan = regularise(scan)
            outlines = label_file.outlines(scan)
        targets, notes = rule.targets(outlines)
        if IGNORED in targets.values():
            raise PancreasError(
                "it has unlabelled parts, which a reader would take for mistakes. "
                "Give a folder of predictions, and one with only the references that are fully outlined."
            )
        labels = outlines.draw(targets)
    return LabelMap(labels, scan.geometry, notes if labels.any() else (*notes, "it is empty"))
