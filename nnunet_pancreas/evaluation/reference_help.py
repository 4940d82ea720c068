"""Whether a folder of predictions was made in boxes from the references."""

from pathlib import Path, PureWindowsPath

from nnunet_pancreas.evaluation.case_files import DATASET_LABELS
from nnunet_pancreas.inference.folders import read_settings
from nnunet_pancreas.nnunet.reference_box import MARK


def is_helped_by_references(predictions: Path, references: Path) -> bool:
    """By the mark of merged folds, or by what nnUNetv2_predict was given as -prev_stage_predictions."""
    summary, arguments = (
        read_settings(file) if file.exists() else {}
        for file in (predictions / "summary.json", predictions / "predict_from_raw_data_args.json")
    )
    if summary.get(MARK) or not (masks := arguments.get("folder_with_segs_from_prev_stage")):
        return bool(summary.get(MARK))
    name = PureWindowsPath(masks).name  # it splits at / too
    if name in DATASET_LABELS:
        return True
    # A path that was typed in another folder or on another machine leaves only its name to go by.
    return references.samefile(masks) if Path(masks).exists() else name == references.resolve().name
