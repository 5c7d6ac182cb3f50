import pytest

from classify.jiang.rules import HAS_ANY, arcs, rule_features
from classify.jiang.tree import Tree
from tests.classify.jiang.sentences import about, by_hand, example, fired


@pytest.mark.parametrize(
    ("notation", "features"),
    [
        ("I/PRP/nsubj/1 adore/VBP/ROOT/1 Zorp/NNP/dobj/1", {"adore_arg2"}),
        ("Zorp/NNP/nsubj/1 ruin/VBZ/ROOT/1 it/PRP/dobj/1", {"ruin_arg1"}),
        ("Zorp/NNP/nsubj/1 crash/VBZ/ROOT/1", {"crash_it_arg1"}),
        ("slow/JJ/amod/2 junk/NN/compound/2 Zorp/NNP/ROOT/2", {"slow_arg1", "junk_arg1"}),
        ("Zorp/NNP/nsubj/1 be/VBZ/ROOT/1 a/DT/det/4 fine/JJ/amod/4 toy/NN/attr/1", {"fine_cp_arg1", "toy_cp_arg1"}),
        ("the/DT/det/1 winner/NN/nsubj/2 be/VBZ/ROOT/2 Zorp/NNP/attr/2", {"winner_cp_arg1"}),
        ("Zorp/NNP/ROOT/0 ././punct/0 |Rock/VBZ/ROOT/2 !/./punct/2", {"rock_arg"}),
        ("Zorp/NNP/ROOT/0 ././punct/0 |Not/RB/neg/3 good/JJ/ROOT/3", {"neg-good_arg"}),
        ("Zorp/NNP/ROOT/0 ././punct/0 |Good/JJ/amod/3 night/NN/ROOT/3", set()),
        ("Great/JJ/ROOT/0 ././punct/0 |Zorp/NNP/ROOT/2", set()),
        ("Zorp/NNP/nsubj/1 run/VBZ/ROOT/1 badly/RB/advmod/1", {"run_it_arg1", "arg1_v_badly"}),
        ("Zorp/NNP/nsubjpass/2 be/VBZ/auxpass/2 love/VBN/ROOT/2", {"love_arg2"}),
        ("I/PRP/nsubjpass/1 cheat/VBN/ROOT/1 by/IN/agent/1 Zorp/NNP/pobj/2", {"cheat_arg1"}),
        ("Zorp/NNP/nsubj/1 lag/VBZ/ROOT/1 and/CC/cc/1 die/VBZ/conj/1", {"lag_it_arg1", "die_it_arg1"}),
        ("Zorp/NNP/nsubj/1 lag/VBZ/ROOT/1 and/CC/cc/1 Blix/NNP/nsubj/4 fly/VBZ/conj/1", {"lag_it_arg1"}),
        ("Zorp/NNP/nsubj/1 be/VBZ/ROOT/1 no/DT/det/3 fun/NN/attr/1", {"neg-fun_cp_arg1"}),
    ],
)
def test_each_rule_on_a_known_parse(notation, features):
    assert fired(about(by_hand(notation))) == features


@pytest.mark.parametrize(
    "text",
    [
        "I do not trust Zorp",
        "I don't trust Zorp",
        "I trust no Zorp",
        "I never trust Zorp",
        "I trust neither Zorp nor Blix",
        "I seldom trust Zorp",
        "I hardly trust Zorp",
    ],
)
def test_the_seven_negations(text):
    assert fired(example(text)) == {"neg-trust_arg2"}


def test_a_negation_reaches_across_or_but_not_across_but():
    assert fired(example("Zorp doesn't work or charge")) == {"neg-work_it_arg1", "neg-charge_it_arg1"}
    assert fired(example("Zorp doesn't charge but works")) == {"neg-charge_it_arg1", "work_it_arg1"}


@pytest.mark.parametrize("text", ["Tried Zorp. Awful.", "Tried Zorp\nAwful", "Tried Zorp 😡 Awful!"])
def test_a_one_word_sentence_however_it_is_set_off(text):
    assert fired(example(text)) == {"try_arg2", "awful_arg"}


def test_has_any_is_set_only_when_a_rule_fires():
    def features(text):
        tree = Tree(example(text))
        return rule_features(tree, arcs(tree, tree.mentions))

    assert features("I love Zorp") == {HAS_ANY: 1, "rule:love_arg2": 1}
    assert features("I love to chat with Zorp") == {}


def test_handles_and_hashtags_take_part_in_the_grammar():
    assert fired(example("@ana @Zorp is awful #fail #sad")) == {"awful_cp_arg1"}
    assert fired(example("I hate #Zorp")) == {"hate_arg2"}
