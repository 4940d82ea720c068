"""What the user should know of a run, beside its rows. It is for the terminal, and can identify patients."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from nnunet_pancreas.imaging.sources import Unused
from nnunet_pancreas.segmentation.cases import Case
from nnunet_pancreas.segmentation.folder import OutputFolder
from nnunet_pancreas.segmentation.results import CaseResult

NOTES_SHOWN = 5
PLACES_SHOWN = 20


def remarks_on(
    folder: OutputFolder,
    cases: Sequence[Case],
    rows: Sequence[CaseResult],
    renamed: Mapping[str, str],
    passed_over: Sequence[Unused],
) -> Iterator[str]:
    notes = Counter(note for row in rows if row.assessment for note in row.assessment.notes)
    yield from (f"In {count} of {len(rows)} cases: {note}." for note, count in notes.most_common(NOTES_SHOWN))
    yield from _on_names(cases, renamed)
    root = folder.root.resolve()  # it may lie among the inputs
    if places := sorted({f"{one.path}: {one}" for one in passed_over if not root.is_relative_to(one.path.resolve())}):
        shown = [*places[:PLACES_SHOWN], *["..."] * (len(places) > PLACES_SHOWN)]
        yield "\n  ".join([f"Without a row, since no usable CT scan is in them: {len(places)}", *shown])
    for aside in folder.asides:
        yield f"Files that were edited or left unfinished, or whose case has now failed, were moved to {aside}."
    if unlisted := len((folder.occupied_names() & folder.recorded_names()) - {row.name for row in rows}):
        yield (
            f"Masks of earlier runs that are not in the table: {unlisted}. "
            "To list them, give their scans too; what is finished is not done again."
        )


def _on_names(cases: Sequence[Case], renamed: Mapping[str, str]) -> Iterator[str]:
    # Only a remark, since names are the user's own choice and de-identified exports do use them as patient IDs.
    if telling := [case.name for case in cases if case.request.name and case.clues.are_shown_by(case.name)]:
        yield (
            f"Case names that repeat the patient's ID or name from the DICOM header: {len(telling)}, such as "
            f"{telling[0]}. If these are real, share only the results of a run with --pseudonyms."
        )
    if renamed:
        name, given = next(iter(renamed.items()))
        yield (
            f"Cases that were renamed, since their name is taken or does not suit a file: {len(renamed)}, such as "
            f"{given!r} to {name}. The key has both names."
        )
