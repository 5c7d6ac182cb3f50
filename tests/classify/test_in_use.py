import io

import pytest
from django.core.management import call_command

from jobs.models import Job
from tests.building import add_tweet, run_queued_jobs
from tests.classify.results.studies import add_items, label_sample


def train():
    call_command("train", "study", model="paper", stdout=io.StringIO())


@pytest.fixture
def client(project, owner, client_of):
    """Of a project with two models, whose owner has classified with the older."""
    add_items(project, 50)
    label_sample(project, 50)
    add_tweet(project, "Blix is superb")
    train()
    train()
    client = client_of(owner)
    client.post("/p/study/graph/classify/", {"model": project.models.get(number=1).pk, "then": "errors"})
    assert Job.objects.unfinished().get().next_url == "/p/study/errors/"
    run_queued_jobs()
    return client


def test_the_pages_keep_to_a_chosen_model_until_the_next_training(project, client):
    def shown():
        overview, errors = client.get("/p/study/models/").context["overview"], client.get("/p/study/errors/")
        return overview.model.number, overview.next_step, errors.context["selection"].review.subject.model.number

    assert shown() == (1, "review", 1)
    client.post("/p/study/graph/classify/", {"then": "elsewhere"})
    assert Job.objects.unfinished().get().next_url == "/p/study/graph/"
    run_queued_jobs()
    assert project.runs.visible().first().model.number == 1
    train()
    assert shown() == (3, "classify", 3)
    assert "Model 3 is newer than these results, which come from Model 1" in client.get("/p/study/results/").text


def test_a_typed_target_is_classified_by_the_model_that_the_report_describes(project, client):
    train()
    address = client.post("/p/study/results/find/", {"typed": "Blix"}).url
    assert Job.objects.unfinished().get().arguments["model_id"] == project.models.get(number=1).pk
    run_queued_jobs()
    assert client.get(address).context["breakdown"].whole.items == 1
