"""`nnunet-pancreas export`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from nnunet_pancreas.cli.console import say
from nnunet_pancreas.cli.options import Flag, Folds, Output, Several
from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.inference.folders import INCLUDED_MODEL


def export(
    model: Annotated[Path, Parameter(show_default=False)] = INCLUDED_MODEL,
    *,
    output: Output,
    format: Literal["portable", "stock", "results"] = "portable",
    folds: Folds = (),
    locator: Path | None = None,
    labels: Several = (),
    orientation: str | None = None,
    name: str | None = None,
    float32: Flag = False,
) -> None:
    """Write a model as a folder to share.

    Args:
        model: An nnU-Net results folder, or an exported model. By default the included one.
        output: A new folder.
        format: portable has no pickle, and `segment` runs it without loading torch. stock is for nnU-Net or its 3D
            Slicer extension without this plugin. results is for nnU-Net with this plugin, as for -pretrained_weights.
        folds: By default every finished fold.
        locator: The model that runs first, for a boxed network or a cascade. By default the one beside it.
        labels: Names or values of the labels that make up the pancreas. By default they are found by name.
        orientation: How the training scans were stored, such as LPS, if the plans do not reorient them.
        name: What tables and reports call the model.
        float32: Keep the weights in 32 bits, at twice the size.
    """
    from nnunet_pancreas.inference.models import load_model

    if format != "portable" and (name or orientation):
        raise PancreasError(f"The {format} format has no place for --name or --orientation. Leave them out.")
    loaded = load_model(model, locator=locator, folds=folds, labels=labels, orientation=orientation)
    if format == "portable":
        from nnunet_pancreas.inference.export import export_model

        folder = export_model(loaded, output, name=name, half=not float32)
    else:
        from nnunet_pancreas.inference.results_export import export_results_folder

        folder = export_results_folder(loaded, output, stock=format == "stock")
    size_mb = sum(file.stat().st_size for file in output.rglob("*") if file.is_file()) / 1e6
    say(f"Exported {loaded.name} to {folder} ({size_mb:.1f} MB).")
