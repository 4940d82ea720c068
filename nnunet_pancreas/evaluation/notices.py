"""What nobody may quote a figure of these predictions without, be it a score or a reader's rating."""

from collections.abc import Iterator

from nnunet_pancreas.evaluation.inputs import Pairing
from nnunet_pancreas.evaluation.model_facts import ModelFacts
from nnunet_pancreas.imaging.labels.structures import listed
from nnunet_pancreas.nnunet import reference_box


def origin_notices(pairing: Pairing, facts: ModelFacts) -> Iterator[str]:
    """On how the predictions were made."""
    if any(case.box_from_reference for case in pairing.cases):
        yield reference_box.NOTICE
    if seen := sum(bool(facts.has_trained_on(case)) for case in pairing.cases):
        who = "The model or its first stage" if facts.first_stage else "The model"
        yield f"{who} trained on {seen} of the {len(pairing.cases)} cases, so the scores are too high."
    if pairing.run and pairing.folds != ("all",):
        if not pairing.splits:
            yield "splits_final.json was not found, so it is not known whether these are all folds."
        elif absent := [fold for fold in range(len(pairing.splits)) if str(fold) not in pairing.folds]:
            yield f"The cross-validation is incomplete: of {len(pairing.splits)} folds, it lacks {listed(absent)}."
