from datetime import UTC, datetime, timedelta
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph.relaxation.links import build_graph
from graph.relaxation.nearest import WEEK
from graph.relaxation.relations import Relation
from graph.relaxation.tweets import Post, read_tweets, tags_in
from tests.graph.worlds import bare_tweets, one_target

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


def links_of(posts, items=None, labelled=()):
    """{relation: {(receiver's id, sender's id)}}. By default every post is an item on one target, in its own group."""
    posts = [post if post.group_key else post._replace(group_key=-1 - place) for place, post in enumerate(posts)]
    ids = [post.post_id for post in posts]
    items = items or [(post_id, 0) for post_id in ids]
    tweets, targets = np.array([(ids.index(post_id), target) for post_id, target in items]).T
    graph = build_graph(read_tweets(posts), tweets, targets, labelled)
    named = np.array(ids)[graph.tweet]
    return {r: set(zip(named[found.receivers], named[found.senders], strict=True)) for r, found in graph.links.items()}


def both_ways(*pairs):
    return {*pairs, *(pair[::-1] for pair in pairs)}


def test_an_author_is_linked_within_a_week_either_way():
    times = {"a": NOON, "b": NOON + timedelta(days=7), "c": NOON + timedelta(days=14, seconds=1)}
    posts = [Post(key, "", "Ana", time) for key, time in times.items()] + [Post("d", "", "ben", NOON)]
    assert links_of(posts) == {Relation.AUTHOR_LATER: {("a", "b")}, Relation.AUTHOR_EARLIER: {("b", "a")}}


def test_without_times_an_author_is_linked_however_the_name_is_written_and_nobody_is_no_author():
    posts = [Post("a", "", "Ana"), Post("b", "", "@ana"), Post("c", ""), Post("d", "")]
    assert links_of(posts) == {Relation.AUTHOR: both_ways(("a", "b"))}


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 100)), min_size=1, max_size=80))
def test_each_item_hears_its_authors_twenty_nearest(rows):
    author, time = np.array(rows).T * [[1], [WEEK / 60]]
    links = one_target(bare_tweets(len(rows), author=author.astype(int), time=time)).links.values()
    for node in range(len(rows)):
        heard = np.array([sender for found in links for sender in found.senders_to(node)], int)
        gaps = np.delete(np.where(author == author[node], abs(time - time[node]), np.inf), node)
        assert sorted(abs(time[heard] - time[node])) == sorted(gaps[gaps <= WEEK])[:20]
        assert node not in heard
        assert len(set(heard)) == len(heard)
        assert (author[heard] == author[node]).all()


def test_a_prolific_author_and_a_viral_tweet_make_links_in_proportion():
    busy = one_target(bare_tweets(20_000, author=np.zeros(20_000, int), time=np.arange(20_000.0)))
    assert sum(len(found.senders) for found in busy.links.values()) == 20 * 20_000
    viral = one_target(bare_tweets(100_001, retweet_of=np.append(-1, np.zeros(100_000, int))))
    assert len(viral.links[Relation.RETWEET].senders) == 2 * 100_000


def test_an_authors_other_targets_are_a_relation_of_their_own_but_the_same_words_are_none():
    posts = [Post("a", "", "ana", group_key=1), Post("copy", "", "ana", group_key=1), Post("b", "", "ana")]
    found = links_of(posts, [("a", 0), ("a", 1), ("copy", 0), ("b", 2)])
    assert found == {Relation.AUTHOR_OTHER_TARGET: both_ways(("a", "b"), ("copy", "b"))}


@pytest.mark.parametrize("order", list(permutations(range(4)))[::5])
def test_references_resolve_in_any_order(order):
    posts = [
        Post("root", "", reply_to="never arrives"),
        Post("reply", "", reply_to="root"),
        Post("quote", "", quote_of="root", reply_to="quote"),
        Post("again", "", retweet_of="root", is_retweet=True),
    ]
    assert links_of([posts[place] for place in order]) == {
        Relation.RETWEET: both_ways(("again", "root")),
        Relation.REPLIED_TO: {("reply", "root")},
        Relation.REPLY: {("root", "reply")},
        Relation.QUOTED: {("quote", "root")},
        Relation.QUOTE: {("root", "quote")},
    }


def test_a_retweet_known_only_by_its_text_finds_the_named_account_or_another_retweet():
    posts = [
        Post("rt", "RT @Ana: wow", is_retweet=True, group_key=1),
        Post("copycat", "wow", "ben", group_key=1),
        Post("original", "wow", "ana", group_key=1),
        *(Post(key, "RT @cy: hm", is_retweet=True, group_key=2) for key in "xyz"),
    ]
    assert links_of(posts)[Relation.RETWEET] == both_ways(("rt", "original"), ("y", "x"), ("z", "x"))


def test_the_other_retweets_hear_a_labelled_one():
    posts = [Post("root", ""), *(Post(key, "", retweet_of="root", is_retweet=True) for key in "ab")]
    assert links_of(posts, labelled=[1])[Relation.RETWEET] == both_ways(("a", "root"), ("b", "root")) | {("b", "a")}


def test_a_neighbour_that_does_not_name_the_target_becomes_context_for_it():
    posts = [Post("a", "", "ana"), Post("b", "", "ana", reply_to="a"), Post("c", "", reply_to="b"), Post("d", "")]
    graph = build_graph(read_tweets(posts), np.array([0, 0]), np.array([0, 1]))
    assert (graph.n_items, graph.tweet.tolist(), graph.target.tolist()) == (2, [0, 0, 1, 1], [0, 1, 0, 1])
    assert [graph.links[Relation.REPLY].senders_to(node).tolist() for node in (0, 1)] == [[2], [3]]
    assert len(graph.linked(Relation)) == 2


def test_a_tag_links_strangers_unless_most_of_the_target_carries_it():
    texts = {"a": "#zorp #Recall", "b": "#zorp #recall!", "c": "#zorp", "d": "#zorp #once", "e": "#zorp"}
    assert links_of([Post(key, text, key) for key, text in texts.items()]) == {Relation.TAG: both_ways(("a", "b"))}


def test_tags_are_hashtags_accounts_and_addresses():
    assert tags_in("#Go @Ana, me@x.org &#39; see https://x.org/Ab#c. #go") == ["#go", "@ana", "https://x.org/Ab#c"]
