import pytest
from django.urls import reverse

from annotate.corpus import targets
from jobs import running
from jobs.errors import UserError
from tests.building import add_item, add_tweet, answer, run_queued_jobs


def mentions(project):
    items = project.items.order_by("tweet_id")
    return [[item.tweet.text[start:end] for start, end in item.spans] for item in items]


def test_aliases_add_items_and_never_remove_a_labelled_one(project, owner, client_of):
    for text in ("Zorp or the brick", "the brick again", "a brick wall", "nothing"):
        add_tweet(project, text)
    add_tweet(project, "Zorp, only as context", is_context=True)
    client = client_of(owner)

    client.post(reverse("targets", args=["study"]), {"name": "Zorp"})
    run_queued_jobs()
    assert mentions(project) == [["Zorp"]]

    url = reverse("target", args=["study", project.targets.get().pk])
    client.post(url, {"aliases": "Brick, BRICK, zorp"})
    run_queued_jobs()
    assert mentions(project) == [["Zorp", "brick"], ["brick"], ["brick"]]
    assert (project.targets.get().aliases, project.targets.get().item_count) == (["Brick"], 3)

    answer(project.items.get(tweet__text="the brick again"), "a", "negative")
    client.post(url, {"aliases": ""})
    run_queued_jobs()
    assert mentions(project) == [["Zorp"], ["brick"]]


def test_an_alias_given_during_a_search_is_found_in_the_tweets_already_searched(project, monkeypatch):
    for text in ("the brick", "Zorp"):
        add_tweet(project, text)
    monkeypatch.setattr(targets, "CHUNK", 1)
    zorp, _ = targets.declare_target(project, "Zorp")

    def add_alias(stage, done, total):
        if done:
            targets.set_aliases(zorp, ["brick"])
            targets.start_finding(project, zorp)

    running.execute(running.claim(targets.start_finding(project, zorp).pk), add_alias)
    run_queued_jobs()
    assert mentions(project) == [["brick"], ["Zorp"]]


def test_a_target_is_deleted_only_while_it_has_no_labels(project, owner, client_of):
    add_tweet(project, "Zorp and Blix")
    client = client_of(owner)
    for name in ("Zorp", "Blix"):
        client.post(reverse("targets", args=["study"]), {"name": name})
    run_queued_jobs()
    answer(project.items.get(target__name="Zorp"), "a", "neutral")
    for target in list(project.targets.all()):
        client.post(reverse("delete-target", args=["study", target.pk]))
    run_queued_jobs()
    assert [target.name for target in project.targets.all()] == ["Zorp"]
    assert "Zorp has labels" in client.get(reverse("targets", args=["study"])).text


def test_a_label_given_while_its_target_is_deleted_stays(project, monkeypatch):
    *_, last = [add_item(project, f"Zorp {number}") for number in range(3)]
    monkeypatch.setattr(targets, "DELETED_AT_ONCE", 1)

    def label_last(stage, done, total):
        if done == 1:
            answer(last, "a", "neutral")

    with pytest.raises(UserError, match="Zorp has labels"):
        running.execute(running.claim(targets.start_deleting(project, last.target).pk), label_last)
    assert (project.judgments.get().item, project.targets.get().item_count) == (last, 1)
