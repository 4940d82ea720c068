"""How long a run lasts, and how far it has come."""

from dataclasses import asdict, dataclass
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.nnunet import settings

FORMAT_VERSION = 1


@dataclass
class RunLength:
    """A run ends after `epochs` or `minutes`, whichever comes first; its schedule is fitted to that."""

    epochs: int | None
    iterations: int
    minutes: float | None
    seed: int
    steps_done: int = 0
    seconds_done: float = 0

    @classmethod
    def from_environment(cls, epochs: int, iterations: int, seed: int, resumed: dict[str, Any] | None) -> "RunLength":
        """The environment comes first, then the settings of the run that is resumed, then the trainer's own."""
        length = cls(epochs, iterations, None, seed)
        if resumed is not None:
            if resumed["format_version"] > FORMAT_VERSION:
                raise PancreasError("This fold's checkpoint was written by a newer nnunet-pancreas. Upgrade it.")
            length = cls(**{key: value for key, value in resumed.items() if key != "format_version"})
        limits = settings.count("epochs"), settings.amount("minutes")
        if any(limits):
            length.epochs, length.minutes = limits
        length.iterations = settings.count("iterations") or length.iterations
        if settings.seed() is not None:
            length.seed = seed
        return length

    def progress(self, epochs_done: float) -> float:
        """From 0 at the start to 1 at the end."""
        by_epochs = epochs_done / self.epochs if self.epochs else 0
        by_time = self.seconds_done / (60 * self.minutes) if self.minutes else 0
        return min(1, max(by_epochs, by_time))

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}
