"""nnU-Net's trainer, which starts only with a device, data and a split that fit its plans."""

import locale
from pathlib import Path
from typing import Any

import torch
from nnunetv2.training.nnUNetTrainer.nnUNetTrainer import nnUNetTrainer
from torch import distributed

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.nnunet import record, settings
from nnunet_pancreas.nnunet.device import available_device
from nnunet_pancreas.preprocessing.recipe import Recipe

from . import data_checks


class CheckedTrainer(nnUNetTrainer):
    def __init__(
        self,
        plans: dict[str, Any],
        configuration: str,
        fold: int | str,
        dataset_json: dict[str, Any],
        device: torch.device = torch.device("cuda"),  # noqa: B008 - nnU-Net's signature
    ) -> None:
        if settings.nnunet_root("nnUNet_results") is None:
            raise PancreasError("nnUNet_results is not set. Set it to the folder that trained models should go to.")
        plans.setdefault("continue_training", False)
        super().__init__(plans, configuration, fold, dataset_json, available_device(device))
        self._split: tuple[list[str], list[str]] | None = None
        self.adapt_plans()

    def adapt_plans(self) -> None:
        """A trainer with a network of its own writes it into the plans here, so that prediction rebuilds it."""

    def set_architecture(self, architecture: dict[str, Any]) -> None:
        self.plans_manager.plans["configurations"][self.configuration_name]["architecture"] = architecture
        self.configuration_manager.configuration["architecture"] = architecture

    @property
    def ranks(self) -> int:
        return distributed.get_world_size() if self.is_ddp else 1

    def wait_for_all_ranks(self) -> None:
        if self.is_ddp:
            distributed.barrier()

    def print_to_log_file(self, *args: Any, also_print_to_console: bool = True, add_timestamp: bool = True) -> None:
        """nnU-Net writes in the locale's encoding, which may lack the letters of a folder's name."""
        encoding = locale.getpreferredencoding(False)
        texts = [str(text).encode(encoding, "backslashreplace").decode(encoding) for text in args]
        super().print_to_log_file(*texts, also_print_to_console=also_print_to_console, add_timestamp=add_timestamp)

    def initialize(self) -> None:
        data_checks.check_fold(Path(self.preprocessed_dataset_folder_base), self.fold)
        self.ensure_preprocessed(self.configuration_name)
        super().initialize()

    def preprocessed_folder_of(self, configuration: str) -> str:
        identifier = self.plans_manager.get_configuration(configuration).data_identifier
        return str(Path(self.preprocessed_dataset_folder_base, identifier))

    def ensure_preprocessed(self, configuration: str) -> None:
        folder = Path(self.preprocessed_folder_of(configuration))
        data_checks.ensure_preprocessed(folder, self.plans_manager, configuration, self.dataset_json)

    def check_data_is_unchanged(self) -> None:
        folder = Path(self.preprocessed_dataset_folder)
        data_checks.check_unchanged(folder, self.plans_manager, self.configuration_name)

    def do_split(self) -> tuple[list[str], list[str]]:
        """Read once: a split that is replaced during the run must not decide which cases it is scored on."""
        if self._split is None:
            training, validation = super().do_split()
            self._check_cases({*training, *validation})
            self._split = training, validation
        return list(self._split[0]), list(self._split[1])

    def _check_cases(self, names: set[str]) -> None:
        if missing := sorted(names - set(self.dataset_class.get_identifiers(self.preprocessed_dataset_folder))):
            raise PancreasError(
                f"{len(missing)} cases of the split, such as {missing[0]}, have not been preprocessed. "
                f"Run: {record.command(self.plans_manager, self.configuration_name)}"
            )
        if self.is_cascaded:
            folder = Path(self.folder_with_segs_from_previous_stage)
            if missing := sorted(names - {file.stem for file in folder.glob("*")}):
                raise PancreasError(
                    f"{folder} lacks the first stage's masks of {len(missing)} cases, such as {missing[0]}. Train "
                    f"every fold of {self.configuration_manager.previous_stage_name} with {type(self).__name__} first."
                )

    def describe_window(self) -> str:
        schemes = self.configuration_manager.normalization_schemes
        if schemes[0] != "CTNormalization":
            return f"No CT window is in effect: the plans normalise with {schemes[0]}."
        window = Recipe.from_plans(self.plans_manager.plans, self.configuration_manager.configuration).window
        low, high = ((hu - window.zero_hu) / window.unit_hu for hu in (window.low_hu, window.high_hu))
        return f"Window in effect: [{window.low_hu:g}, {window.high_hu:g}] HU, scaled to [{low:.3g}, {high:.3g}]."
