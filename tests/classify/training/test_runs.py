import json
from datetime import timedelta
from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotate.projects.lifecycle import create_project
from annotate.storage import delete_folder, files_under, project_path, write_bytes
from classify.models import Model, Prediction, Run
from classify.training import parse_cache, runs
from classify.training.held_out import arrays_of
from classify.training.predicting import examples_of, fold_for, probabilities
from classify.training.stored import load_estimator
from jobs import running, sharing
from jobs.errors import Cancelled, Interrupted, UserError
from jobs.models import Job
from tests.classify.training import studies
from tests.classify.training.stopping import resume, stop_job
from tests.classify.training.studies import command, knows, rows


def classify_and_reverse(progress, *, project_id, model_id):
    """A job whose derived run swaps positive with negative."""
    with runs.drafting(progress):
        text = runs.classify_text(Model.objects.get(pk=model_id), progress)
        item_ids, found = runs.load(text)
        runs.publish(text, runs.derive(text, item_ids, found[:, ::-1], progress))
    return {}


JOB = running.path_of(classify_and_reverse)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(parse_cache, "BATCH", 7)
    monkeypatch.setattr(parse_cache, "SHARD", 4)
    for name, size in [("CHUNK", 7), ("ITEMS_PER_CHUNK", 7), ("SHARD", 4)]:
        monkeypatch.setattr(runs, name, size)


def predict(project, *options):
    command("predict", project.name, "--no-graph", *options)
    return project.runs.visible().first()


def of_post(run, post_id):
    return run.predictions.get(item__tweet__post_id=post_id)


def test_a_run_repeats_the_held_out_answers_and_scores(project, model):
    run = predict(project)
    np.testing.assert_allclose(runs.load(run)[1], arrays_of(model).probabilities)
    model.refresh_from_db()
    assert run.scores.items() <= model.scores.items()
    total = run.totals.get()
    assert (run.item_count, total.positive + total.neutral + total.negative) == (30, 30)


def test_a_later_copy_of_a_training_tweet_is_out_of_fold_too(project, model, ingest):
    ingest([rows(1)[0] | {"id": "copy", "label": None}, *rows(1, start=40, label=None)])
    run = predict(project)
    assert of_post(run, "copy").probabilities == pytest.approx(of_post(run, "p0").probabilities)
    fresh = of_post(run, "p40")
    assert fresh.probabilities == pytest.approx(load_estimator(model).predict_proba(examples_of([fresh.item]))[0])


def test_a_tweet_stays_out_of_fold_when_its_group_changes(project, model, ingest):
    ingest(rows(1, start=40, label=None))
    project.tweets.filter(post_id__in=["p0", "p40"]).update(group_key=1)
    for item in project.items.filter(tweet__group_key=1):
        assert not knows(load_estimator(model, fold_for(model, item)), 0)


def test_any_pair_can_be_asked_in_any_order_and_of_any_fold(project, model, ingest):
    ingest([{"id": "two", "text": "Zorp is wonderful but Blix is dreadful", "target": "Blix"}])
    tweet, zorp, blix = project.tweets.get(post_id="two"), *project.targets.order_by("pk")
    found = probabilities(model, [(tweet.pk, blix.pk), (tweet.pk, zorp.pk), (tweet.pk, blix.pk)])
    assert found.argmax(axis=1).tolist() == [2, 0, 2]
    assert not np.allclose(probabilities(model, [(tweet.pk, zorp.pk)], fold=1), found[1])
    assert tweet.items.count() == 1


def test_a_derived_run_keeps_the_text_label_and_has_its_own_scores(project, model):
    running.run_here(JOB, project.pk, "Classifying", project_id=project.pk, model_id=model.pk)
    derived, text = project.runs.visible()
    assert (derived.base, derived.number, text.number) == (text, 1, 1)
    assert (of_post(derived, "p0").text_label, of_post(derived, "p0").label) == ("positive", "negative")
    assert derived.changed_count == text.predictions.exclude(label="neutral").count() > 0
    assert derived.scores["accuracy"]["value"] < 0.4 < text.scores["accuracy"]["value"]


@pytest.mark.parametrize("stage", ["Classifying", "Saving the labels"])
def test_a_killed_run_is_never_shown_and_resumes_without_duplicates(project, model, ingest, stage):
    job = stop_job(project, JOB, Interrupted, stage, after=10, model_id=model.pk)
    written = set(Prediction.objects.values_list("pk", flat=True))
    assert len(written) % 30 and not project.runs.visible().exists()
    ingest(rows(2, start=50))
    resume(job)
    resume(job)
    assert [run.predictions.count() for run in project.runs.visible()] == [30, 30]
    assert written < set(Prediction.objects.values_list("pk", flat=True))


def test_the_labels_are_the_same_whoever_takes_which_chunks(project, model):
    alone = runs.load(predict(project))
    for kept in (f"{model.folder}/answers", project_path(project.pk, "parses")):
        delete_folder(kept)
    job = stop_job(project, JOB, Interrupted, "Classifying", model_id=model.pk)
    job.refresh_from_db()
    job.chunks.filter(pk__in=list(job.chunks.order_by("pk").values_list("pk", flat=True))[::2]).update(is_taken=True)
    sharing.help_with(job)
    assert 0 < Prediction.objects.filter(run__job_id=job.pk).count() < 30
    resume(job)
    np.testing.assert_equal(runs.load(project.runs.visible().first().base), alone)


def test_a_helper_with_another_parser_or_a_disowned_draft_writes_nothing(project, model, monkeypatch):
    job = stop_job(project, JOB, Interrupted, "Classifying", model_id=model.pk)
    job.refresh_from_db()
    Run.objects.update(job_id=None)
    with pytest.raises(Interrupted):
        sharing.help_with(job)
    monkeypatch.setenv("TOWARDS_SPACY_PIPELINE", "another")
    with pytest.raises(UserError, match="another parser"):
        sharing.help_with(job)
    assert not Prediction.objects.exists()


@pytest.mark.parametrize("stop", [Cancelled, OSError])
def test_a_cancelled_or_failed_run_leaves_nothing_and_harms_no_other(project, model, stop):
    earlier = predict(project)
    stop_job(project, JOB, stop, "Saving the labels", after=10, model_id=model.pk)
    assert (Run.objects.get(), Prediction.objects.count()) == (earlier, 30)


def test_old_runs_make_way_with_their_files_but_a_draft_waits_for_its_job(project, model):
    job = stop_job(project, JOB, Interrupted, "Classifying", after=10, model_id=model.pk)
    first = predict(project)
    write_bytes(f"{first.folder}/notes", b"")
    for _ in range(3):
        predict(project)
    assert [run.number for run in project.runs.visible()] == [4, 3, 2]
    assert not list(files_under(first.folder)) and project.runs.filter(job_id=job.pk).exists()
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(days=2))
    predict(project)
    assert (project.runs.count(), Prediction.objects.count()) == (3, 90)


def test_models_and_runs_are_numbered_on_from_before_the_upgrade(project, model):
    for _ in range(2):
        predict(project)
    project.numberings.all().delete()
    import_module("classify.migrations.0002_numbering").continue_models_and_runs(apps, None)
    command("train", project.name, "--model", "paper")
    run = predict(project)
    assert (run.model.number, run.number) == (2, 3)


def test_classifying_again_asks_only_about_what_changed(project, model, monkeypatch):
    before = predict(project)
    project.items.filter(tweet__post_id="p0").update(spans=[])
    asked, kind = [], type(load_estimator(model))
    predict_proba = kind.predict_proba
    monkeypatch.setattr(kind, "predict_proba", lambda self, given: asked.extend(given) or predict_proba(self, given))
    is_same = (runs.load(predict(project))[1] == runs.load(before)[1]).all(axis=1)
    assert [example.spans for example in asked] == [[]]
    assert is_same.tolist() == [False] + [True] * 29


def test_a_borrowed_model_is_scored_here_and_outlives_its_source(project, model, tmp_path):
    other = create_project("Other")
    studies.ingest(other, tmp_path, rows(1) + rows(5, start=40) + rows(3, start=50, label=None))
    for _ in range(4):
        run = predict(other, "--model-from", project.name)
    assert (run.item_count, run.model.borrowed_from, run.model.scores["items"]) == (9, "Study", 6)
    assert other.models.count() == 3 and not run.model.held_out.trained_on().exists()
    assert not knows(load_estimator(run.model, fold_for(run.model, other.items.get(tweet__post_id="p0"))), 0)
    delete_folder(project_path(project.pk))
    project.delete()
    assert predict(other).item_count == 9


def test_a_cancelled_borrowing_leaves_no_model(project, model, tmp_path):
    other = create_project("Other")
    studies.ingest(other, tmp_path, rows(3, label=None))
    stop_job(other, "graph.classifying.classify", Cancelled, "Classifying", model_id=model.pk)
    assert not other.models.exists() and not list(files_under(project_path(other.pk, "models")))


def test_missing_files_are_named_as_the_cause(project, model):
    delete_folder(model.folder)
    with pytest.raises(CommandError, match="Model 1's files are missing"):
        predict(project)


def test_the_export_gives_the_newest_run_and_never_the_human_label(project, model, tmp_path):
    path = tmp_path / "predictions.jsonl"
    with pytest.raises(CommandError, match="no predictions yet"):
        call_command("export", project.name, "predictions", output=path)
    running.run_here(JOB, project.pk, "Classifying", project_id=project.pk, model_id=model.pk)
    call_command("export", project.name, "predictions", output=path)
    first, *others = map(json.loads, path.read_text().splitlines())
    assert (first["id"], first["target"], first["text_label"], first["label"]) == ("p0", "Zorp", "positive", "negative")
    assert first["p_negative"] > first["p_positive"] and len(others) == 29
    assert first["p_positive"] + first["p_neutral"] + first["p_negative"] == pytest.approx(1)
