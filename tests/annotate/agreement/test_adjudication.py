import re

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from annotate.files.importing import import_paths
from annotate.judgments import annotator_for, withdraw_judgment
from annotate.labelling.batches import batch_of_items
from annotate.labelling.gold import make_gold
from annotate.labelling.guidelines import EXAMPLES_HEADING, current_guideline
from annotate.people.members import remove_member
from tests.building import add_item, answer

QUEUE = "/p/study/agreement/adjudicate/"


@pytest.fixture
def client(client_of, adjudicator):
    return client_of(adjudicator)


def decide(client, item, label, query="", **fields):
    response = client.post(f"{QUEUE}{item.pk}/{query}", {"label": label, **fields})
    item.refresh_from_db()
    return response


def queued(client, show="open"):
    items, after = [], ""
    while (page := client.get(QUEUE, {"show": show, "after": after}).context["page"]).rows:
        items += page.rows
        if not (after := page.after):
            break
    return items


def test_the_worst_come_first(votes, client):
    mild, _, worst, middling = votes("PPU PPP PN- PU-")
    assert queued(client) == [worst, middling, mild]
    assert queued(client, "unsettled") == [worst, middling]


def test_a_decision_sets_the_label_and_leaves_the_figures(votes, client, command):
    tie, majority, _ = votes("PN- PPN UUU")
    before = command("--json")
    decide(client, tie, "neutral")
    decide(client, majority, "negative", as_gold="on", as_example="on")
    after = command("--json")
    assert (tie.final_label, majority.final_label, majority.final_source) == ("neutral", "negative", "adjudicated")
    assert (after["figures"], after["people"]) == (before["figures"], before["people"])
    assert "1 unanimous, 2 adjudicated or set as gold items)" in after["methods"]
    assert (queued(client), queued(client, "adjudicated")) == ([], [tie, majority])


def test_answers_that_follow_a_published_example_are_not_independent(votes, client, command, project, tmp_path):
    quoted, *_ = votes("PN PP NN UU")
    batch = batch_of_items(project, [quoted.pk], name="Three each", answers=3)
    before = command("--json")["figures"]
    decide(client, quoted, "negative", as_example="on")
    assert batch.entries.get().missing == 0
    answer(quoted, quoted.judgments.get(label="positive").annotator.name, "negative")
    answer(quoted, "late", "negative")
    withdraw_judgment(project, quoted.pk, quoted.judgments.filter(label="negative").earliest("pk").annotator)
    row = f"{quoted.tweet.post_id},{quoted.target.name},by file,negative"
    (path := tmp_path / "later.csv").write_text(f"id,target,annotator,label\n{row}\n")
    assert import_paths(project, [path])["judgments"] == 1
    assert command("--json")["figures"] == before


def test_a_new_decision_corrects_its_example(votes, client, project):
    first, second = votes("PN PN")
    decide(client, first, "positive", note="A slip", as_example="on")
    decide(client, second, "neutral", as_example="on")
    decide(client, first, "negative", note="On reflection")
    examples = current_guideline(project).text.partition(EXAMPLES_HEADING)[2]
    assert re.findall(r"\*\*.*", examples) == ["**Negative**. On reflection", "**Neutral**."]


def test_only_its_own_item_corrects_an_example_also_as_gold(client, project, adjudicator):
    quoted, copy, ending = (add_item(project, text) for text in ("Blix > Zorp", "Blix > Zorp", "Zorp"))
    decide(client, quoted, "negative", as_example="on")
    decide(client, copy, "neutral")
    decide(client, ending, "neutral", as_example="on")

    def answers():
        return re.findall(r"\*\*(\w+)", current_guideline(project).text.partition(EXAMPLES_HEADING)[2])

    assert answers() == ["Negative", "Neutral"]
    assert make_gold(quoted, "positive", annotator_for(project, adjudicator)).is_practice
    assert answers() == ["Positive", "Neutral"]


def test_the_same_answer_again_flags_no_decision(votes, client):
    [item] = votes("PN")
    decide(client, item, "positive")
    answer(item, item.judgments.get(label="negative").annotator.name, "negative")
    assert queued(client, "flagged") == []


def test_a_target_of_few_items_has_no_interval(votes, command):
    votes("PN PP NN UU PU")
    found = command("--json")
    [target] = found["targets"]
    assert found["figures"]["alpha"]["low"] is not None
    assert (target["alpha"]["value"], target["alpha"]["low"]) == (found["alpha"], None)


def test_a_later_answer_flags_a_decision_until_it_is_confirmed(votes, client):
    [item] = votes("PN")
    decide(client, item, "positive")
    answer(item, "cy", "negative")
    assert queued(client, "flagged") == [item]
    assert "Answers have changed since" in client.get("/p/study/agreement/").text
    decide(client, item, "positive")
    assert queued(client, "flagged") == []


def test_an_answer_that_arrives_while_reading_is_not_overruled_unseen(votes, client):
    [item] = votes("PN")
    seen = client.get(QUEUE).context["last_answer"]
    answer(item, "cy", "negative")
    page = decide(client, item, "positive", last_answer=seen, note="It is praise.").text
    assert "Another answer arrived" in page
    assert "It is praise." in page
    assert (item.final_source, item.decisions.count()) == ("majority", 0)


@pytest.mark.parametrize("fields", [{"label": "great"}, {"label": "neutral", "note": "x" * 2001}])
def test_a_bad_decision_is_refused_with_a_message(votes, client, fields):
    [item] = votes("PN")
    assert 'role="alert">' in decide(client, item, **fields).text
    assert not item.decisions.exists()


@pytest.mark.parametrize("onward", ["//elsewhere.invalid/", "https://elsewhere.invalid/", "projects", "/%0Ax"])
def test_only_a_local_path_is_returned_to(votes, client, onward):
    [item] = votes("PP")
    assert decide(client, item, "neutral", f"?next={onward}").url.startswith(QUEUE)
    assert decide(client, item, "neutral", "?next=/p/study/errors/%3Fa=1").url == "/p/study/errors/?a=1"


def test_the_owner_sets_the_rule(votes, client, client_of, owner):
    tie, majority = votes("PN- PPN")

    def labels_under(rule):
        client_of(owner).post("/p/study/agreement/rule/", {"rule": rule})
        return list(tie.project.items.order_by("pk").values_list("final_label", flat=True))

    assert client.post("/p/study/agreement/rule/", {"rule": "unanimous"}).status_code == 403
    assert labels_under("unanimous") == ["", ""]
    assert queued(client, "unsettled") == [tie, majority]
    assert labels_under("majority") == labels_under("a coin") == ["", "positive"]


def test_the_queue_works_by_keyboard(project, votes, page_of, adjudicator):
    first, second = votes("PN PU")
    answer(first, "ben", "negative", note="Sarcasm, surely")
    page = page_of(adjudicator)

    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    page.goto(QUEUE)
    expect(page.get_by_text("Sarcasm, surely")).to_be_visible()
    press("s")
    press("1")
    expect(page.locator(".tweet")).to_contain_text(first.tweet.text)
    press("u")
    press("2")
    page.keyboard.type("n1 word gives it away")
    for key in ("Tab", "g", "e"):
        page.keyboard.press(key)
    press("3")
    expect(page.get_by_text("No disagreement is waiting")).to_be_visible()
    assert list(project.items.order_by("pk").values_list("final_label", flat=True)) == ["negative", "neutral"]
    assert project.gold_items.get().item == first
    assert "1 word gives it away" in current_guideline(project).text
    assert second.decisions.count() == 2


def test_the_note_of_a_skip_reaches_the_adjudicator_and_outlives_its_writers_membership(project, client, annotator):
    item = add_item(project, "Zorp, sure", answers={"ana": "positive", "bo": "negative"})
    skip = {"is_skipped": True, "note": "Is it irony?", "expires_at": timezone.now()}
    item.leases.create(annotator=annotator_for(project, annotator), **skip)
    remove_member(project.memberships.get(user=annotator))
    assert "Is it irony?" in client.get(QUEUE).text
