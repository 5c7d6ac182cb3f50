import io

import pytest
from django.core.management import CommandError, call_command

from annotate.judgments import note_model_shown, record_decision
from annotate.storage import files_under, project_path
from classify.models import HeldOut
from classify.training.held_out import arrays_of
from classify.training.predicting import fold_for
from classify.training.stored import folds_of, load_estimator
from jobs.errors import Cancelled, Interrupted
from tests.building import answer
from tests.classify.training.stopping import resume, stop_job
from tests.classify.training.studies import command, knows, rows

TRAIN = "classify.training.train.train"


def test_training_learns_and_reports_held_out_scores(project, ingest):
    ingest(rows())
    result = command("train", project.name, "--model", "paper")
    assert (result["basis"], result["trained_on"], result["scores"]["items"]) == ("all", 30, 30)
    assert result["accuracy"] > 0.8 and result["macro_f1"] > 0.8
    call_command("train", project.name, "--model", "paper", stdout=(out := io.StringIO()))
    assert "Trained model 2 (paper) on 30 labels.\nScored on 30 from all labels, out of fold" in out.getvalue()
    second, first = project.models.visible()
    assert (arrays_of(first).probabilities == arrays_of(second).probabilities).all()


def test_labels_that_can_only_be_memorised_score_no_better_than_chance(project, ingest):
    noise = [row | {"text": f"Zorp {row['text'].split()[-1]}"} for row in rows(45)]
    copies = [row | {"id": f"c{row['id']}"} for row in noise]
    retweets = [row | {"id": f"r{row['id']}", "text": f"RT @ana: {row['text']}"} for row in noise]
    ingest(noise + copies + retweets)
    result = command("train", project.name, "--model", "paper")
    assert result["scores"]["groups"] == 45
    assert result["accuracy"] < 0.55


def test_each_item_is_answered_by_an_estimator_that_never_saw_it(project, model):
    for number, item in enumerate(project.items.order_by("pk")):
        assert knows(load_estimator(model), number)
        assert not knows(load_estimator(model, fold_for(model, item)), number)


def test_a_test_items_whole_group_stays_out_of_training(project, ingest):
    first, second, third = test = rows(3, start=100)
    relatives = [
        first | {"id": "copy"},
        second | {"id": "retweet", "text": f"RT @ana: {second['text']}"},
        third | {"target": "Blix"},
    ]
    ingest(rows() + relatives, "random")
    ingest(test, "test")
    result = command("train", project.name, "--model", "paper")
    assert (result["basis"], result["scores"]["items"], result["trained_on"], result["kept_for_test"]) == (
        "test",
        3,
        30,
        6,
    )
    model = project.models.get()
    assert model.held_out.filter(fold=HeldOut.TEST).count() == 6
    assert not any(knows(load_estimator(model, fold), number) for fold in folds_of(model) for number in (100, 101, 102))


def test_without_a_test_set_only_random_samples_are_scored_and_by_their_chance(project, ingest):
    ingest(rows() + rows(48, start=30, label=None))
    ingest(rows(6, start=78), "random")
    result = command("train", project.name, "--model", "paper")
    assert (result["basis"], result["trained_on"]) == ("random", 36)
    assert list(project.models.get().held_out.scored().values_list("weight", flat=True)) == pytest.approx([84 / 6] * 6)


def test_a_correction_that_a_model_prompted_feeds_training_only(project, model):
    corrected, dismissed = project.items.filter(final_label="positive")[:2]
    note_model_shown([corrected.pk, dismissed.pk])
    judge = project.annotators.create(name="judge")
    record_decision(project, corrected.pk, judge, "negative")
    record_decision(project, dismissed.pk, judge, "not_about_target")
    result = command("train", project.name, "--model", "paper")
    assert (result["labels"], result["scores"]["items"]) == ({"positive": 8, "neutral": 10, "negative": 11}, 30)
    labels = {
        pk: tuple(both)
        for pk, *both in project.models.visible()[0].held_out.values_list("item", "training_label", "scoring_label")
    }
    assert (labels[corrected.pk], labels[dismissed.pk]) == (("negative", "positive"), ("", "positive"))
    assert model.held_out.get(item=corrected).training_label == "positive"


def test_what_is_left_out_or_in_another_language_is_said_first(project, ingest):
    ingest(rows() + rows(2, start=30, label="cannot_tell", lang="fr") + rows(1, start=32, lang="en-GB"))
    answer(project.items.get(tweet__post_id="p0"), "ana", "negative")
    result = command("train", project.name, "--model", "paper", stderr=(said := io.StringIO()))
    assert (result["left_out"], result["other_language"]) == ({"cannot_tell": 2, "no_final_label": 1}, 2)
    assert "2 labelled “cannot tell”, 1 whose answers give no final label" in said.getvalue()
    assert "2 items are known not to be in English" in said.getvalue()


@pytest.mark.parametrize(
    ("records", "sentence"),
    [
        (rows(3, label=None), "at least 10 different tweets .* has none"),
        (rows(5), "at least 10 different tweets .* has 5"),
        ([row | {"id": f"{copy}{row['id']}"} for row in rows(6) for copy in "abc"], "has 6"),
        (rows(20, labels=["neutral"]), "Every label is neutral, .* labelled positive or negative"),
        (rows(20, labels=["neutral", "positive"]) + rows(1, 20, ["negative"]), "Only one tweet is labelled negative"),
    ],
)
def test_too_little_to_train_on_is_said_in_a_sentence(project, ingest, records, sentence):
    ingest(records)
    with pytest.raises(CommandError, match=sentence):
        command("train", project.name, "--model", "paper")
    assert not project.models.exists()


def test_two_labels_are_enough(project, ingest):
    ingest(rows(12, labels=["positive", "negative"]))
    assert command("train", project.name, "--model", "paper")["scores"]["classes"]["neutral"]["items"] == 0


def test_a_lexicon_is_kept_in_the_model(project, ingest, tmp_path):
    ingest(rows())
    (path := tmp_path / "clues.tff").write_text("type=strongsubj word1=superb priorpolarity=positive")
    assert command("train", project.name, "--model", "paper", "--lexicon", str(path))["lexicon"] == "clues.tff"
    path.unlink()
    assert list(load_estimator(project.models.get()).lexicon) == ["superb"]
    with pytest.raises(CommandError, match="Cannot read the lexicon"):
        command("train", project.name, "--model", "paper", "--lexicon", str(path))


@pytest.mark.parametrize("stop", [Cancelled, KeyboardInterrupt, OSError])
def test_a_stopped_training_leaves_no_model(project, ingest, stop):
    ingest(rows())
    stop_job(project, TRAIN, stop, "Saving the model", kind="paper")
    assert not project.models.exists() and not HeldOut.objects.exists()
    assert not list(files_under(project_path(project.pk, "models")))


def test_a_killed_training_shows_nothing_and_then_makes_one_model(project, ingest):
    ingest(rows())
    job = stop_job(project, TRAIN, Interrupted, "Saving the model", kind="paper")
    assert project.models.exists() and not project.models.visible().exists()
    assert resume(job) == resume(job)
    assert (project.models.get().is_visible, HeldOut.objects.count()) == (True, 30)
