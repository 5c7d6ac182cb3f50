import shutil

import pytest

from annotate.files.erasing import erase_tweets
from annotate.projects.lifecycle import create_project
from classify.training.overview import overview
from jobs.running import run_here
from tests.building import run_queued_jobs
from tests.classify.networks.tiny import checkpoint_in
from tests.classify.training import studies
from tests.classify.training.studies import command, rows


def test_all_models_are_scored_on_the_same_items(project, model, ingest, tmp_path, owner, client_of):
    ingest(rows(24, start=30), "test")
    always_positive = checkpoint_in(tmp_path / "theirs", ["positive", "neutral", "negative"], {}, [1, 0, 0])
    command("train", project.name, "--checkpoint", always_positive)
    before = overview(project).standings
    assert [bool(row) for _, row in before.rows] == [True, False] and not before.is_complete

    client_of(owner).post("/p/study/models/compare/")
    run_queued_jobs()
    after = overview(project).standings
    (_, worse), (_, better) = after.rows
    assert (after.items, after.best, after.is_complete) == (24, model, True)
    assert (worse["accuracy"]["value"], better["accuracy"]["value"]) == (1 / 3, 1)
    assert "a clear gap" in client_of(owner).get("/p/study/models/").text and model.card["speed"] > 0

    ingest(rows(3, start=60))
    command("train", project.name, "--model", "paper")
    assert overview(project).standings.is_complete


@pytest.mark.parametrize("kept", [12, 0])
def test_the_comparison_follows_an_erasure(project, model, kept):
    gone = list(project.tweets.order_by("pk").values_list("pk", flat=True)[kept:])
    run_here(erase_tweets, project.pk, "", project_id=project.pk, tweet_ids=gone)
    standings = overview(project).standings
    [(model, row)] = standings.rows
    assert (standings.items, standings.is_complete) == (kept, True)
    assert (row or {}).get("accuracy") == model.scores.get("accuracy")


def test_a_model_that_cannot_answer_is_named_and_the_others_are_scored(
    project, model, ingest, tmp_path, owner, client_of
):
    source = checkpoint_in(tmp_path / "theirs", ["positive", "negative"], {}, [1, 0])
    command("train", project.name, "--checkpoint", source)
    shutil.rmtree(source)
    ingest(rows(6, start=30))
    client_of(owner).post("/p/study/models/compare/")
    assert run_queued_jobs() == [{"models": 1}] and overview(project).standings.best == model
    assert f"Model 2 could not be scored. {source} is neither" in client_of(owner).get("/p/study/models/").text


def test_a_borrowed_model_joins_the_comparison(project, model, tmp_path):
    studies.ingest(other := create_project("Other"), tmp_path, rows(9))
    command("predict", other.name, "--model-from", project.name)
    assert overview(other).standings.is_complete
