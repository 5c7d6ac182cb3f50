from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.linguistics.spelling import hashtag_words, stem
from classify.linguistics.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Sooooo GOOOOD, coool, toooo bad", "so good , cool , too bad"),
        ("luv u, lovin it, gr8 songz", "love you , loving it , great songs"),
        ("Zorp zorp Blix Luve www", "zorp zorp blix luve www"),
        ("I’m sure it’s not; won't, DON'T, isnt, cannot", "i am sure it 's not ; will not , do not , is not , can not"),
        ("it ` s what i 'm told", "it 's what i am told"),
        ("“a” ‘b’ '' c ''", '" a " \' b \' " c "'),
        ("ok:) :-((( ;D <3 &lt;3 :/", "ok :) :-( ;d <3 <3 :/"),
        ("Note:Do it at 10:30", "note : do it at 10:30"),
        ("👍🏽👍 🇫🇷 ❤️ 👩‍💻", "👍 👍 🇫🇷 ❤ 👩"),
        ("RT @ana: see https://example.com/a?b=1 @Bo_b #EpicFail", "rt see <url> @bo_b #epicfail"),
        ("-LRB- a -RRB- &amp; b", "( a ) & b"),
        ("what?!?! no!!! well.... $BLX", "what ?! no !! well ... $blx"),
        ("Ｚｏｒｐ cafe\u0301", "zorp café"),
    ],
)
def test_normal_forms(text, words):
    assert [token.word for token in tokenise(text)] == words.split()


def test_offsets_are_code_points_of_the_stored_text():
    text = "🇫🇷👍🏽 İyi ZORP can’t &amp; gooood"
    written = [text[token.start : token.end] for token in tokenise(text)]
    assert written == ["🇫🇷", "👍🏽", "İyi", "ZORP", "ca", "n’t", "&amp;", "gooood"]


PIECES = [
    "n't",
    "N’T",
    " ` ",
    "'s",
    "ſ",
    "İm",
    "ıve",
    "&#0;",
    "&#32;",
    "&nbsp;",
    "&#55357;",
    "RT @a",
    ":-",
    "-RRB-",
    "ʼ",
    "ﾞ",
]


@given(st.lists(st.sampled_from([*PIECES, " ", "a", "#", "@"]) | st.text(max_size=3), max_size=30).map("".join))
def test_tokens_of_any_text_are_in_order_and_lose_no_letter(text):
    tokens = tokenise(text)
    assert all(token.start < token.end and token.word and (token.tag or token.shown) for token in tokens)
    assert all(first.end <= second.start for first, second in pairwise(tokens))
    covered = {offset for token in tokens for offset in range(token.start, token.end)}
    assert "&" in text or covered >= {offset for offset, letter in enumerate(text) if letter.isalnum()}


@pytest.mark.parametrize("text", PIECES)
def test_odd_pieces_alone_and_after_a_word(text):
    assert all(token.word.strip() for token in tokenise(f"{text} it{text} it'{text}"))


@pytest.mark.parametrize(
    ("word", "tag", "expected"),
    [
        ("better", "RBR", "well"),
        ("better", "JJR", "good"),
        ("worst", "JJS", "bad"),
        ("does", "VBZ", "do"),
        ("blew", "VBD", "blow"),
        ("technologies", "NNS", "technology"),
        ("windows", "NNP", "windows"),
        ("building", "NN", "building"),
    ],
)
def test_stems_depend_on_the_tag(word, tag, expected):
    assert stem(word, tag) == expected


def test_hashtags_are_read_as_words():
    assert hashtag_words("#worstserviceever") == ("worst", "service", "ever")
    assert hashtag_words("#zorp_fail2") == ("zorp", "fail")
