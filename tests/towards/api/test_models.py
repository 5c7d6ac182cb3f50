"""Models, runs, predictions, the graph and shares, against what the commands say."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotate.models import Item, Project
from classify.results import opening, stored
from jobs.models import Job
from tests.building import add_item, run_queued_jobs
from tests.towards.world import FIRST_TWEET_ID


@pytest.fixture
def model(world):
    return f"models/{world.ids['model_id']}/"


def test_an_empty_project_says_what_is_missing(api):
    assert "label" in api.post("models/", 422, kind="paper")["message"]
    assert "Train one first" in api.post("runs/", 422)["message"]
    assert "Classify it first" in api.get("graph/", 422)["message"]
    assert api.get("models/comparison/")["models"] == []
    api.get("word-model/", 422)


def test_a_model_is_trained_with_a_lexicon_compared_and_run_without_the_graph(full):
    lexicon = SimpleUploadedFile("clues.tff", b"type=strongsubj len=1 word1=love pos1=verb priorpolarity=positive\n")
    trained = full.result(full.upload("models/", 202, kind="paper", seed=3, lexicon=lexicon))
    newest, older = full.rows("models/")
    assert (newest["seed"], newest["card"]["lexicon"]) == (3, "clues.tff")
    assert newest["scores"]["accuracy"]["value"] == trained["accuracy"]
    full.result(full.post("models/comparison/"))
    assert [row["model"] for row in full.get("models/comparison/")["models"]] == [newest["id"], older["id"]]

    job = full.post("runs/", relaxation=None)
    assert "cannot be deleted while" in full.delete(f"models/{older['id']}/", 422)["message"]
    assert full.result(job)["items"] == 36
    full.delete(f"models/{older['id']}/")
    assert [(run["model"], run["base"]) for run in full.rows("runs/")] == [(newest["id"], None)]
    full.get("graph/", 422)


def test_given_texts_are_classified_by_a_model_and_by_its_downloaded_copy(full, model):
    texts = [{"text": " I love zorp", "target": "ZORP"}, {"text": "I hate Blix", "target": "Blix"}]
    found = full.post(f"{model}classify/", texts=texts)["results"]
    assert [(row["target"], row["mentions"], row["label"]) for row in found] == [
        ("Zorp", [[8, 12]], "positive"),
        ("Blix", [[7, 11]], "negative"),
    ]
    full.post(f"{model}classify/", 400, texts=texts * 51)
    full.upload("models/upload/", 422, file=SimpleUploadedFile("model.zip", b"no model"))
    full.result(full.upload("models/upload/", file=SimpleUploadedFile("model.zip", full.get(f"{model}download/"))))
    assert full.post(f"models/{full.rows('models/')[0]['id']}/classify/", texts=texts)["results"] == found


def test_a_checkpoint_that_is_none_fails_its_job_with_the_reason(full, tmp_path):
    job = full.post("models/checkpoint/", checkpoint=str(tmp_path))
    with pytest.raises(ValueError, match=tmp_path.name):
        run_queued_jobs()
    failed = full.get(f"jobs/{job['id']}/")
    assert (failed["state"], tmp_path.name in failed["error"]) == ("failed", True)


def test_a_model_picks_a_batch_of_unlabelled_items(full):
    picked = full.result(full.post("batches/picked/", size=2))
    assert [entry["item"]["answer_count"] for entry in full.rows(f"batches/{picked['batch']}/items/")] == [0, 0]


def test_predictions_are_those_of_the_export_and_leave_labels_blind(world, full):
    listed = full.rows(f"runs/{world.ids['run_id']}/predictions/")
    exported = [json.loads(line) for line in full.get("export/", what="predictions").splitlines()]
    fields = ("text_label", "label", "p_positive", "p_neutral", "p_negative")
    assert [(row["tweet"]["id"], *map(row.get, fields)) for row in listed] == [
        (row["id"], *map(row.get, fields)) for row in exported
    ]
    assert listed[0]["tweet"]["id"] == str(FIRST_TWEET_ID)
    assert not Item.objects.filter(model_shown=True).exists()


def test_an_explanation_adds_up_to_the_prediction(world, full):
    changed = {row["item"]: row for row in full.rows(f"runs/{world.ids['run_id']}/predictions/", changed="true")}
    changes = full.rows("graph/changes/")
    assert changed
    assert {row["item"] for row in changes} == set(changed)
    assert full.get("graph/")["families"]["author"]["items"] == 36

    item = changes[0]["item"]
    found = full.get(f"graph/items/{item}/")
    assert (found["text_label"], found["label"]) == (changed[item]["text_label"], changed[item]["label"])
    assert found["rounds"][-1]["p_positive"] == pytest.approx(changed[item]["p_positive"], abs=1e-4)
    pushes = sum(each["push"] for each in found["neighbours"]) + found["other_pushes"]
    assert found["log_odds_before"] + pushes == pytest.approx(found["log_odds_after"])
    assert found["neighbours"][0]["tweet"]["author"] == changes[0]["tweet"]["author"]
    assert Item.objects.get(pk=item).model_shown
    newer = add_item(Project.objects.get(slug="study"), "Zorp at last")
    assert "newer than the run" in full.get(f"graph/items/{newer.pk}/", 422)["message"]


def test_shares_are_those_of_the_command_and_split(world, full):
    call_command("shares", "Study", "--json", stdout=(output := io.StringIO()))
    assert full.get("shares/")["shares"] == [row | {"group": None} for row in json.loads(output.getvalue())["shares"]]
    split = full.get("shares/", target=world.ids["target_id"], by="meta:region")["shares"]
    assert {(row["group"], row["items"]) for row in split} == {(None, 36), ("north", 18), ("south", 18)}
    full.get("shares/", 400, by="day")
    full.get("shares/", 422, target=world.ids["target_id"], by="moon")


def test_shares_of_a_large_run_wait_for_a_job(full, monkeypatch):
    monkeypatch.setattr(opening, "READ_AT_ONCE", 1)
    stored.forget(Project.objects.get(slug="study"))
    assert full.get("shares/", 409)["message"].startswith(f"Job {Job.objects.latest('pk').pk} ")
    run_queued_jobs()
    assert len(full.get("shares/")["shares"]) == 3


def test_the_word_model_is_deleted_trained_and_run(full):
    full.delete("word-model/")
    full.post("word-model/find/", 422)
    full.result(full.post("word-model/"))
    words = full.result(full.post("word-model/find/"))["words"]
    assert full.get("word-model/")["word_count"] == words == len(full.get("export/", what="words").splitlines()) > 0
