import json
from itertools import permutations
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from annotate import turns
from annotate.corpus.filters import CorpusFilter
from annotate.files import importing
from annotate.files.answers import SEVERAL_LABELS
from annotate.files.chunk import Chunk
from annotate.judgments import note_model_shown
from annotate.models import Project
from annotate.projects.lifecycle import create_project
from annotate.sampling import sampled_labels
from jobs.errors import Cancelled, Interrupted, UserError
from tests.annotate.labelling.desks import Desk, add_batch
from tests.annotate.readers.test_networks import CUT, JETSTREAM, RETWEETS, WHOLE, toot, v1
from tests.building import run_queued_jobs

VOTES = "id,text,target,annotator,label\n1,Zorp,Zorp,ana,positive\n1,Zorp,zorp,bo,negative\n1,Zorp,Zorp,Ana,negative\n"


def counts(receipt, keys="added duplicates rejected"):
    return [receipt[key] for key in keys.split()]


def items(project):
    return list(project.items.order_by("pk").values_list("tweet__post_id", "target__name", "spans", "final_label"))


@pytest.fixture(params=[1, 2000], ids=["row by row", "at once"])
def any_chunks(request, monkeypatch):
    monkeypatch.setattr(importing, "CHUNK_ROWS", request.param)


def test_a_new_answer_becomes_current_and_a_second_import_adds_nothing(project, ingest, any_chunks):
    assert counts(ingest(VOTES), "rows added tweets items judgments") == [3, 3, 1, 1, 3]
    assert counts(ingest(VOTES), "duplicates tweets items judgments") == [3, 0, 0, 0]
    current = project.judgments.for_agreement().values_list("annotator__name", "label")
    assert sorted(current) == [("ana", "negative"), ("bo", "negative")]
    item = project.items.get()
    assert (item.final_label, item.final_source, item.blind_label) == ("negative", "unanimous", "negative")
    assert (item.answer_count, project.tweets.count(), Project.objects.get().item_count) == (2, 1, 1)


def test_the_receipt_says_where_one_file_overwrites_its_own_label(project, ingest, any_chunks):
    [note] = ingest(VOTES)["notes"]
    assert (note["message"], note["lines"]) == (SEVERAL_LABELS, [4])
    assert not ingest("id,target,annotator,label\n1,Zorp,bo,neutral\n")["notes"]


def test_a_known_id_with_another_text_is_rejected(project, ingest, any_chunks):
    receipt = ingest("id,text,label\n1,first,positive\n1,second,negative\n1,first,positive\n")
    assert counts(receipt) == [1, 1, 1]
    assert [row["line"] for row in receipt["rejections"]] == [3]
    assert items(project) == [("1", "overall", [], "positive")]


def test_which_items_a_row_makes(project, ingest):
    ingest("id,text\n0,Zorp came first\n")
    rows = "1,Zorp or Blix,Blix\n2,They blew it,Zorp\n3,Blix and Quex and @zhq,\n4,Quex,Quex\n"
    receipt = ingest("id,text,target\n" + rows, targets=[["Zorp", "@zhq"], ["Blix"]])
    assert [item[:3] for item in items(project)] == [
        ("0", "Zorp", [[0, 4]]),
        ("1", "Blix", [[8, 12]]),
        ("2", "Zorp", []),
        ("3", "Zorp", [[18, 22]]),
        ("3", "Blix", [[0, 4]]),
        ("4", "Quex", [[0, 4]]),
    ]
    assert receipt["items"] == 6


def test_a_label_with_no_target(project, ingest):
    content = "id,text,label\n1,They blew it,negative\n2,Blix,\n"
    assert counts(ingest(content, targets=[["Zorp"], ["Blix"]])) == [1, 0, 1]
    ingest(content, targets=[["Zorp"]])
    assert ("1", "Zorp", [], "negative") in items(project)
    assert project.judgments.get().annotator.name == "imported"


def test_labels_and_words_by_id_alone(project, ingest):
    ingest("id,text\n1,Zorp is fine\n")
    assert counts(ingest('id,label,words\n1,neutral,"[[8,12]]"\n2,neutral,\n1,positive,"[[8,13]]"\n')) == [1, 0, 2]
    assert (project.marks.get().words, project.items.get().final_label) == ([[8, 12]], "neutral")


@pytest.mark.parametrize("more_columns", ["", ",author,created_at,lang,reply_to,retweet_of,quote_of"])
def test_a_row_with_an_empty_text_needs_a_known_tweet(project, ingest, more_columns):
    rows = "1,Zorp is fine,Zorp,\n1,,Zorp,positive\n2,,Zorp,negative\n3, ,Zorp,negative\n"
    receipt = ingest(f"id,text,target,label{more_columns}\n{rows}")
    assert [row["line"] for row in receipt["rejections"] if "no text" in row["reason"]] == [4, 5]
    assert list(project.items.values_list("tweet__text", "final_label")) == [("Zorp is fine", "positive")]
    assert project.tweets.count() == 1


def test_changed_marks_become_current_once(project, ingest, any_chunks):
    rows = [{"text": "Zorp is fine", "annotator": "ana", "words": words} for words in ([[8, 12]], [])]
    assert [ingest(rows)["marks"], ingest(rows)["marks"]] == [2, 0]
    assert (project.marks.get().words, project.items.count()) == ([], 0)


def test_a_correction_after_review_feeds_training_only(project, ingest):
    ingest("id,text,label\n1,Zorp,positive\n")
    note_model_shown(project.items.values_list("pk", flat=True))
    ingest("id,text,label\n1,Zorp,negative\n")
    assert project.items.values_list("final_label", "blind_label").get() == ("negative", "positive")


def test_context_takes_the_fuller_text_when_it_arrives_in_its_own_right(project, ingest):
    first = ingest([v1(2, "So true", quoted_status=v1(1, "Zorp looked…"))], targets=[["Zorp"]])
    assert counts(first, "tweets context quotes items") == [1, 1, 1, 0]
    assert counts(ingest([v1(1, WHOLE)]), "added tweets context items") == [1, 1, 0, 1]
    assert CorpusFilter(project, {"q": "junk"}).tweets().get().text == WHOLE


def test_context_that_arrives_later_in_the_same_file_is_no_context(ingest, any_chunks):
    assert counts(ingest([RETWEETS["v1.1"], v1(1, WHOLE)]), "tweets context reposts") == [2, 0, 1]


def test_a_repost_with_no_text_takes_its_originals(project, ingest, any_chunks):
    assert counts(ingest(JETSTREAM), "rows tweets reposts") == [2, 2, 1]
    assert ingest(JETSTREAM)["duplicates"] == 2
    assert list(project.tweets.values_list("text", flat=True)) == ["Zorp", "Zorp"]


def test_mastodon_replies_find_their_parent_in_another_file(project, ingest):
    ingest([toot(2, "Reply", in_reply_to_id="1")])
    ingest([toot(1, "Parent")])
    assert project.tweets.get(text="Reply").reply_to == project.tweets.get(text="Parent").post_id


KIN = [{"id": "1", "text": WHOLE}, {"id": "2", "text": CUT}, {"id": "3", "text": "Other words", "retweet_of": "1"}]


@pytest.mark.parametrize("order", list(permutations(KIN)))
def test_retweets_and_duplicates_share_a_group_in_any_order(project, ingest, order):
    strangers = [{"id": "8", "text": "Zorp looked brilliant at last"}, {"id": "9", "text": "RT @ana: Zorp…"}]
    for rows in (strangers, *([row] for row in order), [{"text": WHOLE.upper()}, {"text": f"RT @ana {WHOLE}"}]):
        ingest(rows)
    keys = dict(project.tweets.values_list("post_id", "group_key"))
    assert len({keys.pop("8"), keys.pop("9"), keys["1"]}) == 3
    assert set(keys.values()) == {keys["1"]}


def test_a_random_sample_stands_for_the_files_that_came_with_it(project, ingest):
    labelled, rest = (
        "text,label\nZorp 1,positive\nZorp 2,negative\n",
        "text\n" + "".join(f"Zorp {n}\n" for n in range(8)),
    )
    for _ in range(2):
        ingest(labelled, rest, targets=[["Zorp"]], sample="random")
    assert [label.chance for label in sampled_labels(project)] == [0.25, 0.25]
    assert (project.batches.count(), sampled_labels(project, test_only=True)) == (1, [])
    ingest(labelled, sample="test")
    assert len(sampled_labels(project, test_only=True)) == 2


def stop_at_second_chunk(monkeypatch, stop):
    load, calls = Chunk.load, []

    def failing(chunk):
        load(chunk)
        calls.append(chunk)
        if len(calls) == 2:
            raise stop

    monkeypatch.setattr(importing, "CHUNK_ROWS", 1)
    monkeypatch.setattr(Chunk, "load", failing)


def test_an_interrupted_import_resumes(project, ingest, monkeypatch):
    stop_at_second_chunk(monkeypatch, Interrupted)
    with pytest.raises(UserError):
        ingest(VOTES + "2,,,,\n")
    [receipt] = run_queued_jobs()
    assert counts(receipt, "added duplicates rejected judgments") == [3, 0, 1, 3]
    assert project.judgments.count() == 3


@pytest.mark.parametrize("stop", [Cancelled, KeyboardInterrupt, OSError])
def test_a_stopped_import_leaves_nothing(project, ingest, monkeypatch, stop):
    stop_at_second_chunk(monkeypatch, stop)
    with pytest.raises((UserError, stop)):
        ingest(VOTES, sample="test")
    left = (project.tweets, project.imports, project.targets, project.annotators, project.batches)
    assert not any(rows.exists() for rows in left)


def test_an_import_takes_turns_with_people_who_are_labelling(project, ingest, monkeypatch):
    pauses = []
    monkeypatch.setattr(importing, "TURN_ROWS", 2)
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=float, sleep=pauses.append))
    add_batch(project, 1)
    assert (ingest("text\na\nb\nc\n")["added"], pauses) == (3, [])
    Desk(project, "ana").deal()
    assert counts(ingest("text\nd\ne\nd\n")) == [2, 1, 0]
    assert len(pauses) == (2 if connection.vendor == "sqlite" else 0)


def test_queries_do_not_grow_with_rows(ingest, django_assert_max_num_queries):
    rows = "".join(f"{n},Zorp {n},target {n % 200},positive\n" for n in range(1500))
    with django_assert_max_num_queries(60):
        ingest("id,text,target,label\n" + rows)


def test_the_command(db, saved):
    path = saved("n,said,stars\n1,Zorp and @zhq,4\n2,,-2\n")
    options = ["--target", "Zorp=@zhq,#z", "--column", "text=said", "--column", "label=stars", "--json"]
    with pytest.raises(CommandError, match="--label 4=LABEL"):
        call_command("ingest", "New", path, *options)
    assert not Project.objects.exists()
    receipt = json.loads(call_command("ingest", "New", path, *options, "--label", "4=Positive", "--label", "-2=skip"))
    assert counts(receipt, "rows added rejected items judgments") == [2, 1, 1, 1, 1]
    assert Project.objects.get().items.get().spans == [[0, 4], [9, 13]]


@pytest.mark.parametrize(
    "content, options, cause",
    [
        ("id,text\n", [], "no usable row"),
        ("id,text\n1,\n", [], "Line 2: The row has no text"),
        ("text\nZorp\n", ["--column", "author=who"], "no column “who”"),
        ("text\nZorp\n", ["--column", "colour=text"], "FIELD=HEADER"),
        ("text\nZorp\n", ["--label", "1=good"], "VALUE=LABEL"),
        ("text\nZorp\n", ["--target", "=alias"], "needs a name"),
    ],
)
def test_the_command_fails_with_the_cause_and_adds_nothing(db, saved, content, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("ingest", "New", saved("text\nGood\n", "good.csv"), saved(content), *options)
    assert not Project.objects.exists()


def test_every_shared_sample_gives_its_counts(db, shared):
    names = {"posts": "tweets", "embedded": "context", "tasks": "rows", "rows": "rows"}
    names |= {link: link for link in ("replies", "reposts", "quotes")}
    for sample in json.loads((shared / "formats/expected.json").read_text()):
        project, path = create_project(sample["file"]), shared / "formats" / sample["file"]
        expected = {names[key]: count for key, count in sample["expected"].items() if key in names}
        if expected.get("tweets") == 0:
            with pytest.raises(UserError, match="no tweets"):
                importing.import_paths(project, [path])
            continue
        receipt = importing.import_paths(project, [path])
        expected["rejected"] = 0
        if sample["file"] == "bluesky/post_views.json":
            # Two posts in it share one uri. The first, a quote, stays; the sample's own count keeps the second.
            expected |= {"rejected": 1, "quotes": expected["quotes"] + 1}
        assert {key: receipt[key] for key in expected} == expected, sample["file"]
