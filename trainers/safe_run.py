"""Checkpoints that survive a kill or a full disk, in a fold that only one process writes to."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import atomic_path, read_json, remove_partials, write_json
from nnunet_pancreas.nnunet.writing import failed_write

from . import run_folder
from .scheduled import ScheduledTrainer

RUN_LENGTH_KEY, TRAINED_ON_KEY = "pancreas_run_length", "pancreas_trained_on"


class SafeRunTrainer(ScheduledTrainer):
    def initialize(self) -> None:
        self.save_every = 1
        super().initialize()

    def fold_lock(self) -> AbstractContextManager[Any]:
        return run_folder.lock_fold(Path(self.output_folder)) if self.local_rank == 0 else nullcontext()

    def run_training(self) -> None:
        with self.fold_lock():
            super().run_training()

    def load_checkpoint(self, filename_or_checkpoint: str) -> None:
        self._check_earlier_folds(replaced_fold=None)
        super().load_checkpoint(filename_or_checkpoint)
        self.resumed_length = self.my_init_kwargs[RUN_LENGTH_KEY]
        seen = sorted(set(self.my_init_kwargs[TRAINED_ON_KEY]) & set(self.do_split()[1]))
        if seen and self.fold != "all":
            raise PancreasError(
                f"The split has changed: this fold was trained on {len(seen)} of its validation cases, such as "
                f"{seen[0]}. Restore the earlier splits_final.json, or train the fold anew."
            )

    def save_checkpoint(self, filename: str) -> None:
        if self.local_rank != 0 or self.disable_checkpointing:
            return
        self.check_data_is_unchanged()
        self.my_init_kwargs[RUN_LENGTH_KEY] = self.run_length.to_json()  # nnU-Net stores this in the checkpoint
        with atomic_path(Path(filename)) as partial:
            try:
                super().save_checkpoint(str(partial))
            except (OSError, RuntimeError) as error:
                advice = "Earlier checkpoints are untouched. Make room, and resume with --c."
                raise failed_write(Path(filename), error, advice) from error
        write_json(Path(self.output_folder, "run_length.json"), self.run_length.to_json())

    def prepare_results_folder(self) -> None:
        fold = Path(self.output_folder)
        self._check_earlier_folds(replaced_fold=None if self.resumed_length else fold)
        self.my_init_kwargs[TRAINED_ON_KEY] = sorted(
            {*self.my_init_kwargs.get(TRAINED_ON_KEY, []), *self.do_split()[0]}
        )
        self.wait_for_all_ranks()
        if self.local_rank == 0:
            self._protect_checkpoints(fold)
            self._describe_model()
        self.wait_for_all_ranks()

    def _check_earlier_folds(self, replaced_fold: Path | None) -> None:
        run, labels = Path(self.output_folder_base), self.dataset_json["labels"]
        run_folder.check_plans(run, self.plans_manager, self.configuration_name, labels, replaced_fold)

    def _protect_checkpoints(self, fold: Path) -> None:
        remove_partials(fold)
        if self.resumed_length is None:
            if archive := run_folder.set_aside_earlier_run(fold, Path(self.log_file)):
                self.print_to_log_file(f"The earlier run of this fold was moved to {archive}. Use --c to resume a run.")
        elif self.run_length.progress(self.current_epoch) < 1:
            run_folder.reopen_finished_run(fold)

    def _describe_model(self) -> None:
        """The files that prediction reads. nnU-Net rewrites them in place, under the eyes of the other folds."""
        fingerprint = read_json(Path(self.preprocessed_dataset_folder_base, "dataset_fingerprint.json"))
        files = {"dataset": self.dataset_json, "dataset_fingerprint": fingerprint, "plans": self.plans_manager.plans}
        for name, content in files.items():
            write_json(Path(self.output_folder_base, f"{name}.json"), content)
