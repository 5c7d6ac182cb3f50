from typing import Any

from django import forms

from annotate.labelling.batches import FIRST_SIZE, MAX_SIZE
from annotate.models import Batch, Project
from annotate.sampling import BY_META, BY_TARGET

MAX_ANSWERS = 100
LISTED_TARGETS = 200
TWEETS_READ_FOR_COLUMNS = 300


class PlanForm(forms.ModelForm):
    """What can still change once a batch is drawn."""

    name = forms.CharField(max_length=200)
    answers = forms.IntegerField(
        label="Answers per item",
        min_value=1,
        max_value=MAX_ANSWERS,
        help_text="Each from another person. Those that an item already has count, imported ones too.",
    )
    overlap_percent = forms.IntegerField(label="Overlap, in % of the items", min_value=0, max_value=100)
    overlap_answers = forms.IntegerField(label="People for each of those", min_value=2, max_value=MAX_ANSWERS + 1)
    check_percent = forms.IntegerField(
        label="Hidden checks per 100 tweets",
        min_value=0,
        max_value=100,
        help_text="Taken from the gold items, until each person has met them all.",
    )
    asks_words = forms.BooleanField(label="Ask annotators to mark subjective words", required=False)
    is_test = forms.BooleanField(
        label="Reserve as the test set", required=False, help_text="Models are scored on it, and never trained on it."
    )

    class Meta:
        model = Batch
        fields = ["name", "answers", "overlap_percent", "overlap_answers", "check_percent", "asks_words", "is_test"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and not self.instance.is_random:
            del self.fields["is_test"]


class NewBatchForm(PlanForm):
    size = forms.IntegerField(label="Items", min_value=1, max_value=MAX_SIZE)
    seed = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=2**53,
        help_text="The same seed draws the same items. Left empty, one is chosen and recorded.",
    )
    shows_suggestions = forms.BooleanField(
        label="Show the model's suggestion",
        required=False,
        help_text="Such answers feed training only. They stay out of agreement, scores and shares.",
    )


class SearchBatchForm(NewBatchForm):
    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["is_test"]
        self.fields["size"].required = False
        self.fields["size"].help_text = "Leave it empty for all of them."


class RandomBatchForm(NewBatchForm):
    targets = forms.TypedMultipleChoiceField(coerce=int, required=False, help_text="Choose none to draw from all.")
    stratify_by = forms.ChoiceField(
        required=False, help_text="Each stratum gets the same number. Scores and shares are weighted to make up for it."
    )
    in_proportion = forms.BooleanField(label="Instead, give strata numbers in proportion to their size", required=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.setdefault("size", FIRST_SIZE)
        self.fields["name"].required = False
        self.fields["name"].widget.attrs["placeholder"] = "Random sample"
        targets = project.targets.order_by("-item_count", "name").values_list("pk", "name")
        strata = [(BY_META + column, f"Column: {column}") for column in _meta_columns(project)]
        self.fields["targets"].choices = list(targets[:LISTED_TARGETS])  # type: ignore[attr-defined]
        self.fields["stratify_by"].choices = [("", "Nothing"), (BY_TARGET, "Target"), *strata]  # type: ignore[attr-defined]


def _meta_columns(project: Project) -> list[str]:
    """From the oldest and newest tweets: a table's columns are on nearly all of its rows."""
    metas = project.tweets.filter(is_context=False).values_list("meta", flat=True)
    read = [meta for order in ("pk", "-pk") for meta in metas.order_by(order)[:TWEETS_READ_FOR_COLUMNS]]
    return sorted({column for meta in read for column in meta})
