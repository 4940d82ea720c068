"""The key: which case and which origin each numbered outline has. Readers never get it."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

from nnunet_pancreas.files import write_json
from nnunet_pancreas.review.documents import document, heading
from nnunet_pancreas.review.scale import ORIGINS

KEY_NAME = "key.json"
# Drawn for each case and end, so that an outline's distance from the last slice does not say which one is longer.
MARGIN_RANGE_MM = (15.0, 40.0)


@dataclass(frozen=True)
class Item:
    """One outline to rate."""

    case: str
    origin: str


@dataclass(frozen=True)
class ShownCase:
    """How a case appears on the page."""

    alias: str  # the name of its file
    margins_mm: tuple[float, float]  # above and below both outlines
    fingerprint: str = ""  # of the voxels and outlines shown


@dataclass(frozen=True)
class Key:
    """`items` are in the page's order, so outline 1 is `items[0]`. `notices` go under the tables of results."""

    review: str
    items: tuple[Item, ...]
    cases: dict[str, ShownCase]
    notices: tuple[str, ...] = ()

    @classmethod
    def draw(cls, cases: Sequence[str], random: Random | None = None) -> "Key":
        """A new random review. By default no seed exists from which it could be drawn again."""
        random = random or secrets.SystemRandom()
        shown = {
            case: ShownCase(_token(random), (random.uniform(*MARGIN_RANGE_MM), random.uniform(*MARGIN_RANGE_MM)))
            for case in cases
        }
        return cls(_token(random), _order(cases, random), shown)

    @classmethod
    def read(cls, path: Path) -> "Key":
        with document(path, "key", f"Give the folder that `review make` wrote, or its {KEY_NAME}.") as content:
            items = tuple(Item(**item) for item in content["items"])
            cases = {case: ShownCase(**shown) for case, shown in dict(content["cases"]).items()}
            if len(items) != 2 * len(cases) or set(items) != {Item(c, origin) for c in cases for origin in ORIGINS}:
                raise ValueError("it does not list each case's two outlines once")
            if not all(str(shown.alias).isalnum() for shown in cases.values()):
                raise ValueError("an alias is no plain file name")
            return cls(str(content["review"]), items, cases, tuple(map(str, content.get("notices", ()))))

    def write(self, path: Path) -> None:
        write_json(path, heading("key") | asdict(self))

    def origins(self, case: str) -> list[str]:
        """In the order in which the reader meets them."""
        return [item.origin for item in self.items if item.case == case]


def _order(cases: Sequence[str], random: Random) -> tuple[Item, ...]:
    """Two rounds through the cases, with the manual outline first in half of them.

    Each round shows one half of the cases and then the other, so a case returns only after half of all cases.
    """
    orders = [ORIGINS, ORIGINS[::-1]] * ((len(cases) + 1) // 2)
    origins = dict(zip(cases, random.sample(orders, len(cases)), strict=True))
    shuffled = random.sample(list(cases), len(cases))
    halves = shuffled[: len(cases) // 2], shuffled[len(cases) // 2 :]
    return tuple(
        Item(case, origins[case][turn]) for turn in (0, 1) for half in halves for case in random.sample(half, len(half))
    )


def _token(random: Random) -> str:
    return random.randbytes(8).hex()
