"""`nnunet-pancreas review`."""

from pathlib import Path

from cyclopts import App

from nnunet_pancreas.cli.console import progress_display, say
from nnunet_pancreas.cli.options import Flag, Folds, Output, Several

app = App(name="review", help="Rate outlines by eye, blind to their origin.")


@app.command
def make(
    predictions: Path,
    references: Path | None = None,
    /,
    *,
    output: Output,
    scans: Path | None = None,
    folds: Folds = (),
    model: Path | None = None,
    locator: Path | None = None,
    labels: Several = (),
    prediction_labels: Several = (),
    whole_scans: Flag = False,
    workers: int | None = None,
) -> None:
    """Write the offline page for the readers, and a key that they do not get.

    Args:
        predictions: A folder of masks, or an nnU-Net run, whose folds' validation is shown.
        references: A folder of manual masks with the same names. For a run, by default those of its data set.
        output: The folder that gets for-readers/ and key.json. A review in it is never replaced by another.
        scans: A folder of scans with the same names. By default imagesTr beside labelsTr, and the like.
        folds: The folds of the run, or those of the model that made the masks. By default all.
        model: The model that made a folder of masks, so that the results say if it trained on these cases.
        locator: The first stage of a model of two stages, whose training cases count too. By default the run beside it.
        labels: The values or names that make up the pancreas. By default one foreground value, or 1 and 2.
        prediction_labels: The same for the predictions, if they differ from the references.
        whole_scans: Show all of each scan, and not only the part round its two outlines.
        workers: How many cases are read at once.
    """
    from nnunet_pancreas.review.making import make_review

    with progress_display() as progress:
        review = make_review(
            predictions,
            references,
            output,
            scans=scans,
            folds=folds or None,
            model=model,
            locator=locator,
            labels=labels,
            prediction_labels=prediction_labels,
            whole_scans=whole_scans,
            workers=workers,
            progress=progress,
        )
    for remark in review.remarks:
        say(remark, stderr=True)
    if not review.is_new:
        say("This is the same review as before: its ratings still count.")
    say(f"{review.outlines} outlines. Give each reader the folder {review.page.parent}; they open {review.page.name}.")
    say(f"Keep {review.key} from them, and keep it safe: their ratings cannot be read without it.")


@app.command
def tally(review: Path, /, *ratings: Path, output: Output, allow_incomplete: Flag = False) -> None:
    """Turn the readers' files into a table of scores and weighted kappa.

    Args:
        review: The folder that `review make` wrote, or its key.json.
        ratings: The file that each reader saved.
        output: The folder for the tables, ratings.csv and summary.json.
        allow_incomplete: Leave out, for all readers, the cases that lack a score.
    """
    from nnunet_pancreas.reports.manuscript import markdown
    from nnunet_pancreas.review.results import tables, write_results
    from nnunet_pancreas.review.tally import tally_review

    result = tally_review(review, ratings, allow_incomplete)
    write_results(result, output)
    say("\n".join([*map(markdown, tables(result)), f"Written to {output}."]))
