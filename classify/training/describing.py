"""A model in the words of a methods section."""

from classify.evaluation.folds import FOLDS
from classify.evaluation.scores import Estimate
from classify.models import Model
from classify.training.kinds import KINDS

_GROUPS = "a tweet's items, retweets and duplicates"
SCORED = {
    Model.Basis.TEST.value: "a test set of {:,} items, kept out of training along with their retweets and duplicates",
    Model.Basis.RANDOM.value: f"{{:,}} randomly drawn items, weighted by the chance of being drawn, by {FOLDS}-fold "
    f"cross-validation that kept {_GROUPS} together",
    Model.Basis.ALL.value: f"{{:,}} labelled items that are not a random sample, by {FOLDS}-fold cross-validation that "
    f"kept {_GROUPS} together",
}


def with_interval(estimate: Estimate) -> str:
    interval = "" if estimate["low"] is None else " (95% interval {low:.3f} to {high:.3f})"
    return ("{value:.3f}" + interval).format(**estimate)


def methods(model: Model) -> str:
    card, scores = model.card, model.scores
    origin = f" of the project “{model.borrowed_from}”" if model.borrowed_from else ""
    trained = (
        f"Sentiment was classified by {KINDS[model.kind].method}, with the {card['lexicon']} lexicon, "
        f"trained on {card['trained_on']:,} labelled items{origin} (seed {model.seed})."
    )
    if not scores:
        return f"{trained} No label of this project could score it."
    return (
        f"{trained} From text alone, it was scored on {SCORED[model.basis].format(scores['items'])}: "
        f"accuracy {with_interval(scores['accuracy'])}, macro-F1 {with_interval(scores['macro_f1'])}."
    )
