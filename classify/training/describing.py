"""A model in the words of a methods section."""

from classify.evaluation.calibration import FEWEST_TO_SCALE
from classify.evaluation.scores import Estimate
from classify.models import Model
from classify.training.kinds import KINDS
from classify.training.stored import fold_count

_GROUPS = "a tweet's items, retweets and duplicates"
SCORED = {
    Model.Basis.TEST.value: "a test set of {items:,} items, kept out of training with their retweets and duplicates",
    Model.Basis.RANDOM.value: "{items:,} randomly drawn items, weighted by the chance of being drawn, by {folds}-fold "
    f"cross-validation that kept {_GROUPS} together",
    Model.Basis.ALL.value: "{items:,} labelled items that are not a random sample, by {folds}-fold cross-validation "
    f"that kept {_GROUPS} together",
}


def with_interval(estimate: Estimate) -> str:
    interval = "" if estimate["low"] is None else " (95% interval {low:.3f} to {high:.3f})"
    return ("{value:.3f}" + interval).format(**estimate)


def methods(model: Model) -> str:
    made, scores = f"Sentiment was classified by {KINDS[model.kind].method}{_making(model)}.", model.scores
    if not scores:
        return f"{made} No label of this project could score it."
    scored = SCORED[model.basis].format(**scores, folds=fold_count(model))
    return (
        f"{made} From text alone, it was scored on {scored}: "
        f"accuracy {with_interval(scores['accuracy'])}, macro-F1 {with_interval(scores['macro_f1'])}."
    )


def _making(model: Model) -> str:
    card, settings = model.card, model.card.get("settings", {})
    origin = f" of the project “{model.borrowed_from}”" if model.borrowed_from else ""
    if not KINDS[model.kind].learns:
        calibrated = f"calibrated on {card['trained_on']:,} labelled items{origin}"
        return f" ({settings['checkpoint']}), {calibrated if card['trained_on'] >= FEWEST_TO_SCALE else 'as published'}"
    encoder = f"the encoder {settings['encoder']} and " if "encoder" in settings else ""
    return (
        f", with {encoder}the {card['lexicon']} lexicon, "
        f"trained on {card['trained_on']:,} labelled items{origin} (seed {model.seed})"
    )
