import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.labelling.guidelines import current_guideline, revise
from annotate.models import Judgment, Lease, Marks, Role
from tests.annotate.labelling.desks import Desk, action, add_batch
from tests.building import add_item


def current(item):
    return list(item.judgments.current().values_list("label", flat=True))


def test_changing_an_answer_and_submitting_twice_leaves_one_with_its_history(project, ana):
    [item] = add_batch(project, 1)
    ana.deal()
    answers = [action("answer", item.pk, label=label) for label in ("positive", "negative", "positive")]
    for each in [*answers, answers[-1]]:
        ana.send(each)
    item.refresh_from_db()
    assert list(item.judgments.order_by("pk").values_list("label", "is_current")) == [
        ("positive", False),
        ("negative", False),
        ("positive", True),
    ]
    assert (item.answer_count, item.final_label, project.batches.get().judgments.count()) == (1, "positive", 3)


def test_any_run_of_actions_may_arrive_twice(project, ana):
    [item] = add_batch(project, 1, asks_words=True)
    ana.deal()

    @settings(max_examples=20)
    @given(st.lists(st.sampled_from(["positive", "negative", "undo"]), min_size=1, max_size=5), st.data())
    def check(steps, data):
        Judgment.objects.all().delete()
        Lease.objects.update_or_create(item=item, annotator=ana.annotator, defaults=lease)
        actions, standing = [], None
        for step in steps:
            if step != "undo":
                actions.append(standing := action("answer", item.pk, label=step))
            elif standing:
                actions.append(action("undo", item.pk, undoes=standing["key"]))
                standing = None
        # The reply to the first request is lost, and a copy of it turns up again at the end.
        first = actions[: data.draw(st.integers(0, len(actions)))]
        for request in (first, actions, first):
            assert ana.send(*request)["results"] == [{}] * len(request)
        assert current(item) == ([standing["label"]] if standing else [])
        assert item.judgments.count() == len(steps) - steps.count("undo")

    lease = Lease.objects.values("batch_id", "purpose", "expires_at").get()
    check()


def test_undo_takes_back_the_answer_and_its_marks_and_deals_the_item_again(project, ana):
    [item] = add_batch(project, 1, asks_words=True)
    ana.deal()
    ana.send(given := action("answer", item.pk, label="positive", words=[[0, 4]]))
    assert ana.send(action("undo", item.pk, undoes=given["key"]))["hand"] == [item.pk]
    item.refresh_from_db()
    assert (item.final_label, Marks.objects.count(), item.judgments.count()) == ("", 0, 1)


def test_an_answer_records_its_note_time_and_the_guidelines_that_were_on_screen(project, ana):
    [item] = add_batch(project, 1)
    shown = ana.send()["guideline"]["id"]
    revise(project, "New rules", 1)
    reply = ana.send(
        action("answer", item.pk, label="neutral", note="hm", seconds=2.5, guideline=shown), guideline=shown
    )
    assert item.judgments.values_list("note", "seconds", "guideline__version").get() == ("hm", 2.5, 1)
    assert reply["guideline"] == {"id": current_guideline(project).pk, "version": 2, "html": "<p>New rules</p>\n"}


def test_none_marked_differs_from_not_asked(project, ana):
    [not_asked], [asked] = add_batch(project, 1), add_batch(project, ["Zorp exists"], asks_words=True)
    ana.deal()
    assert (ana.cards[asked.pk]["words"], ana.cards[not_asked.pk]["words"]) == ([[0, 4], [5, 11]], None)
    ana.answer(words=[])
    ana.answer(words=None)
    assert list(Marks.objects.values_list("tweet", "words")) == [(asked.tweet_id, [])]


@pytest.mark.parametrize(
    "fault",
    [
        {"label": "splendid"},
        {"label": None},
        {"label": ["positive"]},
        {"kind": "delete"},
        {"key": "x" * 32},
        {"item": 2**70},
        {"item": 0},
        {"note": "\0"},
        {"note": "n" * 2001},
        {"seconds": -1},
        {"words": [[1, 3]]},
        {"words": [[0]]},
        {"words": "Zorp"},
    ],
    ids=lambda fault: str(fault)[:30],
)
def test_a_faulty_action_is_refused_with_a_reason_and_holds_up_no_other(project, ana, fault):
    first, second = add_batch(project, 2, asks_words=True)
    ana.deal()
    reply = ana.send(action("answer", first.pk, label="neutral") | fault, action("answer", second.pk, label="neutral"))
    assert reply["results"][0]["refused"].endswith(".")
    assert (current(first), current(second), reply["hand"]) == ([], ["neutral"], [first.pk])


def test_a_malformed_request_is_told_why(ana):
    for body in (b"", b"[]", b"{}", b"\xff", b"[" * 5000):
        assert ana.client.post(ana.url, body, "application/json").status_code == 400
    for fault in ({"held": ["1"]}, {"actions": [{}] * 101}, {"tab": 1}, {"actions": [1]}):
        assert next(iter(fault)) in ana.post(**fault).json()["error"]


def test_only_an_item_that_was_dealt_can_be_answered_or_seen(project, ana, outsider):
    add_batch(project, 1)
    for item in (add_item(project, "Zorp unseen"), add_item(outsider.memberships.get().project, "Zorp unseen")):
        reply = ana.post(actions=[action("answer", item.pk, label="neutral")], held=[item.pk])
        assert "not dealt" in reply.text
        assert "unseen" not in reply.text
        assert ana.client.get(f"/p/study/label/?item={item.pk}").status_code == 404
    assert not Judgment.objects.exists()


def test_answers_left_in_a_shared_browser_are_not_saved_under_the_next_login(project, ana, ben):
    [item] = add_batch(project, 1, answers=2)
    ana.deal(), ben.deal()
    assert ben.post(**ana.message, actions=[action("answer", item.pk, label="neutral")]).status_code == 401
    assert not Judgment.objects.exists()


def test_an_annotator_finds_nobody_else_s_answer_and_an_adjudicator_finds_both(project, ana, ben):
    [item] = add_batch(project, 1, answers=2, asks_words=True)
    ana.deal()
    ana.answer("cannot_tell", note="ana's secret", words=[[5, 9]])
    [card] = ben.send()["cards"]
    assert (card["answer"], card["marked"], card["note"]) == (None, [], "")
    ben.answer("neutral", note="ben's own")
    theirs = f"label/answers/?annotator={ana.annotator.pk}"
    for path in ("label/", f"label/?item={item.pk}", "label/answers/", "label/answers/?show=notes"):
        text = ben.client.get(f"/p/study/{path}").text
        assert "own" in text
        assert "secret" not in text
    for path in (theirs, "label/team/", "label/batches/", "label/gold/", "corpus/?q=zorp", f"corpus/items/{item.pk}/"):
        assert ben.client.get(f"/p/study/{path}").status_code == 403, path
    reviewer = Desk(project, "cy", Role.ADJUDICATOR).client
    assert "secret" in reviewer.get(f"/p/study/{theirs}").text
    assert all(note in reviewer.get(f"/p/study/corpus/items/{item.pk}/").text for note in ("secret", "s own"))
