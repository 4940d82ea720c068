"""The files that `evaluate` writes."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from nnunet_pancreas.evaluation.groups import VOLUME_BANDS, volume_band
from nnunet_pancreas.evaluation.pictures import LEGEND, error_picture
from nnunet_pancreas.evaluation.published import beside_the_papers
from nnunet_pancreas.evaluation.scoring import CaseScore, Scorer
from nnunet_pancreas.evaluation.summary import Evaluation
from nnunet_pancreas.evaluation.summary_tables import case_table, summary_tables
from nnunet_pancreas.files import write_json
from nnunet_pancreas.nnunet.reference_box import MARK
from nnunet_pancreas.parallel import Failure, attempt
from nnunet_pancreas.reports import plots
from nnunet_pancreas.reports.colours import label_colour
from nnunet_pancreas.reports.manuscript import write_tables
from nnunet_pancreas.reports.pages import write_page
from nnunet_pancreas.tables import write_csv

_CSV_DECIMALS = 6
_SLICE_COLUMNS = ("case", "slice", "reference_voxels", "predicted_voxels", "overlap_voxels", "dice")


def write_evaluation(folder: Path, evaluation: Evaluation, scores: Sequence[CaseScore], scorer: Scorer) -> Evaluation:
    """Returns `evaluation` with remarks on scans that could not be shown."""
    summary, rows = evaluation.summary, evaluation.cases
    ranked = sorted((index for index, row in enumerate(rows) if row["dice"] is not None), key=lambda i: rows[i]["dice"])
    shown = {ranked[-1]: "Best", ranked[(len(ranked) - 1) // 2]: "Median"} | {ranked[0]: "Worst"}
    with ThreadPoolExecutor(len(shown)) as pool:  # scans are unpacked while the figures are drawn
        pictures = pool.map(partial(_picture, scorer), [scores[index] for index in shown])
        write_json(folder / "summary.json", summary)
        write_csv(folder / "cases.csv", list(rows[0]), map(_rounded, rows))
        write_csv(folder / "slices.csv", _SLICE_COLUMNS, map(_rounded, _slice_rows(scores)))
        tables = [*summary_tables(summary), beside_the_papers(summary)]
        write_tables(folder, tables)
        figures = list(_figures(folder / "figures", summary))
        examples = [
            {"rank": rank, "row": rows[index], **picture}
            for (index, rank), picture in zip(shown.items(), pictures, strict=True)
        ]
    write_page(
        folder / "report.html",
        "evaluation_page.html",
        title="Pancreas segmentation: evaluation",
        summary=summary,
        tables=tables,
        figures=figures,
        examples=examples,
        legend={text: label_colour(value) for value, text in LEGEND.items()},
        cases=case_table(rows),
    )
    return replace(evaluation, private_remarks=tuple(filter(None, (example["fault"] for example in examples))))


def _picture(scorer: Scorer, score: CaseScore) -> dict[str, Any]:
    """A scan is only a backdrop, so one that cannot be used does not stop the evaluation."""
    case, masks, fault = score.files, scorer.read(score.files), ""
    if isinstance(jpeg := attempt(partial(error_picture, case, masks), case.scan), Failure):
        fault = f"{case.name} is shown without its scan. {jpeg.message}"
        jpeg = error_picture(case, masks, None)
    return {"jpeg": base64.b64encode(jpeg).decode(), "fault": fault, "has_scan": bool(case.scan and not fault)}


def _figures(folder: Path, summary: Mapping[str, Any]) -> Iterator[plots.SavedFigure]:
    rows = summary["per_case"]
    caveats = {"Box from the reference label": summary[MARK], "Includes training cases": summary["trained_on"]}
    caveat = ". ".join(text for text, applies in caveats.items() if applies)
    bands = {band: [row["dice"] for row in rows if volume_band(row) == band] for band in VOLUME_BANDS}
    figure = plots.boxes({"All cases": [row["dice"] for row in rows], **bands}, "Dice")
    yield plots.save(figure, folder / "dice_by_volume", "Dice by the reference's volume", caveat)
    if volumetry := summary["volumetry"]:
        whole = [row for row in rows if row["reference_ml"] is not None]
        volumes_ml = [row["reference_ml"] for row in whole], [row["predicted_ml"] for row in whole]
        figure = plots.bland_altman(*volumes_ml, volumetry["bland_altman_ml"])
        yield plots.save(figure, folder / "bland_altman", "Bland-Altman plot; the bands are 95% intervals", caveat)
        figure = plots.regression(*volumes_ml, volumetry["regression"])
        yield plots.save(figure, folder / "regression", "Predicted against reference volume", caveat)


def _slice_rows(scores: Sequence[CaseScore]) -> Iterator[dict[str, Any]]:
    for score in scores:
        for counts, dice in zip(score.slices.tolist(), score.slice_dice.tolist(), strict=True):
            yield dict(zip(_SLICE_COLUMNS, [score.files.name, *counts, dice], strict=True))


def _rounded(row: Mapping[str, Any]) -> dict[str, Any]:
    return {key: round(value, _CSV_DECIMALS) if isinstance(value, float) else value for key, value in row.items()}
