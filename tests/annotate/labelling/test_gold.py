import pytest

from annotate.agreement.adjudication import decide
from annotate.judgments import annotator_for
from annotate.labelling.gold import gold_accuracy, make_gold, remove_gold
from annotate.models import Judgment
from tests.annotate.labelling.desks import action, add_batch
from tests.building import add_item, answer


@pytest.fixture
def gold(project, owner):
    def make(text, label="negative", **details):
        item = add_item(project, text) if isinstance(text, str) else text
        make_gold(item, label, annotator_for(project, owner), **details)
        return item

    return make


def test_practice_comes_first_and_tells_its_answer_only_afterwards(project, ana, gold):
    [real] = add_batch(project, 1)
    practice = gold("Zorp, oh great", explanation="Mockery.", is_practice=True)
    first = ana.post()
    assert ana.deal() == [practice.pk, real.pk]
    assert "Mockery" not in first.text
    assert ana.answer("positive")["results"] == [{"feedback": {"label": "negative", "explanation": "Mockery."}}]
    ana.send(action("answer", practice.pk, label="negative"))
    assert gold_accuracy(project, "practice") == {ana.annotator.pk: (0, 1)}
    assert gold_accuracy(project) == {}


def test_a_long_practice_round_ends_before_real_items_begin(project, ana, gold):
    real = add_batch(project, 2)
    practice = [gold(f"Zorp practice {number}", is_practice=True) for number in range(7)]
    assert ana.finish() == [item.pk for item in practice + real]


def test_checks_are_scored_and_stay_out_of_labels_and_agreement(project, ana, ben, gold):
    real = add_batch(project, 4, answers=2, check_percent=100)
    checks = [gold("Zorp is bad"), gold("Zorp is good", "positive")]
    assert set(ana.finish("negative")) == set(ben.finish("neutral")) == {item.pk for item in real + checks}
    assert gold_accuracy(project) == {ana.annotator.pk: (1, 2), ben.annotator.pk: (0, 2)}
    assert {judgment.item for judgment in Judgment.objects.for_agreement()} == set(real)
    assert project.items.get(pk=checks[1].pk).final_label == "positive"


def test_nothing_gives_a_check_away(project, ana, gold):
    add_batch(project, 5, check_percent=100, asks_words=True)
    check, _ = gold("Zorp post 98"), gold("Zorp post 99")
    before_reload = ana.deal()
    ana.send(is_leaving=True)
    assert ana.deal() == before_reload
    counts, results = [], []
    while ana.hand:
        counts.append(ana.left())
        results += ana.answer()["results"]
    assert (counts, results) == ([7, 6, 5, 4, 3, 2, 1], [{}] * 7)
    particular = ("item", "tweet", "text", "words")
    assert (
        len({str([value for key, value in card.items() if key not in particular]) for card in ana.cards.values()}) == 1
    )
    assert len(ana.cards[check.pk]["words"]) == 3
    listing = ana.client.get("/p/study/label/answers/").text
    assert listing.count("?item=") == 7
    assert "gold" not in listing.lower()
    for show in ("gold", "label"):
        assert ana.client.get(f"/p/study/label/answers/?show={show}").status_code == 403


def test_a_practice_answer_s_key_unlocks_no_other_item(project, ana, gold):
    add_batch(project, 1, check_percent=100)
    check, practice = gold("Zorp hidden", explanation="Hidden."), gold("Zorp open", is_practice=True)
    ana.deal()
    ana.send(given := action("answer", practice.pk, label="neutral"))
    assert check.pk in ana.hand
    assert "Hidden." not in ana.post(actions=[given | {"item": check.pk}]).text


def test_an_item_that_becomes_gold_is_not_given_again_to_those_who_answered_it(project, ana, ben, gold):
    first, second = add_batch(project, 2, answers=2, check_percent=100)
    ana.finish()
    gold(first)
    assert (ana.finish(), ben.finish()) == ([], [second.pk, first.pk])
    assert dict(first.judgments.values_list("annotator__name", "purpose")) == {"ana": "label", "ben": "gold"}


def test_an_item_that_is_no_longer_gold_returns_to_its_batch(project, ana, gold):
    [item] = add_batch(project, 1)
    gold(item)
    assert ana.deal() == []
    remove_gold(item)
    assert ana.deal() == [item.pk]


@pytest.mark.parametrize("is_practice", [True, False])
def test_a_batch_does_not_wait_for_those_who_met_its_item_as_gold(
    project, ana, ben, gold, owner, client_of, is_practice
):
    _, item = add_batch(project, 2, answers=2, check_percent=100)
    gold(item, is_practice=is_practice)
    assert item.pk in ana.finish()
    client = client_of(owner)
    client.post(f"/p/study/label/gold/{item.pk}/", {"remove": ""})
    assert (ana.finish(), item.pk in ben.finish()) == ([], True)
    assert "2 of 2" in client.get(f"/p/study/label/batches/{project.batches.get().pk}/").text


def test_a_gold_answer_that_arrives_after_the_removal_ends_the_wait_until_it_is_undone(project, ana, gold):
    [item] = add_batch(project, 1)
    gold(item)
    add_batch(project, 1, check_percent=100)
    assert item.pk in ana.deal()
    remove_gold(item)
    ana.send(given := action("answer", item.pk, label="neutral"))
    assert item.entries.get().missing == 0
    ana.send(action("undo", item.pk, undoes=given["key"]))
    assert item.entries.get().missing == 1


def test_undoing_the_answer_to_a_check_flags_no_decision(project, ana, gold):
    add_batch(project, 1, check_percent=100)
    check = gold("Zorp is bad")
    ana.deal()
    ana.send(given := action("answer", check.pk, label="neutral"))
    ana.send(action("undo", check.pk, undoes=given["key"]))
    assert (check.judgments.get().is_withdrawn, check.decisions.get().is_outdated) == (True, False)


def test_a_reviewer_makes_edits_and_removes_gold_on_the_page(project, adjudicator, client_of):
    item, client = add_item(project, "Zorp is <b>grand</b>"), client_of(adjudicator)
    url = f"/p/study/label/gold/{item.pk}/"
    assert url in client.get("/p/study/label/gold/?q=grand").text
    assert "required" in client.post(url, {"is_practice": "True"}).text
    listing = client.post(url, {"label": "positive", "is_practice": "True", "explanation": "Praise."}, follow=True).text
    assert "Praise." in listing
    assert "<b>grand" not in listing
    client.post(url, {"label": "neutral", "is_practice": "False"})
    assert project.gold_items.values_list("label", "is_practice", "item__final_label").get() == (
        "neutral",
        False,
        "neutral",
    )
    client.post(url, {"remove": ""})
    assert not project.gold_items.exists()


def test_the_right_answer_and_the_final_label_stay_one(project):
    item = add_item(project, "Zorp is fine", answers={"ana": "positive"})
    gold = make_gold(item, "positive", judge := project.annotators.create(name="judge"))
    answer(item, "late", "negative")
    assert project.items.get(pk=item.pk).final_label == "positive"
    decide(item, judge, "neutral")
    gold.refresh_from_db()
    assert gold.label == "neutral"
