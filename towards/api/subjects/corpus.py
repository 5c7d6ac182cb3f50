"""Tweets, and the items that pair one tweet with one target. Labels and predictions belong to items."""

from typing import Any

from django.db.models import Prefetch, prefetch_related_objects
from django.shortcuts import get_object_or_404
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from annotate.corpus.filters import LABEL_STATES, CorpusFilter
from annotate.corpus.search import MAX_QUERY_LENGTH
from annotate.files.erasing import tweets_to_erase
from annotate.files.starting import start_erasing
from annotate.labels import ANSWERS
from annotate.models import Item, Role
from jobs.errors import UserError
from jobs.models import Job
from towards.api.fields import IdField, Input, NamedSerializer, OptionalChoiceField, PageQuery, spans_field
from towards.api.operations import Call, operation, page_of
from towards.api.subjects.jobs import JobSerializer


class TweetSerializer(Serializer):
    id = CharField(source="post_id", help_text="The network's id, or a hash. Always a string.")
    text = CharField()
    author = CharField()
    created_at = DateTimeField(allow_null=True)
    lang = CharField()
    reply_to = CharField(help_text="A tweet's id, or empty. So are the next two.")
    retweet_of = CharField()
    quote_of = CharField()


class ItemOfTweetSerializer(Serializer):
    id = IntegerField()
    target = NamedSerializer()
    mentions = spans_field("Where the tweet names the target", source="spans")
    final_label = OptionalChoiceField(ANSWERS, help_text="What training uses. Null with no answer, or a tie.")
    final_source = OptionalChoiceField(Item.Source.values)
    answer_count = IntegerField()
    disagreement = FloatField(help_text="0 where all answers agree, and 1 for positive against negative.")


class ItemSerializer(ItemOfTweetSerializer):
    tweet = TweetSerializer()


class ListedTweetSerializer(TweetSerializer):
    meta = DictField(help_text="The other columns of its table.")
    context = BooleanField(source="is_context", help_text="It came only embedded in another tweet.")
    items = ItemOfTweetSerializer(many=True)


class Search(Input):
    q = CharField(
        required=False,
        max_length=MAX_QUERY_LENGTH,
        help_text='Words that must all occur. Knows a `"phrase"`, a `prefix*` and an `-excluded` word.',
    )
    target = IdField(required=False, help_text="A target's id.")
    label = ChoiceField(list(LABEL_STATES), required=False, help_text="The final label, or how far labelling is.")
    author = CharField(required=False)
    source = IdField(required=False, help_text="An import's id.")


class ItemQuery(PageQuery, Search):
    pass


class TweetQuery(ItemQuery):
    id = CharField(required=False, help_text="One tweet's id. Given alone, it finds a `context` tweet too.")


class Erasure(Input):
    ids = ListField(child=CharField(), default=list, help_text="Of tweets.")
    authors = ListField(child=CharField(), default=list, help_text="With or without the @.")
    confirmed = IntegerField(default=0, min_value=0, help_text="How many tweets you expect to be erased.")


@operation(Role.ADJUDICATOR, query=TweetQuery, gives=page_of(ListedTweetSerializer))
def list_tweets(call: Call) -> dict[str, Any]:
    """List or search the tweets."""
    search = CorpusFilter(call.project, call.query)
    if "id" in call.query:
        tweets = search.tweets() if search.chosen else call.project.tweets
        page = call.page(tweets.filter(post_id=call.query["id"]))
    else:
        page = call.listing(search.page(call.place, call.query["limit"]))
    items = Item.objects.select_related("target").order_by("pk")
    prefetch_related_objects(page["results"], Prefetch("items", items))
    return page


@operation(Role.ADJUDICATOR, query=ItemQuery, gives=page_of(ItemSerializer))
def list_items(call: Call) -> dict[str, Any]:
    """List or search the items."""
    return call.listing(CorpusFilter(call.project, call.query).page_of_items(call.place, call.query["limit"]))


@operation(Role.ADJUDICATOR, gives=ItemSerializer)
def get_item(call: Call, item_id: int) -> Item:
    """Get an item."""
    return get_object_or_404(call.project.items.select_related("tweet", "target"), pk=item_id)


@operation(Role.OWNER, body=Erasure, gives=JobSerializer, status=202)
def erase_tweets(call: Call) -> Job:
    """Erase tweets, by id or by author.

    Their retweets, labels and predictions go too, for good. Unless `confirmed` is the number of tweets that would
    go, nothing is erased and the refusal gives that number.
    """
    if not (found := tweets_to_erase(call.project, "\n".join(call.body["ids"]), "\n".join(call.body["authors"]))):
        raise UserError("No tweet has these ids or authors.")
    if len(found) != call.body["confirmed"]:
        raise UserError(
            f"Nothing was erased. To go ahead, set “confirmed” to the number of tweets found: {len(found)}."
        )
    return start_erasing(call.project, found)
