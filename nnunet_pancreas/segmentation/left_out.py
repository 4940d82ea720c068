"""Who would be missing from the table if only the chosen scans had rows."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nnunet_pancreas.imaging.scans import Found, ScanSource, Unused
from nnunet_pancreas.imaging.volume_files import is_volume_file


def may_hold(refused: Unused, series: str) -> bool:
    """Whether it is that series, or is a zip or folder that cannot be opened to see."""
    is_unopened = Path(refused.description).name == refused.path.name and not is_volume_file(refused.path)
    return not series or refused.matches(series) or is_unopened


def studies_without(found: Found, chosen: Sequence[ScanSource], series: str) -> list[list[ScanSource]]:
    """The scans of each study from which none was chosen. Whoever gives a UID wants only that series."""
    if len(chosen) == 1 and chosen[0].dicom and chosen[0].dicom.series_uid == series.strip():
        return []
    served, studies = set(map(_study, chosen)), defaultdict(list)
    for scan in found.scans:
        studies[_study(scan)].append(scan)
    return [scans for study, scans in studies.items() if study not in served]


def passed_over(found: Found, series: str) -> list[Unused]:
    """What has no row, and may be all that there is of a patient. It is not known whose these files are."""
    if not found.scans and not found.refused:
        return []  # the whole input has a row
    return [*_without_ct(found), *(one for one in found.refused if not may_hold(one, series))]


def _without_ct(found: Found) -> Iterator[Unused]:
    """Folders and zips at a level where studies lie side by side. Further down, they hold scouts and reports."""
    places = [(_first_file(scan), _study(scan)) for scan in found.scans]
    studies_in: dict[Path, set[Hashable]] = defaultdict(set)
    for path, study in [*places, *((one.path, None) for one in found.refused)]:
        for folder in (path, *path.parents):
            studies_in[folder].add(study)
    seen = set()
    for one in found.set_aside:
        empty = [path for path in (one.path, *one.path.parents) if path not in studies_in]
        if not empty or (top := empty[-1]) in seen or top.name.startswith((".", "__MACOSX")):
            continue
        is_packed = (top.suffix.lower() == ".zip" or is_volume_file(top)) and not top.exists()
        beside = studies_in.get(top.parent, set())
        if is_packed or (top != one.path and (len(beside) > 1 or beside == studies_in[found.path])):
            seen.add(top)
            yield replace(one, path=top)


def _study(scan: ScanSource) -> Hashable:
    """Without a study UID, as for a volume file, the folder stands for the study."""
    folder = _first_file(scan).parent
    return (scan.dicom.patient_id, scan.dicom.patient_name, scan.dicom.study_uid or folder) if scan.dicom else folder


def _first_file(scan: ScanSource) -> Path:
    """A zip stands in it like a folder."""
    member = getattr(scan, "first_file", None)
    return member.location if member else scan.paths[0]
