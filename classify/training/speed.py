"""How fast a model answers on this machine, for the Models page."""

from time import perf_counter

from classify.models import Model
from classify.training.predicting import examples_of
from classify.training.stored import load_estimator

FIRST, MOST = 4, 200
SECONDS = 0.5


def items_per_second(model: Model) -> float | None:
    """On some of the project's items, parsed already and with no encoding kept."""
    examples = examples_of(model.project.items.order_by("-pk")[:MOST])
    if not examples:
        return None
    estimator = load_estimator(model)

    def rate(count: int) -> float:
        start = perf_counter()
        return len(estimator.predict_proba(examples[:count])) / (perf_counter() - start)

    rate(1)  # Loads the network and the word tables.
    return round(rate(max(FIRST, int(rate(FIRST) * SECONDS))), 1)
