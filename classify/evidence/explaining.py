"""Ask a trained model why, about a stored item or any sentence."""

from typing import Any

from annotate.judgments import note_model_shown
from annotate.mentions import MentionFinder, name_key
from annotate.models import Item, Project
from classify.evidence.display import display
from classify.jiang.examples import Example
from classify.linguistics.parser import parse
from classify.linguistics.pipeline import LANGUAGE, is_other_language
from classify.models import Model
from classify.training.predicting import estimator_for, examples_of
from classify.words.underlining import underlined_in_parse, underlined_in_tweet


def current_model(project: Project) -> Model | None:
    """The model behind the newest predictions, else the newest model."""
    run = project.runs.visible().select_related("model").first()
    return run.model if run else project.models.visible().first()


def explain_item(model: Model, item: Item) -> dict[str, Any]:
    [example] = examples_of([item])
    evidence = estimator_for(model, item).explain(example)
    note_model_shown([item.pk])
    run = model.runs.visible().first()
    return (
        display(evidence)
        | underlined_in_tweet(item.tweet)
        | {
            "prediction": run.predictions.filter(item=item).first() if run else None,
            "is_held_out": model.held_out.trained_on().filter(item=item).exists(),
            "expected_language": LANGUAGE if is_other_language(item.tweet.lang) else "",
        }
    )


def explain_sentence(model: Model, text: str, target: str) -> dict[str, Any]:
    """A target that the project knows brings its aliases and extended targets."""
    known = model.project.targets.filter(key=name_key(target)).first()
    names = known.names if known else [target]
    example = Example(parse([text])[0], names[0], MentionFinder(names).find(text))
    return display(estimator_for(model).explain(example)) | underlined_in_parse(model.project, example.parse)
