"""Each label's share of the items about each target in the newest run, corrected by the random labelled sample."""

from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    FloatField,
    IntegerField,
    Serializer,
    ValidationError,
)

from annotate.models import Role
from jobs.errors import UserError
from towards.api.errors import NotReady
from towards.api.fields import IdField, Input, answer_field
from towards.api.operations import Call, operation


class ShareSerializer(Serializer):
    target = CharField(help_text="Its name.")
    group = CharField(allow_null=True, help_text="A period or a column's value. Null for the whole target.")
    label = answer_field()
    count = IntegerField(allow_null=True, help_text="Items that the model gave this label.")
    raw = FloatField(allow_null=True, help_text="That count as a share, from 0 to 1.")
    estimate = FloatField(allow_null=True, help_text="The corrected share. Null without a random sample.")
    low = FloatField(allow_null=True, help_text="The start of its 95% interval.")
    high = FloatField(allow_null=True)
    method = CharField(help_text="`corrected`, `wilson` for the labels alone, or `uncorrected`.")
    items = IntegerField()
    sampled_labels = IntegerField()
    unsampled_items = IntegerField(help_text="That had no chance of being drawn.")


class SharesSerializer(Serializer):
    shares = ShareSerializer(many=True, help_text="Of the three sentiments.")
    left_out = ShareSerializer(many=True, help_text="Of `not_about_target` and `cannot_tell`.")
    warning = CharField(help_text="Why the project should be classified again, if it should.")


class ShareQuery(Input):
    target = IdField(required=False, help_text="Only the target with this id.")
    by = CharField(
        required=False,
        help_text="Split that target by `hour`, `day`, `week`, `month`, `year` or `meta:COLUMN`.",
    )
    retweets_once = BooleanField(default=False, help_text="Count a tweet and its retweets as one.")
    only_sampled = BooleanField(default=False, help_text="Leave out the items that are newer than the sample.")

    def validate(self, query: dict[str, Any]) -> dict[str, Any]:
        if "by" in query and "target" not in query:
            raise ValidationError({"by": "It splits one target, so give “target” too."})
        return query


@operation(Role.ADJUDICATOR, query=ShareQuery, gives=SharesSerializer, errors=(409, 422))
def get_shares(call: Call) -> dict[str, Any]:
    """Estimate the shares."""
    from classify.in_use import newest_run
    from classify.results import opening
    from classify.results.breakdown import WHOLE
    from classify.results.selection import Selection
    from classify.results.tables import as_values

    project, query, run = call.project, call.query, newest_run(call.project)
    retweets, only = "once" * query["retweets_once"], "sampled" * query["only_sampled"]
    selection = Selection(query.get("target"), by=query.get("by", WHOLE), retweets=retweets, only=only)
    try:
        breakdown = (opening.one_target if selection.is_one_target else opening.all_targets)(project, run, selection)
    except opening.NotReady as reason:
        if reason.job:
            raise NotReady(f"Job {reason.job.pk} is counting the predictions. Ask again when it is done.") from None
        raise UserError("This project has no predictions yet. Train a model and classify with it first.") from None
    except opening.NoMention:
        raise UserError("The newest run has no item on this target.") from None
    return as_values(breakdown) | {"warning": opening.staleness(project, run)}
