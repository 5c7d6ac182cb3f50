import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from annotate.storage import files_under, project_path
from classify.models import Prediction
from jobs.models import Job
from tests.building import run_queued_jobs
from tests.classify.training.studies import command, rows

PAGE = "/p/study/models/"


def test_an_owner_trains_and_classifies_with_a_real_worker(worker, project, ingest, owner, page_of):
    ingest(rows())
    page = page_of(owner)
    page.goto(PAGE)
    page.get_by_role("radio", name="Paper").check()
    page.get_by_role("button", name="Train a model").click()
    expect(page.get_by_role("heading", name="Model 1")).to_be_visible()
    page.get_by_role("button", name="Next: classify").click()
    page.wait_for_url("**/errors/")
    page.goto(PAGE)
    expect(page.get_by_role("row", name="Run 1")).to_contain_text("30")
    expect(page.get_by_role("link", name="Next: review errors")).to_be_visible()


def test_with_too_few_labels_the_page_says_what_is_missing_and_starts_nothing(ingest, owner, client_of):
    ingest(rows(5))
    for response in (client_of(owner).get(PAGE), client_of(owner).post(PAGE)):
        assert "and this project has 5." in response.text
    assert not Job.objects.unfinished().exists()


def test_the_page_says_what_changed_since_the_model_and_the_run(project, model, ingest, owner, client_of):
    command("predict", project.name)
    client = client_of(owner)
    with CaptureQueriesContext(connection) as queries:
        assert "have changed" not in client.get(PAGE).text
    few = len(queries)
    ingest(rows(20, start=30) + rows(2, start=50, label="cannot_tell", lang="de"))
    with CaptureQueriesContext(connection) as queries:
        text = client.get(PAGE).text
    assert len(queries) == few
    for sentence in ("changed since Model 1", "22 items arrived", "2 “cannot tell”", "2 items are known not to be in"):
        assert sentence in text
    project.models.update(card=model.card | {"settings": {"encoder": "owner/Multilingual-small"}})
    assert "known not to be in" not in client.get(PAGE).text


def test_a_lexicon_is_uploaded_and_a_double_click_trains_once(project, ingest, owner, client_of):
    ingest(rows())
    for _ in range(2):
        lexicon = SimpleUploadedFile("inquirer.csv", b"Entry,Positiv,Negativ\nSUPERB,Positiv,\n")
        client_of(owner).post(PAGE, {"lexicon": lexicon, "seed": 7, "kind": "paper"})
    assert "Training a model" in client_of(owner).get(PAGE).text
    run_queued_jobs()
    card = client_of(owner).get(f"{PAGE}{project.models.get().pk}/").text
    assert "with the inquirer.csv lexicon, trained on 30 labelled items (seed 7)" in card


def test_training_again_starts_from_the_last_settings(project, ingest, owner, client_of):
    ingest(rows())
    client, lexicon = client_of(owner), SimpleUploadedFile("inquirer.csv", b"Entry,Positiv,Negativ\nSUPERB,Positiv,\n")
    client.post(PAGE, {"lexicon": lexicon, "seed": 7, "kind": "paper", "encoder": "owner/multilingual"})
    run_queued_jobs()
    page = client.get(PAGE)
    shown = {field.name: field.value() for field in page.context["forms"]["train"] if field.value()}
    assert shown == {"seed": 7, "kind": "paper", "encoder": "owner/multilingual", "keep_lexicon": True}
    assert '<details class="field" open><summary class="hint">Encoder' in page.text
    client.post(PAGE, shown)
    client.post(PAGE, shown | {"keep_lexicon": False})
    assert [result["lexicon"] for result in run_queued_jobs()] == ["inquirer.csv", "VADER"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a,b\n1,2", "words.csv is neither"), (b"\xff\xfe\x00", "words.csv"), (b"", "is empty")],
)
def test_a_file_that_is_no_lexicon_is_refused_by_its_name(ingest, owner, client_of, content, message):
    ingest(rows())
    assert message in client_of(owner).post(PAGE, {"lexicon": SimpleUploadedFile("words.csv", content)}).text
    assert not Job.objects.unfinished().exists()


def test_only_an_owner_changes_anything(model, adjudicator, annotator, outsider, client_of):
    card = f"{PAGE}{model.pk}/"
    for user, reading, changing in ((adjudicator, 200, 403), (annotator, 403, 403), (outsider, 404, 404)):
        client = client_of(user)
        assert [client.get(PAGE).status_code, client.get(card).status_code] == [reading] * 2
        assert [client.post(PAGE).status_code, client.post(f"{card}delete/").status_code] == [changing] * 2
    assert client.get(f"/p/another-study/models/{model.pk}/").status_code == 404


def test_a_model_is_deleted_with_its_runs_but_not_while_it_is_at_work(project, model, owner, client_of):
    client, delete = client_of(owner), f"{PAGE}{model.pk}/delete/"
    client.post("/p/study/graph/classify/", {"model": model.pk})
    assert "cannot be deleted while" in client.post(delete, follow=True).text
    run_queued_jobs()
    client.post(delete)
    assert not project.models.visible().exists() and not project.runs.visible().exists()
    run_queued_jobs()
    assert not Prediction.objects.exists() and not list(files_under(project_path(project.pk, "models")))
    assert project.items.exclude(final_label="").count() == 30


def test_the_numbers_of_a_deleted_model_and_its_run_are_not_given_again(project, model, owner, client_of):
    command("predict", project.name, "--no-graph")
    client_of(owner).post(f"{PAGE}{model.pk}/delete/")
    run_queued_jobs()
    command("train", project.name, "--model", "paper")
    command("predict", project.name, "--no-graph")
    run = project.runs.visible().get()
    assert (str(run.model), str(run)) == ("Model 2", "Run 2, text only")
