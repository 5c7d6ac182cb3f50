import io
import re
from html import unescape
from math import log
from pathlib import Path

import networkx as nx
import pytest
from django.core.files.storage import default_storage
from playwright.sync_api import expect

from annotate.files.erasing import erase_tweets
from classify.errors.learning_curve import draw_curve
from classify.models import LearningCurve
from graph.models import Change
from jobs.running import run_here
from tests.building import add_item, add_tweet, run_queued_jobs
from tests.graph.conftest import command

GRAPH = "/p/study/graph/"


@pytest.fixture
def get(client_of, adjudicator):
    client = client_of(adjudicator)
    return lambda path="", **query: client.get(GRAPH + path, query)


def pushes(response):
    return [float(value) for value in re.findall(r'<data value="(.*?)"', response.text)]


def test_a_changed_label_is_explained_exactly(get, trained, turned):
    command("predict", trained.name)
    response = get(f"items/{turned.pk}/")
    assert "Neutral became negative because of two tweets by the same author that day." in response.text
    assert "Zorp <script>" not in response.text
    before, after = (run.predictions.get(item=turned) for run in trained.runs.visible().reverse())
    change = log(after.p_negative / after.p_neutral) - log(before.p_negative / before.p_neutral)
    assert sum(pushes(response)) == pytest.approx(change, abs=1e-5)
    assert pushes(get(f"items/{turned.pk}/", round=0)) == [0, 0]
    assert pushes(get(f"items/{turned.pk}/", round=99)) == pushes(response)
    turned.refresh_from_db()
    assert turned.model_shown


def test_every_figure_of_the_overview_opens_as_many_tweets(get, trained, turned):
    command("predict", trained.name)
    overview = get()
    figures = re.findall(r'href="(\?[^"#]+)#changes"[^>]*>(?:<span[^>]*>)?(\d+)', overview.text)
    assert len(figures) >= 5
    for query, count in figures:
        assert len(get(query).context["page"].rows) == int(count), query
    assert all(row.new == row.item.final_label for row in get(outcome="fixed").context["page"].rows)
    assert [row.item for row in get(outcome="unlabelled", target=turned.target_id).context["page"].rows] == [turned]
    assert not get(target=10**30).context["page"].rows
    first = get("linked/", relation="author").context["page"]
    assert len({*first.rows, *get("linked/", after=first.after).context["page"].rows}) == 63

    for query in ({"relation": "kin"}, {"direction": "up"}, {"target": "\0"}, {"after": "x"}):
        assert get(**query).status_code == 400
    for query in ({"round": -1}, {"round": "1e9"}, {"start": 10**30}):
        assert get(f"items/{turned.pk}/", **query).status_code == 400


def test_a_hub_folds_its_weaker_neighbours_and_still_adds_up(get, trained, turned, django_assert_max_num_queries):
    copy = {"retweet_of": turned.tweet.post_id, "is_retweet": True, "group_key": turned.tweet.group_key}
    for _ in range(23):
        add_item(trained, "Where is that Zorp", **copy)
    command("predict", trained.name)
    with django_assert_max_num_queries(16):
        first = get(f"items/{turned.pk}/")
    assert "15 other neighbours" in first.text
    for start, rows in ((10, 11), (20, 6), (900, 1)):
        later = pushes(get(f"items/{turned.pk}/", start=start))
        assert (len(later), sum(later)) == (rows, pytest.approx(sum(pushes(first))))


def test_links_that_do_not_help_are_said_not_to_and_context_can_be_walked_to(get, trained):
    trained.tweets.update(author="")
    command("predict", trained.name)
    assert "No tweet here is linked to another" in get().text
    assert "it has no neighbour" in get(f"items/{trained.items.first().pk}/").text
    assert not nx.read_graphml(io.BytesIO(get("graphml/").content))

    item = add_item(trained, "Zorp opens on Monday")
    assert "not part of the newest run" in get(f"items/{item.pk}/").text
    reply = add_tweet(trained, "What a dreadful idea", reply_to=item.tweet.post_id)
    assert command("predict", trained.name)["changed"] == 0
    assert "Links did not help here" in get().text
    address = f"context/{reply.pk}/{item.target_id}/"
    assert address in get(f"items/{item.pk}/").text
    assert "Only context" in get(address).text


def test_graphml_holds_the_links_and_both_labels(get, trained, turned):
    add_item(trained, "Zorp \x0b & <b>", author="cy", reply_to=turned.tweet.post_id)
    command("predict", trained.name)
    network = nx.read_graphml(io.BytesIO(get("graphml/").content))
    nodes = {data["text"]: (node, data) for node, data in network.nodes(data=True)}
    node, data = nodes[turned.tweet.text]
    assert (data["post_id"], data["text_label"], data["sentiment"]) == (turned.tweet.post_id, "neutral", "negative")
    assert network.edges[nodes["Zorp \ufffd & <b>"][0], node]["relation"] == "reply"
    assert len({component for _, component in network.nodes(data="component")}) == 16
    assert len(nx.read_graphml(io.BytesIO(get("graphml/", relation="reply").content))) == 2


def test_an_erased_tweet_leaves_no_text_and_no_count(get, trained, turned):
    command("predict", trained.name)
    total = sum(pushes(get(f"items/{turned.pk}/")))
    gone = [trained.tweets.get(text="Zorp lost my order").pk, Change.objects.exclude(item=turned).first().item.tweet_id]
    run_here(erase_tweets, trained.pk, "", project_id=trained.pk, tweet_ids=gone)
    response = get(f"items/{turned.pk}/")
    assert "This tweet has been erased" in response.text
    assert sum(pushes(response)) == total
    assert get().context["changed"] == Change.objects.count()
    assert b"lost my order" not in response.content + get("graphml/").content
    files = list(Path(default_storage.path(trained.runs.get(base=None).folder), "graph").iterdir())
    assert files and not any(b"Zorp" in file.read_bytes() for file in files)


@pytest.mark.parametrize("kept", [30, 0])
def test_scores_follow_an_erasure(get, trained, turned, client_of, owner, kept):
    command("predict", trained.name)
    model = trained.models.get()
    run_here(draw_curve, trained.pk, "", model_id=model.pk)
    client_of(owner).get("/p/study/errors/")
    gone = list(model.held_out.order_by("item_id").values_list("item__tweet_id", flat=True)[kept:])
    run_here(erase_tweets, trained.pk, "", project_id=trained.pk, tweet_ids=gone)
    relaxed, text = trained.runs.visible()
    figures = [each.get("items", 0) for each in (trained.models.get().scores, text.scores, relaxed.scores)]
    assert [*figures, text.graph.gain.get("items", 0)] == [kept] * 4
    assert not LearningCurve.objects.exists()
    for page in ("models", f"models/{model.pk}", "errors", "graph", "results"):
        assert client_of(owner).get(f"/p/study/{page}/").status_code == 200


def test_only_owners_classify_and_annotators_see_nothing(get, client_of, project, owner, adjudicator, annotator):
    assert "Train a model first" in get().text
    assert get("graphml/").status_code == 404
    assert client_of(annotator).get(GRAPH).status_code == 403
    assert client_of(adjudicator).post(GRAPH + "classify/").status_code == 403
    assert "no such model" in unescape(client_of(owner).post(GRAPH + "classify/", {"model": 7}).text)


def test_from_the_button_to_a_neighbour_by_keyboard(transactional_db, page_of, owner, trained, turned):
    page = page_of(owner)
    page.goto(GRAPH)
    page.get_by_role("button", name="Classify with").click()
    page.wait_for_url("**/jobs/**")
    run_queued_jobs()
    page.wait_for_url("**/graph/")
    page.get_by_label("Outcome").select_option("unlabelled")
    expect(page.locator(".changes li")).to_have_count(1)
    page.locator(".changes li").click()
    page.wait_for_url(f"**/items/{turned.pk}/*")  # Keys work once its scripts have loaded.
    expect(page.locator(".centre")).to_have_class("centre negative")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".centre")).to_have_class("centre neutral")
    page.keyboard.press("j")
    expect(page.locator(".spoke.lit")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Human label").first).to_be_visible()
    page.locator(".spoke a", has_text="where is that").click()
    page.wait_for_url(f"**/items/{turned.pk}/")
