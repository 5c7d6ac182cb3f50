"""A batch is items to label. Only a random one counts towards scores and shares."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    FloatField,
    IntegerField,
    ListField,
    RegexField,
    Serializer,
)

from annotate.corpus.filters import CorpusFilter
from annotate.labelling import batches
from annotate.labelling.batch_forms import MAX_ANSWERS
from annotate.labelling.progress import batch_progress
from annotate.models import Batch, Role
from annotate.sampling import BY_META, BY_TARGET
from classify.active import picking
from jobs.errors import UserError
from jobs.models import Job
from towards.api.fields import LARGEST_INTEGER, IdField, Input, NamedSerializer, PageQuery
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.corpus import ItemSerializer, Search
from towards.api.subjects.jobs import JobSerializer
from towards.api.subjects.models import chosen_model

MAX_TARGETS = 1000


class BatchProgressSerializer(Serializer):
    items = IntegerField()
    items_done = IntegerField()
    answers_wanted = IntegerField()
    answers_given = IntegerField()


class BatchSerializer(NamedSerializer):
    is_random = BooleanField()
    is_test = BooleanField(help_text="Kept out of training.")
    is_open = BooleanField(help_text="False while it is paused.")
    seed = IntegerField(allow_null=True)
    answers = IntegerField(help_text="This and the next five are its plan, as it was given.")
    overlap_percent = IntegerField()
    overlap_answers = IntegerField()
    check_percent = IntegerField()
    asks_words = BooleanField()
    shows_suggestions = BooleanField()
    progress = BatchProgressSerializer()
    created_at = DateTimeField()


class EntrySerializer(Serializer):
    item = ItemSerializer()
    chance = FloatField(allow_null=True, help_text="Of being drawn, in a random batch.")
    stratum = CharField()
    copies = IntegerField(help_text="How many items it stands for: itself, its duplicates and its retweets.")
    answers_wanted = IntegerField()


def _count_field(least: int, most: int, text: str) -> IntegerField:
    return IntegerField(required=False, min_value=least, max_value=most, help_text=text)


class Plan(Input):
    name = CharField(required=False, max_length=200)
    answers = _count_field(1, MAX_ANSWERS, "Wanted for each item: 1 in a new batch. Those that it has already count.")
    overlap_percent = _count_field(0, 100, "Of the items, which go to more people: 0 in a new batch.")
    overlap_answers = _count_field(2, MAX_ANSWERS + 1, "Wanted for each of those: 3 in a new batch.")
    check_percent = _count_field(0, 100, "Hidden checks per 100 tweets, from the gold items: 5 in a new batch.")
    asks_words = BooleanField(required=False, help_text="Annotators also mark subjective words.")
    is_open = BooleanField(required=False, help_text="False pauses it.")


class BatchChange(Plan):
    is_test = BooleanField(required=False, help_text="Models are scored on it, and never trained on it.")


class NewPlan(Plan):
    shows_suggestions = BooleanField(required=False, help_text="Answers that follow a suggestion feed training only.")


class RandomBatch(BatchChange, NewPlan):
    size = IntegerField(min_value=1, max_value=batches.MAX_SIZE, help_text="How many items, at most.")
    seed = _count_field(0, LARGEST_INTEGER, "The same seed draws the same items.")
    targets = ListField(child=IdField(), default=list, max_length=MAX_TARGETS, help_text="Their ids. Empty for all.")
    stratify_by = RegexField(
        f"^({BY_TARGET}|{BY_META}.+)$", required=False, help_text=f"`{BY_TARGET}`, or `{BY_META}` and a column's name."
    )
    in_proportion = BooleanField(required=False, help_text="Strata get numbers by their size, and not equal ones.")


class SearchBatch(NewPlan):
    name = CharField(max_length=200)
    search = Search()
    size = _count_field(1, batches.MAX_SIZE, "Leave it out for every match.")
    seed = _count_field(0, LARGEST_INTEGER, "The same seed gives the same order.")


class ItemBatch(NewPlan):
    name = CharField(max_length=200)
    items = ListField(child=IdField(), min_length=1, max_length=batches.MAX_SIZE, help_text="Their ids, in order.")


class PickedBatch(Input):
    model = IdField(required=False, help_text="Leave it out for the newest.")
    size = IntegerField(default=picking.SIZE, min_value=1, max_value=picking.LARGEST)


def with_progress(*shown: Batch) -> list[dict[str, Any]]:
    return [
        vars(each.batch) | {"is_random": each.batch.is_random, "progress": each} for each in batch_progress([*shown])
    ]


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(BatchSerializer))
def list_batches(call: Call) -> dict[str, Any]:
    """List the batches, newest first."""
    page = call.page(call.project.batches.all(), "-pk")
    return page | {"results": with_progress(*page["results"])}


@operation(Role.OWNER, body=RandomBatch, gives=BatchSerializer, status=201)
def draw_batch(call: Call) -> dict[str, Any]:
    """Draw a random batch.

    It takes only items that no random batch has yet.
    """
    target_ids = call.body.pop("targets")
    if call.project.targets.filter(pk__in=target_ids).count() < len(set(target_ids)):
        raise UserError("One of “targets” is not a target of this project.")
    return with_progress(batches.draw_random(call.project, target_ids=target_ids, **call.body))[0]


@operation(Role.OWNER, body=SearchBatch, gives=BatchSerializer, status=201)
def batch_search(call: Call) -> dict[str, Any]:
    """Make a batch of what a search finds."""
    found = CorpusFilter(call.project, call.body.pop("search")).items()
    return with_progress(batches.batch_of_search(call.project, found, **call.body))[0]


@operation(Role.OWNER, body=ItemBatch, gives=BatchSerializer, status=201)
def batch_items(call: Call) -> dict[str, Any]:
    """Make a batch of given items.

    An id that is no item of this project is left out.
    """
    return with_progress(batches.batch_of_items(call.project, call.body.pop("items"), **call.body))[0]


@operation(Role.OWNER, body=PickedBatch, gives=JobSerializer, status=202)
def pick_batch(call: Call) -> Job:
    """Let a model pick the items that would teach it most.

    The job's result has the id of the `batch`.
    """
    return picking.start_picking(chosen_model(call, call.body.get("model")), call.body["size"])


@operation(Role.ADJUDICATOR, gives=BatchSerializer)
def get_batch(call: Call, batch_id: int) -> dict[str, Any]:
    """Get a batch."""
    return with_progress(get_object_or_404(call.project.batches, pk=batch_id))[0]


@operation(Role.OWNER, body=BatchChange, gives=BatchSerializer)
def change_batch(call: Call, batch_id: int) -> dict[str, Any]:
    """Change a batch's plan, or pause it."""
    batch = get_object_or_404(call.project.batches, pk=batch_id)
    for name, value in call.body.items():
        setattr(batch, name, value)
    batches.change_plan(batch)
    return with_progress(batch)[0]


@operation(Role.OWNER, errors=(422,))
def delete_batch(call: Call, batch_id: int) -> None:
    """Delete a batch that has no answers."""
    batches.delete_batch(get_object_or_404(call.project.batches, pk=batch_id))


@operation(Role.ADJUDICATOR, query=PageQuery, gives=page_of(EntrySerializer))
def list_batch_items(call: Call, batch_id: int) -> dict[str, Any]:
    """List a batch's items."""
    entries = get_object_or_404(call.project.batches, pk=batch_id).entries
    return call.page(entries.select_related("item__tweet", "item__target"), "item_id")
