from uuid import uuid4

import pytest

from annotate.final_labels import set_final_label_rule
from annotate.judgments import annotator_for, note_model_shown, record_decision, record_judgment, withdraw_judgment
from annotate.models import Judgment
from tests.building import add_item, answer

LABELS = {"P": "positive", "U": "neutral", "N": "negative"}


def labels_of(item):
    item.refresh_from_db()
    return item.final_label, item.final_source, item.blind_label


def answered(project, letters):
    return add_item(project, "Zorp", answers={f"person {n}": LABELS[letter] for n, letter in enumerate(letters)})


@pytest.mark.parametrize(
    ("letters", "label", "source"),
    [
        ("P", "positive", "single"),
        ("NN", "negative", "unanimous"),
        ("PUP", "positive", "majority"),
        ("PUUN", "neutral", "majority"),
        ("PN", "", ""),
        ("PUN", "", ""),
    ],
)
def test_the_final_label_is_the_one_most_frequent_answer(project, letters, label, source):
    assert labels_of(answered(project, letters)) == (label, source, label)


def test_the_rule_can_ask_for_unanimity(project):
    split, agreed = answered(project, "PPN"), answered(project, "UU")
    set_final_label_rule(project, "unanimous")
    assert (labels_of(split)[0], labels_of(agreed)[0]) == ("", "neutral")


def test_opposite_answers_are_the_worst_disagreement(project):
    assert [answered(project, letters).disagreement for letters in ("PP", "PU", "PN")] == [0, 0.5, 1]


def test_changes_and_a_retry_leave_one_current_answer_with_its_history(project):
    item, key = add_item(project, "Zorp"), uuid4()
    answer(item, "a", "positive")
    answer(item, "a", "negative")
    assert answer(item, "a", "positive", request_key=key) == answer(item, "a", "positive", request_key=key)
    assert list(item.judgments.order_by("pk").values_list("label", "is_current")) == [
        ("positive", False),
        ("negative", False),
        ("positive", True),
    ]
    assert labels_of(item) == ("positive", "single", "positive")


def test_a_withdrawn_answer_no_longer_counts(project):
    item = answered(project, "PN")
    withdraw_judgment(project, item.pk, project.annotators.get(name="person 0"))
    assert labels_of(item) == ("negative", "single", "negative")


def test_a_decision_wins_and_is_flagged_by_a_later_answer(project, adjudicator):
    item = answered(project, "PN")
    decision = record_decision(project, item.pk, annotator_for(project, adjudicator), "neutral")
    answer(item, "latecomer", "positive")
    decision.refresh_from_db()
    assert labels_of(item) == ("neutral", "adjudicated", "neutral")
    assert decision.is_outdated


def test_what_a_reviewer_says_after_seeing_the_model_feeds_training_only(project, owner):
    item, reviewer = add_item(project, "Zorp"), annotator_for(project, owner)
    record_judgment(project, item.pk, reviewer, "positive")
    note_model_shown([item.pk])
    record_judgment(project, item.pk, reviewer, "neutral")
    assert labels_of(item) == ("neutral", "single", "positive")
    record_decision(project, item.pk, reviewer, "negative")
    assert labels_of(item) == ("negative", "adjudicated", "positive")
    assert [judgment.label for judgment in Judgment.objects.for_agreement()] == ["positive"]


def test_an_annotator_stays_blind_when_a_reviewer_sees_the_model(project, annotator):
    item = add_item(project, "Zorp")
    note_model_shown([item.pk])
    record_judgment(project, item.pk, annotator_for(project, annotator), "negative")
    assert labels_of(item) == ("negative", "single", "negative")


def test_an_answer_given_beside_a_suggestion_never_becomes_blind(project):
    item = add_item(project, "Zorp")
    answer(item, "a", "positive", suggestion="positive")
    answer(item, "a", "neutral")
    assert labels_of(item) == ("neutral", "single", "")


def test_an_account_does_not_inherit_an_imported_namesakes_answers(project, annotator):
    add_item(project, "Zorp", answers={"annotator": "positive"})
    assert annotator_for(project, annotator).name == "annotator (2)"


def test_a_change_of_rule_reaches_blind_answers_that_differ_where_the_current_ones_agree(project):
    item = add_item(project, "Zorp", answers={"a": "positive", "b": "positive", "c": "negative"})
    answer(item, "c", "positive", suggestion="positive")
    set_final_label_rule(project, "unanimous")
    assert labels_of(item) == ("positive", "unanimous", "")
