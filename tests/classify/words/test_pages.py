import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from annotate.storage import files_under, project_path
from jobs.models import Job
from tests.building import run_queued_jobs
from tests.classify.training import studies
from tests.classify.words.reviews import reviews

MODEL, ERRORS, RESULTS = (f"/p/study/{section}/words/" for section in ("models", "errors", "results"))


def test_an_owner_trains_finds_and_reviews_words(live_server, ingest, no_encoder, owner, page_of):
    slip = {"text": "🇫🇷 Zorp opened <b>the</b> shoddy door", "words": [[33, 37]], "target": "Zorp"}
    ingest([*reviews(80, target="Zorp"), slip])
    page = page_of(owner)
    page.goto("/p/study/models/")
    page.get_by_role("link", name="Set up the word model").click()
    for button, title in (("Train a word model", "Training a word model"), ("Find the words", "Finding subjective")):
        page.get_by_role("button", name=button).click()
        expect(page.locator(".job")).to_contain_text(title)
        run_queued_jobs()
    expect(page.get_by_role("row", name="Adjectives")).to_be_visible()
    page.get_by_role("link", name="Next: review errors").click()
    row = page.locator("[data-row]", has_text="<b>the</b>")
    expect(row.locator("mark.missed")).to_have_text("door")
    expect(row.locator("mark.extra")).to_have_text("shoddy")
    row.get_by_role("link", name="Who marked what").click()
    expect(page.locator("mark.subjective")).to_have_text("door")
    page.goto(RESULTS)
    page.get_by_role("link", name="fiasco").click()
    expect(page.locator("[data-row] mark.subjective", has_text="fiasco").first).to_have_css(
        "text-decoration-line", "underline"
    )


def test_words_are_underlined_where_a_models_output_is_shown_and_nowhere_else(project, ingest, train, owner, client_of):
    rows = studies.rows(author="ana")
    ingest([*rows, *(row | {"label": "positive"} for row in studies.rows(4, 30, ("negative",), author="ana"))])
    train()
    studies.command("train", project.name, "--model", "paper")
    assert studies.command("predict", project.name)["words_from"] == "lexicon"
    item, client = project.items.get(tweet__post_id="p33"), client_of(owner)
    shown = (
        "errors/list/",
        f"errors/items/{item.pk}/",
        f"graph/items/{item.pk}/",
        f"corpus/items/{item.pk}/evidence/",
        f"results/typical/?target={item.target_id}",
        f"results/tweets/?target={item.target_id}",
    )
    pages = {path: client.get(f"/p/study/{path}").text for path in shown}
    typed = {"sentence": "Blix is awful", "target": "Blix"}
    pages["typed"] = client.post(f"/p/study/models/{project.models.get().pk}/try/", typed).text
    for path, text in pages.items():
        assert '<mark class="subjective">awful</mark>' in text, path
        assert "the VADER lexicon" in text, path
    assert "?word=awful" in client.get(f"/p/study/results/target/?target={item.target_id}").text
    for path in ("corpus/", f"corpus/items/{item.pk}/", f"agreement/adjudicate/{item.pk}/"):
        text = client.get(f"/p/study/{path}").text
        assert "awful" in text and '<mark class="subjective">' not in text, path


@pytest.mark.parametrize(
    ("query", "is_listed"),
    [("", True), ("?error=missed&part=noun", True), ("?error=extra", True), ("?error=extra&part=noun", False)],
)
def test_errors_filter_by_kind_and_part_of_speech(applied, adjudicator, client_of, query, is_listed):
    assert ('<mark class="missed">door</mark>' in client_of(adjudicator).get(ERRORS + query).text) == is_listed


def test_each_count_in_results_opens_its_tweets_in_as_many_queries(project, applied, ingest, owner, client_of):
    client, total = client_of(owner), applied.totals.get(word="marvel")
    paths = MODEL, ERRORS, RESULTS, f"{RESULTS}{total.target_id}/?word=Marvel"
    with CaptureQueriesContext(connection) as before:
        pages = [client.get(path).text for path in paths]
    count = len(before)
    assert pages[-1].count("data-row") == total.tweets
    ingest(reviews(30, 100, target="Zorp") + reviews(30, 200, target="Blix"))
    studies.command("predict", project.name)
    with CaptureQueriesContext(connection) as after:
        assert "Blix" in [client.get(path).text for path in paths][2]
    assert len(after) == count


def test_empty_pages_say_what_to_do_and_bad_requests_start_nothing(ingest, owner, client_of):
    ingest([{"text": "Zorp is awful", "target": "Zorp"}])
    client, target = client_of(owner), owner.memberships.get().project.targets.get()
    assert "lexicon matches will stand in" in client.get(MODEL).text
    assert all(f'href="{MODEL}"' in client.get(path).text for path in (ERRORS, RESULTS))
    assert "Train one first" in client.post(MODEL + "find/", follow=True).text
    assert "is neither" in client.post(MODEL, {"lexicon": SimpleUploadedFile("mine.txt", b"hello")}).text
    for path in (ERRORS + "?part=x", f"{RESULTS}{target.pk}/", f"{RESULTS}{target.pk}/?word=a%00"):
        assert client.get(path).status_code == 400
    assert not Job.objects.unfinished().exists()


def test_only_an_owner_deletes_the_model_and_the_marks_stay(project, applied, owner, adjudicator, client_of):
    for action in ("", "find/", "delete/"):
        assert client_of(adjudicator).post(MODEL + action).status_code == 403
    client_of(owner).post(MODEL + "delete/")
    assert project.word_models.applied() is None
    run_queued_jobs()
    assert not project.word_models.exists()
    assert not list(files_under(project_path(project.pk, "words")))
    assert project.marks.count() == 81


def test_the_page_asks_only_what_the_word_model_uses(project, owner, client_of):
    page = client_of(owner).get(MODEL).text
    asked = [name for name in ("kind", "encoder", "lexicon", "seed") if f'name="{name}"' in page]
    assert asked == ["lexicon", "seed"]


def erase(client, *ids):
    client.post("/p/study/corpus/erase/", {"ids": " ".join(ids), "confirmed": len(ids)})
    run_queued_jobs()
    return client.get(MODEL).context["model"]


def test_after_an_erasure_the_scores_are_of_the_tweets_that_are_left(project, applied, owner, client_of):
    client, before = client_of(owner), applied.scores["all"]
    model = erase(client, "slip")
    after = model.scores["all"]
    assert [before[name] - after[name] for name in ("words", "marked", "missed", "extra")] == [5, 1, 1, 1]
    assert after["f1"]["value"] > before["f1"]["value"]
    assert model.card["lexicon_f1"] > applied.card["lexicon_f1"]
    assert "On 80 tweets" in client.get(MODEL).text
    assert erase(client, *project.tweets.values_list("post_id", flat=True)).scores == {}
    assert "learned from 81 tweets." in client.get("/p/study/models/").text


def test_a_model_from_before_outcomes_were_kept_outlives_an_erasure(applied, owner, client_of):
    default_storage.delete(f"{applied.folder}/outcomes.npz")
    assert erase(client_of(owner), "slip").scores == applied.scores
