import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.jiang import association
from classify.jiang.association import as_terms, find_terms
from classify.jiang.examples import Example
from classify.jiang.tree import TARGET, Tree
from tests.classify.jiang.sentences import about, by_hand, example, extended, fired


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I bought a Zorp and it is awful", {"it": "coreference"}),
        ("I bought a Zorp. This thing is awful", {"thing": "coreference"}),
        ("@Zorp you lost my bag", {"you": "coreference"}),
        ("Zorp, my new toy, is awful", {"toy": "coreference"}),
        ("I tried Zorp and its screen is dim", {"its": "coreference", "screen": "phrase"}),
        ("They blew it again", {"They": "coreference"}),
        ("Zorp is fine but I dropped the kettle and it broke", {}),
        ("Zorp broke it", {}),
        ("It rained so I used Zorp", {}),
        ("I told you that Zorp is slow", {}),
    ],
)
def test_coreference(text, found):
    assert extended(example(text)) == found


def test_a_surname_refers_to_the_full_name():
    assert extended(example("Ada Quill spoke today and Quill was superb", "Ada Quill")) == {"Quill": "coreference"}


def test_a_term_carries_the_rules_to_its_noun():
    case = example("Zorp arrived and the battery life is awful")
    assert "awful_cp_arg1" not in fired(case)
    assert "awful_cp_arg1" in fired(case, {"battery life": "pmi"})


def test_a_found_term_is_a_noun_but_an_added_one_may_be_anything():
    case = example("Zorp and I charge daily")
    assert extended(case, {"charge": "pmi"}) == {}
    assert extended(case, {"charge": "added"}) == {"charge": "added"}


def test_an_added_term_matches_as_stem_or_as_written():
    case = example("The batteries died")
    assert extended(case, {"battery": "added"}) == extended(case, {"batteries": "added"}) == {"batteries": "added"}


def test_a_struck_term_never_stands_for_the_target():
    case = example("A colleague of Zorp is rude")
    assert extended(case) == {"colleague": "phrase"}
    assert extended(case, {"colleague": "struck"}) == {}


def nouns(*words, targets=("Zorp",)):
    parsed = by_hand(" ".join(f"{word}/NN/ROOT/{index}" for index, word in enumerate(words)))
    return parsed, {target: about(parsed, target).spans for target in targets if target in words}


def test_pmi_is_the_papers_formula():
    corpus = [nouns("Zorp", "battery")] * 4 + [nouns("Zorp", "day")] * 6 + [nouns("battery")] * 4 + [nouns("day")] * 86
    [term] = find_terms(corpus)["Zorp"]
    assert (term.text, term.kind, term.tweets) == ("battery", "pmi", 4)
    assert term.pmi == pytest.approx(math.log(0.04 / (0.08 * 0.10)))


def test_only_the_top_twenty_are_kept():
    words = [f"part{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]
    corpus = [nouns("Zorp", *words)] * 3 + [nouns("day", *words[count:]) for count in range(1, 26)]
    assert list(as_terms(find_terms(corpus))["Zorp"]) == words[:20]


def test_a_corpus_from_one_query_is_set_against_general_english():
    corpus = [nouns("Zorp", "time", "charger")] * 5 + [nouns("Zorp", "time")] * 5
    terms = find_terms(corpus)["Zorp"]
    assert [term.text for term in terms] == ["charger", "time"]
    assert terms[0].pmi > terms[1].pmi > 0


def test_a_rival_target_is_not_an_extended_target():
    corpus = [nouns("Zorp", "Blix", "screen", targets=("Zorp", "Blix"))] * 5 + [nouns("day")] * 50
    assert as_terms(find_terms(corpus)) == {"Zorp": {"screen": "pmi"}, "Blix": {"screen": "pmi"}}


def test_counts_do_not_grow_with_words_seen_once(monkeypatch):
    monkeypatch.setattr(association, "MOST_COUNTS", 100)
    counts = association.Counts()
    for number in range(1000):
        counts.add(*nouns("Zorp", "charger", f"noise{number}"))
    assert len(counts.overall) + len(counts.together["Zorp"]) < 110
    assert [(term.text, term.tweets) for term in counts.terms("Zorp")] == [("charger", 1000)]


LONG = "RT @a: The new Zorp Max 2 is not, I think, better than #Blix 😀. Great! Buy Zorp Max http://example.com/x"


@given(st.lists(st.lists(st.integers(0, len(LONG)), min_size=2, max_size=2, unique=True).map(sorted), max_size=4))
def test_any_spans_merge_into_single_nodes_of_a_forest(spans):
    tree = Tree(Example(example(LONG).parse, "Zorp", spans))
    assert [node for node, stem in enumerate(tree.stems) if stem == TARGET] == tree.mentions
    for start, end in spans:
        touching = [node for node in range(len(tree.words)) if tree.starts[node] < end and start < tree.ends[node]]
        assert len(touching) <= 1 and set(touching) <= set(tree.mentions)
    for node in range(len(tree.words)):
        for _ in tree.words:
            node = tree.heads[node]
        assert tree.heads[node] == node
