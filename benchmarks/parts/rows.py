"""One measurement beside its peer, as a row of a Markdown table."""

from dataclasses import dataclass

from answers import Answer
from measuring import Usage

HEADINGS = "Ours", "Input", "Seconds", "CPU seconds", "MB", "Peer", "Its seconds", "Its MB", "Speed-up", "Answer"
TABLE_HEAD = f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|"


@dataclass(frozen=True)
class Peer:
    name: str
    usage: Usage | None = None  # None if it was left out
    answer: Answer | None = None


@dataclass(frozen=True)
class Row:
    name: str
    size: str
    usage: Usage
    peer: Peer | None = None

    @property
    def agrees(self) -> bool:
        return not (self.peer and self.peer.answer) or self.peer.answer.agrees

    def __str__(self) -> str:
        ours = self.usage
        cells = [self.name, self.size, _figure(ours.wall_s), _figure(ours.cpu_s), _megabytes(ours), *self._peer_cells()]
        return f"| {' | '.join(cells + [''] * (len(HEADINGS) - len(cells)))} |"

    def _peer_cells(self) -> list[str]:
        if self.peer is None:
            return ["none"]
        name, usage, answer = self.peer.name, self.peer.usage, self.peer.answer
        if usage is None:
            return [name, "not run"]
        verdict = "" if answer is None else answer.text if answer.agrees else f"**Failed:** {answer.text}"
        return [name, _figure(usage.wall_s), _megabytes(usage), f"{usage.wall_s / self.usage.wall_s:.1f}x", verdict]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _figure(seconds: float) -> str:
    return f"{seconds:.{1 if seconds >= 1 else 2 if seconds >= 0.1 else 3}f}"


def _megabytes(usage: Usage) -> str:
    return f"{usage.peak_mb:,.0f}" if usage.peak_mb else ""
