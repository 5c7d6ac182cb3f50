from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from annotate.agreement.readings import lean_sentence, verdict
from annotate.judgments import withdraw_judgment
from annotate.labelling.gold import make_gold
from annotate.statistics.bootstrap import Figure
from annotate.statistics.people import Lean
from tests.building import add_item, answer


def test_the_command_gives_the_worked_example(votes, command):
    votes("PP PP NN NN UU PU NU UU")
    found = command("--json")
    assert (found["raw_agreement"], found["alpha"], found["alpha_ordinal"]) == pytest.approx(
        (0.75, 0.6471, 0.8125), abs=5e-5
    )
    [pair] = found["pairs"]
    assert pair["annotators"] == ["ana", "ben"]
    assert pair["kappa"]["low"] < pair["kappa"]["value"] == pytest.approx(0.6364, abs=5e-5)
    for fact in ("8 items", "16 answers from 2 annotators", "alpha was 0.647", "6 unanimous", "left 2 items"):
        assert fact in found["methods"]
    assert "0.647 (95% CI" in command()


def test_an_undefined_alpha_is_null_with_its_reason(votes, command):
    votes("UU " * 12)
    found = command("--json")
    assert (found["alpha"], found["alpha_ordinal"], found["raw_agreement"]) == (None, None, 1)
    assert "Every answer is the same" in found["figures"]["alpha"]["reason"]


def test_skew_is_explained(votes, command):
    votes("UU " * 19 + "UN")
    assert "Raw agreement is 95% and Gwet’s AC1 is 0.95" in command("--json")["verdict"]


def test_no_overlap_says_how_to_get_some(votes, command):
    votes("P- -N")
    assert command("--json")["raw_agreement"] is None
    assert "No overlap yet" in command()
    assert "Draw a batch" in command()


def test_only_independent_answers_by_named_people_count(votes, command):
    item, _ = votes("PP NN")
    answer(item, "imported", "negative")
    answer(item, "practising", "negative", purpose="practice")
    answer(item, "checked", "negative", purpose="gold")
    answer(item, "prompted", "negative", suggestion="negative")
    found = command("--json")
    assert (found["alpha"], found["answers"], found["annotators"]) == (1, 4, 2)


def test_figures_follow_every_change_to_the_answers(project, votes, command):
    first, second, third = votes("PP NN UU")

    def state():
        found = command("--json")
        return found["answers"], found["disputed"]

    assert state() == (6, 0)
    answer(first, "cy", "negative")
    assert state() == (7, 1)
    for label in ("neutral", "positive"):
        answer(first, "cy", label)
    assert state() == (7, 0)
    withdraw_judgment(project, second.pk, project.annotators.get(name="ben"))
    answer(third, "cy", "negative")
    assert state() == (6, 1)
    third.tweet.delete()
    assert state() == (3, 0)


def test_each_filter_narrows_the_answers(project, votes, command):
    zorp, [blix, _] = votes("PPN NNN"), votes("PN- XX-", "Blix")
    project.batches.create(name="Pilot").entries.create(item=blix, position=0)
    guideline = project.guidelines.create(version=2, text="Read twice.")
    for name in ("ana", "cy"):
        answer(zorp[1], name, "negative", guideline=guideline)

    def counts(*options):
        found = command("--json", *options)
        return found["items"], found["answers"], found["disputed"]

    assert counts() == (4, 10, 2)
    assert counts("--target", "zorp") == (2, 6, 1)
    assert counts("--batch", "Pilot") == (1, 2, 1)
    assert counts("--guideline", "2") == (1, 2, 0)
    assert counts("--annotator", "ana", "--annotator", "ben") == (4, 8, 1)
    assert counts("--sentiments") == (3, 8, 2)
    assert "cover the target Blix" in command("--json", "--target", "Blix")["methods"]
    assert {row["target"]: row["alpha"]["value"] for row in command("--json")["targets"]} == pytest.approx(
        {"Zorp": 0.375, "Blix": 0.4}
    )


@pytest.mark.parametrize("option", ["--target", "--batch", "--guideline", "--annotator"])
def test_an_unknown_filter_is_named(command, option):
    with pytest.raises(CommandError, match=r"has no .*7"):
        command(option, "7")


def test_gold_accuracy_stands_beside_each_person(project, votes, command):
    votes("PP NU")
    for label in ("positive", "negative"):
        item = add_item(project, f"A {label} check")
        make_gold(item, label, project.annotators.get(name="ben"))
        answer(item, "ana", "positive", purpose="gold")
    assert {one["annotator"]: one["gold_accuracy"] for one in command("--json")["people"]} == {"ana": 0.5, "ben": None}


def test_marked_words_are_compared_word_by_word(project, votes, command):
    votes("PP")
    tweet = add_item(project, "🇫🇷👍🏽 Zorp is truly superb").tweet
    for annotator, words in zip(project.annotators.all(), ([[13, 25]], [[19, 25]]), strict=True):
        tweet.marks.create(project=project, annotator=annotator, words=words)
    words = command("--json")["words"]
    assert (words["tweets"], words["alpha"]["items"], words["matched"]["value"]) == (1, 6, pytest.approx(2 / 3))


@pytest.mark.parametrize(
    ("name", "expected"), [("sentimp", {"alpha": 0.6454, "alpha_ordinal": 0.7552}), ("weather", {"alpha": 0.5209})]
)
def test_published_alphas(project, command, shared, name, expected):
    call_command("ingest", project.name, shared / "data" / f"{name}-votes.csv", stdout=StringIO())
    found = command("--json")
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("alpha", "ending"),
    [
        (Figure(200, 0.9, 0.85, 0.95), "are reliable."),
        (Figure(200, 0.82, 0.75, 0.9), "reaches below 0.8."),
        (Figure(200, 0.7, 0.68, 0.75), "tentative conclusions."),
        (Figure(200, 0.6, 0.5, 0.7), "reaches above 0.667."),
        (Figure(4, 1.0), "only 4 items."),
    ],
)
def test_the_verdict_heeds_the_interval_and_the_size(alpha, ending):
    assert verdict(alpha).endswith(ending)


@pytest.mark.parametrize(
    ("own", "others", "words"),
    [(0.4, 0.2, "twice as often"), (0.1, 0.2, "half as often"), (0, 0.2, "Never"), (0.2, 0, "rest never do")],
)
def test_a_lean_in_words(own, others, words):
    assert words in lean_sentence(Lean("neutral", own, others))
