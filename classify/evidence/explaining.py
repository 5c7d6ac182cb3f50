"""Ask a trained model why, about a stored item or any sentence."""

from collections.abc import Sequence
from typing import Any

from annotate.judgments import note_model_shown
from annotate.mentions import MentionFinder, name_key
from annotate.models import Item, Project
from classify.evidence.display import display
from classify.jiang.examples import Example
from classify.linguistics.parser import parse
from classify.linguistics.pipeline import LANGUAGE, is_other_language
from classify.models import Model
from classify.training.predicting import examples_of, fold_for
from classify.training.stored import kind_of, load_estimator
from classify.words.underlining import underlined_in_parse, underlined_in_tweet


def explain_item(model: Model, item: Item) -> dict[str, Any]:
    [example] = examples_of([item])
    fold = fold_for(model, item)
    evidence = load_estimator(model, fold).explain(example)
    note_model_shown([item.pk])
    run = model.runs.visible().first()
    return (
        display(evidence)
        | underlined_in_tweet(item.tweet)
        | {
            "prediction": run.predictions.filter(item=item).first() if run else None,
            "answering_kind": kind_of(model, fold),
            "is_held_out": model.held_out.trained_on().filter(item=item).exists(),
            "expected_language": LANGUAGE if is_other_language(item.tweet.lang) else "",
        }
    )


def explain_sentence(model: Model, text: str, target: str) -> dict[str, Any]:
    [example] = _examples(model.project, [(text, target)])
    return display(load_estimator(model).explain(example)) | underlined_in_parse(model.project, example.parse)


def classify_sentences(model: Model, asked: Sequence[tuple[str, str]]) -> list[tuple[Example, list[float]]]:
    """For each text and target, what the model was given and its probabilities."""
    examples = _examples(model.project, asked)
    return list(zip(examples, load_estimator(model).predict_proba(examples).tolist(), strict=True))


def _examples(project: Project, asked: Sequence[tuple[str, str]]) -> list[Example]:
    """A target that the project knows brings its aliases and extended targets."""
    known = {each.key: each.names for each in project.targets.filter(key__in=[name_key(name) for _, name in asked])}
    examples = []
    for (text, target), parsed in zip(asked, parse([text for text, _ in asked]), strict=True):
        names = known.get(name_key(target), [target])
        examples.append(Example(parsed, names[0], MentionFinder(names).find(text)))
    return examples
