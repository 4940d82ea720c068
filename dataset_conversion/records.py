"""What is remembered of a converted case. Records hold header identifiers, so they live outside the data set."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nnunet_pancreas.analysis.plausibility import Finding
from nnunet_pancreas.analysis.volumetry import Measurements
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.imaging.members import Member, walk
from nnunet_pancreas.patients import PatientClues

from .cases import Case, real_path
from .scheme import LabelScheme

VERSION = 1  # raise it whenever the same sources would give other files; every case is then converted again
DETACHED_HEADERS = (".mhd", ".nhdr")


@dataclass(frozen=True)
class CaseRecord:
    signature: str
    scan_id: str  # a digest of voxels
    fingerprint: bytes
    clues: PatientClues
    measured: Measurements
    findings: list[Finding]
    notes: list[str]
    image_source: str = ""
    file_sizes: list[int] = field(default_factory=list)  # of the written image and label
    grid: str = ""
    kept_labels: dict[int, str] = field(default_factory=dict)  # each value, with its name if the file has one

    def write(self, path: Path) -> None:
        write_json(path, asdict(self) | {"version": VERSION, "fingerprint": self.fingerprint.hex()})

    @classmethod
    def read(cls, path: Path) -> "CaseRecord | None":
        """None for a record that is damaged or of another version; its case is simply converted again."""
        try:
            content = read_json(path)
            if content.pop("version") != VERSION:
                return None
            content["fingerprint"] = bytes.fromhex(content["fingerprint"])
            content["clues"] = PatientClues(**content["clues"])
            content["measured"] = Measurements(**content["measured"])
            content["findings"] = [Finding(**finding) for finding in content["findings"]]
            content["kept_labels"] = {int(value): name for value, name in content["kept_labels"].items()}
            return cls(**content)
        except (ValueError, TypeError, KeyError, AttributeError):
            return None


def signature(case: Case, labels: LabelScheme) -> str:
    """Changes when a source file or the way to read it does. It takes the files' sizes and times, not their content."""
    digest = hashlib.sha256(repr((case.series, labels, getattr(case.read_label, "__qualname__", None))).encode())
    for source in filter(None, (case.image, case.label)):
        for file in _files(real_path(source)):
            try:
                status = file.stat()
            except OSError:  # a dead link, or a missing file that reading will report
                continue
            # Copying and unpacking preserve the modification time, but not ctime.
            digest.update(repr((str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    return digest.hexdigest()


def _files(source: Path) -> Iterator[Path]:
    if source.suffix.lower() in DETACHED_HEADERS:
        from nnunet_pancreas.imaging.volume_files import volume_paths

        yield source
        with suppress(PancreasError):  # reading will report it
            yield from volume_paths(source)
    elif os.path.isdir(source):  # noqa: PTH112 - Path.is_dir raises if access is denied
        yield from (member.path for member in walk(source) if isinstance(member, Member))
    else:
        yield source
