import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.kernels.candidates import is_marked, part_of_speech
from classify.kernels.constituency import constituency_trees
from classify.kernels.dependency import dependency_trees
from classify.kernels.predicates import predicate_trees
from classify.kernels.sentences import NO_TW, SETTINGS, TW, TW_OP, Instance, Sentence
from classify.kernels.windows import window
from classify.linguistics.word_tables import clusters
from tests.classify.jiang.sentences import by_hand
from tests.classify.kernels.counting import nodes

# From the paper's Sentence 3.
CLASH = (
    "the/DT/det/1 clash/NN/nsubj/4 of/IN/prep/1 weapons/NNS/pobj/2 provokes/VBZ/ROOT/4 healthy/JJ/amod/6 "
    "reactions/NNS/dobj/4 of/IN/prep/6 repulsion/NN/pobj/7 !/./punct/4"
)
DEMANDED = "Ana/NNP/nsubj/1 says/VBZ/ROOT/1 it/PRP/nsubjpass/4 was/VBD/auxpass/4 demanded/VBN/ccomp/1"
LEXICON = {"provokes": -2.0, "healthy": 1.0, "reactions": 0.0}


def instance(notation, word, setting=TW, augmented=False, entities=None):
    parse = by_hand(notation)
    sentence = Sentence(parse, [(entities or {}).get(each, "") for each in parse.words], LEXICON)
    return Instance(sentence, parse.words.index(word), setting, augmented)


def written(tree):
    return f"({' '.join([tree[0], *map(written, tree[1:])])})" if tree[1:] else tree[0]


def drawn(encode, *arguments):
    return [written(tree) for tree in encode(instance(*arguments))]


def test_candidates_are_common_nouns_full_verbs_and_adjectives():
    parse = by_hand(
        "Ana/NNP/nsubj/2 has/VBZ/aux/2 said/VBN/ROOT/2 rooms/NNS/nsubj/4 be/VB/ccomp/2 better/JJR/acomp/4 now/RB/dep/4"
    )
    assert [part_of_speech(parse, index) for index in range(7)] == ["", "", "verb", "noun", "", "adjective", ""]


def test_every_word_of_a_subjective_phrase_is_subjective():
    """The phrase is "biggest story" in "the biggest story gets"."""
    assert [is_marked(*span, [(4, 17)]) for span in [(0, 4), (4, 11), (12, 17), (17, 22)]] == [False, True, True, False]


def test_constituency_runs_from_the_word_to_its_nearest_predicate():
    assert drawn(constituency_trees, CLASH, "reactions") == [
        "(VP (VB provokes) (NP (JJ healthy) (TARGET (NN reactions))))"
    ]
    assert drawn(constituency_trees, CLASH, "clash") == [
        "(S (NP (TARGET (NN clash)) (PP (IN of) (NP (NN weapons)))) (VP (VB provokes)))"
    ]


def test_dependency_holds_only_the_direct_parent_and_children():
    assert drawn(dependency_trees, CLASH, "reactions") == [
        "(HEAD (VB provokes) (dobj (amod (JJ healthy)) (TARGET (NN reactions)) (prep (IN of))))"
    ]
    assert drawn(dependency_trees, CLASH, "provokes") == [
        "(ROOT (nsubj (NN clash)) (TARGET (VB provokes)) (dobj (NN reactions)))"
    ]


def test_a_word_has_a_structure_for_each_predicate_that_it_is_or_serves():
    assert drawn(predicate_trees, CLASH, "repulsion") == [
        "(PAS (A0 (NN clash)) (REL (VB provokes)) (A1 (TARGET (NN repulsion))))"
    ]
    assert drawn(predicate_trees, DEMANDED, "demanded") == [
        "(PAS (A0 (NN ana)) (REL (VB says)) (A1 (TARGET (VB demanded))))",
        "(PAS (A1 (PR it)) (REL (TARGET (VB demanded))))",
    ]
    assert drawn(predicate_trees, "lovely/JJ/amod/1 view/NN/ROOT/1", "view") == []


def test_the_three_settings_in_trees():
    assert [written(instance(CLASH, "healthy", setting).word(5)) for setting in SETTINGS] == [
        "(TARGET (JJ TW))",
        "(TARGET (JJ healthy))",
        "(TARGET (JJ (WEAK healthy)))",
    ]
    assert written(instance(CLASH, "healthy", TW_OP).word(4)) == "(VB (STRONG provokes))"


def test_a_cluster_or_an_entity_directly_dominates_its_word():
    augmented = instance(DEMANDED, "demanded", TW, True, {"ana": "PERSON"})
    assert written(augmented.word(0)) == "(NN (PERSON ana))"
    assert written(augmented.word(1)) == f"(VB (C{clusters()['says']} says))"
    assert written(instance(DEMANDED, "demanded", NO_TW, True).word(4)) == "(TARGET (VB TW))"


def test_the_three_settings_in_windows():
    hidden, named, informed = (set(window(instance(CLASH, "reactions", setting), 2)) for setting in SETTINGS)
    assert hidden == {"provokes", "healthy", "of", "repulsion"}
    assert named - hidden == {"word reactions", "lemma reactions"}
    assert informed - named == {"is WEAK", "near WEAK", "near STRONG"}
    assert set(window(instance(CLASH, "the", NO_TW), 2)) == {"clash", "of"}


@st.composite
def parses(draw):
    """Any forest, with crossing arcs too. Word n is called wn."""
    order = draw(st.permutations(range(draw(st.integers(1, 9)))))
    heads = {word: order[draw(st.integers(0, place))] for place, word in enumerate(order)}
    tags = st.sampled_from(["NN", "VB", "VBN", "JJ", "IN", "MD"])
    deps = st.sampled_from(["nsubj", "dobj", "amod", "aux", "prep", "pobj", "conj", "relcl", "punct"])
    return " ".join(f"w{word}/{draw(tags)}/{draw(deps)}/{heads[word]}" for word in sorted(heads))


@pytest.mark.parametrize("encode", [constituency_trees, dependency_trees, predicate_trees])
@given(parses())
def test_every_tree_has_its_target_once_and_notw_hides_it(encode, notation):
    for word in by_hand(notation).words:
        trees = encode(instance(notation, word, NO_TW, True))
        assert len(trees) == 1 or encode is predicate_trees
        for labels in ([node[0] for node in nodes(tree)] for tree in trees):
            assert (labels.count("TARGET"), labels.count("TW"), labels.count(word)) == (1, 1, 0)
