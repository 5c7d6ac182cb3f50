import pytest

from classify.linguistics.lexicons import default_lexicon, read_lexicon
from jobs.errors import UserError

INQUIRER = "Entry,Source,Positiv,Negativ\nABLE,H4,Positiv,\nAWFUL#1,H4,,Negativ\nAWFUL#2,H4,,\nTABLE,H4,,\n"
CLUES = (
    "type=strongsubj len=1 word1=awful pos1=adj stemmed1=n priorpolarity=negative\n"
    "type=weaksubj len=1 word1=able pos1=adj stemmed1=n stray priorpolarity=positive\n"
    "type=weaksubj len=1 word1=feel pos1=verb stemmed1=y priorpolarity=neutral\n"
)


def test_the_default_knows_words_emoticons_and_emoji():
    lexicon = default_lexicon()
    assert all(lexicon[word] > 0 for word in ("wonderful", ":)", ":d", "😍", "❤", "👍"))
    assert all(lexicon[word] < 0 for word in ("dreadful", ":(", "😠", "😡", "👎", "💔"))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
@pytest.mark.parametrize(
    ("text", "lexicon"),
    [
        (INQUIRER, {"able": 1, "awful": -1}),
        (INQUIRER.replace(",", ";"), {"able": 1, "awful": -1}),
        (INQUIRER.replace(",", "\t"), {"able": 1, "awful": -1}),
        (CLUES, {"awful": -2, "able": 1, "feel": 0}),
    ],
)
def test_both_formats_load_however_they_were_saved(tmp_path, text, lexicon, encoding, newline):
    (tmp_path / "words").write_text(text, encoding, newline=newline)
    assert read_lexicon(tmp_path / "words") == lexicon


@pytest.mark.parametrize("content", [b"", b"word,score\ngood,1\n", b"\xff\x00\x81PK", b'"' + b"x" * 200_000])
def test_any_other_file_is_refused_by_name(tmp_path, content):
    (tmp_path / "words").write_bytes(content)
    with pytest.raises(UserError, match="words"):
        read_lexicon(tmp_path / "words")


def test_the_published_files(shared):
    inquirer = read_lexicon(shared / "data/lexicons/general-inquirer.csv")
    clues = read_lexicon(shared / "data/lexicons/mpqa-clues.tff")
    assert inquirer["love"] > 0 > inquirer["hate"] and len(inquirer) > 3500
    assert (clues["love"], clues["hate"]) == (2, -2) and len(clues) > 6500
