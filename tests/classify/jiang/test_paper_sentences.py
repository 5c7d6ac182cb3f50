"""Every example sentence of Jiang et al. (2011), through the real parser."""

import pytest

from classify.jiang.association import find_terms
from classify.linguistics.parser import parse
from tests.classify.jiang.sentences import about, example, extended, fired

CARS = (
    "Bringing iPhone and iPad apps into cars? http://www.speakwithme.com/ will be out soon "
    "and alpha is awesome in my car."
)
CHEESE = (
    "Here's a great article about Monte Veronese cheese. It's in Italian so just put the url into "
    "Google translate and enjoy http://ow.ly/3oQ77"
)


@pytest.mark.parametrize(
    ("text", "target", "features"),
    [
        ("People everywhere love Windows & vista. Bill Gates", "Bill Gates", set()),
        ("People everywhere love Windows & vista. Bill Gates", "vista", {"love_arg2"}),
        ("Windows 7 is much better than Vista!", "Windows 7", {"good_cp_arg1"}),
        ("Windows 7 is much better than Vista!", "Vista", set()),
        ("First game: Lakers!", "Lakers", set()),
        ("Oh, Jon Stewart. How I love you so.", "Jon Stewart", {"love_arg2"}),
        ("I love iPhone", "iPhone", {"love_arg2"}),
        ("John did that. Great!", "John", {"do_arg1", "great_arg"}),
        ("iPhone works better with the CellBand", "iPhone", {"work_it_arg1", "arg1_v_well"}),
        ("iPhone does not work better with the CellBand", "iPhone", {"neg-work_it_arg1", "arg1_v_neg-well"}),
        ("No debate needed, heat can't beat lakers or celtics", "lakers", {"neg-beat_arg2"}),
        ("why am i getting spams from weird people asking me if i want to chat with lady gaga", "lady gaga", set()),
        (CARS, "iPad", {"bring_arg2", "iphone_arg1"}),
        (CHEESE, "Google", set()),
    ],
)
def test_target_dependent_features(text, target, features):
    assert fired(example(text, target)) == features


@pytest.mark.parametrize(
    ("text", "target", "found"),
    [
        (
            "I am passionate about Microsoft technologies especially Silverlight.",
            "Microsoft",
            {"technologies": "phrase"},
        ),
        ("Oh, Jon Stewart. How I love you so.", "Jon Stewart", {"you": "coreference"}),
        ("the price of iPhone", "iPhone", {"price": "phrase"}),
        ("LoveGame by Lady Gaga", "Lady Gaga", {"LoveGame": "phrase"}),
    ],
)
def test_extended_targets(text, target, found):
    assert extended(example(text, target)) == found


@pytest.mark.parametrize(
    ("phrase", "target", "head"),
    [
        ("I like Microsoft Technologies", "Microsoft", "technologies"),
        ("the price of iPhone", "iPhone", "price"),
        ("LoveGame by Lady Gaga", "Lady Gaga", "lovegame"),
    ],
)
def test_head_nouns_become_terms_of_their_own(phrase, target, head, monkeypatch):
    monkeypatch.setattr("classify.jiang.association.TOP_K", 0)
    with_target, other = parse([phrase, "It rained all day"])
    corpus = [(with_target, {target: about(with_target, target).spans})] * 3 + [(other, {})] * 30
    assert [(term.text, term.kind) for term in find_terms(corpus)[target]] == [(head, "head")]


def test_normalisation():
    assert parse(["gooood luve"])[0].words == ["good", "love"]
