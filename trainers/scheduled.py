"""nnU-Net's training loop, with a schedule that is fitted to a number of epochs or to a time budget."""

import secrets
import sys
import time
from typing import Any

import torch
from torch import distributed

from nnunet_pancreas.nnunet import settings

from .checked import CheckedTrainer
from .run_length import RunLength

# Drawing nnU-Net's progress.png takes a second, and a short epoch not much more.
PLOT_INTERVAL_S = 300


class ScheduledTrainer(CheckedTrainer):
    current_epoch: int
    dataloader_train: Any
    dataloader_val: Any
    followed_settings: tuple[str, ...] = "epochs", "iterations", "minutes", "seed"  # of nnUNet_pancreas_*
    validation_share = 0.2  # validation batches for each training batch, as in nnU-Net
    resumed_length: dict[str, Any] | None = None  # from the checkpoint, if one was loaded

    def default_length(self) -> tuple[int, int]:
        """Epochs, and iterations in each."""
        return self.num_epochs, self.num_iterations_per_epoch

    def learning_rate(self, progress: float) -> float:
        return self.initial_lr * (1 - progress) ** 0.9

    def follow_schedule(self, progress: float) -> None:
        """Called before each step."""
        for group in self.optimizer.param_groups:
            group["lr"] = self.learning_rate(progress)

    def initialize(self) -> None:
        self._seed = secrets.randbits(31) if (seed := settings.seed()) is None else seed
        torch.manual_seed(self._seed)
        self._plotted_at = time.monotonic()
        self._plot, self.logger.plot_progress_png = self.logger.plot_progress_png, self._plot_now_and_then
        super().initialize()

    def prepare_results_folder(self) -> None:
        """Called on every rank, once the run's length is known and before anything is trained."""
        raise NotImplementedError

    def on_train_start(self) -> None:
        if not self.was_initialized:
            self.initialize()
        self.run_length = RunLength.from_environment(*self.default_length(), self._seed, self.resumed_length)
        self.num_epochs: int = self.run_length.epochs or sys.maxsize
        self.num_iterations_per_epoch: int = self.run_length.iterations
        self.prepare_results_folder()
        self.dataloader_train, self.dataloader_val = self.get_dataloaders()
        self.set_deep_supervision_enabled(self.enable_deep_supervision)
        self.print_plans()
        self._save_debug_information()
        self.print_to_log_file(f"{self.run_length}, batch size {self.batch_size}, on {self.device}")
        self.print_to_log_file(self.describe_window())

    def run_training(self) -> None:
        try:
            self.on_train_start()
            self._clock = time.monotonic()
            while self._progress() < 1:
                self._run_epoch()
            self.on_train_end()
        finally:
            self.dataloader_train = self.dataloader_val = None  # ends their workers

    def _progress(self, steps_into_epoch: int = 0) -> float:
        now = time.monotonic()
        elapsed_s, self._clock = now - self._clock, now
        if self.is_ddp and self.run_length.minutes:  # all ranks must stop at the same step
            shared = torch.tensor(elapsed_s, device=self.device)
            distributed.broadcast(shared, 0)
            elapsed_s = shared.item()
        self.run_length.seconds_done += elapsed_s
        return self.run_length.progress(self.current_epoch + steps_into_epoch / self.run_length.iterations)

    def _run_epoch(self) -> None:
        self.on_epoch_start()
        self.on_train_epoch_start()
        outputs: list[dict[str, Any]] = []
        while len(outputs) < self.run_length.iterations and (self._advance_schedule(len(outputs)) < 1 or not outputs):
            outputs.append(self.train_step(next(self.dataloader_train)))
            self.run_length.steps_done += 1
        self.on_train_epoch_end(outputs)
        with torch.no_grad():
            self.on_validation_epoch_start()
            steps = range(max(1, round(self.validation_share * len(outputs))))
            self.on_validation_epoch_end([self.validation_step(next(self.dataloader_val)) for _ in steps])
        self.on_epoch_end()

    def _advance_schedule(self, steps_into_epoch: int) -> float:
        progress = self._progress(steps_into_epoch)
        self.follow_schedule(progress)
        return progress

    def on_train_epoch_start(self) -> None:
        self.network.train()
        rate = self.learning_rate(self._progress())
        self.print_to_log_file("")
        self.print_to_log_file(f"Epoch {self.current_epoch}")
        self.print_to_log_file(f"Current learning rate: {rate:.3g}")
        self.logger.log("lrs", rate, self.current_epoch)

    def on_train_end(self) -> None:
        super().on_train_end()  # first, since it saves the weights
        if self.local_rank == 0:
            self._plot(self.output_folder)

    def _plot_now_and_then(self, folder: str) -> None:
        if time.monotonic() - self._plotted_at > PLOT_INTERVAL_S:
            self._plot(folder)
            self._plotted_at = time.monotonic()
