import numpy as np
import pytest

from annotate.sampling import sampled_labels
from classify.active.choosing import choose
from jobs.errors import UserError
from tests.building import answer, run_queued_jobs
from tests.classify.training.studies import command, rows

TORN, SURE = [0.45, 0.1, 0.45], [0.9, 0.05, 0.05]


def test_doubtful_items_come_first_and_near_duplicates_never():
    texts = [
        "Zorp is great",
        "@ana win a free Zorp phone today, 3 left http://a.example/1",
        "@bo Win a free Zorp phone today, 12 left! http://a.example/2",
        "Not sure about the new colour",
    ]
    assert choose(np.array([SURE, TORN, TORN, TORN]), texts, 4) == [1, 3, 0]
    assert choose(np.array([SURE, TORN, TORN]), [texts[0], *texts[2:]], 2, taken=[texts[1]]) == [2, 0]
    assert choose(np.array([TORN]), [texts[2]], 4, taken=[texts[1]]) == [0]


def test_each_cluster_of_doubtful_items_gets_one_and_the_largest_first():
    meanings = {"late": 0, "delayed": 0, "tardy": 0, "menu": 1, "meal": 1, "seat": 2}
    texts = sorted(meanings)
    chosen = choose(np.array([TORN] * 6), texts, 3, lambda some: np.eye(3)[[meanings[text] for text in some]])
    assert [meanings[texts[row]] for row in chosen] == [0, 1, 2]


@pytest.mark.parametrize("texts", [[""], ["@ana 12", "@bo 13"], ["one"], ["one", "two"]])
def test_few_or_empty_texts_still_give_a_choice(texts):
    assert choose(np.array([TORN] * len(texts)), texts, 1) in ([0], [1])


@pytest.mark.parametrize("kind", ["paper", "quick"])
def test_one_click_makes_a_batch_that_trains_and_never_scores(project, ingest, owner, client_of, kind):
    ingest(rows(), "random")
    texts = ["Zorp, wonderful or dreadful?", "Someone mentioned Zorp at lunch", "I adore Zorp"]
    copies = [f"RT @ana: {texts[0]}", rows(1)[0]["text"]]
    ingest([{"id": f"u{at}", "text": text, "target": "Zorp"} for at, text in enumerate(texts + copies)])
    command("train", project.name, "--model", kind)
    client, address = client_of(owner), f"/p/study/models/{project.models.get().pk}/pick/"
    assert client.post(address, {"size": 0}).status_code == 400
    client.post(address)
    run_queued_jobs()
    batch = project.batches.get(name="Picked by Model 1")
    picked = [entry.item for entry in batch.entries.order_by("position")]
    assert {item.tweet.text for item in picked} == set(texts) and picked[-1].tweet.text == "I adore Zorp"
    for item in picked:
        answer(item, "ana", "neutral")
    result = command("train", project.name, "--model", "paper")
    assert (result["trained_on"], result["scores"]["items"], len(sampled_labels(project))) == (33, 30, 30)
    client.post(address)
    with pytest.raises(UserError, match="nothing to pick"):
        run_queued_jobs()


def test_a_tweets_other_target_is_picked_later_unless_the_tweet_is_tested(project, ingest, owner, client_of):
    ingest(rows())
    tested, both = {"id": "t", "text": "Zorp met Blix"}, {"id": "b", "text": "Zorp is better than Blix"}
    ingest([tested | {"target": "Zorp", "label": "neutral"}], "test")
    ingest([tested | {"target": "Blix"}, both | {"target": "Zorp"}, both | {"target": "Blix"}])
    command("train", project.name, "--model", "paper")
    for _ in range(2):
        client_of(owner).post(f"/p/study/models/{project.models.get().pk}/pick/")
        run_queued_jobs()
    picked = project.items.filter(entries__batch__name__in=["Picked by Model 1", "Picked by Model 1 (2)"])
    assert sorted(picked.values_list("tweet__post_id", "target__name")) == [("b", "Blix"), ("b", "Zorp")]
