import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from annotate.projects.lifecycle import create_project
from classify.models import Run
from classify.training import runs
from graph.models import Change, Summary
from graph.stored import StoredRecord
from jobs import running
from jobs.errors import Cancelled, Interrupted
from tests.building import add_item, add_tweet, answer, run_queued_jobs
from tests.graph.conftest import command, ingest_authors


def prediction(item):
    return item.project.runs.visible().first().predictions.get(item=item)


def test_predict_makes_a_text_run_and_a_relaxed_run_that_is_better(trained, turned):
    result = command("predict", trained.name)
    relaxed, text = trained.runs.visible()
    assert (relaxed.base, result["items"]) == (text, 63)
    assert result["changed"] == relaxed.changed_count == text.changes.count() > 0
    assert (prediction(turned).text_label, prediction(turned).label) == ("neutral", "negative")
    gain = relaxed.scores["accuracy"]["value"] - text.scores["accuracy"]["value"]
    assert text.graph.gain["accuracy"]["value"] == pytest.approx(gain)
    assert gain > 0.1

    assert command("predict", trained.name, "--no-graph") == {"items": 63, "changed": 0}
    assert trained.runs.visible().first().base is None


def test_an_items_own_label_never_reaches_it_even_through_a_copy(trained):
    item = trained.items.get(tweet__text="Well, that is Zorp neg0d")
    add_item(trained, item.tweet.text, answers={"ana": "negative"}, author="neg0", group_key=item.tweet.group_key)
    fields = {"group_key": item.tweet.group_key, "retweet_of": item.tweet.post_id, "is_retweet": True}
    retweet = add_item(trained, f"RT @neg0: {item.tweet.text}", **fields)
    command("predict", trained.name)
    before = prediction(item).probabilities

    for copy in trained.items.filter(tweet__text=item.tweet.text):
        answer(copy, "ana", "positive")
    command("predict", trained.name)
    assert prediction(item).probabilities == pytest.approx(before, abs=1e-9)
    assert prediction(retweet).label == "positive"


def test_a_test_label_is_never_evidence(trained, turned):
    batch = trained.batches.create(name="Test", is_test=True)
    for item in trained.items.filter(tweet__author="cy").exclude(pk=turned.pk):
        batch.entries.create(item=item, position=item.pk)
    command("predict", trained.name)
    before = prediction(turned).probabilities
    for entry in batch.entries.all():
        answer(entry.item, "ana", "positive")
    command("predict", trained.name)
    assert prediction(turned).probabilities == before


def test_context_is_classified_but_never_counted(trained):
    item = add_item(trained, "Zorp opens on Monday")
    add_tweet(trained, "What a dreadful idea", reply_to=item.tweet.post_id, is_context=True)
    assert command("predict", trained.name)["items"] == trained.items.count() == 61
    summary = Summary.objects.get()
    assert (summary.context_count, summary.families["reply"]["items"]) == (1, 1)
    assert StoredRecord(summary.run).text[-1].argmax() == 2


def test_a_borrowed_model_brings_its_relaxation_and_keeps_it(trained, tmp_path):
    other = create_project("Other")
    ingest_authors(other, tmp_path, {"kim": "positive", "lee": "negative"}, labelled=False)
    doubtful = other.items.filter(tweet__text__startswith="Well").order_by("tweet__author")
    command("predict", other.name, "--model-from", trained.name)
    assert [prediction(item).label for item in doubtful] == ["positive", "negative"]
    trained.models.all().delete()
    assert command("predict", other.name)["changed"] > 0


def test_what_cannot_be_classified_is_said_in_a_sentence(trained):
    empty = create_project("Empty")
    with pytest.raises(CommandError, match="has no model"):
        command("predict", empty.name)
    with pytest.raises(CommandError, match="has no items"):
        command("predict", empty.name, "--model-from", trained.name)


def stop_once(monkeypatch, error):
    derive = runs.derive

    def stop(*arguments):
        derive(*arguments)
        monkeypatch.setattr(runs, "derive", derive)
        raise error

    monkeypatch.setattr(runs, "derive", stop)


def start(project):
    running.start("graph.classifying.classify", project.pk, "", project_id=project.pk, model_id=project.models.get().pk)


def test_a_job_shows_nothing_until_it_ends_and_resumes_with_the_same_answers(trained, turned, monkeypatch):
    stop_once(monkeypatch, Interrupted)
    start(trained)
    with pytest.raises(Interrupted):
        run_queued_jobs()
    assert not trained.runs.visible()
    for item in trained.items.filter(tweet__author="cy"):
        answer(item, "ana", "positive")
    [result] = run_queued_jobs()
    assert (Run.objects.count(), Change.objects.count()) == (2, result["changed"])
    assert prediction(turned).label == Change.objects.get(item=turned).new == "negative"


def test_a_cancelled_job_leaves_nothing(trained, monkeypatch):
    stop_once(monkeypatch, Cancelled)
    start(trained)
    with pytest.raises(Cancelled):
        run_queued_jobs()
    assert not Run.objects.exists() and not Change.objects.exists()
    assert default_storage.listdir(f"projects/{trained.pk}/runs") == ([], [])
