"""`nnunet-pancreas evaluate`."""

from pathlib import Path

from nnunet_pancreas.cli.console import progress_display, say
from nnunet_pancreas.cli.options import Flag, Folds, Output, Several


def evaluate(
    predictions: Path,
    references: Path | None = None,
    /,
    *,
    output: Output,
    folds: Folds = (),
    cohort: Path | None = None,
    by: Several = (),
    only_cohort: Flag = False,
    model: Path | None = None,
    locator: Path | None = None,
    scans: Path | None = None,
    labels: Several = (),
    prediction_labels: Several = (),
    ignore: int | None = None,
    tolerance_mm: float = 2.0,
    workers: int | None = None,
) -> None:
    """Write cases.csv, summary.json, tables, figures and report.html. A missing or empty prediction is a failure.

    Args:
        predictions: A folder of masks, or an nnU-Net run (`TRAINER__PLANS__CONFIGURATION`) for its cross-validation.
        references: A folder of masks with the same names. A run finds its own.
        output: The folder for the results.
        folds: The folds of the run, or those of --model that made the masks; by default all.
        cohort: A CSV or XLSX table with the column case or label, for Dice by its other columns.
        by: The table's columns to use; by default each that divides the cases into a few groups.
        only_cohort: Score only the cases that the table lists.
        model: The model that made a folder of masks, to count its parameters and flag cases that it trained on.
        locator: The first stage of a model of two stages, whose training cases count too. By default the run beside it.
        scans: A folder of scans for the overlays; by default imagesTr beside labelsTr, and the like.
        labels: The values or names that make up the pancreas; by default one foreground value, or 1 and 2.
        prediction_labels: The same for the predictions, if they differ from the references.
        ignore: The references' value for unlabelled parts; by default the ignore label of their dataset.json.
        tolerance_mm: How near two surfaces must be to agree, for surface Dice.
        workers: How many cases are read at once; by default one a core, up to 8.
    """
    from nnunet_pancreas.evaluation import api
    from nnunet_pancreas.evaluation.measures import MEASURES
    from nnunet_pancreas.reports.manuscript import interval, mean_sd

    with progress_display() as progress:
        evaluation = api.evaluate(
            predictions,
            references,
            output,
            folds=folds or None,
            cohort=cohort,
            by=by,
            only_cohort=only_cohort,
            model=model,
            locator=locator,
            scans=scans,
            labels=labels,
            prediction_labels=prediction_labels,
            ignore=ignore,
            tolerance_mm=tolerance_mm,
            workers=workers,
            progress=progress,
        )
    summary = evaluation.summary
    say(f"Cases: {summary['cases']}")
    for name in ("dice", "surface_dice", "hd95_mm", "absolute_volume_error_ml"):
        values, measure = summary["metrics"][name], MEASURES[name]
        ends = f" (95% CI of the mean {interval(values['mean_ci'], measure.decimals)})" if values["n"] > 1 else ""
        say(f"{measure.title}: {mean_sd(values, measure.decimals)}{ends}")
    for text in (*summary["remarks"], *evaluation.private_remarks, *(f"Note: {one}" for one in summary["notices"])):
        say(text)
    say(f"\nScores: {output / 'cases.csv'}\nReport: {output / 'report.html'}")
