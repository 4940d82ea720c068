"""The configurations that PancreasPlanner adds to nnU-Net's own. Axes run superior, anterior, right."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnunet_pancreas.preprocessing.recipe import RECIPE_KEY

Configuration = dict[str, Any]

LOCATOR = "3d_locate"
REFINER = "3d_refine"
# Finer voxels cost more time than they gain in Dice; docs/recipe.md has the measurements.
COMPACT_SPACING_MM = (2.5, 2.0, 2.0)
# Small patches give more steps in the same time; large tiles give the trained network more context.
TRAINING_PATCH_KEY = "training_patch_size"
TRAINING_PATCH_LIMIT = (32, 40, 48)
TILE_LIMIT = (56, 56, 80)
TILE_TO_MEDIAN_SCAN = 1.15  # so that one tile holds most scans of a cohort of small ones
# Resampling the labels to coarser voxels and the logits back takes about 3% off a gland. This gives it back.
FOREGROUND_OFFSET = 0.3
LOCATOR_SPACING_MM = (5.0, 4.0, 4.0)
BOX_MARGIN_MM = 20
LIM_SHAPE = [64, 128, 256]


def architecture(class_name: str, **arguments: Any) -> dict[str, Any]:
    """The plans' description of one of our networks."""
    return {
        "network_class_name": f"nnunet_pancreas.networks.{class_name}",
        "arch_kwargs": arguments,
        "_kw_requires_import": [],
    }


def compact_architecture(spacing_mm: NDArray[np.float64]) -> dict[str, Any]:
    features = [32, 64, 128]
    strides: list[list[int]] = []
    for _ in features:
        current_mm = spacing_mm * np.prod(strides, axis=0)
        strides.append(np.where(current_mm < 2 * current_mm.min(), 2, 1).tolist())
    return architecture(
        "compact_unet.CompactUNet", features_per_stage=features, strides=strides, blocks_per_stage=[0, 1, 2]
    )


def compact(
    finest_mm: NDArray[np.float64], extent_mm: NDArray[np.float64], target_mm: tuple[float, ...], has_regions: bool
) -> Configuration:
    """A small network for a cohort with this usual spacing and field of view."""
    spacing_mm = np.maximum(finest_mm, target_mm)
    network = compact_architecture(spacing_mm)
    if not has_regions:  # which have no channel for the background
        network["arch_kwargs"]["foreground_offset"] = FOREGROUND_OFFSET
    multiple = np.prod(network["arch_kwargs"]["strides"], axis=0)
    median_shape = np.round(extent_mm / spacing_mm)
    patch = np.minimum(np.ceil(TILE_TO_MEDIAN_SCAN * median_shape / multiple) * multiple, TILE_LIMIT).astype(int)
    return {
        "spacing": spacing_mm.tolist(),
        "median_image_size_in_voxels": median_shape.tolist(),
        "patch_size": patch.tolist(),
        TRAINING_PATCH_KEY: np.minimum(patch, TRAINING_PATCH_LIMIT).tolist(),
        "batch_size": 8,
        "batch_dice": True,
        "architecture": network,
    }


def added_configurations(
    planned: dict[str, Configuration], fingerprint: dict[str, Any], has_regions: bool, is_spacing_given: bool
) -> dict[str, Configuration]:
    """Each is complete, not inherited, so that planning `2d` or `3d_fullres` again cannot change it."""
    fullres = planned["3d_fullres"]
    finest_mm = np.array(fullres["spacing"])
    extent_mm = finest_mm * fullres["median_image_size_in_voxels"]
    compact_mm = tuple(finest_mm) if is_spacing_given else COMPACT_SPACING_MM
    largest_slice = np.max(fingerprint["shapes_after_crop"], axis=0)[1:]
    slice_multiple = np.prod(planned["2d"]["architecture"]["arch_kwargs"]["strides"], axis=0)
    lim_spacing_mm = np.array([3.0, 1.0, 1.0])
    return {
        "3d_compact": fullres | compact(finest_mm, extent_mm, compact_mm, has_regions),
        LOCATOR: fullres | compact(finest_mm, extent_mm, LOCATOR_SPACING_MM, has_regions),
        REFINER: fullres
        | compact(finest_mm, extent_mm, compact_mm, has_regions)
        | {RECIPE_KEY: {"box_margin_mm": BOX_MARGIN_MM}},
        "2d_nishio": planned["2d"]
        | {
            "patch_size": (np.ceil(largest_slice / slice_multiple) * slice_multiple).astype(int).tolist(),
            "batch_size": 4,
            RECIPE_KEY: {"native_spacing": True},
        },
        "3d_lim": fullres
        | {
            "spacing": lim_spacing_mm.tolist(),
            "median_image_size_in_voxels": LIM_SHAPE,
            "patch_size": LIM_SHAPE,
            "batch_size": 2,
            "architecture": compact_architecture(lim_spacing_mm),
            RECIPE_KEY: {
                "window_hu": [-140, 260],
                "box_margin_mm": 10,
                "box_proportions": (lim_spacing_mm * (1, 2, 3)).tolist(),
                "resized_shape": LIM_SHAPE,
                "clahe_clip_limit": 0.01,
            },
        },
    }
