"""Names for cases: distinct on every file system, the same in every run, and no clue to a DICOM patient."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nnunet_pancreas.names import MAX_NAME_BYTES, folded, is_portable, safe_name
from nnunet_pancreas.pseudonyms import DETAILS, PseudonymKey, source_id
from nnunet_pancreas.segmentation.cases import Case, Request

COLUMNS = ("case", "given_name", *DETAILS, "problem", "source_id")


class CaseKey(PseudonymKey):
    """The key of an output folder. It also remembers which source each of the user's own names stands for."""

    def __init__(self, path: Path, occupied: Collection[str], may_be_shared: bool = False) -> None:
        """`occupied` are the names under which the folder has files; they go to no other source.

        Nor does any name that has had a result, if the key `may_be_shared` with folders that cannot be seen from here.
        """
        super().__init__(path, COLUMNS)
        elsewhere = [name for name, row in self._rows.items() if may_be_shared and not row.get("problem")]
        self._taken = set(map(folded, [*occupied, *elsewhere]))
        self._spellings = {folded(name): name for name in self._rows}
        self._suffixes: dict[str, Iterator[int]] = {}
        for name in occupied:
            self.reserve(name)

    def knows(self, name: str) -> bool:
        """Whether the key had this name when it was read."""
        return folded(name) in self._spellings

    def name_cases(self, cases: Sequence[Case], only_pseudonyms: bool = False) -> tuple[list[Case], dict[str, str]]:
        """The named cases, and for those that could not have the name they were given, that name."""
        wishes = ["" if only_pseudonyms else _wish(case) for case in cases]
        sources = list(_numbered(f"{wish}\n{case.identity}" for wish, case in zip(wishes, cases, strict=True)))
        for wish in wishes:
            self.reserve(wish)
        names = [
            self._pseudonyms.get(source_id(source), "") if wish else self.pseudonym(source)
            for wish, source in zip(wishes, sources, strict=True)
        ]
        self._taken.update(folded(name) for name in names)
        # All wishes come before any suffix, so that a second "ct" cannot take the name of a real "ct_2".
        for may_suffix in (False, True):
            for index, wish in enumerate(wishes):
                if not names[index] and (may_suffix or folded(wish) not in self._taken):
                    names[index] = self._claim(wish, sources[index])
        named = [replace(case, name=name) for case, name in zip(cases, names, strict=True)]
        given = {name: unicodedata.normalize("NFC", case.name) for case, name in zip(cases, names, strict=True)}
        for case in named:
            self.describe(case.name, {"given_name": given[case.name], **_details(case)})
        return named, {} if only_pseudonyms else {name: own for name, own in given.items() if own not in ("", name)}

    def _claim(self, wish: str, source: str) -> str:
        suffixed = (f"{wish}_{number}" for number in self._suffixes.setdefault(wish, itertools.count(2)))
        name = next(name for name in itertools.chain([wish], suffixed) if folded(name) not in self._taken)
        self._taken.add(folded(name))
        self._rows.pop(self._spellings.get(folded(name), ""), None)  # a source that left no files gives it up
        self._rows[name] = {"case": name, "source_id": source_id(source)}
        return name


def check_names(requests: Iterable[Request]) -> None:
    """Refuse a name that is too long now, and not after a search that can take hours."""
    for request in requests:
        safe_name(request.name)


def _wish(case: Case) -> str:
    """A file's name stays as it is, unless it would be hidden, run as a formula, be too long or not suit Windows."""
    name = unicodedata.normalize("NFC", case.name)
    if case.request.name:
        return safe_name(name)
    if len(name.encode(errors="replace")) > MAX_NAME_BYTES:
        return ""
    return name if name[:1].isalnum() and is_portable(name) and name == name.strip() else safe_name(name)


def _numbered(sources: Iterable[str]) -> Iterable[str]:
    """A table may list one scan twice, with two labels."""
    seen = Counter[str]()
    for source in sources:
        seen[source] += 1
        yield f"{source}\n{seen[source]}"


def _details(case: Case) -> dict[str, str]:
    return {
        "patient": case.request.patient,
        "date": str(case.date or ""),
        "dicom_patient_id": case.dicom.patient_id,
        "image": str(case.location or ""),
        "series": case.description,
        "label": str(case.request.label or ""),
    }
