"""`self_train` through the real commands."""

import pytest

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json
from nnunet_pancreas.imaging.volume_files import write_nifti
from nnunet_pancreas.inference.models import load_model
from nnunet_pancreas.phantoms import abdomen_phantom
from nnunet_pancreas.self_training.rounds import self_train


@pytest.fixture
def tables(tmp_path):
    for seed in range(8):
        scan, label = abdomen_phantom(seed, (20, 40, 48), (6, 6, 6.5))
        write_nifti(tmp_path / f"{seed}.nii.gz", scan.hu, scan.geometry)
        write_nifti(tmp_path / f"{seed}_label.nii.gz", label.labels, scan.geometry)
    rows = [f"p{seed},{seed}.nii.gz,{seed}_label.nii.gz" for seed in range(7)]
    (tmp_path / "cohort.csv").write_text("\n".join(["case,image,label", *rows]))
    (tmp_path / "scans.csv").write_text("image;slice\n7.nii.gz;10\n")
    return tmp_path / "cohort.csv", tmp_path / "scans.csv"


def test_two_rounds_keep_the_same_patient_aside_and_are_not_run_twice(tables, tmp_path):
    output = tmp_path / "out"
    model = self_train(*tables, output, [0.05, 0.05])
    assert load_model(model).is_exported
    first, second = (read_json(file)[0] for file in sorted(output.glob("nnUNet_preprocessed/*/splits_final.json")))
    assert second["val"] == [f"held_out_{case}" for case in first["val"]]
    assert not any(case.startswith("held_out") for case in second["train"])
    log = (output / "commands.log").read_text()
    assert self_train(*tables, output, [0.05, 0.05]) == model
    assert (output / "commands.log").read_text() == log
    with pytest.raises(PancreasError, match="another seed"):
        self_train(*tables, output, [0.05, 0.05], seed=1)


def test_a_folder_with_other_files_is_refused(tables, tmp_path):
    with pytest.raises(PancreasError, match="holds other files"):
        self_train(*tables, tmp_path, [1, 1])


def test_a_bad_whole_scan_is_refused_before_anything_is_written(tables, tmp_path):
    tables[1].write_text("image,slice\n7.nii.gz,20\n")
    with pytest.raises(PancreasError, match="has no axial slice 20"):
        self_train(*tables, tmp_path / "out", [1, 1])
    assert not (tmp_path / "out").exists()


def test_a_patient_who_is_set_aside_cannot_come_back_as_a_whole_scan(tables, tmp_path):
    tables[1].write_text("image,slice\n" + "".join(f"{seed}.nii.gz,10\n" for seed in range(7)))
    with pytest.raises(PancreasError, match=r"(\d)\.nii\.gz is also in the cohort, where it is set aside as p\1"):
        self_train(*tables, tmp_path / "out", [1, 1])
