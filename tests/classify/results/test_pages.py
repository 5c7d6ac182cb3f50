import csv
import io
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import expect

from annotate.judgments import annotator_for, record_decision, record_judgment
from annotate.labelling.batches import draw_random
from annotate.labelling.gold import make_gold
from annotate.sampling import sampled_labels
from classify.results import opening
from tests.building import add_tweet, answer, run_queued_jobs
from tests.classify.results.studies import add_items, classify, label_sample, label_truly

PAGES = ["results", *(f"results-{name}" for name in ("target", "typical", "tweets", "chart", "table", "report"))]
HOSTILE = "=<script>$x^$\x0b"


def url(name, **query):
    return reverse(name, args=["study"], query=query)


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


@pytest.fixture
def zorp(project):
    """Greens post the mix of `add_items` on the first day, and the other party only insults on the second."""

    def on(day, party):
        return lambda _: {"created_at": datetime(2024, 5, day, tzinfo=UTC), "meta": {"party": party}}

    add_items(project, 60, fields=on(1, "Green"))
    target_id = add_items(project, 40, words=["awful"], fields=on(2, HOSTILE))[0].target_id
    classify(project)
    return target_id


@pytest.fixture
def client(owner, client_of):
    return client_of(owner)


@pytest.mark.parametrize("name", PAGES)
def test_only_reviewers_see_results(zorp, annotator, adjudicator, outsider, client_of, name):
    statuses = [client_of(user).get(url(name, target=zorp)).status_code for user in (adjudicator, annotator, outsider)]
    assert statuses == [200, 403, 404]


@pytest.mark.parametrize("name", ["results", "results-chart", "results-report"])
def test_intervals_are_spoken_of_only_where_there_are_some(project, zorp, client, name):
    def speaks_of_intervals():
        text = client.get(url(name)).text
        return "95 times in 100" in text or "with its 95%" in text

    assert not speaks_of_intervals()
    label_sample(project, 40)
    assert speaks_of_intervals()


def test_another_projects_target_is_not_found(zorp, outsider, client):
    theirs = add_items(outsider.memberships.get().project, 1)[0].target_id
    assert client.get(url("results-target", target=theirs)).status_code == 404
    client.post(url("results-draw"), {"size": 5, "target": theirs})
    assert not outsider.memberships.get().project.batches.exists()


@pytest.mark.parametrize("name", PAGES)
def test_with_no_model_each_page_points_to_training(client, name):
    assert "Train a model" in client.get(url(name, typed="Zorp")).text


@pytest.mark.parametrize(
    "query", ["by=meta:odd", "by=decade", "group=odd", "first=odd&second=2024-05-01", "after=-1", "label=x", "word=%00"]
)
def test_a_damaged_address_is_refused(zorp, client, query):
    assert client.get(f"{url('results-target', target=zorp)}&{query}").status_code == 400


def test_tables_and_charts_download_with_users_text_as_text(project, zorp, client):
    label_sample(project, 100)
    query = {"target": zorp, "by": "meta:party"}
    rows = [row for row in rows_of(client.get(url("results-table", **query))) if row["label"] == "negative"]
    assert [(row["group"], float(row["estimate"])) for row in rows] == [
        ("", pytest.approx(0.64)),
        ("Green", pytest.approx(0.4)),
        (f"'{HOSTILE.strip()}", pytest.approx(1)),
    ]
    gaps = rows_of(client.get(url("results-table", **query, first="Green", second=HOSTILE.strip())))
    assert [float(row["estimate"]) for row in gaps] == pytest.approx([0.2, 0.4, -0.6])
    chart = client.get(url("results-chart", **query, download=""))
    assert HOSTILE.strip() in ElementTree.fromstring(chart.content).itertext()
    assert "<script>$" not in client.get(url("results-target", **query)).text


def test_each_number_opens_its_tweets(project, zorp, client):
    def listed(**query):
        return client.get(url("results-tweets", target=zorp, **query)).context["listing"]

    label_sample(project, 20)
    first = listed(label="negative")
    last = listed(label="negative", after=first.pager["after"])
    assert (first.total, len({row.item.pk for row in first.rows + last.rows}), last.pager["after"]) == (64, 64, "")
    assert listed(label="negative", before=last.pager["before"]) == first
    assert listed(label="negative", by="meta:party", group="Green").total == 24
    assert listed(label="positive", word="superb").total == 12
    assert listed(sampled="any").total == 20
    assert {row.item.blind_label for row in listed(sampled="neutral").rows} == {"neutral"}


def test_a_label_given_after_reading_the_results_corrects_no_share(project, owner, zorp, client):
    shown = {row.item.pk for row in client.get(url("results-tweets", target=zorp)).context["listing"].rows}
    drawn = set(draw_random(project, 80, seed=1).entries.values_list("item_id", flat=True))
    for item_id in drawn:
        record_judgment(project, item_id, annotator_for(project, owner), "neutral")
    assert {label.item_id for label in sampled_labels(project)} == drawn - shown != drawn
    assert f"{len(drawn & shown)} sampled items were labelled after" in client.get(url("results")).text

    for item in project.items.filter(pk__in=drawn & shown):
        answer(item, "ana", "neutral")
    assert {label.item_id for label in sampled_labels(project)} == drawn
    assert "labelled after" not in client.get(url("results")).text


def test_the_page_names_sampled_items_that_a_tie_left_without_a_label(project, owner, zorp, client):
    answer(tied := label_sample(project, 40).entries.first().item, "bo", "cannot_tell")
    assert "1 sampled item has answers but no label" in client.get(url("results")).text

    client.get(url("results-tweets", target=zorp, word=tied.tweet.text))
    record_decision(project, tied.pk, annotator_for(project, owner), "neutral")
    assert "1 sampled item was labelled after" in client.get(url("results")).text


def test_a_placeholder_for_a_date_does_not_break_the_timeline(project, zorp, client):
    add_items(project, 1, fields=lambda _: {"created_at": datetime(9999, 12, 31, tzinfo=UTC)})
    classify(project)
    assert "9999" in client.get(url("results-chart", target=zorp, by="day")).text


def test_queries_do_not_grow_with_targets(project, zorp, client):
    def queries():
        client.get(url("results"))
        with CaptureQueriesContext(connection) as made:
            client.get(url("results"))
        return len(made)

    label_sample(project, 10)
    few = queries()
    for number in range(8):
        add_items(project, 3, f"Blix{number}")
    classify(project)
    assert queries() == few


def test_a_large_run_is_counted_by_a_job(zorp, client, monkeypatch):
    monkeypatch.setattr(opening, "READ_AT_ONCE", 99)
    assert client.get(url("results")).context["job"] == client.get(url("results")).context["job"] is not None
    run_queued_jobs()
    assert client.get(url("results")).context["groups"][0].items == 100


def test_a_typed_target_is_classified_and_reported_without_changing_the_project(project, client):
    add_items(project, 50)
    label_sample(project, 50)
    for text in ("Blix is superb", "#BlixFail is awful", "@blx is awful", "Blixen is superb"):
        add_tweet(project, text)
    call_command("train", "study", model="paper", stdout=io.StringIO())
    waiting = client.post(url("results-find"), {"typed": " blix, @blx"}, follow=True)
    assert waiting.context["job"].title == "Classifying the tweets about blix"
    run_queued_jobs()
    page = client.get(waiting.redirect_chain[0][0])
    assert [share.items for share in page.context["breakdown"].whole.shares] == [1, 0, 2]
    assert "Uncorrected" in page.text
    assert '<mark class="mention">@blx</mark>' in client.get(url("results-tweets", typed="blix, @blx")).text
    assert (project.targets.count(), project.items.count()) == (1, 50)

    client.post(url("results-find"), {"typed": "@zorp, zorp"})
    run_queued_jobs()
    shown = client.get(url("results-tweets", typed="@zorp, zorp", label="negative")).context["listing"].rows
    assert {item.tweet for item in project.items.filter(model_shown=True)} == {row.tweet for row in shown} != set()

    client.post(url("results-find"), {"typed": "nobody"})
    run_queued_jobs()
    assert "No tweet mentions" in client.get(url("results-target", typed="nobody")).text
    assert "Type the name" in client.post(url("results-find"), {"typed": " , "}, follow=True).text

    call_command("predict", "study", stdout=io.StringIO())
    known = client.post(url("results-find"), {"typed": "ZORP"})
    assert known.url == url("results-target", target=project.targets.get().pk)
    report = client.get(url("results-report")).text
    assert all(f"<h2>{name}</h2>" in report for name in ("Data", "Agreement", "Model", "Errors", "Shares", "Methods"))
    assert "50 labels on a random sample" in report
    assert not any(outside in report for outside in (' src="', '<a href="', "<link", "<script"))


def test_the_report_owns_up_to_uncorrected_shares(zorp, client):
    report = client.get(url("results-report", target=zorp, by="meta:party")).text
    assert "the model’s uncorrected counts" in report
    assert "prediction-powered" not in report
    assert "Green" in report


def test_from_uncorrected_shares_to_a_difference_between_parties(project, zorp, owner, page_of):
    page = page_of(owner)
    page.goto(url("results"))
    expect(page.locator(".needs")).to_contain_text("Uncorrected: Zorp")
    page.get_by_role("button", name="Draw a random sample").click()
    page.wait_for_url(f"**{url('label')}")
    label_truly(project.batches.get())

    page.goto(url("results"))
    expect(page.locator(".needs")).to_have_count(0)
    page.get_by_role("link", name="Zorp").click()
    expect(page.locator(".stat strong")).to_have_text(["12.0%", "24.0%", "64.0%", "0.0%"])
    expect(page.locator(".shares tbody th a")).to_have_text(["2024-05-01", "2024-05-02"])
    page.get_by_label("Split by").select_option("party")
    expect(page.get_by_role("heading", name="Shares by party")).to_be_visible()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#compare strong")).to_have_text(["+20.0", "+40.0", "−60.0"])
    page.locator(".typical").get_by_role("link", name="superb").click()
    expect(page.locator(".rows > li")).to_have_count(12)


def test_a_gold_item_is_not_counted_among_those_left_to_label(project, owner, client_of):
    add_items(project, 20)
    classify(project)
    make_gold(draw_random(project, 5).entries.first().item, "neutral", annotator_for(project, owner))
    assert "Label the 4 items" in client_of(owner).get(url("results")).text
