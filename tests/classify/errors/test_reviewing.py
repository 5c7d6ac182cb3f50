import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from annotate.judgments import annotator_for, record_decision
from annotate.labelling.batches import draw_random
from classify.errors.doubt import most_doubted_first
from classify.errors.models import LearningCurve
from classify.training.describing import methods
from tests.building import add_item, run_queued_jobs


@pytest.fixture
def get(adjudicator, client_of):
    client = client_of(adjudicator)
    return lambda name, *args, **query: client.get(reverse(name, args=["study", *args]), query)


def texts(response):
    return [case.item.tweet.text for case in response.context["cases"]]


def test_without_a_model_the_page_says_what_to_do(get):
    assert all("Train a model" in get(name).text for name in ("errors", "error-list", "mislabelled", "compare-runs"))


def test_the_overview_counts_errors_after_relaxation_and_warns_of_the_sample(store_review, get):
    store_review()
    response = get("errors")
    summary = response.context["summary"]
    assert [[cell.items for cell in row] for _, row in summary.matrix] == [[1, 0, 0], [1, 0, 1], [1, 0, 2]]
    assert {step: count for step, _, count in summary.steps} == {"subjectivity": 1, "polarity": 1, "graph": 1}
    assert "50.0%" in response.text
    assert "not a random sample" in response.text


def test_each_table_downloads_as_csv(store_review, get):
    def lines(name):
        return get("error-table", name).getvalue().decode().splitlines()

    store_review()
    assert lines("confusion")[1:] == ["positive,1,0,0", "neutral,1,0,1", "negative,1,0,2"]
    assert lines("scores")[1].startswith("accuracy,,6,0.5,") and lines("scores")[-2].startswith(
        "recall,negative,3,0.66"
    )
    assert len(lines("slices")) == 1 + len(get("errors").context["summary"].slices) > 1
    assert get("error-table", "other").status_code == 404


def test_slices_rank_by_the_errors_that_they_add(store_review, get):
    store_review()
    worst = get("errors").context["summary"].slices[0]
    assert (worst.key, worst.items, worst.errors, worst.excess) == ("negation", 2, 2, 1.5)
    assert texts(get("error-list", slice="negation")) == ["I don't mind Zorp", "Zorp is not great"]


def test_errors_come_most_confident_first_and_a_cell_opens_its_tweets(store_review, get):
    model = store_review()
    assert texts(get("error-list")) == ["I don't mind Zorp", "Zorp is not great", "Zorp is out today"]
    assert texts(get("error-list", of=f"model-{model.pk}"))[-1] == "Zorp again"
    assert texts(get("error-list", truth="negative", said="negative")) == ["Zorp is awful", "Zorp again"]
    assert texts(get("error-list", step="graph")) == ["Zorp is out today"]


def test_two_runs_are_compared_on_the_same_items(store_review, get):
    store_review()
    assert texts(get("compare-runs")) == ["Zorp is out today"]
    response = get("compare-runs", show="fixed")
    assert texts(response) == ["Zorp again"]
    assert response.context["selection"].comparison()["accuracy"]["p"] == 1 and "Could be chance" in response.text


def test_a_correction_after_seeing_an_error_leaves_the_scored_label(store_review, get, project, adjudicator):
    store_review()
    item = get("mislabelled").context["cases"][0].item
    record_decision(project, item.pk, annotator_for(project, adjudicator), "negative")
    item.refresh_from_db()
    assert (item.tweet.text, item.final_label, item.blind_label) == ("I don't mind Zorp", "negative", "neutral")
    assert "Decided" in get("mislabelled").text


def test_similar_items_are_those_that_its_estimator_learned_from(store_review, get, project):
    model = store_review()
    item = project.items.get(tweet__text="Zorp is great")
    similar = [row.item.tweet.text for row in get("similar-items", item.pk, model.pk).context["similar"]]
    assert similar[0] == "Zorp is not great"
    assert not {"Zorp is great", "Zorp is awful"} & set(similar)  # The same fold.


@pytest.mark.parametrize(("query", "status"), [({"of": "run-0"}, 404), ({"slice": "x"}, 400), ({"after": "-1"}, 400)])
def test_a_damaged_address_is_refused(store_review, get, query, status):
    store_review()
    assert get("error-list", **query).status_code == status


def test_errors_are_tagged_by_keyboard_and_the_tags_carry_over(store_review, adjudicator, page_of, get, monkeypatch):
    monkeypatch.setattr("classify.evidence.explaining.explain_item", lambda model, item: {"problem": "No estimator."})
    store_review()
    page = page_of(adjudicator)
    page.goto(reverse("error-list", args=["study"]))
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="The subjectivity step failed")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("3")
    expect(page.get_by_role("button", name="Sarcasm")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("j")
    expect(page.locator(".tweet.large")).to_contain_text("Zorp is not great")
    page.wait_for_load_state()
    page.get_by_label("Another cause").fill("<b>Negation</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="<b>Negation</b>")).to_have_attribute("aria-pressed", "true")

    store_review([("I don't mind Zorp", "neutral", "positive", "positive", 0.5)])
    assert get("errors").context["summary"].causes == [("Sarcasm", 1)]
    assert "Sarcasm" in get("error-chart", "causes").text


def test_the_learning_curve_rises_where_each_label_teaches_a_word(project, owner, client_of):
    words = [f"{first}{second}ish" for first in ("bal", "cor", "dun", "fen") for second in "aeiou"]
    for copy in range(5):
        for number, word in enumerate(words):
            add_item(project, f"Zorp seems {word} {'!' * copy}", answers={"a": ("positive", "negative")[number % 2]})
    call_command("train", "Study", model="paper")
    client = client_of(owner)
    client.post(reverse("draw-learning-curve", args=["study"]))
    run_queued_jobs()
    points = LearningCurve.objects.get().points
    assert [point["labels"] for point in points] == [13, 25, 50, 100]
    assert points[0]["accuracy"]["value"] < points[-1]["accuracy"]["value"]
    assert points[-1]["accuracy"] == project.models.get().scores["accuracy"]
    assert "Going from 50 labels to 100" in client.get(reverse("errors", args=["study"])).text


@given(st.integers(0, 1000))
def test_doubt_lists_just_the_disputed_labels_least_probable_first(seed):
    rng = np.random.default_rng(seed)
    labels, probabilities = rng.integers(-1, 3, 30), rng.dirichlet(np.ones(3), 30)
    rows = most_doubted_first(labels, probabilities)
    assert set(rows) == {row for row in range(30) if labels[row] not in (-1, probabilities[row].argmax())}
    assert (np.diff(probabilities[rows, labels[rows]]) >= 0).all()


def test_a_sample_of_one_target_is_not_passed_off_as_the_projects(store_review, get, project):
    zorp = add_item(project, "Zorp is great", answers={"a": "positive", "b": "positive"}).target_id
    add_item(project, "Blix?", "Blix", answers={"a": "positive", "b": "cannot_tell"})
    draw_random(project, 1, target_ids=[zorp])
    project.models.filter(pk=store_review().pk).update(basis="random")
    response = get("errors")
    assert "may not hold for 1 other target" in response.text
    assert response.context["agreement"].raw_agreement.value == 1  # Over the three sentiments, as the accuracy is.


def test_scores_say_when_many_items_came_after_the_sample(project, store_review, get):
    model = store_review()
    batch = draw_random(project, 1, answers=5)
    project.models.filter(pk=model.pk).update(basis="random", created_at=batch.created_at)
    assert "added after the sample" not in get("errors").text
    add_item(project, "Zorp, later")
    assert "added after the sample" in get("errors").text


def test_only_a_model_that_learned_here_is_said_to_be_cross_validated(store_review):
    model = store_review()
    model.card = {"lexicon": "VADER", "trained_on": 6}
    relaxed = model.runs.exclude(base=None).get().scores
    assert "5-fold" in methods(model) and "on the same items: accuracy 0.500" in methods(model, relaxed)
    model.borrowed_from = "Another"
    assert "fold" not in methods(model)
