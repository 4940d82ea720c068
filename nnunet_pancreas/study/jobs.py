"""One command of a study, and what the disk says of it. Nothing else is remembered, so a kill loses nothing."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json

VERSION = 1


class State(StrEnum):
    WAITING = "waiting"
    QUEUED = "queued"
    RUNNING = "running"
    STOPPED = "stopped"
    FAILED = "failed"
    DONE = "done"


def read_record(file: Path) -> dict[str, Any]:
    """Empty if there is none."""
    try:
        record = read_json(file)
        version = record["version"]
    except FileNotFoundError:
        return {}
    except (ValueError, LookupError, TypeError):
        raise PancreasError(f"{file} is damaged. Restore it, or choose another folder with -o.") from None
    if version != VERSION:
        raise PancreasError(f"{file} was written by another version of nnunet-pancreas. Upgrade.")
    return record


def write_record(file: Path, **content: Any) -> None:
    write_json(file, {**content, "version": VERSION})


def record_file(folder: Path) -> Path:
    """Beside the folder, which the command may move or empty."""
    return folder.with_name(f".{folder.name}.study.json")


@dataclass(frozen=True, eq=False)
class Job(ABC):
    name: str
    folder: Path  # what it makes
    log: Path
    environment: dict[str, str]
    basis: dict[str, str]  # digests of what it is made from
    needs: tuple["Job", ...]

    @abstractmethod
    def command(self, device: str) -> list[str]:
        """A console script and its arguments, to go on from what is on the disk."""

    @abstractmethod
    def product(self) -> Any:
        """Something in JSON that tells this finished result from another, or None if a part of it is missing."""

    @abstractmethod
    def check(self) -> None:
        """Raise unless the job can go on without mixing its work with another's."""

    def prepare(self) -> None:  # noqa: B027 - most jobs need none
        """Put aside what an earlier attempt left that would stop this one."""

    def progress(self) -> str:
        """How far an unfinished job has come; it changes whenever work has been saved."""
        return ""

    @property
    def record(self) -> dict[str, Any]:
        return read_record(record_file(self.folder))

    def note(self, **news: Any) -> None:
        write_record(record_file(self.folder), **self.record | news)

    @property
    def is_done(self) -> bool:
        record = self.record
        return (
            record.get("basis") == self.basis
            and record.get("product") is not None
            and (record["product"] == self.product())
        )

    @property
    def lock(self) -> FileLock:
        """Held by the process that does the job."""
        return FileLock(record_file(self.folder).with_suffix(".lock"))

    @property
    def state(self) -> State:
        if self.is_done:
            return State.DONE
        if not (record := self.record):
            return State.WAITING
        try:
            with self.lock.acquire(blocking=False):
                return State.FAILED if record.get("failure") else State.STOPPED if self.progress() else State.WAITING
        except Timeout:
            return State.RUNNING
