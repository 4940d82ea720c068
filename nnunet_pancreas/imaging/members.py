"""Files in folder trees and in zips, listed and opened alike. Nothing is ever unpacked to disk."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.limits import check_expansion

MAX_ZIP_MEMBERS = 500_000
# zipfile unpacks the other kinds without a limit, whatever size the index states.
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True, slots=True)
class Member:
    """A file, or the entry `name_in_zip` of the zip at `path`."""

    path: Path
    size_bytes: int
    name_in_zip: str | None = None

    @property
    def location(self) -> Path:
        """A path for messages; a zip stands in it like a folder."""
        if not self.name_in_zip:
            return self.path
        steps = self.name_in_zip.replace("\\", "/").replace(":", "_").split("/")  # no drive, root or .. leads out of it
        return self.path.joinpath(*(step for step in steps if step != ".."))


class Opener(ExitStack):
    """Opens members while the `with` block lasts. The last zip stays open, since reading its index is slow."""

    _zip_path: Path | None = None

    def zip_members(self, path: Path) -> list[Member]:
        with read_errors():
            entries = self._zip(path).infolist()
        if len(entries) > MAX_ZIP_MEMBERS:
            raise PancreasError(f"it has more than {MAX_ZIP_MEMBERS:,} entries. Unpack it, or split it by patient.")
        files = [entry for entry in entries if not entry.is_dir()]
        if any(entry.flag_bits & 1 for entry in files):
            raise PancreasError("it is protected by a password. Unpack it first.")
        if any(entry.compress_type not in _COMPRESSIONS for entry in files):
            raise PancreasError("its kind of compression cannot be read. Unpack it first.")
        # The zip's own size, since entries can share their packed bytes.
        check_expansion(path.stat().st_size, sum(entry.file_size for entry in files))
        by_name = {entry.filename: entry for entry in files}
        if twice := next((entry for entry in files if entry.CRC != by_name[entry.filename].CRC), None):
            raise PancreasError(
                f"it holds different files named {twice.filename!r}. Zip them again with their folders."
            )
        return [Member(path, entry.file_size, name) for name, entry in by_name.items()]

    @contextmanager
    def open(self, member: Member) -> Iterator[BinaryIO]:
        with read_errors():
            if member.name_in_zip is None:
                with member.path.open("rb") as file:
                    yield file
            else:
                entry: Any = self._zip(member.path).open(member.name_in_zip)
                with io.BufferedReader(entry) as file:  # headers are read a few bytes at a time
                    yield file

    def _zip(self, path: Path) -> zipfile.ZipFile:
        if path != self._zip_path:
            self.close()
            self._zip_path = None
            self._archive = self.enter_context(zipfile.ZipFile(path))
            self._zip_path = path
        return self._archive


def walk(folder: Path) -> Iterator[Member | OSError]:
    """Each file under `folder` in a fixed order, or the error that hides it. Linked folders are visited once."""
    pending, seen = [folder], set()
    while pending:
        current = pending.pop()
        if (real := os.path.realpath(current)) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(current), key=lambda entry: entry.name)
        except OSError as error:
            yield error
            continue
        folders = []
        for entry in entries:
            try:
                if entry.is_dir():
                    folders.append(current / entry.name)
                elif entry.is_file():
                    yield Member(current / entry.name, entry.stat().st_size)
                elif entry.is_symlink():
                    entry.stat()  # raises for a link whose target is gone
            except OSError as error:
                yield error
        pending += reversed(folders)


@contextmanager
def read_errors() -> Iterator[None]:
    """Turn what opening and unpacking raise into expected failures."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise PancreasError(f"its compressed data are truncated or damaged ({error}). Copy it again.") from error
    except NotImplementedError as error:
        raise PancreasError(f"its kind of compression cannot be read ({error}). Unpack it first.") from error
    except OSError as error:
        raise PancreasError(f"it cannot be read ({error.strerror or error}).") from error
