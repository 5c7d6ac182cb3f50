"""A model in the words of a methods section."""

from typing import Any

from classify.evaluation.calibration import FEWEST_TO_SCALE
from classify.evaluation.scores import Estimate
from classify.models import Model
from classify.training.kinds import KINDS
from classify.training.stored import fold_count

SCORED = {
    Model.Basis.TEST.value: "a test set of {items:,} items, kept out of training with their retweets and duplicates",
    Model.Basis.RANDOM.value: "{items:,} randomly drawn items, weighted by the chance of being drawn",
    Model.Basis.ALL.value: "{items:,} labelled items that are not a random sample",
}


def with_interval(estimate: Estimate) -> str:
    interval = "" if estimate["low"] is None else " (95% interval {low:.3f} to {high:.3f})"
    return ("{value:.3f}" + interval).format(**estimate)


def methods(model: Model, relaxed_scores: dict[str, Any] | None = None) -> str:
    made, scores = f"Sentiment was classified by {KINDS[model.kind].method}{_making(model)}.", model.scores
    if stand_in := model.card.get("stand_in"):
        made += f" Its own training tweets were answered instead by {KINDS[stand_in].method}, trained without them."
    if not scores:
        return f"{made} No label of this project could score it."
    scored = SCORED[model.basis].format(**scores)
    if count := model.card.get("scored_by_stand_in"):
        scored += f" (of which that other model answered {count:,})"
    if model.basis != Model.Basis.TEST and not model.borrowed_from and is_fitted(model):
        scored += f", by {fold_count(model)}-fold cross-validation"
        scored += " that kept a tweet's items, retweets and duplicates together"
    relaxed = f" With relaxation, on the same items: {_headline(relaxed_scores)}." if relaxed_scores else ""
    return f"{made} From text alone, it was scored on {scored}: {_headline(scores)}.{relaxed}"


def is_fitted(model: Model) -> bool:
    """A checkpoint is fitted only where it is calibrated, which a card of version 0.1.0 does not say."""
    card = model.card
    return KINDS[model.kind].learns or bool(card["settings"].get("calibrated", card["trained_on"] >= FEWEST_TO_SCALE))


def _headline(scores: dict[str, Any]) -> str:
    return f"accuracy {with_interval(scores['accuracy'])}, macro-F1 {with_interval(scores['macro_f1'])}"


def _making(model: Model) -> str:
    card, settings = model.card, model.card.get("settings", {})
    origin = f" of the project “{model.borrowed_from}”" if model.borrowed_from else ""
    if not KINDS[model.kind].learns:
        calibrated = f"calibrated on {card['trained_on']:,} labelled items{origin}"
        return f" ({settings['checkpoint']}), {calibrated if is_fitted(model) else 'as published'}"
    encoder = f"the encoder {settings['encoder']} and " if "encoder" in settings else ""
    return (
        f", with {encoder}the {card['lexicon']} lexicon, "
        f"trained on {card['trained_on']:,} labelled items{origin} (seed {model.seed})"
    )
