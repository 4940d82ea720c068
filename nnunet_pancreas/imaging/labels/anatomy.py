"""What a structure's name or code says that it is."""

import re
import unicodedata
from enum import Enum, auto

from nnunet_pancreas.imaging.labels.structures import Structure


class Kind(Enum):
    PANCREAS = auto()
    LESION = auto()  # of the pancreas, or of an organ that the name leaves open
    RELATED = auto()  # a part of the pancreas, or something derived from its outline
    OTHER = auto()  # another organ, or a target of radiotherapy
    UNNAMED = auto()  # no name, or one that a program made up
    UNKNOWN = auto()


def words(name: str) -> list[str]:
    """The words of a name, without letter case, accents, numbers or punctuation."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W\d_]+", folded(spaced))


def folded(name: str) -> str:
    return "".join(sign for sign in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(sign))


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(words(text))


# SNOMED CT, its forerunner SNOMED RT, FMA, UMLS and RadLex.
_PANCREAS_CODES = frozenset({"15776009", "181277001", "t-65000", "7198", "c0030274", "rid170"})
_PANCREAS = _vocabulary("pancreas pankreas panc pancr bauchspeicheldrüse alvleesklier trzustka 췌장 이자 膵臓 膵 胰腺")
_OF_THE_PANCREAS = _PANCREAS | _vocabulary("pancreatic uncinate")
_LESIONS = _vocabulary(
    "tumor tumour tumeur tumore cancer carcinoma adenocarcinoma lesion mass neoplasm cyst pdac ipmn pnet 종양 암 "
    "tumors tumours lesions masses cysts pseudocyst karzinom zyste"
)
_PARTS = _vocabulary(
    "head neck body tail uncinate duct kopf tete queue cabeza cola prv margin mm cm expanded ring "
    "minus sub not non without fat vein artery node nodes bed box bbox "
    "ducts ca tu net metastasis metastases nodule necrosis stent stone calcification"
)
_ORGANS = _vocabulary(
    "liver spleen kidney kidneys stomach duodenum gallbladder bladder aorta ivc cava vein artery vessel vessels colon "
    "bowel intestine esophagus oesophagus adrenal lung lungs heart spine vertebra vertebrae bone rib muscle fat skin "
    "prostate uterus rectum brain cord cbd bile sma smv leber milz niere foie rein higado bazo 간 비장 신장"
)
_TARGET_VOLUMES = _vocabulary("gtv gtvp gtvn igtv ctv itv ptv")
_MADE_UP = _vocabulary(
    "segment segmentation seg label labels labelmap mask roi voi structure struct region contour outline tissue organ "
    "object foreground new unnamed untitled default none unknown class value layer manual nii nrrd gz"
)
_SIDES = _vocabulary("left right gland small")


def kind_of(structure: Structure) -> Kind:
    """The name counts before the code, since editors keep a segment's code when the user renames it."""
    named = _kind_of_name(structure.name)
    is_coded_pancreas = any(code.casefold() in _PANCREAS_CODES for code in structure.codes)
    coded = Kind.PANCREAS if is_coded_pancreas else _kind_of_name(structure.code_meaning)
    if named is Kind.UNNAMED or (named is Kind.UNKNOWN and coded is not Kind.UNNAMED):
        return coded
    return named


def is_other_organ(name: str) -> bool:
    """Whether `name` is just an organ's, as in TotalSegmentator's kidney_left.nii.gz. lung_001 is a case's name."""
    found = set(re.split(r"[\s_-]+", folded(name)))
    return bool(found & _ORGANS) and found <= _ORGANS | _SIDES


def _kind_of_name(name: str) -> Kind:
    found = set(words(name))
    if found <= _MADE_UP:
        return Kind.UNNAMED
    if found & _OF_THE_PANCREAS:
        if found & _LESIONS:
            return Kind.LESION
        is_whole = found & _PANCREAS and not found & (_PARTS | _ORGANS | _TARGET_VOLUMES)
        return Kind.PANCREAS if is_whole else Kind.RELATED
    if found & (_ORGANS | _TARGET_VOLUMES):
        return Kind.OTHER
    if "duct" in found:
        return Kind.RELATED
    return Kind.LESION if found & _LESIONS else Kind.UNKNOWN
