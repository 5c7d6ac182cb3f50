from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.files.importing import import_paths
from annotate.labelling.batches import batch_of_items, draw_random
from annotate.models import Judgment
from tests.annotate.labelling.desks import Desk, action, add_batch, let_leases_run_out
from tests.building import add_item, answer


def ids(items):
    return [item.pk for item in items]


def test_each_item_is_dealt_once_in_order_with_the_next_ones_ahead(project, ana):
    items = add_batch(project, 22)
    assert ana.deal() == ids(items[:5])
    assert ana.finish() == ids(items)
    assert "You are all done" in ana.send()["rest"]


def test_two_people_are_not_dealt_an_item_that_wants_one_answer(project, ana, ben):
    add_batch(project, 4)
    assert len({*ana.deal(), *ben.deal()}) == 4


def test_an_abandoned_item_returns_and_its_first_holder_is_told(project, ana, ben):
    items = add_batch(project, 2)
    ana.deal()
    assert "Others have the last items" in ben.send()["rest"]
    let_leases_run_out()
    assert ben.deal() == ids(items)
    assert ana.deal() == []


def test_an_answer_that_comes_after_its_lease_ran_out_is_kept(project, ana, ben):
    [item] = add_batch(project, 1)
    ana.deal()
    let_leases_run_out()
    ben.finish()
    assert ana.answer("negative")["results"] == [{}]
    assert item.judgments.current().count() == 2


def test_a_closing_tab_gives_back_its_own_items_and_not_its_successor_s(project, ana, ben):
    items = add_batch(project, 2)
    ana.deal()
    reloaded = uuid4().hex
    assert ana.send(held=[], tab=reloaded)["hand"] == ids(items)
    ana.send(is_leaving=True)
    assert ben.deal() == []
    ana.send(is_leaving=True, tab=reloaded)
    assert ben.deal() == ids(items)


@pytest.mark.django_db(transaction=True)
def test_six_items_get_twelve_answers_from_four_people_at_once_though_one_vanishes(project):
    items = add_batch(project, 6, answers=2)
    vanished, *others = (Desk(project, name) for name in "abcd")

    def work(desk):
        try:
            return desk.deal() if desk is vanished else desk.finish()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [vanished, *others]))
        let_leases_run_out()
        list(pool.map(work, others))
    assert Judgment.objects.count() == 12
    assert [len(set(item.judgments.values_list("annotator", flat=True))) for item in items] == [2] * 6


def test_an_overlap_share_goes_to_more_people(project):
    items = add_batch(project, 10, overlap_percent=20, overlap_answers=3)
    for name in "abcd":
        Desk(project, name).finish()
    assert Counter(item.judgments.count() for item in items) == {1: 8, 3: 2}


def test_the_targets_of_a_tweet_go_to_one_person_in_a_row(project, ana, ben):
    first = add_item(project, "Zorp, Blix and Quillo")
    other = add_item(project, "Zorp alone")
    siblings = [add_item(project, first.tweet, target) for target in ("Blix", "Quillo")]
    batch_of_items(project, ids([first, other, *siblings]), name="Mixed")
    assert ana.deal() == ids([first, *siblings])
    assert ben.deal() == [other.pk]


def test_answers_from_outside_the_queue_count(project, ana, tmp_path):
    by_call, by_file, own, untouched = add_batch(project, 4)
    assert by_call.pk in ana.deal()
    answer(by_call, "someone", "neutral")
    answer(own, "ana", "neutral")
    (path := tmp_path / "labels.csv").write_text(
        f"id,text,target,label\n{by_file.tweet.post_id},{by_file.tweet.text},Zorp,positive\n"
    )
    import_paths(project, [path])
    assert ana.finish() == [untouched.pk]


def test_a_skipped_item_goes_to_others_and_returns_only_when_asked_for(project, ana, ben):
    first, second = add_batch(project, 2, answers=2)
    ana.deal()
    assert ana.send(action("skip", first.pk, note="Is this Dutch?"))["hand"] == [second.pk]
    assert ana.finish() == [second.pk]
    assert ben.finish() == [first.pk, second.pk]
    assert "Is this Dutch?" in ana.client.get("/p/study/label/answers/?show=skipped").text
    ana.client.post("/p/study/label/skipped/")
    assert ana.finish() == [first.pk]


def test_the_newest_batch_comes_first_and_a_paused_one_not_at_all(project, ana):
    older = add_batch(project, 3)
    ana.deal()
    ana.send(is_leaving=True)
    newer, _ = add_batch(project, 3), add_batch(project, 2, is_open=False)
    assert ana.finish() == ids(newer + older)


def test_an_item_in_two_batches_is_answered_once(project, ana):
    items = add_batch(project, 3)
    batch_of_items(project, ids(items), name="Again", answers=2)
    assert ana.left() == 3
    assert ana.finish() == ids(items)


def test_queries_do_not_grow_with_the_batch_or_the_answers_given(project, ana):
    add_batch(project, 45)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            ana.answer()
        return len(captured)

    ana.deal()
    first = queries()
    assert {queries() for _ in range(15)} == {first}


def always_negative(project, item_ids):
    return dict.fromkeys(item_ids, "negative")


@pytest.fixture
def model(settings):
    settings.SUGGESTED_LABELS = f"{__name__}.always_negative"


def test_a_suggestion_is_shown_only_by_choice_and_keeps_the_answer_out_of_agreement(project, ana, model):
    [blind] = add_batch(project, 1)
    [suggested] = add_batch(project, 1, shows_suggestions=True)
    ana.finish()
    assert [ana.cards[item.pk]["suggestion"] for item in (blind, suggested)] == ["", "negative"]
    assert suggested.judgments.get().suggestion == "negative"
    assert [judgment.item for judgment in Judgment.objects.for_agreement()] == [blind]


def test_an_item_that_a_test_set_waits_for_gets_no_suggestion(project, ana, model):
    [item] = add_batch(project, 1, is_open=False)
    draw_random(project, 1, is_test=True)
    batch_of_items(project, [item.pk], name="Suggested", shows_suggestions=True)
    ana.finish()
    assert item.judgments.get().is_blind


def test_a_test_set_asks_again_for_an_item_that_has_only_a_suggested_answer(project, ana, ben, model):
    [item] = add_batch(project, 1, shows_suggestions=True)
    ana.finish()
    draw_random(project, 1, is_test=True)
    assert (ana.finish(), ben.finish("neutral")) == ([], [item.pk])
    item.refresh_from_db()
    assert item.blind_label == "neutral"
