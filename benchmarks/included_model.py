"""The figures of the model card, each through `nnunet-pancreas segment` with no options.

DATA is the folder of public test data. Choose a recipe by `crops` and `scans`; `case1` is the test.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from answers import dice, volume_rows
from workspace import run, unpack

from nnunet_pancreas.analysis.agreement import intraclass_correlation
from nnunet_pancreas.files import read_json
from nnunet_pancreas.imaging.geometry import Geometry
from nnunet_pancreas.imaging.grids import match_grid, reorient
from nnunet_pancreas.imaging.labels import read_label
from nnunet_pancreas.imaging.scans import read_scan
from nnunet_pancreas.imaging.volume_files import read_volume, write_nifti
from nnunet_pancreas.imaging.volumes import Scan
from nnunet_pancreas.self_training.rounds import FOLDS

DICOM_SCANS = "ge-5mm", "jpeg2000", "gantry-tilt-head", "rtstruct-with-mask"  # only the last was trained on


@dataclass
class Bench:
    data: Path
    work: Path
    model: Path | None

    def segment(self, *inputs: Path) -> tuple[dict[str, dict[str, str]], Path]:
        output = Path(tempfile.mkdtemp(dir=self.work, prefix=f"{inputs[0].name}_"))
        options = ["--model", self.model] if self.model else []
        run(self.work, "nnunet-pancreas", "segment", *inputs, "-o", output, *options)
        return volume_rows(output), output

    def unpack(self, name: str) -> Path:
        return unpack(self.data / f"{name}.tar.xz", self.work / name)

    def crops(self) -> None:
        """Those that `self-train` sets aside."""
        run(
            self.work, "nnunet-pancreas", "convert", "cohort", self.data / "crops/cohort.csv", "-d", 1, "--folds", FOLDS
        )
        cases = read_json(next(self.work.glob("raw/*/splits_final.json")))[0]["val"]
        rows, output = self.segment(*(self.data / f"crops/images/{case}.nii.gz" for case in cases))
        scores, volumes_ml = [], []
        for case in cases:
            scan = read_scan(self.data / f"crops/images/{case}.nii.gz")
            label = read_label(self.data / f"crops/labels/{case}.nii.gz", scan)
            scores.append(dice(read_volume(output / f"{case}.nii.gz")[0] > 0, label.labels > 0))
            volumes_ml.append((label.volume_ml, float(rows[case]["volume_ml"])))
        (true_ml, found_ml), icc = np.transpose(volumes_ml), intraclass_correlation(volumes_ml)[0]
        print(
            f"{len(cases)} crops: Dice {np.mean(scores):.3f} +- {np.std(scores, ddof=1):.3f}, median "
            f"{np.median(scores):.3f}, lowest {min(scores):.3f}; ICC {icc.value:.2f} {np.round(icc.ci, 2)}; "
            f"bias {found_ml.sum() / true_ml.sum() - 1:+.1%}, errors {np.sort(found_ml / true_ml - 1).round(2)}; "
            f"statuses {sorted(row['status'] for row in rows.values())}"
        )

    def scans(self) -> None:
        """Without labels, so look at the reports."""
        for name in DICOM_SCANS:
            print_rows(self.segment(self.unpack(f"dicom/{name}"))[0], name)
        self.variants(sorted(self.data.glob("abdomen/*.nii.gz")))

    def variants(self, paths: list[Path]) -> None:
        """Each scan as it is, in another orientation, in 5 mm slices, and the chest from 50 mm above its pancreas."""
        originals, others = (Path(tempfile.mkdtemp(dir=self.work, prefix=name)) for name in ("scans", "variants"))
        scans = {path.name.removesuffix(".nii.gz"): read_scan(path) for path in paths}
        for case, scan in scans.items():
            write_nifti(originals / f"{case}.nii.gz", scan.hu, scan.geometry)
        rows, masks = self.segment(originals)
        for case, scan in scans.items():
            write_nifti(others / f"{case}_turned.nii.gz", *reorient(scan.hu, scan.geometry, "SRA"))
            upright = Scan(*reorient(scan.hu, scan.geometry, "LPS"))
            slice_mm = upright.geometry.spacing_mm[0]
            if (merged := round(5 / slice_mm)) > 1:
                write_slab(others / f"{case}_5mm.nii.gz", upright, 0, merged)
            mask = reorient(*read_volume(masks / f"{case}.nii.gz"), "LPS")[0]
            start = np.flatnonzero(mask.any(axis=(1, 2))).max(initial=0) + round(50 / slice_mm)
            if (len(mask) - start) * slice_mm > 20:
                write_slab(others / f"{case}_chest.nii.gz", upright, start, 1)
        other_rows, other_masks = self.segment(others)
        for case, scan in scans.items():
            print_rows({name: row for name, row in (rows | other_rows).items() if name.startswith(case)})
            turned = match_grid(*read_volume(other_masks / f"{case}_turned.nii.gz"), scan.geometry)
            print(f"  turned: {np.count_nonzero(turned != read_volume(masks / f'{case}.nii.gz')[0])} voxels differ")

    def case1(self) -> None:
        folder = self.unpack("tcia-0001")
        series = next(folder.glob("**/*.dcm")).parent
        rows, output = self.segment(series)
        scan, (case,) = read_scan(series), rows
        label, found = (read_label(file, scan) for file in (*folder.glob("labels/*"), output / f"{case}.nii.gz"))
        print(
            f"Case 1: Dice {dice(found.labels > 0, label.labels > 0):.3f}, {found.volume_ml:.1f} mL against "
            f"{label.volume_ml:.1f} ({found.volume_ml / label.volume_ml - 1:+.1%})"
        )
        self.variants([series])


def write_slab(path: Path, scan: Scan, start: int, merged: int) -> None:
    """From slice `start` on, with each run of `merged` slices averaged."""
    hu = scan.hu[start : start + (len(scan.hu) - start) // merged * merged]
    hu = hu.reshape(-1, merged, *hu.shape[1:]).mean(axis=1).round().astype(np.int16)
    slices = np.diag([merged, 1.0, 1, 1])
    slices[0, 3] = start + (merged - 1) / 2
    write_nifti(path, hu, Geometry.from_affine(hu.shape, scan.geometry.affine @ slices))


def print_rows(rows: dict[str, dict[str, str]], name: str = "") -> None:
    for case, row in rows.items():
        print(f"{name or case}: {row['status']}, {row['volume_ml']} mL. {row['notes']}", flush=True)


if __name__ == "__main__":
    parts = ["crops", "scans", "case1"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder for the masks and reports")
    parser.add_argument("--model", type=Path, help="in place of the included one")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    for part in arguments.only:
        getattr(Bench(arguments.data.resolve(), arguments.folder.resolve(), arguments.model), part)()
