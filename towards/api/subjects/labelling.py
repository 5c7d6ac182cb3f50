"""Take items from the queue and answer them, as the labelling page does. An annotator sees no answer but their own."""

from typing import Any
from uuid import NAMESPACE_URL, uuid4, uuid5

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    FloatField,
    IntegerField,
    Serializer,
)

from annotate.corpus.threads import attach_context
from annotate.judgments import annotator_for
from annotate.labelling import queue
from annotate.labelling.actions import ANSWER, SKIP, UNDO, Action, perform
from annotate.labelling.exchange import MAX_MARKED_WORDS, MAX_NOTE_LENGTH
from annotate.labelling.guidelines import current_guideline
from annotate.labels import SENTIMENTS
from annotate.models import Judgment, Lease, Role
from annotate.words import word_spans
from jobs.errors import UserError
from towards.api.fields import (
    IdField,
    Input,
    NamedSerializer,
    OptionalChoiceField,
    PageQuery,
    answer_field,
    spans_field,
)
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.corpus import TweetSerializer

PRACTICE = Judgment.Purpose.PRACTICE


class CardSerializer(Serializer):
    item = IntegerField(source="item.pk")
    tweet = TweetSerializer(source="item.tweet")
    parent = TweetSerializer(source="item.tweet.parent", allow_null=True, help_text="The tweet that it replies to.")
    quoted = TweetSerializer(source="item.tweet.quoted", allow_null=True)
    target = NamedSerializer(source="item.target")
    mentions = spans_field("Where the tweet names the target", source="item.spans")
    words = spans_field("The words that can be marked, if the batch asks for that", allow_null=True)
    is_practice = BooleanField()
    suggestion = OptionalChoiceField(SENTIMENTS, help_text="The model's label, if the batch shows it.")


class HandSerializer(Serializer):
    cards = CardSerializer(many=True, help_text="Empty when nothing is free for you.")
    left = IntegerField(help_text="How many items you could still answer, these included.")


class JudgmentSerializer(Serializer):
    id = IntegerField()
    item = IntegerField(source="item_id")
    tweet = CharField(source="item.tweet.post_id", help_text="Its id.")
    target = NamedSerializer(source="item.target")
    annotator = NamedSerializer()
    label = answer_field()
    note = CharField()
    seconds = FloatField(allow_null=True)
    suggestion = OptionalChoiceField(SENTIMENTS, help_text="The model's label, if it was shown.")
    is_current = BooleanField(help_text="False once the annotator has changed or withdrawn it.")
    created_at = DateTimeField()


class ReviewedJudgmentSerializer(JudgmentSerializer):
    purpose = ChoiceField(Judgment.Purpose.values, help_text="Only `label` counts towards final labels and agreement.")
    is_blind = BooleanField(help_text="The annotator's latest answer from before any model's was shown.")
    batch = IntegerField(source="batch_id", allow_null=True)


class FeedbackSerializer(Serializer):
    label = answer_field()
    explanation = CharField()


class AnsweredSerializer(Serializer):
    judgment = JudgmentSerializer()
    feedback = FeedbackSerializer(allow_null=True, help_text="The right answer, after a practice item.")


class Skip(Input):
    note = CharField(required=False, allow_blank=True, max_length=MAX_NOTE_LENGTH)


class Answer(Skip):
    item = IdField()
    label = answer_field()
    words = spans_field("The subjective ones among the card's `words`", required=False, max_length=MAX_MARKED_WORDS)
    seconds = FloatField(required=False, min_value=0, max_value=10**6, help_text="How long the item was on screen.")
    key = CharField(
        required=False, max_length=100, help_text="Any text. Sent again with the same item, it adds nothing."
    )


class OwnJudgmentQuery(PageQuery):
    item = IdField(required=False)
    label = answer_field(required=False)
    history = BooleanField(default=False, help_text="Also list answers that were changed or withdrawn.")


class JudgmentQuery(OwnJudgmentQuery):
    annotator = IdField(required=False)
    target = IdField(required=False)
    batch = IdField(required=False)


@operation(Role.ANNOTATOR, gives=HandSerializer)
def deal_items(call: Call) -> dict[str, Any]:
    """Take your next few items.

    They are kept for you for 80 seconds, and you get the same ones again until you answer or skip them. A later
    answer is still saved. Ask again to keep them longer.
    """
    project, annotator = call.project, annotator_for(call.project, call.user)
    with transaction.atomic():
        hand = queue.Dealer(project, annotator, queue.lock_open_batches(project)).deal((), uuid4())
        items = project.items.select_related("tweet", "target").in_bulk([lease.item_id for lease in hand])
    attach_context(project, [item.tweet for item in items.values()])
    asking = set(project.batches.filter(asks_words=True).values_list("pk", flat=True))
    cards = [
        {
            "item": item,
            "words": word_spans(item.tweet.text) if lease.batch_id in asking else None,
            "is_practice": lease.purpose == PRACTICE,
            "suggestion": lease.suggestion,
        }
        for lease in hand
        if (item := items.get(lease.item_id))
    ]
    return {"cards": cards, "left": queue.items_left(project, annotator)}


@operation(Role.ANNOTATOR, body=Skip)
def skip_item(call: Call, item_id: int) -> None:
    """Skip an item that was dealt to you.

    It goes to someone else. You can still answer it.
    """
    get_object_or_404(Lease, item=item_id, annotator__project=call.project, annotator__user=call.user)
    _perform(call, Action(SKIP, uuid4(), item_id, **call.body))


@operation(Role.ANNOTATOR)
def retry_skipped(call: Call) -> None:
    """Let the items that you skipped be dealt to you again."""
    queue.offer_skipped_again(annotator_for(call.project, call.user))


@operation(Role.ANNOTATOR, query=OwnJudgmentQuery, gives=page_of(JudgmentSerializer))
def list_own_answers(call: Call) -> dict[str, Any]:
    """List your own answers."""
    return _page(call, Q(annotator__user=call.user))


@operation(Role.ANNOTATOR, body=Answer, gives=AnsweredSerializer, status=201)
def answer_item(call: Call) -> dict[str, Any]:
    """Answer an item, or change your answer.

    The item must have been dealt to you. To bring in labels that were given elsewhere, import a file.
    """
    own, item_id, given = annotator_for(call.project, call.user), call.body["item"], call.body.pop("key", "")
    # Scripts choose keys such as row numbers, which must not clash with another item's or another person's.
    key = uuid5(NAMESPACE_URL, f"{own.pk} {item_id} {given}") if given else uuid4()
    feedback = _perform(call, Action(ANSWER, key, guideline=current_guideline(call.project).pk, **call.body))
    standing = own.judgments.filter(Q(request_key=key) | Q(purpose=PRACTICE), item=item_id)
    return {"judgment": standing.earliest("pk"), "feedback": feedback or None}


@operation(Role.ANNOTATOR, errors=(422,))
def withdraw_answer(call: Call, judgment_id: int) -> None:
    """Withdraw your current answer on an item.

    The item returns to the queue, and the answer stays in the history. If it had replaced one that you gave before
    seeing a model's, that one still counts for agreement, scores and the batch.
    """
    own = call.project.judgments.current().filter(annotator__user=call.user)
    judgment = get_object_or_404(own, pk=judgment_id)
    if judgment.purpose == PRACTICE or judgment.source_id:
        raise UserError("An answer that was given in practice, or imported, cannot be withdrawn.")
    _perform(call, Action(UNDO, uuid4(), judgment.item_id, undoes=judgment.request_key))


@operation(Role.ADJUDICATOR, query=JudgmentQuery, gives=page_of(ReviewedJudgmentSerializer))
def list_judgments(call: Call) -> dict[str, Any]:
    """List everyone's answers."""
    return _page(call, Q(**call.given(annotator="annotator", target="item__target", batch="batch")))


def _page(call: Call, whose: Q) -> dict[str, Any]:
    rows = call.project.judgments.filter(whose, **call.given(item="item", label="label"))
    rows = rows if call.query["history"] else rows.current()
    return call.page(rows.select_related("item__tweet", "item__target", "annotator"))


@transaction.atomic
def _perform(call: Call, action: Action) -> dict[str, Any]:
    queue.lock_open_batches(call.project)
    return perform(call.project, annotator_for(call.project, call.user), action)
