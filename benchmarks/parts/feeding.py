"""The time to make one training batch at a GPU's batch size, beside stock nnU-Net's loader. One thread."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from measuring import Usage, measure_call
from workspace import nnunet_folders

from parts.bench import Bench
from parts.rows import Peer, Row

TRAINER = "nnUNetTrainerRICAPMixup"
BATCHES = 8


def feeding(bench: Bench, planned_phantoms: Path) -> Iterator[Row]:
    """Batches are random, so there is no answer to compare."""
    os.environ.update(nnunet_folders(planned_phantoms), nnUNet_results=str(bench.work))
    os.environ.update(nnUNet_n_proc_DA="0", nnUNet_pancreas_seed="0")
    torch.set_num_threads(1)
    np.random.seed(0)
    for configuration in ("2d", "3d_fullres"):
        yield from _beside_stock(configuration, 1 if bench.smoke else BATCHES, with_step=bench.slow)


def _beside_stock(configuration: str, count: int, with_step: bool) -> Iterator[Row]:
    from nnunetv2.run.run_training import get_trainer_from_args

    stock, ours = (
        get_trainer_from_args("1", configuration, 0, name, device=torch.device("cpu"))
        for name in ("nnUNetTrainer", TRAINER)
    )
    stock.initialize()
    loader = stock.get_dataloaders()[0]
    peer = Peer("`nnUNetTrainer`'s loader", _each(lambda _: next(loader), count))

    ours.on_train_start()
    if with_step:
        batch = next(ours.dataloader_train)
        stacked, rng = torch.cat([batch["data"], batch["target"]], dim=1), np.random.default_rng(0)
        mixers = [mixing() for mixing in ours.mixing]
        size = _describe(len(stacked), stacked.shape[2:])
        yield Row("A step on the CPU", size, _each(lambda _: ours.train_step(batch), 1))
        yield Row("Its mixing", size, _each(lambda _: [mix(stacked, rng) for mix in mixers], count))

    ours.batch_size = stock.batch_size
    batches, size = ours.batches(training=True), _describe(stock.batch_size, stock.configuration_manager.patch_size)
    yield Row(f"A batch of `{TRAINER}`: the host's share", size, _each(batches.source.__getitem__, count), peer)
    usage = _each(lambda step: batches.augment(batches.source[step], step), count)
    yield Row("With the device's share on the CPU too", size, usage, peer)


def _describe(samples: int, patch: tuple[int, ...]) -> str:
    return " x ".join(map(str, (samples, *patch)))


def _each(work: Callable[[int], object], count: int) -> Usage:
    """Without memory, since both trainers live in this process."""
    usage, _ = measure_call(lambda: [work(index) is None for index in range(count)])
    return Usage(usage.wall_s / count, usage.cpu_s / count)
