from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classify.tuned.marking import PIECES, Marker, stretches
from tests.classify.networks.tiny import BERT, WORDS, example, folder_with


@pytest.fixture(scope="module")
def marker(tmp_path_factory):
    return Marker(Path(folder_with(tmp_path_factory.mktemp("marker"), BERT), "tokenizer.json").read_text())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Blix beats zorp, and ZORP’s sad", (["Blix beats", " zorp", ", and", " ZORP", "’s sad"], True)),
        ("Zorp &amp; co😡 https://example.com/a", (["", "Zorp", " & co pouting face  http"], True)),
        ("It is late", (["", "Zorp", " : It is late"], False)),
    ],
)
def test_mentions_alternate_with_the_text_between_them(text, expected):
    assert stretches(example(text)) == expected


@pytest.mark.parametrize("before", [0, 300, 600])
def test_long_text_is_cut_around_the_target(marker, before):
    [text] = marker([example(f"{'a ' * before}awful Zorp superb{' a' * (600 - before)}")])
    words = [WORDS[each] for each in text.ids]
    assert len(words) == PIECES and (words[0], words[-1]) == ("[CLS]", "[SEP]")
    first = text.marks.index(1)
    assert words[first - 1 : first + 4 : 2] == ["awful", "zorp", "superb"] and sum(text.marks) == 3


@pytest.mark.parametrize(("subject", "marked"), [("Zorp", 6), ("it", 3)])
def test_the_end_of_a_long_text_is_read_after_an_early_mention_or_none(marker, subject, marked):
    [text] = marker([example(f"{subject} superb {'a,' * 600} {subject} awful")])
    assert {"superb", "awful"} <= {WORDS[each] for each in text.ids} and sum(text.marks) == marked


@given(st.lists(st.sampled_from(["Zorp", " ", "[SEP]", "\u200b", "é", "a" * 300, "😀", "," * 150, "\n"]), max_size=6))
def test_any_text_fits_and_has_a_marked_piece(marker, parts):
    [text] = marker([example("".join(parts))])
    assert len(text.ids) == len(text.marks) <= PIECES and any(text.marks)
    assert text.ids.count(WORDS.index("[SEP]")) == 1
