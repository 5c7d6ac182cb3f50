import pytest
from django.core.management import CommandError

from annotate.files.erasing import erase_tweets
from annotate.storage import files_under, project_path, write_bytes
from classify import encoder
from classify.errors.learning_curve import draw_curve
from classify.quick.estimator import QuickModel
from classify.training import encoding_cache
from classify.training.held_out import arrays_of
from jobs.running import run_here
from tests.building import run_queued_jobs
from tests.classify.networks.tiny import encoder_in
from tests.classify.training.studies import command, rows


@pytest.fixture
def encoded(tmp_path, monkeypatch):
    """The texts that a tiny encoder is given for the cache."""
    monkeypatch.setenv(encoder.SETTING, encoder_in(tmp_path / "encoder"))
    seen, encode = [], QuickModel.encode
    monkeypatch.setattr(QuickModel, "encode", lambda self, asked: seen.extend(asked) or encode(self, asked))
    monkeypatch.setattr("classify.training.train.items_per_second", lambda model: 1)
    return seen


def shards(project):
    return list(files_under(project_path(project.pk, encoding_cache.FOLDER)))


def test_quick_is_the_default_and_encodes_each_item_once(project, ingest, encoded, owner, client_of):
    ingest(rows())
    result = command("train", project.name)
    assert (result["model"], len(encoded)) == ("quick", 30) and result["accuracy"] > 0.8
    ingest(rows(6, start=30) + rows(4, start=36, label=None))
    command("train", project.name)
    assert len(encoded) == 36
    assert command("predict", project.name)["items"] == 40
    model = project.models.visible()[0]
    points = run_here(draw_curve, project.pk, "", model_id=model.pk)["points"]
    assert len(encoded) == 40 and points[-2]["accuracy"]["value"] > 0.6
    page = client_of(owner).get(f"/p/study/corpus/items/{project.items.get(tweet__post_id='p2').pk}/evidence/").text
    assert "<bdi>dreadful</bdi>" in page and "without that word" in page and "dependency rule" not in page


def test_a_damaged_cache_is_made_again_and_an_erased_tweet_leaves_it(project, ingest, encoded):
    ingest(rows())
    command("train", project.name)
    for shard in shards(project):
        write_bytes(shard, b"\x93NUMPY damaged")
    command("train", project.name)
    second, first = project.models.visible()
    assert (arrays_of(first).probabilities == arrays_of(second).probabilities).all()
    gone = project.tweets.first().pk
    run_here(erase_tweets, project.pk, "", project_id=project.pk, tweet_ids=[gone])
    kept = {tweet_id for shard in shards(project) for tweet_id, _ in encoding_cache._read(shard)}
    assert len(kept) == 29 and gone not in kept


def test_without_the_encoder_the_paper_model_is_offered(project, ingest, owner, client_of, monkeypatch):
    def offline(*_):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.list_repo_files", offline)
    monkeypatch.setenv(encoder.SETTING, "nobody/nothing")
    ingest(rows())
    with pytest.raises(CommandError, match=r"could not be downloaded .*--model paper"):
        command("train", project.name)
    client = client_of(owner)
    assert "Train the paper model instead" in client.get("/p/study/models/").text
    client.post("/p/study/models/", {"kind": "paper"})
    run_queued_jobs()
    assert project.models.get().kind == "paper" and "instead</button>" not in client.get("/p/study/models/").text
