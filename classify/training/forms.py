"""The ways to add a model on the Models page. Each form starts its own job."""

from typing import Any

from django import forms

from annotate.models import Project
from classify import encoder
from classify.training import train
from classify.training.kinds import DEFAULT_KIND, KINDS
from classify.training.starting import LONGEST_NAME, start_checkpoint, start_training, start_upload


class LexiconAndSeedForm(forms.Form):
    """All that the word model asks."""

    lexicon = forms.FileField(
        required=False,
        help_text="In place of VADER's word list: the General Inquirer as CSV, or the MPQA subjectivity clues.",
    )
    seed = forms.IntegerField(
        required=False,
        initial=0,
        min_value=0,
        max_value=train.LARGEST_SEED,
        help_text="The same labels and seed give the same model.",
    )


class TrainForm(LexiconAndSeedForm):
    kind = forms.ChoiceField(required=False, choices=[(name, name) for name, kind in KINDS.items() if kind.learns])
    encoder = forms.CharField(
        required=False,
        max_length=LONGEST_NAME,
        help_text="A name on the Hugging Face Hub, or a folder on the server. "
        f"For other languages than English, try {encoder.MULTILINGUAL}.",
    )
    keep_lexicon = forms.BooleanField(required=False, initial=True, label="Keep the lexicon that was uploaded before")
    field_order = ["kind", "encoder", "keep_lexicon"]

    def __init__(self, *given: Any, last: dict[str, Any]) -> None:
        """It opens with the `last` training's arguments, so that “Train again” does."""
        super().__init__(*given)
        self.initial = {"kind": last.get("kind"), "seed": last.get("seed", 0), **(last.get("settings") or {})}
        self.last_lexicon = last.get("lexicon", "")
        if not self.last_lexicon:
            del self.fields["keep_lexicon"]

    def has_own_settings(self) -> bool:
        return bool(self.initial["seed"] or self.initial.get("encoder") or self.last_lexicon)

    def kinds(self) -> list[dict[str, Any]]:
        chosen = self["kind"].value() or DEFAULT_KIND
        return [
            {"name": name, "summary": kind.summary, "missing": kind.what_is_missing(), "is_chosen": name == chosen}
            for name, kind in KINDS.items()
            if kind.learns
        ]

    def start(self, project: Project) -> None:
        given = self.cleaned_data
        lexicon = given["lexicon"] or (self.last_lexicon if given.get("keep_lexicon") else "")
        start_training(project, given["kind"] or DEFAULT_KIND, given["seed"] or 0, given["encoder"], lexicon)


class CheckpointForm(forms.Form):
    checkpoint = forms.CharField(
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"placeholder": "facebook/bart-large-mnli"}),
        help_text="A target-sentiment or entailment classifier: its name on the Hugging Face Hub, or a folder on the "
        "server. None of its own code is run.",
    )
    classes = forms.CharField(
        required=False,
        max_length=LONGEST_NAME,
        help_text="Only if its classes have no names: what they mean, in order, as in “negative, neutral, positive”.",
    )

    def start(self, project: Project) -> None:
        start_checkpoint(project, **self.cleaned_data)


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Model file",
        widget=forms.FileInput({"accept": ".zip"}),
        help_text="As downloaded from a model's page, in any project or installation.",
    )

    def start(self, project: Project) -> None:
        start_upload(project, self.cleaned_data["file"])
