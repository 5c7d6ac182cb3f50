import io
import json
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command

from annotate.files.erasing import erase_tweets
from annotate.projects.lifecycle import create_project
from annotate.storage import files_under, project_path
from classify import encoder
from classify.training import parse_cache
from classify.words import finding, marked
from classify.words.finder import Finder
from classify.words.models import FoundWords, WordModel
from classify.words.starting import TRAIN
from jobs import running
from jobs.errors import Cancelled, Interrupted
from tests.classify.training import studies
from tests.classify.training.stopping import resume, stop_job
from tests.classify.training.studies import command
from tests.classify.words.reviews import MARKED, reviews


@pytest.fixture
def exported(tmp_path):
    """Each row of `export words`, with the word that it points to."""

    def rows(project):
        call_command("export", project.name, "words", "--output", str(path := tmp_path / "words.jsonl"))
        texts = dict(project.tweets.values_list("post_id", "text"))
        found = map(json.loads, path.read_text().splitlines())
        return [row | {"word": texts[row["id"]][row["start"] : row["end"]]} for row in found]

    return rows


def test_training_learns_from_marks_alone_and_scores_each_part_of_speech(ingest, train):
    ingest(reviews(80))
    result = train()
    assert (result["is_lexicon"], result["trained_on"], result["basis"]) == (False, 80, "all")
    assert min(result["precision"], result["recall"], result["f1"]) > 0.9 > result["lexicon_f1"]
    assert all(result["scores"][part]["f1"]["value"] > 0.8 for part in ("noun", "verb", "adjective"))
    assert "without an encoder" in result["note"]


def test_marks_that_follow_no_rule_score_low(ingest, train):
    """Each year occurs in one tweet and its five copies, so a model that saw a copy would know the answer."""
    years = [row | {"words": [[len(row["text"]) - 4, len(row["text"])]][: n % 2]} for n, row in enumerate(reviews(60))]
    ingest([row | {"id": f"{row['id']}-{copy}"} for row in years for copy in range(6)])
    assert train()["f1"] < 0.8


@pytest.mark.parametrize("fields", [{}, {"target": "Zorp", "label": "neutral"}])
def test_a_test_file_is_scored_and_never_trained_on(ingest, train, fields):
    ingest(reviews(60))
    held_out = [{"text": f"Zorp has a zebra in {1950 + n}", "words": [[11, 16]]} | fields for n in range(30)]
    ingest(held_out, sample="test")
    ingest([row | {"words": [[11, 15]]} for row in held_out])
    ingest([{"id": "copy", "text": held_out[0]["text"], "words": []}])
    result = train()
    assert (result["basis"], result["trained_on"], result["scored_on"]) == ("test", 60, 30)
    assert result["recall"] == 0


def test_a_word_counts_if_half_of_those_asked_marked_it(ingest, train):
    marks = {"ana": [[0, 4], [5, 9]], "bo": [[0, 2], [10, 14]], "cy": [[5, 9]], "di": []}
    ingest([{"id": "1", "text": "Zorp Blix Quil", "annotator": name, "words": words} for name, words in marks.items()])
    assert train()["scores"]["all"]["marked"] == 2


@pytest.mark.parametrize(("rows", "has"), [([], "none"), ([{"text": "Zorp is awful"}], "none"), (reviews(6), "6")])
def test_with_too_few_marks_the_lexicon_stands_in_and_says_so(project, ingest, no_encoder, rows, has):
    if rows:
        ingest(rows)
    call_command("train", project.name, "--model", "words", stdout=(out := io.StringIO()), stderr=io.StringIO())
    assert out.getvalue().startswith("Matches with the VADER lexicon stand in for a word model.")
    assert f"20 different tweets, and this project has {has}." in out.getvalue()


def test_the_stand_in_uses_the_given_lexicon(project, ingest, train, exported, tmp_path):
    (clues := tmp_path / "clues.tff").write_text("type=strongsubj word1=shoddy priorpolarity=negative\n")
    ingest([{"id": "1850000000000000001", "text": "🇫🇷👍🏽 Zorp is shoddy and awful"}])
    result = train("--lexicon", str(clues))
    assert (result["is_lexicon"], result["lexicon"], result["f1"]) == (True, "clues.tff", None)
    assert command("predict", project.name) == {"items": 0, "changed": 0, "words": 1, "words_from": "lexicon"}
    assert exported(project) == [{"id": "1850000000000000001", "start": 13, "end": 19, "score": 1, "word": "shoddy"}]


def test_an_encoder_that_the_user_named_must_load(project, ingest, train, monkeypatch, tmp_path):
    ingest(reviews(40))
    (folder := tmp_path / "mine").mkdir()
    monkeypatch.setenv(encoder.SETTING, str(folder))
    with pytest.raises(CommandError, match="mine has no"):
        train()
    assert not project.word_models.exists()


def test_past_the_limit_training_takes_a_sample(ingest, train, monkeypatch):
    ingest(reviews(80))
    monkeypatch.setattr(marked, "MOST_CHARACTERS", 2000)
    result = train()
    assert result["marked"] == 80 > result["trained_on"] > 40


def test_the_export_holds_the_models_words_and_not_peoples(project, applied, exported):
    rows = exported(project)
    assert len(rows) == applied.word_count
    assert {row["word"] for row in rows} == MARKED
    assert [row["word"] for row in rows if row["id"] == "slip"] == ["shoddy"]
    assert all(applied.card["threshold"] - 0.001 <= row["score"] < 1 for row in rows)


def test_there_is_nothing_to_export_before_a_run(project, ingest, train, exported):
    ingest(reviews(3))
    train()
    with pytest.raises(CommandError, match="no predicted words yet"):
        exported(project)


def test_a_second_run_reads_only_the_new_tweets(project, applied, ingest):
    ingest([{"id": "new", "text": "Zorp moved the sublime table", "target": "Zorp"}])
    with patch.object(Finder, "find", autospec=True, side_effect=Finder.find) as find:
        assert command("predict", project.name)["words"] == applied.word_count + 1
    assert [parse.text for call in find.call_args_list for parse in call.args[1]] == ["Zorp moved the sublime table"]


def test_the_old_words_stay_until_an_interrupted_run_has_resumed(project, applied, train, monkeypatch):
    monkeypatch.setattr(parse_cache, "BATCH", 20)
    monkeypatch.setattr(parse_cache, "SHARD", 10)
    train("--seed", "1")
    newer = project.word_models.visible().first()
    job = stop_job(project, "classify.words.finding.find", Interrupted, finding.TITLE, after=20, model_id=newer.pk)
    assert project.word_models.applied() == applied
    assert 0 < newer.found.count() < 81
    resume(job)
    assert list(project.word_models.all()) == [newer] == [project.word_models.applied()]
    assert FoundWords.objects.count() == 81
    assert len(list(files_under(project_path(project.pk, "words")))) == len(list(files_under(newer.folder))) > 0


def test_cancelled_training_leaves_the_last_model_alone(project, applied):
    stop_job(project, TRAIN, Cancelled, "Fitting and scoring", after=2)
    assert list(project.word_models.all()) == [applied]


def test_another_project_borrows_the_model_and_outlives_it(project, applied, tmp_path, exported):
    other = create_project("Other")
    studies.ingest(other, tmp_path, [{"id": "1", "text": "Blix opened the annual fiasco"}])
    for _ in range(2):
        command("predict", other.name, "--model-from", project.name)
    WordModel.objects.filter(project=project).delete()
    assert command("predict", other.name)["words"] == 1
    assert [row["word"] for row in exported(other)] == ["fiasco"]
    assert list(other.word_models.values_list("borrowed_from", "scores")) == [("Study", {})]


def test_totals_count_tweets_and_forget_the_erased(project, applied):
    with_word = list(project.tweets.filter(text__contains="shoddy").values_list("pk", flat=True))
    assert applied.totals.get(word="shoddy").tweets == len(with_word)
    running.run_here(erase_tweets, project.pk, "Erasing", project_id=project.pk, tweet_ids=with_word)
    assert set(applied.totals.values_list("word", flat=True)) == MARKED - {"shoddy"}
    assert project.word_models.get().tweet_count == 81 - len(with_word)
