"""The subcommands of `nnunet-pancreas convert`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from nnunet_pancreas.cli.console import progress_display, say
from nnunet_pancreas.cli.options import Flag
from nnunet_pancreas.errors import PancreasError

from .options import DatasetOptions
from .scheme import LabelScheme

if TYPE_CHECKING:
    from .cases import Cohort
    from .outcome import Conversion

FLAGGED_CASES_SHOWN = 10


def cohort(
    source: Path,
    /,
    *,
    options: DatasetOptions,
    labels: Path | None = None,
    keep_names: Flag = False,
    scheme: LabelScheme | None = None,
) -> None:
    """Convert your own scans and outlines.

    Args:
        source: A CSV or XLSX table with the columns image, label and, as needed, case, patient, date and series. Or a
            folder of images, or one that holds images/ and labels/.
        labels: The folder of labels, which are paired with the images by name.
        keep_names: Name the cases of a folder after their files, not by pseudonyms.
    """
    from .cohort import cohort_from_folders, cohort_from_table

    if not source.exists():
        raise PancreasError(f"{source}: no such table or folder.")
    if source.is_dir():
        run(cohort_from_folders(source, labels, keep_names), options, scheme)
    elif labels or keep_names:
        raise PancreasError("--labels and --keep-names are for folders. A table has the columns label and case.")
    else:
        run(cohort_from_table(source), options, scheme)


def tcia(source: Path, /, *, options: DatasetOptions, labels: Path | None = None) -> None:
    """Convert Pancreas-CT, from The Cancer Imaging Archive or the Imaging Data Commons.

    Args:
        source: The folder of the download.
        labels: The folder of label0001.nii.gz or of DICOM SEG files, if it is neither in nor beside the source.
    """
    from .tcia import cohort_from_tcia

    run(cohort_from_tcia(source, labels), options)


def msd(
    source: Path,
    /,
    *,
    options: DatasetOptions,
    tumour: Annotated[bool, Parameter(name=["--tumour", "--tumor"], negative=())] = False,
) -> None:
    """Convert Task07_Pancreas of the Medical Segmentation Decathlon.

    Args:
        source: The unpacked folder Task07_Pancreas.
        tumour: Keep the tumour as label 2. By default it is merged into the pancreas.
    """
    from .msd import WITH_TUMOUR, cohort_from_msd

    run(cohort_from_msd(source), options, WITH_TUMOUR if tumour else None)


def run(cohort: "Cohort", options: DatasetOptions, labels: LabelScheme | None = None) -> None:
    """`convert` for a command line: show progress, print the outcome, and exit with status 1 if a case failed."""
    from .pipeline import convert

    with progress_display() as show:
        result = convert(cohort, options, labels, partial(show, "Converting"))
    say("\n".join(_summary(result)))
    if result.failures:
        outcome = " and are not in the data set" if result.cases else ""
        say(f"\n{len(result.failures)} of {len(cohort.cases)} cases failed{outcome}:", stderr=True)
        say("\n".join(f"  {name}: {reason}" for name, reason in result.failures.items()), stderr=True)
        sys.exit(1)


def _summary(result: "Conversion") -> list[str]:
    unchanged = len(result.cases) - len(result.converted)
    lines = [f"{result.folder}: {len(result.converted)} converted, {unchanged} up to date.", *result.remarks]
    if not result.cases:
        return lines
    if flagged := [case for case in result.cases if case.findings]:
        lines.append(f"\nFlagged ({len(flagged)} of {len(result.cases)}), worst first:")
        lines += [f"  {c.name}: {' '.join(f.message for f in c.findings)}" for c in flagged[:FLAGGED_CASES_SHOWN]]
        lines += ["  ..."] * (len(flagged) > FLAGGED_CASES_SHOWN)
    return [
        *lines,
        f"\nCheck the outlines: {result.check_page}",
        f"Key to the sources (keep it private): {result.key}",
        "\nNext:",
        *(f"  {command}" for command in result.next_commands()),
    ]
