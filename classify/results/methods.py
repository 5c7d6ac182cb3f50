"""The paragraph on shares for a paper's methods section. It states only what was done in this project."""

from collections import Counter

from annotate.templatetags.components import counted
from classify.estimation.shares import FEWEST_LABELS
from classify.models import Run
from classify.results.breakdown import ByTarget
from classify.results.groups import Group


def shares_methods(run: Run, targets: ByTarget, groups: list[Group]) -> str:
    methods = Counter(group.method for group in groups)
    later = sum(group.unsampled for group in groups if group.method != "uncorrected")
    sentences = [
        f"The model classified {counted(run.item_count, 'item')}.",
        run.base_id
        and f"Relaxation over linked posts (Jiang et al., 2011) changed {counted(run.changed_count, 'label')}.",
        targets.classified.has_retweets
        and ("A post and its retweets counted once." if targets.counting.retweets_once else "Each retweet counted."),
        targets.counting.only_sampled and "Items added after the sample was drawn were left out of the shares.",
        methods["corrected"]
        and (
            f"For {counted(methods['corrected'], 'target')}, shares were estimated by prediction-powered inference "
            "with power tuning (Angelopoulos, Duchi and Zrnic, 2023), from the model’s probabilities for all items and "
            f"{counted(sum(group.labels for group in groups if group.method == 'corrected'), 'label')} on a random "
            "sample. Each label was weighted by its chance of being drawn, was given before any model’s output was "
            "shown, and was compared with a prediction from a model not trained on it. The 95% intervals are score "
            "intervals with a finite-population correction; they cover the error of sampling, and not that of the "
            "annotators."
        ),
        methods["uncorrected"] < len(groups)
        and (
            "Shares are of the items about the target, without those judged off target or impossible to tell. "
            f"A group with under {FEWEST_LABELS} sampled labels has a Wilson interval from those labels alone"
            f"{', as ' + counted(methods['wilson'], 'target has,targets have') if methods['wilson'] else ''}. "
            "Intervals on differences follow Newcombe’s method."
        ),
        targets.sample.unusable
        and (
            f"The sample lost {counted(targets.sample.unusable, 'item')} on which annotators differed, or which they "
            "labelled only after seeing a model’s output."
        ),
        later
        and (
            f"The sample could not reach {counted(later, 'item')} added after it was drawn; such items were counted "
            "by the model’s label, and the intervals were widened to allow them any label."
        ),
        methods["uncorrected"]
        and (
            f"For {counted(methods['uncorrected'], 'target')}, no random labelled sample covers the items, so the "
            "shares are the model’s uncorrected counts, which may be biased and have no interval."
        ),
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str))
