"""Batches, the queue, answers, agreement and adjudication."""

import pytest

from tests.building import add_item, add_tweet
from tests.towards.api.calling import STUDY


@pytest.fixture
def items(project):
    return [add_item(project, f"Zorp post {number}").pk for number in range(6)]


@pytest.fixture
def ana(caller_of, annotator):
    return caller_of(annotator)


def label_all(caller, label):
    while cards := caller.post("queue/")["cards"]:
        for card in cards:
            caller.post("answers/", item=card["item"], label=label)


def test_each_item_gets_the_answers_wanted_and_no_more(api, ana, caller_of, adjudicator, items):
    batch = api.post("batches/", 201, size=6, answers=2, seed=1)
    assert ana.post("queue/")["left"] == 6
    for caller in (ana, caller_of(adjudicator), api):
        label_all(caller, "neutral")
    assert len(api.rows("judgments/", batch=batch["id"])) == 12
    progress = api.get(f"batches/{batch['id']}/")["progress"]
    assert progress == {"items": 6, "items_done": 6, "answers_wanted": 12, "answers_given": 12}
    assert {entry["chance"] for entry in api.rows(f"batches/{batch['id']}/items/")} == {1}
    assert "Pause it" in api.delete(f"batches/{batch['id']}/", 422)["message"]


def test_a_batch_is_searched_for_paused_changed_and_deleted(api, ana, items):
    made = api.post("batches/of-search/", name="Threes", search={"q": "3"}, asks_words=True)
    batch = f"batches/{made['id']}/"
    assert [card["item"] for card in ana.post("queue/")["cards"]] == [items[3]]
    changed = api.patch(batch, is_open=False, answers=4)
    assert (changed["asks_words"], changed["progress"]["answers_wanted"]) == (True, 4)
    assert ana.post("queue/") == {"cards": [], "left": 0}
    assert "random sample" in api.patch(batch, 422, is_test=True)["message"]
    api.delete(batch)
    assert api.rows("batches/") == []


def test_an_answer_is_retried_changed_and_withdrawn(api, ana, items):
    api.post("batches/of-items/", name="Two", items=items[:2], answers=2)
    assert "not dealt to you" in ana.post("answers/", 422, item=items[0], label="positive")["message"]
    for caller in (ana, api):
        caller.post("queue/")
    first = ana.post("answers/", item=items[0], label="positive", key="row 1")
    assert ana.post("answers/", item=items[0], label="positive", key="row 1") == first
    assert api.post("answers/", item=items[0], label="neutral", key="row 1")["judgment"]["label"] == "neutral"
    assert ana.post("answers/", item=items[1], label="neutral", key="row 1")["judgment"]["item"] == items[1]

    second = ana.post("answers/", item=items[0], label="negative", note="On reflection")["judgment"]
    history = ana.rows("answers/", item=items[0], history="true")
    assert [(row["label"], row["is_current"]) for row in history] == [("positive", False), ("negative", True)]
    ana.delete(f"answers/{first['judgment']['id']}/", 404)
    ana.delete(f"answers/{second['id']}/")
    assert api.get(f"items/{items[0]}/")["final_label"] == "neutral"
    assert [card["item"] for card in ana.post("queue/")["cards"]] == [items[0]]


def test_a_card_has_its_thread_and_words_and_can_be_skipped(api, ana, project):
    add_tweet(project, "How is it?", post_id="1850000000000000001")
    item = add_item(project, "👍🏽 Zorp is superb", reply_to="1850000000000000001").pk
    api.post("batches/", size=1, asks_words=True)
    [card] = ana.post("queue/")["cards"]
    assert (card["parent"]["id"], card["words"][-1]) == ("1850000000000000001", [11, 17])
    ana.post(f"queue/{item}/skip/", 204, note="Unsure")
    assert ana.post("queue/")["cards"] == []
    ana.post("queue/retry-skipped/")
    assert ana.post("queue/")["cards"] == [card]
    assert "whole words" in ana.post("answers/", 422, item=item, label="positive", words=[[11, 13]])["message"]
    ana.post("answers/", item=item, label="positive", words=[[11, 17]])
    assert b'"words":[[11,17]]' in api.get("export/", what="judgments")


def test_practice_gives_feedback_and_a_check_gives_nothing_away(api, ana, items):
    practice, check, real = items[:3]
    assert api.put(f"gold/{practice}/", label="neutral", explanation="Why", is_practice=True)["item"]["final_label"]
    api.put(f"gold/{check}/", label="negative")
    api.post("batches/of-items/", name="One", items=[real], check_percent=100)
    cards = ana.post("queue/")["cards"]
    assert [(card["item"], card["is_practice"]) for card in cards] == [(practice, True), (real, False), (check, False)]
    answers = [ana.post("answers/", item=card["item"], label="positive") for card in cards]
    assert [answer["feedback"] for answer in answers] == [{"label": "neutral", "explanation": "Why"}, None, None]
    assert ana.post("answers/", item=practice, label="neutral")["judgment"]["label"] == "positive"
    ana.delete(f"answers/{answers[0]['judgment']['id']}/", 422)
    [work] = api.get("progress/")["people"]
    assert (work["labels"], work["checks"]) == ({"positive": 1}, {"right": 0, "answered": 1})
    assert "purpose" not in ana.rows("answers/")[0]
    assert [row["purpose"] for row in api.rows("judgments/")] == ["practice", "label", "gold"]
    api.delete(f"gold/{check}/")
    assert [row["item"]["id"] for row in api.rows("gold/")] == [practice]


def test_guidelines_are_not_overwritten_unawares(api, ana):
    assert api.put("guidelines/", text="Be kind.", based_on=1)["version"] == 2
    api.put("guidelines/", 422, text="Be quick.", based_on=1)
    assert ana.get("guidelines/")["text"] == "Be kind."


def test_agreement_has_the_known_figures_and_disagreements_are_decided(api, project):
    assert api.get("agreement/")["alpha"] is None
    names = {"P": "positive", "N": "negative", "U": "neutral"}
    for number, (first, second) in enumerate(["PP", "PP", "NN", "NN", "UU", "PU", "NU", "UU"]):
        add_item(project, f"Zorp {number}", answers={"ana": names[first], "bo": names[second]})
    found = api.get("agreement/")
    figures = found["raw_agreement"], found["pairs"][0]["kappa"]["value"], found["alpha"], found["alpha_ordinal"]
    assert figures == pytest.approx((0.75, 0.6364, 0.6471, 0.8125), abs=1e-4)
    assert api.get("agreement/", annotator=api.rows("annotators/")[0]["id"])["items"] == 0

    worst, other = api.rows("disagreements/", limit=1)
    assert [(vote["annotator"]["name"], vote["label"]) for vote in worst["answers"]] == [
        ("ana", "positive"),
        ("bo", "neutral"),
    ]
    earlier, latest = (vote["id"] for vote in worst["answers"])
    api.post("decisions/", 422, item=worst["id"], label="positive", last_answer=earlier)
    decided = api.post("decisions/", item=worst["id"], label="positive", note="Praise", last_answer=latest)
    assert (decided["final_label"], decided["final_source"]) == ("positive", "adjudicated")
    assert [row["note"] for row in api.rows("decisions/", item=worst["id"])] == ["Praise"]
    assert api.rows("disagreements/") == [other]


def test_the_rule_for_final_labels_changes_them(api, project):
    item = add_item(project, "Zorp", answers={"ana": "positive", "bo": "positive", "cy": "neutral"})
    assert api.patch(STUDY, final_label_rule="unanimous")["final_label_rule"] == "unanimous"
    assert api.get(f"items/{item.pk}/")["final_label"] is None
