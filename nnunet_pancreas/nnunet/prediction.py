"""Lets nnUNetv2_predict finish the other scans when PancreasPreprocessor refuses one, and then say which and why.

nnU-Net ends at the first failure of a worker, with "Background workers died", and kills the processes that are
writing earlier masks.
"""

import threading
from collections.abc import Iterator
from functools import wraps
from typing import Any

from nnunet_pancreas.errors import PancreasError

PREPROCESSOR = "PancreasPreprocessor"
_REFUSAL = "pancreas_refusal"
MAX_LISTED = 10


def pass_on_refusals(module: Any) -> None:
    """In the preprocessing workers: put a refusal into the queue, in the place of its scan."""
    work = module.preprocess_fromfiles_save_to_queue

    @wraps(work)
    def work_scan_by_scan(
        images: list, masks: list | None, outputs: list | None, plans: Any, dataset: Any, settings: Any, *rest: Any
    ) -> None:
        if settings.preprocessor_name != PREPROCESSOR:
            work(images, masks, outputs, plans, dataset, settings, *rest)
            return
        queue, done, _, verbose = rest
        for index in range(len(images)):
            one = [files and [files[index]] for files in (images, masks, outputs)]
            try:  # with events of its own; nnU-Net notices without them if this process dies
                work(*one, plans, dataset, settings, queue, threading.Event(), threading.Event(), verbose)
            except PancreasError as error:
                queue.put({_REFUSAL: str(error)})
        done.set()

    module.preprocess_fromfiles_save_to_queue = work_scan_by_scan


def report_refusals(module: Any) -> None:
    predict = module.nnUNetPredictor.predict_from_data_iterator

    @wraps(predict)
    def predict_and_report(predictor: Any, data_iterator: Any, *args: Any, **kwargs: Any) -> Any:
        if predictor.configuration_manager.preprocessor_name != PREPROCESSOR:
            return predict(predictor, data_iterator, *args, **kwargs)
        refusals: list[str] = []

        def accepted() -> Iterator[dict[str, Any]]:
            for item in data_iterator:
                if _REFUSAL in item:
                    refusals.append(item[_REFUSAL])
                else:
                    yield item

        results = predict(predictor, accepted(), *args, **kwargs)
        if refusals:
            reasons = "\n  ".join(list(dict.fromkeys(refusals))[:MAX_LISTED])
            raise PancreasError(f"{len(refusals)} of {len(refusals) + len(results)} scans have no mask:\n  {reasons}")
        return results

    module.nnUNetPredictor.predict_from_data_iterator = predict_and_report
