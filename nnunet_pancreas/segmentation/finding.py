"""From requests to one case for each CT series."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.scans import Found, ScanSource, Unused, choose_scan, find_scans
from nnunet_pancreas.imaging.volume_files import is_volume_file, volume_name
from nnunet_pancreas.segmentation.cases import Case, Request
from nnunet_pancreas.segmentation.left_out import may_hold, passed_over, studies_without
from nnunet_pancreas.segmentation.statuses import Problem, Status

Chooser = Callable[[Found, Request], list[Case]]

SERIES_NAMED = 10


def without_repeats(found: Iterable[Sequence[Case]]) -> list[Case]:
    """A scan that several requests reach, as through a folder and its subfolder, is one case."""
    cases: dict[object, Case] = {}
    for of_one_request in found:
        seen = Counter[object]()  # scans that were found together are distinct, however alike their headers are
        for case in of_one_request:
            marks = case.request.name, case.identity, case.request.label
            seen[marks] += 1
            cases.setdefault((marks, seen[marks]), case)
    return list(cases.values())


def find_cases(choose: Chooser, requests: Sequence[Request]) -> tuple[list[list[Case]], list[Unused]]:
    """The cases of each of some requests for one image, and what may be a patient but has no case.

    The image is searched once, since it may be a whole archive.
    """
    try:
        if requests[0].image is None:
            raise PancreasError("Its row has no image. Give one, or remove the row.")
        found = find_scans(requests[0].image)
    except (PancreasError, OSError) as error:
        return [[unusable(request, Problem(Status.UNREADABLE, str(error)))] for request in requests], []
    passed = [one for request in requests if request.is_open for one in passed_over(found, request.series)]
    return [choose(found, request) for request in requests], passed


def every_scan(found: Found, request: Request) -> list[Case]:
    """A case for each CT series, usable or not. Scouts, reports and stray files get none."""
    scans = [scan for scan in found.scans if not request.series or scan.matches(request.series)]
    scans = [scan for scan in scans if request.series and scan.selector == request.series] or scans
    refused = [one for one in found.refused if may_hold(one, request.series)]
    lacking = studies_without(found, scans, request.series) if request.is_open else []
    try:
        if not (scans or refused or lacking):
            choose_scan(found, request.series)  # raises, and says what is there instead
    except PancreasError as error:
        return [unusable(request, Problem(Status.UNREADABLE, str(error)))]
    cases = [*(_usable(request, scan) for scan in scans), *(_refused(request, one) for one in refused)]
    cases += [_lacking(request, study) for study in lacking]
    if len(cases) == 1:
        return [_as_whole_request(cases[0])]
    # None of several scans gets the row's plain name, which would make it the chosen one.
    return [
        replace(case, name=f"{request.name}_scan{number}") if request.name else case
        for number, case in enumerate(cases, start=1)
    ]


def labelled_scan(found: Found, request: Request) -> list[Case]:
    """The one scan that the request's label belongs to."""
    from nnunet_pancreas.imaging.labels.errors import LabelError
    from nnunet_pancreas.pairing import scan_for_label

    try:
        if request.label is None or not request.label.exists():
            raise LabelError(f"{request.label}: there is no such label." if request.label else "Its row has no label.")
        return [_as_whole_request(_usable(request, scan_for_label(found, request.label, request.series)))]
    except (PancreasError, OSError) as error:
        status = Status.BAD_LABEL if isinstance(error, LabelError) else Status.UNREADABLE
        return [unusable(request, Problem(status, str(error)))]


def unusable(request: Request, problem: Problem) -> Case:
    name = _name(request)
    # Rows may ask one archive for different series; a volume file keeps its name whatever is asked of it.
    identity = _resolved(request.image) + (f"\n{request.series}" if request.series and not name else "")
    return _as_whole_request(Case(request, problem, request.image, identity, name))


def _usable(request: Request, scan: ScanSource) -> Case:
    location = _location(scan)
    if scan.dicom is None:
        return Case(request, scan, location, _resolved(location), _name(request, location))
    # Anonymisers give many patients one UID, so the place counts too; two phases differ in their slices' UIDs.
    marks = [_resolved(location), scan.dicom.patient_id, scan.dicom.series_uid, scan.dicom.sop_instance_uids[0]]
    return Case(request, scan, location, "\n".join(marks), request.name, scan.description)


def _refused(request: Request, refused: Unused) -> Case:
    problem = Problem(Status.UNREADABLE, f"{refused.path}: {refused.reason}")
    if is_volume_file(refused.path):
        return Case(request, problem, refused.path, _resolved(refused.path), _name(request, refused.path))
    # The first selector is a place in the list; the others include the series' UID.
    identity = "\n".join([_resolved(refused.path), refused.description, *refused.selectors[1:]])
    return Case(request, problem, refused.path, identity, request.name, refused.description)


def _lacking(request: Request, study: Sequence[ScanSource]) -> Case:
    place, dicom = Path(os.path.commonpath([_location(scan) for scan in study])), study[0].dicom
    held = "; ".join(scan.description for scan in study[:SERIES_NAMED]) + "; ..." * (len(study) > SERIES_NAMED)
    reason = f"{place}: this study has no usable series {request.series!r}. It holds: {held}."
    marks = [_resolved(place), "lacks the series", *((dicom.patient_id, dicom.study_uid) if dicom else ())]
    return Case(request, Problem(Status.UNREADABLE, reason), place, "\n".join(marks), study=dicom)


def _as_whole_request(case: Case) -> Case:
    """A row that names its only scan keeps that name when the scan is damaged, mended or exported again."""
    request = case.request
    return replace(case, identity=f"{_resolved(request.image)}\n{request.series}") if request.name else case


def _location(scan: ScanSource) -> Path:
    return scan.paths[0].parent if scan.dicom and len(scan.paths) > 1 else scan.paths[0]


def _name(request: Request, file: Path | None = None) -> str:
    file = file or request.image
    return request.name or (volume_name(file) if file and is_volume_file(file) else "")


def _resolved(path: Path | None) -> str:
    return os.path.realpath(path) if path else ""  # Path.resolve raises on a loop of links
