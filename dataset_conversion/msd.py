"""Task07_Pancreas of the Medical Segmentation Decathlon."""

from pathlib import Path

from nnunet_pancreas.errors import PancreasError
from nnunet_pancreas.files import read_json

from .cases import Cohort
from .cohort import pair_by_name
from .scheme import LabelScheme

WITH_TUMOUR = LabelScheme(mapping=("1=pancreas", "2=tumour"))
CREDIT = {
    "description": "Task07_Pancreas of the Medical Segmentation Decathlon",
    "reference": "Memorial Sloan Kettering Cancer Center; Simpson et al. 2019, arXiv:1902.09063",
    "licence": "CC BY-SA 4.0",
}


def cohort_from_msd(source: Path) -> Cohort:
    """The labelled cases of the unpacked archive. `source` is Task07_Pancreas or the folder that holds it."""
    if source.is_file():
        raise PancreasError(f"{source} is a file. Unpack the archive and give the folder Task07_Pancreas.")
    task = next((folder for folder in (source, source / "Task07_Pancreas") if (folder / "imagesTr").is_dir()), None)
    if task is None:
        raise PancreasError(f"{source} has no folder imagesTr. Give the unpacked folder Task07_Pancreas.")
    cases = pair_by_name(task / "imagesTr", task / "labelsTr")
    listed = _listed_count(task / "dataset.json")
    remarks = [f"{task} holds {len(cases)} of the {listed} cases that it lists."] if listed > len(cases) else []
    return Cohort(cases, task, name="MSDPancreas", credit=CREDIT, remarks=remarks)


def _listed_count(path: Path) -> int:
    """Also makes sure of the task: the liver's labels are 1 and 2 as well."""
    if not path.exists():
        return 0
    try:
        description = read_json(path)
        organ, count = str(description["labels"]["1"]), len(description.get("training", ()))
    except (ValueError, KeyError, TypeError) as error:
        raise PancreasError(f"{path} is not a Decathlon task's. For other data, use `convert cohort`.") from error
    if organ.casefold() != "pancreas":
        raise PancreasError(f"{path} says that label 1 is {organ!r}. Give the folder Task07_Pancreas.")
    return count
