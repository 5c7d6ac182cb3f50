import numpy as np
import pytest

from annotate.labels import SENTIMENTS
from classify.training.held_out import arrays_of
from tests.building import add_item

# Text, human label, what the text model says, what the relaxed run says, and how sure each is.
ROWS = [
    ("Zorp is great", "positive", "positive", "positive", 0.9),
    ("Zorp is not great", "negative", "positive", "positive", 0.8),
    ("I don't mind Zorp", "neutral", "negative", "negative", 0.95),
    ("Zorp is out today", "neutral", "neutral", "positive", 0.6),
    ("Zorp again", "negative", "neutral", "negative", 0.5),
    ("Zorp is awful", "negative", "negative", "negative", 0.7),
]


def answer_of(label, sure):
    return {f"p_{each}": sure if each == label else (1 - sure) / 2 for each in SENTIMENTS} | {"confidence": sure}


@pytest.fixture
def store_review(project):
    """Stores a model and a relaxed run with known answers, on items that are added once."""

    def store(rows=ROWS):
        number = project.models.count() + 1
        model = project.models.create(number=number, basis="all", is_visible=True)
        base = project.runs.create(model=model, number=number, is_visible=True)
        run = project.runs.create(model=model, base=base, number=number, is_visible=True)
        for fold, (text, truth, text_label, label, sure) in enumerate(rows):
            item = project.items.filter(tweet__text=text).first() or add_item(project, text, answers={"a": truth})
            frozen = {"training_label": truth, "scoring_label": truth, "fold": fold % 5, "weight": 1}
            model.held_out.create(
                item=item, group_key=fold, text_label=text_label, **frozen, **answer_of(text_label, sure)
            )
            run.predictions.create(
                item=item, target=item.target, text_label=text_label, label=label, **answer_of(label, sure)
            )
        for scored, column in ((model, 2), (run, 3)):
            scored.scores = arrays_of(model).scores(np.array([SENTIMENTS.index(row[column]) for row in rows]))
            scored.save()
        return model

    return store
