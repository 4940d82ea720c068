"""From readers' files to counts of scores and agreement."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.labels.structures import listed
from nnunet_pancreas.review.agreement import Agreement, agreement
from nnunet_pancreas.review.key import KEY_NAME, Item, Key
from nnunet_pancreas.review.ratings import Ratings, read_ratings
from nnunet_pancreas.review.scale import GOOD, ORIGINS, SCALE


@dataclass(frozen=True)
class ScoreCounts:
    """A row of Nishio's Table 1, with the figures that his text derives from it."""

    reader: str
    origin: str
    counts: dict[int, int]
    mean: float
    sd: float | None
    good_or_perfect: int

    @classmethod
    def of(cls, reader: str, origin: str, scores: list[int]) -> "ScoreCounts":
        counts = {score: scores.count(score) for score in SCALE}
        sd = stdev(scores) if len(scores) > 1 else None
        return cls(reader, origin, counts, fmean(scores), sd, sum(score >= GOOD for score in scores))


@dataclass(frozen=True)
class ReaderPair:
    readers: tuple[str, str]
    origin: str
    agreement: Agreement


@dataclass(frozen=True)
class Tally:
    """Every figure is over `cases`: those whose two outlines all readers have scored."""

    key: Key
    ratings: list[Ratings]
    cases: list[str]
    left_out: list[str]
    table: list[ScoreCounts]
    pairs: list[ReaderPair]

    @property
    def notes(self) -> list[str]:
        """What belongs under the tables wherever they go."""
        notes = list(self.key.notices) + [
            f"{first.reader} and {second.reader} gave the same score to every outline. "
            "Check that one file is not a copy of the other."
            for first, second in combinations(self.ratings, 2)
            if first.scores == second.scores
        ]
        if self.left_out:
            notes.append(f"{len(self.left_out)} of {len(self.key.cases)} cases are left out for lack of a score.")
        return notes


def tally_review(review: Path, ratings_files: Sequence[Path], allow_incomplete: bool = False) -> Tally:
    """Count each reader's scores, and measure the agreement of each pair of readers.

    Args:
        review: The folder that `make_review` wrote, or its key.
        ratings_files: One for each reader.
        allow_incomplete: Leave out, for all readers, the cases that lack a score. By default they are refused.
    """
    review = Path(review)
    key = Key.read(review / KEY_NAME if review.is_dir() else review)
    if not ratings_files:
        raise PancreasError("No ratings were given. After the review's folder, give the file that each reader saved.")
    ratings = read_ratings(ratings_files, key)
    if not allow_incomplete:
        _check_complete(ratings)
    left_out = {key.items[number - 1].case for one in ratings for number in one.unrated}
    cases = [case for case in key.cases if case not in left_out]
    if not cases:
        raise PancreasError("No case has both outlines scored by every reader. Ask the readers to go on.")
    scores = {(one.reader, origin): _scores(one, key, cases, origin) for one in ratings for origin in ORIGINS}
    table = [ScoreCounts.of(reader, origin, given) for (reader, origin), given in scores.items()]
    pairs = [
        ReaderPair((first, second), origin, agreement(scores[first, origin], scores[second, origin]))
        for first, second in combinations([one.reader for one in ratings], 2)
        for origin in ORIGINS
    ]
    return Tally(key, ratings, cases, sorted(left_out), table, pairs)


def _scores(ratings: Ratings, key: Key, cases: list[str], origin: str) -> list[int]:
    given = {item: score for item, score in zip(key.items, ratings.scores, strict=True) if score is not None}
    return [given[Item(case, origin)] for case in cases]


def _check_complete(ratings: list[Ratings]) -> None:
    gaps = [
        f"{one.path}: {one.reader} has not scored {len(one.unrated)} of {len(one.scores)} outlines "
        f"({listed(one.unrated, 12)}).\n"
        for one in ratings
        if one.unrated
    ]
    if gaps:
        raise PancreasError(
            "".join(gaps) + "Ask for a finished file, or leave those cases out for all readers with --allow-incomplete."
        )
