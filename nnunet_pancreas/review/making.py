"""`review make` as a Python function."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.evaluation.inputs import CaseFiles, pair_cases
from nnunet_pancreas.evaluation.label_rules import label_rules
from nnunet_pancreas.evaluation.model_facts import model_facts
from nnunet_pancreas.evaluation.notices import origin_notices
from nnunet_pancreas.evaluation.output import staging_folder
from nnunet_pancreas.imaging.labels.structures import listed
from nnunet_pancreas.machine import default_workers
from nnunet_pancreas.parallel import Failure, run_each
from nnunet_pancreas.review.folder import earlier_key, publish_page, record_key
from nnunet_pancreas.review.key import KEY_NAME, Key
from nnunet_pancreas.review.page import PAGE_FOLDER, PAGE_NAME, write_case, write_viewer
from nnunet_pancreas.review.rendering import Rendered, Renderer
from nnunet_pancreas.review.scale import ORIGINS


@dataclass(frozen=True)
class Review:
    """`page`'s folder goes to the readers; `key` and `remarks` do not."""

    page: Path
    key: Path
    outlines: int
    is_new: bool
    remarks: list[str]


def make_review(
    predictions: Path,
    references: Path | None,
    output: Path,
    *,
    scans: Path | None = None,
    folds: Sequence[int | str] | None = None,
    model: Path | None = None,
    locator: Path | None = None,
    labels: Sequence[int | str] = (),
    prediction_labels: Sequence[int | str] = (),
    whole_scans: bool = False,
    workers: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Review:
    """Write the page on which readers rate each case's manual and automatic outline, and the key to it.

    A missing prediction is shown as an empty one. If any case cannot be shown, nothing is written. If `output` holds
    a review, the same page is written again, or nothing if a reader would now see something else.

    Args:
        predictions: A folder of masks, or an nnU-Net run, whose folds' validation is shown.
        references: A folder of masks with the same names. For a run, None means those of its data set.
        output: The folder that gets `for-readers/` and `key.json`.
        scans: A folder of scans with the same names. By default `imagesTr` beside `labelsTr`, and the like.
        folds: The folds of the run, or those of the model that made the masks. By default all.
        model: The model that made a folder of masks, so that the results say if it trained on these cases.
        locator: The first stage of a model of two stages, whose training cases count too. By default the run beside it.
        labels: The values or names that make up the pancreas. By default one foreground value, or 1 and 2.
        prediction_labels: The same for the predictions, if they differ from the references.
        whole_scans: Show all of each scan, and not only the part round its two outlines.
        workers: How many cases are read at once. With 0, all is done in this process.
        progress: Called with a stage's name, the cases done and their number.
    """
    predictions, output = Path(predictions), Path(output)
    pairing = pair_cases(predictions, Path(references) if references else None, Path(scans) if scans else None, folds)
    _check_cases(pairing.cases)
    names = [case.name for case in pairing.cases]
    rules = label_rules(predictions, pairing, labels, prediction_labels, ignore=None)
    notices = list(origin_notices(pairing, model_facts(pairing, model, locator, folds)))
    with staging_folder(output, ".making") as staging:
        earlier = earlier_key(output, names)
        key = earlier or Key.draw(names)
        rendered = _render(Renderer(key, *rules, whole_scans), pairing.cases, staging, workers, progress)
        _check_outlined(rendered)
        write_viewer(staging, key)
        fingerprints = {name: one.fingerprint for name, one in rendered.items()}
        record_key(key, fingerprints, [*notices, *_empty_notices(rendered)], output, is_new=earlier is None)
        publish_page(staging, output / PAGE_FOLDER)
    remarks = pairing.remarks + _remarks(rendered) + notices
    return Review(output / PAGE_FOLDER / PAGE_NAME, output / KEY_NAME, len(key.items), earlier is None, remarks)


def _check_cases(cases: list[CaseFiles]) -> None:
    if lacking := [case.name for case in cases if case.scan is None]:
        raise PancreasError(f"No scan was found for {listed(lacking, 5)}. Give a folder that has each with --scans.")
    if any(case.prediction and case.prediction.samefile(case.reference) for case in cases):
        raise PancreasError("The predictions and the references are the same files. Give the model's masks first.")


def _render(
    renderer: Renderer,
    cases: list[CaseFiles],
    folder: Path,
    workers: int | None,
    progress: Callable[[str, int, int], None] | None,
) -> dict[str, Rendered]:
    # By alias, so that the files' dates do not follow the patients' names.
    cases = sorted(cases, key=lambda case: renderer.key.cases[case.name].alias)
    workers = default_workers() if workers is None else workers
    rendered = {}
    with closing(run_each(renderer, cases, workers)) as outcomes:
        for case, outcome in outcomes:
            if isinstance(outcome, Failure):
                raise PancreasError(f"Case {case.name} cannot be shown, so nothing was written. {outcome.message}")
            rendered[case.name], content = outcome
            write_case(folder, renderer.key.cases[case.name].alias, content)
            if progress:
                progress("Drawing", len(rendered), len(cases))
    return rendered


def _check_outlined(rendered: dict[str, Rendered]) -> None:
    for origin in ORIGINS:
        if not any(origin in one.outlined for one in rendered.values()):
            raise PancreasError(f"Every {origin} outline is empty. Check the masks, --labels and --prediction-labels.")


def _empty_notices(rendered: dict[str, Rendered]) -> Iterator[str]:
    for origin in ORIGINS:
        if empty := sum(origin not in one.outlined for one in rendered.values()):
            yield f"Of {len(rendered)} {origin} outlines, {empty} missing or empty were rated like any other."


def _remarks(rendered: dict[str, Rendered]) -> list[str]:
    cases_by_note = defaultdict(list)
    for name in sorted(rendered):
        for note in rendered[name].notes:
            cases_by_note[note].append(name)
    return [f"{note} ({listed(names, 3)})." for note, names in cases_by_note.items()]
