"""Writing files so that a crash never leaves half of one."""

import errno
import glob
import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)  # a drive that fails turns read-only
_NAME_LETTERS_KEPT = 50  # in a temporary name, which must fit into 255 bytes


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once the block has succeeded.

    Its name ends in `.partial`, so that nothing mistakes what a killed process leaves for a finished file.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:_NAME_LETTERS_KEPT]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except OSError as error:
        if full := full_disk_error(error):  # a failed write names no file
            raise OSError(full.errno, full.strerror, str(path)) from error
        raise
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def remove_partials(folder: Path, name: str | None = None) -> None:
    """Remove what killed processes have left of any file, or of the file `name`. Nobody may be writing those now."""
    start = glob.escape(name[:_NAME_LETTERS_KEPT]) if name else "*"
    for partial in folder.glob(f".{start}.{'[0-9a-f]' * 8}.partial"):
        if partial.is_file():
            partial.unlink()


def full_disk_error(error: BaseException | None) -> OSError | None:
    """The error, or that among its causes, which says that the drive takes no more. No case is to blame for it."""
    if error is None or (isinstance(error, OSError) and error.errno in _NO_ROOM):
        return error
    return full_disk_error(error.__cause__)


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=2) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def sha256(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
