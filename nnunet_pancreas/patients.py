"""Which scans belong to one patient."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

# Matched against letters and digits alone. ANON17 is a real pseudonym; ANON and ANON000 are not.
PLACEHOLDER = re.compile(
    r"(?:anon|anonym|anonymous|anonymi[sz]ed|deid|deidentified|removed|redacted|unknown|unk|none|null|nil|nan|na|no|"
    r"not(?:available|applicable|known|specified|given)|missing|empty|blank|dummy|default|test|tbd|patient|name|id|"
    r"익명|없음|미상)*(?:0*|x+|9{4,})"
)


@dataclass(frozen=True)
class PatientClues:
    """What is known of a scan's patient: the user's own `given` ID, and the DICOM header's fields."""

    given: str = ""
    header_id: str = ""
    name: str = ""
    birth_date: str = ""

    def are_shown_by(self, text: str) -> bool:
        """Whether `text` spells out the header's ID, name or birth date."""
        fields = [field for field in (self.header_id, self.name, self.birth_date) if not is_placeholder(field)]
        return any(set(_words(field)) <= set(_words(text)) for field in fields)


def is_placeholder(identifier: str) -> bool:
    """Whether this is blank, or what people and anonymisers write when they have no ID."""
    return PLACEHOLDER.fullmatch(re.sub(r"[\W_]", "", _folded(identifier))) is not None


def group_by_patient(scans: Mapping[str, PatientClues]) -> list[list[str]]:
    """Partition the scans' names by patient.

    The user's IDs decide. A header's ID groups the scans that have none, unless it is a placeholder or stands for
    several people; it then groups only the scans that agree on who that is.
    """
    by_given, by_header = defaultdict(list), defaultdict(list)
    given = _given_ids(scans)
    for scan, clues in scans.items():
        if given[scan]:
            by_given[given[scan]].append(scan)
        if not is_placeholder(clues.header_id):
            by_header[_folded(clues.header_id)].append(scan)
    links = list(by_given.values())
    for sharing in by_header.values():
        for person in _people({scan: scans[scan] for scan in sharing}):
            if len({given[scan] for scan in person} - {""}) <= 1:
                links.append(person)
    return connected_groups(scans, links)


def connected_groups(names: Iterable[str], links: Iterable[Iterable[str]]) -> list[list[str]]:
    """Partition `names` so that the members of each link stay together. Groups and their members are sorted."""
    group_of = {name: [name] for name in names}
    for link in links:
        groups = sorted({id(group_of[name]): group_of[name] for name in link}.values(), key=len, reverse=True)
        for smaller in groups[1:]:
            groups[0] += smaller
            group_of.update(dict.fromkeys(smaller, groups[0]))
    return sorted(sorted(group) for group in {id(group): group for group in group_of.values()}.values())


def _people(scans: Mapping[str, PatientClues]) -> list[list[str]]:
    """Split the scans that share a header ID where birth dates differ or, failing two of those, names do."""
    births = {scan: clues.birth_date.strip() for scan, clues in scans.items()}
    names = {scan: " ".join(sorted(_words(clues.name))) for scan, clues in scans.items()}
    names = {scan: "" if is_placeholder(name) else name for scan, name in names.items()}
    # Names change and are spelled in several ways, so a shared birth date outweighs them. 1 January is what
    # anonymisers put in its place.
    is_one_birth = len(set(births.values())) == 1 and not any(b[4:] in ("", "0101") for b in births.values())
    for marks in (births,) if is_one_birth else (births, names):
        if len(set(marks.values()) - {""}) > 1:
            people = defaultdict(list)
            for scan, mark in marks.items():
                people[mark or (scan,)].append(scan)
            return list(people.values())
    return [list(scans)]


def _given_ids(scans: Mapping[str, PatientClues]) -> dict[str, str]:
    """Blank for a placeholder. But people do number patients from 0, as patient_000 beside patient_001 shows."""
    given = {scan: _folded(clues.given) for scan, clues in scans.items()}
    firsts = {"0"} | {f"{text[:-1]}0" for text in given.values() if text.endswith("1")}
    return {scan: "" if is_placeholder(text) and text not in firsts else text for scan, text in given.items()}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _folded(text))
