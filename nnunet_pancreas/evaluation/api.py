"""`evaluate` as a Python function."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.cohort import read_cohort
from nnunet_pancreas.evaluation.inputs import pair_cases
from nnunet_pancreas.evaluation.label_rules import label_rules
from nnunet_pancreas.evaluation.model_facts import model_facts
from nnunet_pancreas.evaluation.output import ResultsFolder
from nnunet_pancreas.evaluation.report import write_evaluation
from nnunet_pancreas.evaluation.scoring import Scorer
from nnunet_pancreas.evaluation.summary import Evaluation, summarise
from nnunet_pancreas.machine import default_workers


def evaluate(
    predictions: Path,
    references: Path | None,
    output: Path,
    *,
    folds: Sequence[int | str] | None = None,
    cohort: Path | None = None,
    by: Sequence[str] = (),
    only_cohort: bool = False,
    model: Path | None = None,
    locator: Path | None = None,
    scans: Path | None = None,
    labels: Sequence[int | str] = (),
    prediction_labels: Sequence[int | str] = (),
    ignore: int | None = None,
    tolerance_mm: float = 2.0,
    workers: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Evaluation:
    """Score masks against references; write cases.csv, summary.json, tables, figures and report.html to `output`.

    A missing or empty prediction counts as a failure. If any mask cannot be used, nothing is written.

    Args:
        predictions: A folder of masks, such as the output of `segment`, or an nnU-Net run
            (`TRAINER__PLANS__CONFIGURATION`), whose folds' validation is scored.
        references: A folder of masks with the same names. For a run, None means those of its data set.
        output: The folder for the results. Earlier results in it are replaced.
        folds: The folds of the run, or those of `model` that made the masks. By default all.
        cohort: A CSV or XLSX table with the column `case` or `label`.
        by: The columns of `cohort` to give Dice by. By default each that divides the cases into a few groups.
        only_cohort: Score only the cases that `cohort` lists.
        model: The model that made a folder of masks, to count its parameters and flag cases that it trained on.
        locator: The first stage of a model of two stages, whose training cases count too. By default the run beside it.
        scans: A folder of scans for the overlays. By default `imagesTr` beside `labelsTr`, and the like.
        labels: The values or names that make up the pancreas. By default one foreground value, or 1 and 2.
        prediction_labels: The same for the predictions, if they differ from the references.
        ignore: The references' value for unlabelled parts. By default the ignore label of their dataset.json.
        tolerance_mm: How near two surfaces must be to agree, for surface Dice.
        workers: How many cases are read at once.
        progress: Called with a stage's name, the cases done and their number.
    """
    if not (math.isfinite(tolerance_mm) and tolerance_mm >= 0):
        raise PancreasError(f"The tolerance is {tolerance_mm} mm. Give a distance of 0 or more.")
    if workers is not None and workers < 1:
        raise PancreasError(f"{workers} workers cannot do anything. Ask for at least 1.")
    if cohort is None and (by or only_cohort):
        raise PancreasError("--by and --only-cohort need a table. Give it with --cohort.")
    predictions = Path(predictions)
    folder = ResultsFolder(Path(output), "evaluate")
    pairing = pair_cases(predictions, Path(references) if references else None, Path(scans) if scans else None, folds)
    table = read_cohort(Path(cohort), pairing.cases, by, only_cohort) if cohort else None
    if table:
        pairing = replace(pairing, cases=table.cases, remarks=pairing.remarks + table.remarks)
    facts = model_facts(pairing, model, locator, folds)
    scorer = Scorer(*label_rules(predictions, pairing, labels, prediction_labels, ignore), tolerance_mm)
    scores = scorer.score_all(pairing.cases, workers or default_workers(), progress)
    evaluation = summarise(scores, pairing, facts, table.groups if table else {}, tolerance_mm, folder.root)
    with folder.staged() as staging:
        return write_evaluation(staging, evaluation, scores, scorer)
