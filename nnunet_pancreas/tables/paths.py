"""Locating paths that were typed into a table, perhaps on another system."""

# ruff: noqa: PTH110, PTH111, PTH112 - pathlib raises on names that are too long or hold an unknown ~user

import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from nnunet_pancreas.errors import PancreasError


class PathFinder:
    """Locates the paths of one table, which lies in `folder`."""

    def __init__(self, folder: Path, texts: Sequence[str]) -> None:
        self._folder = folder
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._foreign_root_parts = self._find_foreign_root([PureWindowsPath(t).parts for t in texts if _is_foreign(t)])

    def locate(self, text: str) -> Path:
        """The absolute path that `text` means. If there is no such file, the path that an error should name."""
        try:
            os.fsencode(text)
        except UnicodeEncodeError:
            raise PancreasError(f"This system's locale cannot spell the path {text}. Set PYTHONUTF8=1.") from None
        if not _is_foreign(text):
            return self._spelled_as_on_disk(self._folder / os.path.expanduser(text.replace("\\", "/")))
        if self._foreign_root_parts is None:
            return Path(text)
        return self._under_table(PureWindowsPath(text).parts[self._foreign_root_parts :])

    def _find_foreign_root(self, paths: Sequence[tuple[str, ...]]) -> int | None:
        """How many leading parts of D:\\study\\... stand for the table's folder, now that the study has been copied.

        Only parts that all paths share can go, so one patient's RoiSet.zip is never taken for another's.
        """
        for count, names in enumerate(zip(*(parts[:-1] for parts in paths), strict=False), start=1):
            if len(set(map(_folded, names))) > 1:
                break
            if any(os.path.exists(self._under_table(parts[count:])) for parts in paths):
                return count
        return None

    def _under_table(self, parts: Sequence[str]) -> Path:
        return self._spelled_as_on_disk(self._folder.joinpath(*parts))

    def _spelled_as_on_disk(self, path: Path) -> Path:
        """Windows ignores letter case, and macOS stores Korean and accents decomposed."""
        if os.path.exists(path) or path.parent == path:
            return path
        parent = self._spelled_as_on_disk(path.parent)
        names = self._listing(parent).get(_folded(path.name), [])
        return parent / (names[0] if len(names) == 1 else path.name)

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            self._listings[folder] = {}
            for entry in folder.iterdir() if os.path.isdir(folder) and os.access(folder, os.R_OK) else ():
                self._listings[folder].setdefault(_folded(entry.name), []).append(entry.name)
        return self._listings[folder]


def _is_foreign(text: str) -> bool:
    """Whether this is a Windows drive or share that does not exist here."""
    anchor = PureWindowsPath(text).anchor
    return PureWindowsPath(text).is_absolute() and not (Path(anchor).is_absolute() and os.path.exists(anchor))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\xa0", " ")  # as in a cleaned cell
