"""nnU-Net's data set fingerprint, taken quickly, and again whenever the data has changed."""

from pathlib import Path
from typing import Any

import numpy as np
from nnunetv2.paths import nnUNet_preprocessed, nnUNet_raw
from nnunetv2.utilities.dataset_name_id_conversion import maybe_convert_to_dataset_name
from numpy.typing import NDArray

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json
from nnunet_pancreas.nnunet import raw_data
from nnunet_pancreas.preprocessing.box import bounding_box

DIGEST_KEY = "raw_data_digest"
SAMPLES_PER_CASE = 10_000


class PancreasFingerprintExtractor:
    """Skips the search for a border of zeros, which CT does not have: 0 HU is water."""

    def __init__(self, dataset_name_or_id: str | int, num_processes: int = 8, verbose: bool = False) -> None:
        self.dataset_name = maybe_convert_to_dataset_name(dataset_name_or_id)
        self.num_processes, self.show_progress_bar = num_processes, True
        folder = Path(nnUNet_raw, self.dataset_name)
        self.dataset_json = read_json(folder / "dataset.json")
        self.dataset = raw_data.list_cases(folder, self.dataset_json)
        if not self.dataset:
            raise PancreasError(f"{folder} holds no scans. Make the data set with `nnunet-pancreas convert`.")

    def run(self, overwrite_existing: bool = False) -> dict[str, Any]:
        file = Path(nnUNet_preprocessed, self.dataset_name, "dataset_fingerprint.json")
        digest = raw_data.digest(self.dataset)
        if overwrite_existing or not file.exists() or read_json(file).get(DIGEST_KEY) != digest:
            write_json(file, {**self._extract(), DIGEST_KEY: digest})
        return read_json(file)

    def _extract(self) -> dict[str, Any]:
        title = "Extracting the fingerprint"
        cases = raw_data.map_cases(self._analyse, self.dataset, self.num_processes, title, self.show_progress_bar)
        spacings, shapes, samples = zip(*cases, strict=True)
        channels = np.concatenate(samples, axis=1)
        if channels.size == 0:
            raise PancreasError(f"Every label of {self.dataset_name} is empty, so there is nothing to learn.")
        return {
            "spacings": spacings,
            "shapes_after_crop": shapes,
            "median_relative_size_after_cropping": 1.0,
            "foreground_intensity_properties_per_channel": dict(enumerate(map(_statistics, channels))),
        }

    def _analyse(self, name: str) -> tuple[list[float], tuple[int, ...], NDArray]:
        reader = raw_data.reorienting_reader(self.dataset_json["file_ending"])
        images, labels, properties = raw_data.read_case(
            reader, self.dataset[name]["images"], self.dataset[name]["label"]
        )
        samples = np.empty((len(images), 0), np.float32)
        if labels is not None and (box := bounding_box(labels)):
            foreground = np.array([image[box][labels[box] > 0] for image in images], np.float32)
            samples = np.random.default_rng(0).choice(foreground, SAMPLES_PER_CASE, axis=1)
        return properties["spacing"], images[0].shape, samples


def _statistics(values: NDArray) -> dict[str, float]:
    names = "min", "percentile_00_5", "median", "percentile_99_5", "max"
    percentiles = dict(zip(names, np.percentile(values, (0, 0.5, 50, 99.5, 100)).tolist(), strict=True))
    return {"mean": float(values.mean()), "std": float(values.std()), **percentiles}
