"""Preprocessed data records how it was made, so that it is never used with plans that say otherwise."""

from functools import wraps
from pathlib import Path
from typing import Any

from filelock import FileLock
from nnunetv2.paths import nnUNet_preprocessed
from nnunetv2.utilities.plans_handling.plans_handler import PlansManager

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json, write_json, write_text
from nnunet_pancreas.nnunet.fingerprint import DIGEST_KEY
from nnunet_pancreas.preprocessing.intensity import Window
from nnunet_pancreas.preprocessing.recipe import RECIPE_KEY

FORMAT_VERSION = 1
# In a subfolder, because nnU-Net stops at a file of any other type beside the cases.
RECORD = Path("record", "preprocessing.json")
# That same check is how this file stops trainers that are not ours.
STALE_MARKER = "OUT_OF_DATE.txt"

_CONFIGURATION_KEYS = (
    "preprocessor_name",
    "spacing",
    "normalization_schemes",
    "use_mask_for_norm",
    "resampling_fn_data",
    "resampling_fn_data_kwargs",
    "resampling_fn_seg",
    "resampling_fn_seg_kwargs",
    RECIPE_KEY,
)


def preprocessing_of(plans: PlansManager, configuration: str) -> dict[str, Any]:
    """Everything in the plans that decides what the network is shown."""
    settings = plans.get_configuration(configuration).configuration
    channels = plans.foreground_intensity_properties_per_channel.values()
    has_own_window = "window_hu" in settings.get(RECIPE_KEY, {})
    return {
        **{key: settings.get(key) for key in _CONFIGURATION_KEYS},
        "normalisation": None if has_own_window else [Window.from_plans(channel).to_plans() for channel in channels],
        "image_reader_writer": plans.plans["image_reader_writer"],
        "transpose_forward": plans.transpose_forward,
    }


def differences(earlier: dict[str, Any], now: dict[str, Any]) -> list[str]:
    return [
        f"{key} was {earlier.get(key)} and is now {value}" for key, value in now.items() if earlier.get(key) != value
    ]


def lock(folder: Path) -> FileLock:
    """Held while the folder is preprocessed. Others wait for it; the holder may take it again."""
    return FileLock(folder.with_name(f".{folder.name}.lock"), is_singleton=True)


def write_record(folder: Path, plans: PlansManager, configuration: str) -> None:
    write_json(folder / RECORD, {"format_version": FORMAT_VERSION, **_content(plans, configuration)})


def differences_from_record(folder: Path, plans: PlansManager, configuration: str) -> list[str] | None:
    """None if the data has no record."""
    if not (folder / RECORD).exists():
        return None
    record = read_json(folder / RECORD)
    if record["format_version"] > FORMAT_VERSION:
        raise PancreasError(f"{folder} was written by a newer nnunet-pancreas. Upgrade, or delete that folder.")
    return differences(record, _content(plans, configuration))


def mark_stale_data(plans_file: Path, also_without_record: bool) -> None:
    """After planning: mark the data that no longer fits the plans, and unmark the data that fits again."""
    plans = PlansManager(read_json(plans_file))
    for configuration, settings in plans.plans["configurations"].items():
        if (
            "data_identifier" not in settings
            or not (folder := plans_file.parent / settings["data_identifier"]).is_dir()
        ):
            continue
        changes = differences_from_record(folder, plans, configuration)
        if changes or (changes is None and also_without_record):
            write_text(folder / STALE_MARKER, f"The plans have changed. Run: {command(plans, configuration)}\n")
        elif changes is not None:
            (folder / STALE_MARKER).unlink(missing_ok=True)


def mark_after_stock_planning(module: Any) -> None:
    save = module.ExperimentPlanner.save_plans

    @wraps(save)
    def save_and_mark(planner: Any, plans: dict[str, Any]) -> None:
        save(planner, plans)
        file = Path(nnUNet_preprocessed, planner.dataset_name, f"{planner.plans_identifier}.json")
        mark_stale_data(file, also_without_record=False)

    module.ExperimentPlanner.save_plans = save_and_mark


def command(plans: PlansManager, configuration: str) -> str:
    """The command that preprocesses this configuration again."""
    return f"nnUNetv2_preprocess -d {dataset_id(plans)} -plans_name {plans.plans_name} -c {configuration}"


def dataset_id(plans: PlansManager) -> int:
    return int(plans.dataset_name.removeprefix("Dataset").split("_")[0])


def _content(plans: PlansManager, configuration: str) -> dict[str, Any]:
    return {**preprocessing_of(plans, configuration), DIGEST_KEY: plans.plans.get(DIGEST_KEY)}
