"""Files as scrapers, data frames and well-known corpora have them."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest

from annotate.readers.record import Answer, FileError
from tests.annotate.readers.reading import entries, labels, outcomes, records
from tests.annotate.readers.test_networks import v1

LOVELY = "Zorp is lovely"


def as_csv(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("in_a_cell", [False, True])
def test_label_studio_one_annotation_a_row(in_a_cell):
    spans = [{"start": 8, "end": 14, "text": "lovely", "labels": ["subjective"]}]
    row = {"id": 5, "text": LOVELY, "sentiment": "Positive", "label": json.dumps(spans) if in_a_cell else spans}
    row |= {"annotator": 2, "annotation_id": 9, "created_at": "2024-03-01T10:00:00Z", "lead_time": 3.5}
    [record] = records(as_csv(row) if in_a_cell else json.dumps([row]))
    assert record.answers == [Answer("annotator 2", "positive"), Answer("annotator 2", words=[(8, 14)])]
    assert (record.id, record.created_at, record.meta) == (records([{"text": LOVELY}])[0].id, None, {})


def test_early_doccano_numbers_its_people_and_labels():
    row = {"id": 3, "text": LOVELY, "meta": {"tweet_id": "77"}, "annotation_approver": None}
    content = [row | {"annotations": [{"label": 4, "user": 1}, {"label": 5, "user": 2}]}]
    with pytest.raises(FileError, match="--label 4="):
        records(content)
    [record] = records(content, labels={"4": "positive", "5": "neutral"})
    assert (record.id, record.answers) == ("77", [Answer("annotator 1", "positive"), Answer("annotator 2", "neutral")])


@pytest.mark.parametrize(
    "table",
    [
        {"text": {"0": LOVELY, "1": "Bad"}, "label": {"0": "positive", "1": "negative"}},
        {"0": {"text": LOVELY, "label": "positive"}, "1": {"text": "Bad", "label": "negative"}},
        {"columns": ["text", "label"], "index": [0, 1], "data": [[LOVELY, "positive"], ["Bad", "negative"]]},
    ],
)
def test_a_data_frame_as_one_object(table):
    assert (outcomes(json.dumps(table)), labels(json.dumps(table))) == ([LOVELY, "Bad"], ["positive", "negative"])


def test_a_stream_that_was_encoded_twice_or_kept_in_mongodb():
    stored = v1(2, "Bad", in_reply_to_status_id={"$numberLong": "1"}) | {"created_at": {"$date": "2024-01-31T14:05Z"}}
    first, second = records([json.dumps(v1(1, LOVELY)), stored])
    assert (first.text, second.reply_to, second.created_at) == (LOVELY, "1", datetime(2024, 1, 31, 14, 5, tzinfo=UTC))


@pytest.mark.parametrize(
    "user", ["ana", "https://twitter.com/ana", {"id": 5, "username": "ana", "description": "long " * 100}]
)
def test_a_scrapers_table_holds_whole_profiles_and_tweets(user):
    other = {"id": 7, "url": "https://x.com/bo/status/7", "rawContent": "Other"}
    row = {"id": 1, "rawContent": LOVELY, "user": user, "retweetedTweet": "", "quotedTweet": other}
    quote, retweet = records(as_csv(row, row | {"id": 2, "retweetedTweet": "https://twitter.com/ana/status/1"}))
    assert (quote.author, quote.quote_of, retweet.retweet_of, retweet.quote_of) == ("ana", "7", "1", "")


@pytest.mark.parametrize("zone", ["IST", "India Standard Time"])
def test_an_unknown_zone_costs_the_time_and_not_the_tweet(zone):
    [record] = records(f"tweet,created_at\n{LOVELY},2020-12-29 01:16:18 {zone}\n")
    assert (record.created_at, record.meta) == (None, {"created_at": f"2020-12-29 01:16:18 {zone}"})
    assert "time zone" in record.notes[0]


def test_sentiment140_has_no_header():
    content = f'"4","1467810369","Mon Apr 06 22:19:45 PDT 2009","NO_QUERY","ana","{LOVELY}"\n'
    [record] = records(content, labels={"4": "positive"})
    assert (record.id, record.author, record.text) == ("1467810369", "ana", LOVELY)
    assert (record.created_at, record.answers) == (
        datetime(2009, 4, 7, 5, 19, 45, tzinfo=UTC),
        [Answer("", "positive")],
    )


def test_a_tweet_that_semeval_could_not_download_has_no_text():
    assert outcomes(f"1001\tzorp\tpositive\t{LOVELY}\n1002\tzorp\tneutral\tNot Available\n") == [LOVELY, None]


def test_the_teams_final_label_is_no_annotator():
    [record] = records(f"Tweet,Ana,Bo,Final\n{LOVELY},positive,neutral,positive\n")
    assert record.answers == [Answer("Ana", "positive"), Answer("Bo", "neutral"), Answer("", "positive")]


def test_a_label_that_recurs_is_asked_about_and_a_slip_is_not():
    known = "text,label\n" + "Zorp,positive\n" * 100
    assert outcomes(known + "Zorp,mixed\n" * 2)[-2:] == [102, 103]
    with pytest.raises(FileError, match="--label mixed="):
        entries(known + "Zorp,mixed\n" * 30)


def test_the_first_of_some_bare_lines_is_not_taken_for_a_header():
    with pytest.raises(FileError, match="no header"):
        entries("Zorp is fine, really\nBlix is bad\nNobody knows what to say\n")


def test_a_mastodon_archive_gives_posts_and_boosts_and_no_messages():
    def activity(kind, post, audience="https://www.w3.org/ns/activitystreams#Public"):
        return {"id": "a", "type": kind, "actor": "https://m.example/users/ana", "to": [audience], "object": post}

    reply = {"id": "s/2", "content": f"<p>{LOVELY}</p>", "inReplyTo": "s/1", "contentMap": {"en": ""}}
    message = activity("Create", {"id": "s/3", "content": "Secret"}, "https://m.example/users/bo")
    outbox = {"@context": "x", "orderedItems": [activity("Create", reply), activity("Announce", "s/9"), message]}
    post, boost = records(json.dumps(outbox))
    assert (post.text, post.author, post.reply_to, post.lang, boost.retweet_of) == (LOVELY, "ana", "s/1", "en", "s/9")
