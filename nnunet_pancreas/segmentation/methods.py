"""Where masks come from: a model, or the user's own files."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.imaging.grids import regularise, restore_grid
from nnunet_pancreas.imaging.volume_files import is_volume_file
from nnunet_pancreas.imaging.volumes import LabelMap, Scan
from nnunet_pancreas.parallel import CASE_TIMEOUT_S
from nnunet_pancreas.segmentation.model_choice import ModelChoice

if TYPE_CHECKING:
    from nnunet_pancreas.inference.predict import Predictor

PREDICTION_TIMEOUT_S = 48 * 3600.0  # an exact 3D ensemble takes hours on a small machine, and so may its turn


class Method(Protocol):
    """It is pickled for each worker, before `prepare`."""

    is_model: ClassVar[bool]  # then it takes all cores, and its masks' notes are warnings
    timeout_s: ClassVar[float]

    @property
    def name(self) -> str:
        """For the table."""

    @property
    def digest(self) -> str:
        """Changes with whatever changes a mask."""

    def prepare(self) -> None:
        """Do what needs no scan. It is called while one is read."""

    def __call__(self, scan: Scan, label: Path | None) -> LabelMap: ...


class Prediction:
    is_model: ClassVar[bool] = True
    timeout_s: ClassVar[float] = PREDICTION_TIMEOUT_S

    def __init__(self, choice: ModelChoice) -> None:
        self._choice, self._model = choice, choice.load()
        self.name = self._model.name + " (exact)" * choice.exact
        self.digest = f"{self._model.digest} {choice.exact}"

    def prepare(self) -> None:
        _ = self._predictor

    def __call__(self, scan: Scan, label: Path | None = None) -> LabelMap:
        return self._predictor(scan)

    @cached_property
    def _predictor(self) -> "Predictor":
        from nnunet_pancreas.inference.predict import Predictor

        return Predictor(self._model, exact=self._choice.exact, device=self._choice.device)


@dataclass(frozen=True)
class ExistingLabels:
    is_model: ClassVar[bool] = False
    timeout_s: ClassVar[float] = CASE_TIMEOUT_S

    structures: tuple[str, ...]
    name: str = ""

    @property
    def digest(self) -> str:
        return repr(self.structures)

    def prepare(self) -> None:
        """Labels are read only once their scan is."""

    def __call__(self, scan: Scan, label: Path | None) -> LabelMap:
        from nnunet_pancreas.imaging.labels.errors import ForeignLabelError

        try:
            return self._read(label or "", scan)
        except ForeignLabelError:
            # This is how `segment` stores the mask of such a scan.
            if label and is_volume_file(label) and not scan.geometry.is_evenly_spaced:
                with suppress(ForeignLabelError):
                    mask = restore_grid(self._read(label, regularise(scan)), scan.geometry)
                    return replace(mask, notes=(*mask.notes, "the label was moved back from an even grid"))
            raise

    def _read(self, label: Path | str, scan: Scan) -> LabelMap:
        from nnunet_pancreas.imaging.labels import ChoiceNeededError, LabelChoice, read_label

        try:
            return read_label(label, scan, LabelChoice(self.structures))
        except ChoiceNeededError as error:
            raise PancreasError(f"{error} Here, choose them with --structure.") from error
