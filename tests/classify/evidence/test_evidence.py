from itertools import combinations

import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from annotate.projects.lifecycle import create_project
from classify.evidence.diagram import draw
from classify.jiang.evidence import Evidence, FiredArc, Node
from tests.building import add_item


def evidence(client, item, **query):
    return client.get(reverse("item-evidence", args=["study", item.pk]), query)


def attempt(client, model, **typed):
    return client.post(reverse("try-sentence", args=["study", model.pk]), typed)


def test_without_a_model_it_says_so_and_nothing_counts_as_shown(project, owner, client_of):
    item = add_item(project, "I love Zorp")
    assert "no model yet" in evidence(client_of(owner), item).text
    assert not project.items.get().model_shown


def test_a_training_item_is_explained_by_the_fold_that_predicted_it(project, labelled, model, adjudicator, client_of):
    call_command("predict", project.name, "--no-graph")
    client = client_of(adjudicator)
    for item in labelled[::7]:
        response = evidence(client, item)
        shown = list(response.context["probabilities"].values())
        assert shown == pytest.approx(model.held_out.get(item=item).probabilities, abs=1e-5)
        assert shown == pytest.approx(item.predictions.get().probabilities, abs=1e-5)
        assert "trained without this tweet" in response.text
    assert set(project.items.filter(model_shown=True)) == set(labelled[::7])


def test_a_new_item_shows_its_mentions_extended_targets_and_arcs_as_text(project, model, owner, client_of):
    item = add_item(project, "👍🏽 I got a Zorp and it is awful. <script>alert(1)</script>", lang="fr")
    page = evidence(client_of(owner), item).text
    assert '<mark class="mention">Zorp</mark> and <mark class="extended">it</mark>' in page
    assert ">awful_cp_arg1</text>" in page and "the parser reads English" in page
    assert "<script" not in page and "trained without" not in page


def test_annotators_and_outsiders_see_nothing(labelled, model, annotator, outsider, client_of):
    for user, status in [(annotator, 403), (outsider, 404)]:
        assert evidence(client_of(user), labelled[0]).status_code == status
        assert attempt(client_of(user), model, sentence="I love Zorp", target="Zorp").status_code == status


def test_a_model_is_chosen_only_from_this_project(project, owner, client_of):
    item, foreign = add_item(project, "I love Zorp"), create_project("Other").models.create(is_visible=True)
    assert evidence(client_of(owner), item, model=foreign.pk).status_code == 404
    assert evidence(client_of(owner), item, model="9" * 30).status_code == 404
    assert evidence(client_of(owner), item, model="first").status_code == 400


def test_trying_a_sentence(project, model, owner, client_of):
    client = client_of(owner)
    project.targets.update(aliases=["#zp"])
    assert attempt(client, model, sentence="I hate #zp", target="zorp").context["mentions"] == [(7, 10)]
    text = "Zorp is wonderful but Blix is dreadful"
    labels = [attempt(client, model, sentence=text, target=target).context["label"] for target in ("Zorp", "Blix")]
    assert labels == ["positive", "negative"]
    assert "does not name the target" in attempt(client, model, sentence="They blew it again", target="Zorp").text
    for sentence, cause in [(" ", "required"), ("a\0", "Null characters"), ("a" * 10_001, "at most 10000 characters")]:
        assert cause in attempt(client, model, sentence=sentence, target="Zorp").text


def test_arcs_at_one_height_never_overlap_and_long_gaps_fold():
    nodes = [Node(2 * index, 2 * index + 1, "") for index in range(40)]
    arcs = [FiredArc(4, word, 2, "a_long_feature_arg1") for word in (0, 1, 3, 39)]
    diagram = draw(Evidence("a " * 40, nodes, arcs, None, None, []))
    assert [word.text for word in diagram.words] == ["a", "a", "a", "a", "…", "a"]
    for first, second in combinations(diagram.arrows, 2):
        assert first.top != second.top or first.right <= second.left or second.right <= first.left
    assert all(diagram.left <= arrow.left and arrow.right <= diagram.left + diagram.width for arrow in diagram.arrows)


def test_in_the_browser(transactional_db, labelled, model, owner, page_of):
    page = page_of(owner)
    page.goto(reverse("model", args=["study", model.pk]))
    page.get_by_label("Sentence", exact=True).fill("I don’t love Zorp")
    page.get_by_label("Target", exact=True).fill("Zorp")
    page.get_by_role("button", name="Classify it").click()
    expect(page.locator(".arc text")).to_have_text("neg-love_arg2")

    page.goto(reverse("item", args=["study", labelled[0].pk]))
    page.get_by_text("What the model says").click()
    expect(page.locator(".arc text")).to_have_text("love_arg2")

    page.goto(reverse("target", args=["study", labelled[0].target_id]))
    page.get_by_role("button", name="Strike out battery").click()
    expect(page.get_by_role("button", name="Restore battery")).to_be_focused()
    page.get_by_label("Terms to add").fill("charger")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="charger")).to_be_visible()
