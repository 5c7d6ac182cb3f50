from itertools import count
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from hypothesis import example, given
from hypothesis import strategies as st

from annotate import turns
from annotate.corpus.filters import CorpusFilter
from annotate.files import erasing
from annotate.files.starting import start_import
from annotate.files.undoing import obstacle, undo_import
from annotate.files.uploads import store_upload
from annotate.judgments import note_model_shown, withdraw_judgment
from annotate.labelling.batches import batch_of_search, draw_random
from annotate.labelling.guidelines import add_example
from annotate.models import Project
from jobs import running
from jobs.errors import UserError
from tests.annotate.labelling.desks import Desk, add_batch
from tests.annotate.readers.test_networks import CUT, RETWEETS, WHOLE
from tests.building import add_item, answer, run_queued_jobs


def undo(source):
    running.run_here(undo_import, source.project_id, "Undoing", import_id=source.pk)


def test_undoing_restores_what_was_there(project, ingest, exported):
    def everything():
        totals = Project.objects.values_list("tweet_count", "item_count").get()
        names = [sorted(rows.values_list("name", flat=True)) for rows in (project.targets, project.annotators)]
        labels = list(project.items.values_list("blind_label", "answer_count"))
        return [
            [(row["id"], row["context"]) for row in exported("tweets")],
            exported("judgments"),
            totals,
            names,
            labels,
        ]

    row = {"id": "7", "text": "Zorp is fine", "target": "Zorp", "annotator": "ana", "label": "neutral", "words": []}
    ingest([row], [RETWEETS["v1.1"]])
    before = everything()
    changes = [{"label": "positive", "words": [[8, 12]]}, {"annotator": "bo"}, {"target": "Blix"}, {"id": "8"}]
    ingest([row | change for change in (*changes, {"id": "1", "text": WHOLE})], sample="random")
    assert everything() != before
    undo(project.imports.latest("pk"))
    assert everything() == before
    assert (project.imports.count(), project.batches.count()) == (2, 0)


@given(st.lists(st.sampled_from(["answer", "accept a suggestion", "withdraw", "see the model", "import"]), max_size=5))
@example(["answer", "withdraw"])
@example(["answer", "accept a suggestion"])
@example(["see the model", "answer"])
@example(["answer", "see the model", "answer", "withdraw"])
@example(["accept a suggestion", "import"])
@example(["see the model", "answer", "accept a suggestion", "withdraw"])
def test_undoing_leaves_each_answer_as_it_was_whatever_its_history(project, owner, ingest, history):
    def everything():
        return list(project.judgments.order_by("pk").values()), list(project.items.values())

    with transaction.atomic():
        ingest("id,text,target\n1,Zorp is fine,Zorp\n")
        item, ana = project.items.get(), project.annotators.create(name="ana", user=owner)
        steps = {
            "answer": lambda: answer(item, "ana", "neutral"),
            "accept a suggestion": lambda: answer(item, "ana", "neutral", suggestion="neutral"),
            "withdraw": lambda: withdraw_judgment(project, item.pk, ana),
            "see the model": lambda: note_model_shown([item.pk]),
            "import": lambda: ingest("id,target,annotator,label\n1,Zorp,ana,negative\n"),
        }
        for step in history:
            steps[step]()
        before = everything()
        ingest("id,target,annotator,label\n1,Zorp,ana,positive\n")
        assert project.items.get().final_label == "positive"
        undo(project.imports.latest("pk"))
        assert everything() == before
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("history", "stays_flagged"),
    [
        ("decide import", False),
        ("withdraw decide import", False),
        ("decide answer decide import", False),
        ("decide answer import", True),
        ("decide import answer", True),
        ("decide import withdraw", True),
        ("decide import import", True),
    ],
)
def test_undoing_unflags_a_decision_unless_other_answers_changed(
    project, owner, client_of, ingest, history, stays_flagged
):
    item = add_item(project, "Zorp is fine", answers={"ana": "positive", "bo": "negative"}, post_id="1")
    client, queue, names = client_of(owner), "/p/study/agreement/adjudicate/", count()
    steps = {
        "decide": lambda: client.post(f"{queue}{item.pk}/", {"label": "neutral"}),
        "answer": lambda: answer(item, "ana", "neutral"),
        "withdraw": lambda: withdraw_judgment(project, item.pk, project.annotators.get(name="bo")),
        "import": lambda: ingest(f"id,target,annotator,label\n1,Zorp,coder {next(names)},positive\n"),
    }
    for step in history.split():
        steps[step]()
    assert client.get(queue, {"show": "flagged"}).context["page"].rows == [item]
    undo(project.imports.earliest("pk"))
    assert client.get(queue, {"show": "flagged"}).context["page"].rows == ([item] if stays_flagged else [])


def test_no_undo_once_someone_has_labelled(project, ingest):
    ingest("text,target\nZorp,Zorp\n")
    answer(project.items.get(), "ana", "neutral")
    with pytest.raises(UserError, match="has labelled"):
        undo(project.imports.get())
    assert project.judgments.count() == 1


def test_no_undo_of_tweets_that_a_later_file_also_brought(project, ingest):
    ingest("text\none\n")
    ingest("text\none\n")
    assert obstacle(project.imports.earliest("pk")) == ""
    ingest("text\none\ntwo\n")
    assert "Undo that import first" in obstacle(project.imports.earliest("pk"))


def test_no_undo_of_items_that_a_later_file_labelled(project, ingest):
    ingest("id,text\n1,Zorp is fine\n")
    for name in ("ana", "bo"):
        ingest(f"id,target,label,annotator\n1,Zorp,neutral,{name}\n")
    _, anas, bos = project.imports.order_by("pk")
    with pytest.raises(UserError, match="Undo that import first"):
        undo(anas)
    assert project.judgments.count() == 2
    undo(bos)
    undo(anas)
    assert (project.tweets.count(), project.items.count()) == (1, 0)


def test_a_file_uploaded_first_and_imported_second_is_the_later_one(project, ingest):
    labels = store_upload(project, SimpleUploadedFile("labels.csv", b"id,target,label\n1,Zorp,neutral\n"))
    ingest("id,text\n1,Zorp is fine\n")
    start_import(labels, [], "")
    run_queued_jobs()
    with pytest.raises(UserError, match="Undo that import first"):
        undo(project.imports.latest("pk"))
    assert project.judgments.count() == 1


def test_marks_of_an_undone_import_do_not_come_back(project, ingest):
    for words in ([], [[0, 4]], [[8, 12]]):
        ingest([{"id": "1", "text": "Zorp is fine", "annotator": "ana", "words": words}])
    first, second, third = project.imports.order_by("pk")
    undo(second)
    undo(third)
    assert project.marks.values_list("source", "words").get() == (first.pk, [])


def test_undoing_leaves_the_write_lock_free_and_for_longer_while_people_label(project, ingest, monkeypatch):
    add_batch(project, 1)
    ingest("text\na\nb\n", "text\nc\nd\n")
    pauses = []
    monkeypatch.setattr(erasing, "CHUNK", 1)
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=count(0, 0.25).__next__, sleep=pauses.append))
    undo(project.imports.latest("pk"))
    Desk(project, "ana").deal()
    undo(project.imports.latest("pk"))
    assert pauses == ([0.05, 0.05, 0.25, 0.25] if connection.vendor == "sqlite" else [])


def test_erasing_takes_retweets_labels_and_search_entries_too(project, ingest, owner, client_of):
    rows = [
        {"id": "1", "text": WHOLE, "author": "Ana", "label": "negative", "words": [[0, 4]]},
        {"id": "2", "text": CUT, "author": "bo"},
        {"id": "3", "text": WHOLE, "author": "cy", "retweet_of": "1"},
        {"id": "4", "text": "By id", "author": "cy"},
        {"id": "5", "text": "Stays", "author": "cy", "reply_to": "1"},
        {"id": "1", "text": "A rejected copy", "author": "Ana"},
    ]
    ingest(rows)
    doomed, told = set(project.tweets.exclude(post_id="5").values_list("pk", flat=True)), []

    def listen(tweet_ids, **kwargs):
        told.append(set(tweet_ids))

    erasing.erased.connect(listen)
    client, form = client_of(owner), {"ids": "4, 99", "authors": "@ana"}
    assert "Erase 4 tweets" in client.post("/p/study/corpus/erase/", form | {"confirmed": 3}).text
    assert run_queued_jobs() == []
    client.post("/p/study/corpus/erase/", form | {"confirmed": 4})
    run_queued_jobs()
    assert told == [doomed]
    assert (project.tweets.get().text, project.judgments.count(), project.marks.count()) == ("Stays", 0, 0)
    assert not CorpusFilter(project, {"q": "junk"}).tweets().exists()
    assert project.imports.get().rejected_rows.get().content == ""


def test_an_erased_tweet_goes_from_every_version_of_the_guidelines(project, ingest, owner, client_of):
    ingest("id,text,target\n1,Zorp *is* private,Zorp\n2,Zorp stays,Zorp\n")
    for item in project.items.order_by("pk"):
        add_example(item, "neutral")
    client_of(owner).post("/p/study/corpus/erase/", {"ids": "1", "confirmed": 1})
    run_queued_jobs()
    texts = "".join(project.guidelines.values_list("text", flat=True))
    assert ("private" in texts, texts.count("This tweet was erased"), texts.count("Zorp stays")) == (False, 2, 1)


@pytest.mark.parametrize("made_by", ["draw", "search", "file"])
def test_a_batch_s_methods_say_what_was_chosen_and_what_was_erased_since(project, ingest, owner, client_of, made_by):
    rows = [{"id": str(number), "text": f"Zorp {number}", "target": "Zorp", "label": "neutral"} for number in range(4)]
    ingest(rows, sample="random" if made_by == "file" else "")
    if made_by == "draw":
        draw_random(project, 4)
    elif made_by == "search":
        batch_of_search(project, project.items.all(), name="Search")
    client, page = client_of(owner), f"/p/study/label/batches/{project.batches.get().pk}/"
    assert "later deleted" not in client.get(page).context["methods"]
    client.post("/p/study/corpus/erase/", {"ids": "1", "confirmed": 1})
    run_queued_jobs()
    methods = client.get(page).context["methods"]
    assert methods.startswith("We selected 4 items" if made_by == "search" else "We drew 4 items")
    assert "Of these items, 1 was later deleted, which left 3." in methods
