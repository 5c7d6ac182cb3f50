import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.readers.record import Answer, FileError, Note
from tests.annotate.readers.reading import entries, outcomes, records
from tests.annotate.readers.test_containers import zipped

WHOLE, CUT = "Zorp looked brilliant at first but it is junk", "RT @ana: Zorp looked brilliant at fi…"
WHEN = "Wed Jan 31 14:05:00 +0000 2024"


def v1(number, text, **more):
    return {"id": float(number), "id_str": str(number), "text": text, "user": {"screen_name": "bo"}, **more}


def toot(number, html, **more):
    return {"id": str(number), "uri": f"https://a.example/{number}", "content": html, "account": {"acct": "bo"}, **more}


def skeet(name, text, **content):
    return {
        "uri": f"at://did:x/app.bsky.feed.post/{name}",
        "author": {"handle": "bo"},
        "record": {"text": text, **content},
    }


def event(collection, **commit):
    return {
        "did": "did:x",
        "kind": "commit",
        "commit": {"collection": f"app.bsky.feed.{collection}", "rkey": "k", **commit},
    }


RETWEETED = {"type": "retweeted", "id": "1"}
RETWEETS = {
    "v1.1": v1(2, CUT, quoted_status_id_str="9", retweeted_status=v1(1, "Zorp…", extended_tweet={"full_text": WHOLE})),
    "v2": {
        "data": [{"id": "2", "text": CUT, "author_id": "5", "referenced_tweets": [RETWEETED]}],
        "includes": {
            "users": [{"id": "5", "username": "bo"}],
            "tweets": [{"id": "1", "text": "Zorp…", "note_tweet": {"text": WHOLE}}],
        },
    },
    "twarc2": {
        "id": "2",
        "text": CUT,
        "author": {"username": "bo"},
        "referenced_tweets": [RETWEETED | {"text": WHOLE}],
    },
    "snscrape": {"id": 2, "rawContent": CUT, "user": {"username": "bo"}, "retweetedTweet": {"id": 1, "content": WHOLE}},
    "mastodon": toot(2, "", reblog=toot(1, f"<p>{WHOLE}</p>")),
}


@pytest.mark.parametrize("value", RETWEETS.values(), ids=RETWEETS)
def test_a_retweet_has_its_originals_whole_text(value):
    [retweet] = records([value])
    [original] = retweet.embedded
    assert (retweet.text, retweet.author, retweet.quote_of) == (WHOLE, "bo", "")
    assert (retweet.retweet_of, original.text) == (original.id, WHOLE)
    assert original.id.endswith("1")


def test_only_three_escapes_are_decoded_and_only_once():
    assert outcomes([v1(1, "a &amp;amp; b &lt;3 &copy;")]) == ["a &amp; b <3 &copy;"]


def test_a_streams_notices_are_no_rows():
    notice, tweet = entries([{"delete": {"status": {"id_str": "3"}}}, v1(1850000000000000001, "Zorp")])
    assert (type(notice), tweet.id) == (Note, "1850000000000000001")


def test_labels_added_to_a_networks_json_are_read():
    [record] = records([v1(1, "Zorp", in_reply_to_status_id_str="7", target="Zorp", label="Negative")])
    assert (record.reply_to, record.target, record.answers) == ("7", "Zorp", [Answer(label="negative")])


@pytest.mark.parametrize("before", [0, 60])
def test_a_named_key_added_to_a_networks_json_is_read_wherever_it_first_comes(before):
    posts = [*(v1(number, "Blix") for number in range(2, before + 2)), v1(1, "Zorp", topic="Zorp", stance="neg")]
    *unlabelled, last = records(posts, columns={"stance": "label", "topic": "target"})
    assert (len(unlabelled), last.target, last.answers) == (before, "Zorp", [Answer(label="negative")])


def test_a_text_column_that_is_named_for_another_file_leaves_a_networks_text_alone():
    assert records([v1(1, "A &amp; B")], columns={"text": "text"})[0].text == "A & B"


def test_a_tombstone_keeps_its_link():
    [record] = records([{"id": 2, "content": "Gone", "quotedTweet": {"_type": "Tombstone", "id": 1}}])
    assert (record.quote_of, record.embedded) == ("1", [])


def test_twarc_csv():
    header = "id,referenced_tweets.retweeted.id,referenced_tweets.quoted.id,text,author.username,author.location,label"
    [record] = records(f"{header}\n2,1,9,Zorp\\n&amp; co,bo,Home,positive\n")
    assert (record.text, record.author, record.retweet_of, record.quote_of) == ("Zorp\n& co", "bo", "1", "")
    assert (record.meta, record.answers) == ({}, [Answer(label="positive")])


@pytest.mark.parametrize("cell", ['[{""type"": ""quoted"", ""id"": ""9""}]', "[{'id': '9', 'type': 'quoted'}]"])
def test_references_in_one_cell(cell):
    [record] = records(f'id,text,referenced_tweets\n2,"""It\\u2019s bad""","{cell}"\n')
    assert (record.text, record.quote_of) == ("It’s bad", "9")


def archive():
    def script(name, key, *values):
        return f"window.YTD.{name}.part0 = {json.dumps([{key: value} for value in values], indent=1)}"

    cut = {"id_str": "1", "created_at": WHEN, "full_text": "@ana Zorp looked bril… https://t.co/x"}
    notes = [{"createdAt": "2024-01-31T14:05:00.000Z", "core": {"text": text}} for text in ("Another post", WHOLE)]
    return zipped(
        {
            "data/account.js": script("account", "account", {"username": "bo", "email": "private@example.org"}),
            "data/tweets.js": script("tweets", "tweet", cut),
            "data/tweets-part1.js": script("tweets", "tweet", {"id_str": "2", "full_text": CUT}),
            "data/note-tweet.js": script("note_tweet", "noteTweet", *notes),
            "data/direct-messages.js": script("direct_messages", "message", {"text": "private"}),
        }
    )


def test_an_archive_gives_its_posts_whole_and_nothing_else():
    assert [(record.author, record.text) for record in records(archive())] == [("bo", f"@ana {WHOLE}"), ("bo", CUT)]


def test_mastodon_html_becomes_text():
    link = '<a href="x"><span class="invisible">https://</span><span>a.example/zorp</span></a>'
    html = f'<p><span class="h-card"><a>@<span>ana</span></a></span> it&#39;s<br>bad</p><p>{link}</p>'
    assert outcomes([toot(1, html)]) == ["@ana it's\nbad\n\nhttps://a.example/zorp"]


def test_a_bluesky_thread():
    top = skeet("top", "Top", embed={"record": {"uri": "at://did:x/app.bsky.graph.list/l"}})
    quote = {"record": {"record": {"uri": top["uri"]}}, "media": {}}
    reply = skeet("reply", "Reply", reply={"parent": {"uri": top["uri"]}}, embed=quote)
    thread = {
        "post": top,
        "replies": [{"post": reply}, {"uri": "at://did:x/app.bsky.feed.post/gone", "notFound": True}],
    }
    found = [(record.text, record.reply_to, record.quote_of) for record in records([{"thread": thread}])]
    assert found == [("Top", "", ""), ("Reply", top["uri"], top["uri"])]


JETSTREAM = [
    event("like", record={"subject": {}}),
    event("post", record={"text": "Zorp", "langs": ["en"]}),
    event("repost", record={"subject": {"uri": "at://did:x/app.bsky.feed.post/k"}}),
    event("post", operation="delete"),
]


def test_jetstream():
    post, repost = records(JETSTREAM)
    assert (post.id, post.text, post.lang) == ("at://did:x/app.bsky.feed.post/k", "Zorp", "en")
    assert (repost.retweet_of, repost.text) == (post.id, "")


def task(text, *annotations, **more):
    return {"data": {"shown": text, "aside": "Some other long remark"}, "annotations": list(annotations), **more}


def choice(label):
    return {"to_name": "shown", "value": {"choices": [label]}}


def span(start, end, text, label):
    return {"to_name": "shown", "value": {"start": start, "end": end, "text": text, "labels": [label]}}


@pytest.mark.parametrize("start", [10, 11], ids=["code points", "UTF-16"])
def test_label_studio(start):
    first = {"completed_by": 1, "result": [choice("Positive"), span(start, start + 6, "superb", "Subjective")]}
    second = {"completed_by": {"email": "bo@example.org"}, "result": [choice("Neutral"), span(3, 7, "Zorp", "ORG")]}
    cancelled = {"completed_by": 3, "was_cancelled": True, "result": [choice("Negative")]}
    [record] = records(
        [task("😀 Zorp is superb", first, second, cancelled, predictions=[{"result": [choice("Negative")]}])]
    )
    assert record.answers == [
        Answer("annotator 1", "positive"),
        Answer("annotator 1", words=[(10, 16)]),
        Answer("bo@example.org", "neutral"),
    ]
    assert record.notes == ("Spans labelled “ORG” were skipped.",)


def test_a_span_that_is_not_where_it_claims_is_rejected():
    assert outcomes([task("Zorp is superb", {"result": [span(0, 6, "superb", "Subjective")]})]) == [1]


def test_doccano_counts_utf16_and_names_the_annotator_by_file():
    row = {"id": 1, "text": "🇫🇷👍🏽 Zorp is superb", "label": [[17, 23, "subjective"], [9, 13, "Positive"]]}
    ana, bo = records(zipped({"ana.jsonl": [row], "bo.jsonl": [row | {"label": []}]}))
    assert ana.answers == [Answer("ana", "positive", target="Zorp"), Answer("ana", words=[(13, 19)])]
    assert (bo.answers, bo.id) == ([], ana.id)


VALUES = st.sampled_from([None, "", "x\0", "\ud83d", -1, 10**30, 0.5, True, [], [None], [[]], {}, {"id": []}])
WHOLE_VALUES = [
    *RETWEETS.values(),
    *JETSTREAM,
    skeet("a", "A", reply={"parent": {"uri": "b"}}),
    task("Zorp", {"completed_by": 1, "result": [choice("Positive"), span(0, 4, "Zorp", "Target")]}),
    {"text": "Zorp", "label": [[0, 4, "Positive"]]},
    {"id": "1", "text": "Zorp", "created_at": "2024-01-31", "label": "positive", "words": [[0, 4]], "likes": 1},
]


def with_one_value_changed(value, draw):
    if not isinstance(value, dict | list) or not value or not draw(st.integers(0, 3)):
        return draw(VALUES)
    changed = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed[key] = with_one_value_changed(value[key], draw)
    return changed


@pytest.mark.parametrize("value", WHOLE_VALUES, ids=range(len(WHOLE_VALUES)))
@given(data=st.data())
def test_a_value_of_the_wrong_kind_gives_rows_or_a_message(value, data):
    with suppress(FileError):
        for entry in entries([with_one_value_changed(value, data.draw), value]):
            assert isinstance(getattr(entry, "text", ""), str | None)
            assert isinstance(getattr(entry, "id", ""), str)
