"""A review's folder. Readers may have rated what is in it, so it is never replaced by another review."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.labels.structures import listed
from nnunet_pancreas.review.key import KEY_NAME, Key
from nnunet_pancreas.review.page import PAGE_FOLDER, PAGE_NAME


def earlier_key(output: Path, names: list[str]) -> Key | None:
    if not (output / KEY_NAME).exists():
        if (output / PAGE_FOLDER).exists():
            raise PancreasError(
                f"{output} holds {PAGE_FOLDER} but no {KEY_NAME}, without which that page's ratings cannot be read. "
                "Put the key back, or give another folder for a new review."
            )
        return None
    key = Key.read(output / KEY_NAME)
    if differing := sorted(set(names) ^ set(key.cases)):
        raise _conflict(output, f"other cases (added or gone: {listed(differing, 5)})")
    return key


def record_key(key: Key, fingerprints: Mapping[str, str], notices: Sequence[str], output: Path, is_new: bool) -> None:
    """An earlier key must still describe what was drawn. It keeps its notices, which are of the same outlines."""
    cases = {name: replace(shown, fingerprint=fingerprints[name]) for name, shown in key.cases.items()}
    if not is_new and (changed := [name for name in cases if cases[name] != key.cases[name]]):
        raise _conflict(output, f"other scans, outlines or options (changed: {listed(changed, 5)})")
    if (recorded := replace(key, cases=cases, notices=tuple(dict.fromkeys([*key.notices, *notices])))) != key:
        recorded.write(output / KEY_NAME)


def publish_page(staging: Path, folder: Path) -> None:
    """One by one, since readers may have saved their ratings into `folder`. The page itself comes last."""
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for file in [*(staging / "data").iterdir(), staging / PAGE_NAME]:
        file.replace(folder / file.relative_to(staging))


def _conflict(output: Path, what: str) -> PancreasError:
    return PancreasError(
        f"{output} holds a review of {what}. Readers may have rated it, so it was left as it is. "
        "Give another folder for a new review."
    )
