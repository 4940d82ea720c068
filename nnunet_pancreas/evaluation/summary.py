"""From the scores of the cases to the content of summary.json."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nnunet_pancreas.analysis import agreement
from nnunet_pancreas.analysis.descriptive import describe, describe_pooled
from nnunet_pancreas.evaluation.groups import VOLUME_BANDS, Groups, volume_band
from nnunet_pancreas.evaluation.inputs import Pairing
from nnunet_pancreas.evaluation.measures import MEASURES
from nnunet_pancreas.evaluation.model_facts import ModelFacts
from nnunet_pancreas.evaluation.notices import origin_notices
from nnunet_pancreas.evaluation.output import FORMAT_VERSION, plain
from nnunet_pancreas.evaluation.scoring import CaseScore
from nnunet_pancreas.nnunet import reference_box

Row = dict[str, Any]


@dataclass(frozen=True)
class Evaluation:
    """`summary` is the content of summary.json in `folder`. `private_remarks` name files, and are not written there."""

    summary: dict[str, Any]
    folder: Path
    private_remarks: tuple[str, ...] = ()

    @property
    def cases(self) -> list[Row]:
        """The rows of cases.csv, unrounded. What is undefined is None."""
        return self.summary["per_case"]


def summarise(
    scores: Sequence[CaseScore],
    pairing: Pairing,
    facts: ModelFacts,
    columns: Mapping[str, Groups],
    tolerance_mm: float,
    folder: Path,
) -> Evaluation:
    rows = [plain(_row(score, facts)) for score in scores]
    bands = {band: [row["case"] for row in rows if volume_band(row) == band] for band in VOLUME_BANDS}
    folds = {fold: [row["case"] for row in rows if row["fold"] == fold] for fold in pairing.folds}
    summary = {
        "format_version": FORMAT_VERSION,
        "model": facts.name,
        "parameters": facts.parameters,
        "folds": list(facts.trained_on),
        "cases": len(rows),
        "failures": sum(row["failed"] for row in rows),
        "trained_on": sum(bool(row["trained_on"]) for row in rows) if _is_training_known(rows) else None,
        reference_box.MARK: any(row[reference_box.MARK] for row in rows),
        "tolerance_mm": tolerance_mm,
        "notices": [*origin_notices(pairing, facts), *_status_notices(rows)],
        "remarks": [*pairing.remarks, *_remarks(rows, scores)],
        "metrics": {name: describe([row[name] for row in rows]) for name in MEASURES},
        "pooled_slice_dice": {
            "either_mask": describe_pooled([score.slice_dice for score in scores]),
            "reference": describe_pooled([score.slice_dice[score.slices[:, 1] > 0] for score in scores]),
        },
        "volumetry": _volumetry([row for row in rows if row["reference_ml"] is not None]),
        "dice_by_volume": _dice_by(bands, rows),
        "dice_by_fold": _dice_by(folds, rows),
        "dice_by_training": _dice_by(_by_training(rows), rows),
        "dice_by_column": {column: _dice_by(groups, rows) for column, groups in columns.items()},
        "per_case": rows,
    }
    return Evaluation(plain(summary), folder)


def _row(score: CaseScore, facts: ModelFacts) -> Row:
    overlap, files = score.overlap, score.files
    if files.prediction is None:
        status = "missing"
    elif not overlap.reference:
        status = "empty_reference" if overlap.predicted else "both_empty"
    else:
        status = "ok" if overlap.predicted else "empty"
    volumes = {
        "absolute_volume_error_ml": abs(score.predicted_ml - score.reference_ml),
        "reference_ml": score.reference_ml,
        "predicted_ml": score.predicted_ml,
    }
    # A missing prediction is no right answer even where there is nothing to find.
    zeros = dict.fromkeys(("dice", "jaccard", "precision", "surface_dice"), 0.0) if status == "missing" else {}
    return {
        "case": files.name,
        "status": status,
        **{name: getattr(overlap, name) for name in ("dice", "jaccard", "sensitivity", "specificity", "precision")},
        "surface_dice": score.surface_dice,
        "hd95_mm": score.hd95_mm,
        "slice_dice": score.slice_dice.mean() if len(score.slices) else math.nan,
        **(dict.fromkeys(volumes) if score.ignored_voxels else volumes),
        "reference_voxels": overlap.reference,
        "predicted_voxels": overlap.predicted,
        "overlap_voxels": overlap.shared,
        "ignored_voxels": score.ignored_voxels,
        "fold": files.fold,
        "failed": status in ("missing", "empty"),
        "trained_on": facts.has_trained_on(files),
        reference_box.MARK: files.box_from_reference,
        "notes": "; ".join(score.notes),
        **zeros,
    }


def _volumetry(rows: Sequence[Row]) -> dict[str, Any] | None:
    if len(rows) < agreement.MIN_CASES:
        return None
    volumes_ml = [row["reference_ml"] for row in rows], [row["predicted_ml"] for row in rows]
    single, average = agreement.intraclass_correlation(list(zip(*volumes_ml, strict=True)))
    return {
        "n": len(rows),
        "bland_altman_ml": agreement.bland_altman(*volumes_ml),
        "regression": agreement.regression(*volumes_ml),
        "icc_single": single,
        "icc_average": average,
        "concordance": agreement.concordance(*volumes_ml),
    }


def _dice_by(groups: Groups, rows: Sequence[Row]) -> dict[str, Any]:
    dice = {row["case"]: row["dice"] for row in rows}
    return {name: describe([dice[case] for case in cases]) for name, cases in groups.items()}


def _by_training(rows: Sequence[Row]) -> Groups:
    seen, others = ([row["case"] for row in rows if bool(row["trained_on"]) == flag] for flag in (True, False))
    return {"trained on": seen, "others": others} if seen else {}


def _is_training_known(rows: Sequence[Row]) -> bool:
    return any(row["trained_on"] for row in rows) or all(row["trained_on"] is not None for row in rows)


def _status_notices(rows: Sequence[Row]) -> Iterator[str]:
    counts = Counter(row["status"] for row in rows)
    if counts["missing"] or counts["empty"]:
        yield (
            f"Of {len(rows)} predictions, {counts['missing']} missing and {counts['empty']} empty count as failures: "
            "Dice 0, volume 0, and the scan's diagonal as HD95."
        )
    if counts["empty_reference"]:
        yield f"Cases whose reference alone is empty count with Dice 0: {counts['empty_reference']}."
    if counts["both_empty"]:
        yield f"Cases whose reference and prediction are both empty have no Dice: {counts['both_empty']}."


def _remarks(rows: Sequence[Row], scores: Sequence[CaseScore]) -> Iterator[str]:
    for note, count in Counter(note for score in scores for note in score.notes).items():
        yield f"In {count} of {len(rows)} cases: {note}."
    if partial := sum(bool(row["ignored_voxels"]) for row in rows):
        yield f"In {partial} of {len(rows)} cases, unlabelled parts are left out. These cases have no volumes."
    if any(row["trained_on"] is None for row in rows):
        yield (
            "It is not known whether the model trained on these cases. "
            "That needs its results folder as --model, and that of any first stage as --locator."
        )
