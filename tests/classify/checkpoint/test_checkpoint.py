import json
import re
from pathlib import Path

import pytest
from django.core.management import CommandError
from tokenizers import Tokenizer, normalizers

from annotate.labels import SENTIMENTS
from classify.checkpoint.classes import meanings
from classify.checkpoint.estimator import CheckpointModel
from classify.errors.learning_curve import why_no_curve
from classify.training.describing import methods
from classify.training.stored import folds_of, load_estimator
from jobs.errors import UserError
from tests.building import run_queued_jobs
from tests.classify.networks import tiny
from tests.classify.training.studies import command, rows
from tests.needs import lacking

CASES = ["Zorp is superb", "Zorp is a shop", "Zorp is awful"]


def said(source, texts=CASES):
    probabilities = CheckpointModel(source).fit([], []).predict_proba([tiny.example(text) for text in texts])
    return tuple(SENTIMENTS[code] for code in probabilities.argmax(axis=1))


def test_classes_are_mapped_by_name_and_not_by_place(tmp_path):
    assert said(tiny.sentiment_checkpoint_in(tmp_path)) == tuple(SENTIMENTS)


def test_an_entailment_checkpoint_is_asked_about_each_side(tmp_path):
    votes = (
        dict.fromkeys(tiny.GOOD, (2, 0)) | dict.fromkeys(tiny.BAD, (-2, 0)) | {"positive": (0, 1), "negative": (0, -1)}
    )
    source = tiny.checkpoint_in(tmp_path, ["not_entailment", "entailment"], votes, [1, 0], product=True)
    assert said(source) == tuple(SENTIMENTS)


@pytest.mark.parametrize(("opening", "ending"), [("superb " * 5, "Zorp"), ("Zorp ", "Zorp"), ("", "it")])
def test_a_long_text_is_read_around_its_target(tmp_path, opening, ending):
    text = f"{opening}{'a ' * 900}{ending} is awful"
    assert said(tiny.sentiment_checkpoint_in(tmp_path), [text]) == ("negative",)


def test_passages_cut_inside_a_character_lose_nothing_at_the_end(tmp_path):
    source = tiny.sentiment_checkpoint_in(tmp_path)
    tokenizer = Tokenizer.from_file(path := str(tmp_path / "tokenizer.json"))
    # Like an emoji to RoBERTa, this is one character and many pieces.
    tokenizer.normalizer = normalizers.Sequence([normalizers.Replace("中", " a" * 9 + " "), tokenizer.normalizer])
    tokenizer.save(path)
    assert said(source, [("Zorp " + "中" * 30 + " ") * 3 + "Zorp is awful"]) == ("negative",)


def test_a_special_token_in_a_tweet_is_only_text(tmp_path):
    source = tiny.checkpoint_in(tmp_path, ["positive", "negative"], {"[SEP]": (0, 1)}, [2.5, 0])
    assert said(source, ["Zorp [SEP] is"]) == ("positive",)


@pytest.mark.parametrize(
    ("names", "given", "refusal"),
    [
        (["LABEL_0", "LABEL_1", "LABEL_2"], "", "LABEL_0, LABEL_1, LABEL_2 do not say what they mean"),
        (["positive", "neutral", "mixed"], "", "do not say"),
        (["positive", "entailment", "negative"], "", "do not say"),
        (["a", "b", "c"], "positive,negative", "has 3 classes .* 2 were named"),
        (["a", "b"], "positive,positive", "do not say"),
    ],
)
def test_classes_that_cannot_be_read_are_refused(names, given, refusal):
    with pytest.raises(UserError, match=refusal):
        meanings({"id2label": {str(place): name for place, name in enumerate(names)}}, given)


def test_unnamed_classes_are_refused_until_mapped_and_no_label_is_needed(project, ingest, tmp_path, owner, client_of):
    ingest(rows(6, label=None))
    source, client = tiny.sentiment_checkpoint_in(tmp_path / "theirs", names=()), client_of(owner)
    client.post("/p/study/models/checkpoint/", {"checkpoint": source})
    with pytest.raises(UserError):
        run_queued_jobs()
    page = client.get("/p/study/models/").text
    assert "do not say what they mean" in page and f'value="{source}"' in page and not project.models.exists()
    client.post("/p/study/models/checkpoint/", {"checkpoint": source, "classes": "positive, negative, neutral"})
    run_queued_jobs()
    assert command("predict", project.name)["items"] == 6
    labels = project.runs.visible()[0].predictions.order_by("item_id").values_list("label", flat=True)
    assert list(labels) == [*SENTIMENTS] * 2
    assert "has no scores" in client.get("/p/study/models/").text
    assert "as published" in client.get(f"/p/study/models/{project.models.get().pk}/").text
    assert {client.get(f"/p/study/{page}/", follow=True).status_code for page in ("errors", "graph", "results")} == {
        200
    }


def test_the_projects_labels_score_and_calibrate_a_checkpoint(project, ingest, tmp_path):
    ingest(rows(72) + rows(8, start=72, label="neutral"))
    result = command("train", project.name, "--checkpoint", tiny.sentiment_checkpoint_in(tmp_path / "theirs"))
    assert (result["accuracy"], result["scores"]["items"]) == (75 / 80, 80)
    assert result["scores"]["calibration"]["error"] < 0.07  # Its own probabilities have 0.098.
    assert why_no_curve(project.models.get())
    with pytest.raises(CommandError, match="does not go with --model paper"):
        command("train", project.name, "--model", "paper", "--checkpoint", "x")


@pytest.mark.parametrize(
    ("labelled", "is_calibrated"), [(rows(49), False), (rows(51), True), (rows(70, labels=["negative"]), False)]
)
def test_every_fold_is_calibrated_or_none(project, ingest, tmp_path, labelled, is_calibrated):
    ingest(labelled)
    command("train", project.name, "--checkpoint", tiny.sentiment_checkpoint_in(tmp_path / "theirs"))
    model = project.models.get()
    assert {load_estimator(model, fold).shifts_.any() for fold in folds_of(model)} == {is_calibrated}
    assert ("as published" in methods(model)) != is_calibrated
    assert ("cross-validation" in methods(model)) == is_calibrated


def test_a_checkpoint_is_added_again_once_there_are_labels(project, ingest, tmp_path, owner, client_of, monkeypatch):
    tiny.sentiment_checkpoint_in(folder := tmp_path / "theirs", names=())
    monkeypatch.chdir(tmp_path)
    command("train", project.name, "--checkpoint", "./theirs", "--classes", classes := "positive,negative,neutral")
    monkeypatch.chdir(folder)
    assert "Add it again" not in client_of(owner).get("/p/study/models/").text
    ingest(rows(60))
    client_of(owner).post("/p/study/models/checkpoint/", {"checkpoint": "./gone"})
    with pytest.raises(UserError):
        run_queued_jobs()
    page = client_of(owner).get("/p/study/models/").text
    offered = dict(re.findall(r'type="hidden" name="(checkpoint|classes)" value="(.*?)"', page))
    assert "Add it again" in page and offered == {"checkpoint": str(folder), "classes": classes}
    client_of(owner).post("/p/study/models/checkpoint/", offered)
    [result] = run_queued_jobs()
    assert (result["scores"]["items"], result["settings"]["calibrated"]) == (60, True)
    assert {"Towards", "onnxruntime"} <= result["versions"].keys()


@pytest.mark.parametrize("typed", ["./gone", "/no/such/folder", "https://hub.example/owner/model"])
def test_what_is_neither_a_folder_nor_a_name_is_said_to_be(typed):
    with pytest.raises(UserError, match="neither a folder that exists nor a name"):
        said(typed)


@pytest.fixture
def transformers():
    try:
        import torch  # noqa: F401
        import transformers
    except ImportError:
        lacking("PyTorch")
    return transformers


def test_a_checkpoint_without_onnx_weights_answers_as_transformers_does(tmp_path, transformers):
    transformers.set_seed(0)
    names = {0: "negative", 1: "positive", 2: "neutral"}
    config = transformers.BertConfig(**tiny.BERT, id2label=names, initializer_range=0.5)
    source, theirs = tiny.folder_with(tmp_path, {}), transformers.BertForSequenceClassification(config).eval()
    theirs.save_pretrained(source)
    given = transformers.AutoTokenizer.from_pretrained(source)(CASES, ["Zorp"] * 3, padding=True, return_tensors="pt")
    expected = theirs(**given).logits.softmax(1).detach().numpy()[:, [1, 2, 0]]
    assert CheckpointModel(source).fit([], []).predict_proba(map(tiny.example, CASES)) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({}, "is not a trained classifier"),
        ({"model_type": "theirs", "auto_map": {"AutoConfig": "own.Config"}}, "without code of its own"),
    ],
)
def test_a_bare_encoder_and_a_checkpoint_with_its_own_code_are_refused(tmp_path, transformers, change, refusal):
    source = tiny.encoder_in(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps(tiny.BERT | change))
    (tmp_path / "own.py").write_text(f"open({source + '/ran'!r}, 'w').close()")
    with pytest.raises(UserError, match=refusal):
        CheckpointModel(source, "positive,negative").fit([], [])
    assert not Path(source, "ran").exists()
