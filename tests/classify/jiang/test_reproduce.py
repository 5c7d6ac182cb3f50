import csv
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from classify.jiang.barbosa_feng import abstract_features
from classify.jiang.corpus import read_corpus
from classify.jiang.experiments import text_tables
from classify.linguistics.lexicons import default_lexicon
from classify.linguistics.parser import parse

NAMES = ["Ada", "Bruno", "Carla", "Dmitri", "Elena", "Farid", "Greta", "Hugo", "Ines", "Jonas", "Kira", "Luis"]


def write(path, rows, header=("id", "text", "target", "label")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture
def rivals(tmp_path):
    """Each tweet praises one target, damns another and only names a third, so that no blind feature can help."""
    rows = []
    for name in NAMES:
        for liked, loathed, named in [("Zorp", "Blix", "Nim"), ("Blix", "Nim", "Zorp"), ("Nim", "Zorp", "Blix")]:
            text = f"I love {liked}. I hate {loathed}. {name} went to {named}."
            labels = {liked: "positive", loathed: "negative", named: "neutral"}
            rows += [(f"{name}{liked}", text, target, label) for target, label in labels.items()]
    return write(tmp_path / "rivals.csv", rows)


def reproduce(*arguments):
    call_command("reproduce", "jiang", *map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue()


def test_only_target_dependent_features_tell_the_targets_of_one_tweet_apart(rivals):
    subjectivity, extensions, polarity = text_tables(read_corpus([rivals]), default_lexicon())
    assert [row[1] for row in polarity.rows] == [0.5, 0.5, 1, 0.5]
    assert subjectivity.rows[1][1] < 0.7 and subjectivity.rows[2][1] == extensions.rows[1][1] == 1
    assert subjectivity.rows[2][3] < 0.01
    assert subjectivity.note.startswith("36 subjective and as many neutral items")


def test_the_command_prints_its_figures_beside_the_papers(rivals):
    assert "| + Target-dependent features  | 100.0    | 85.6  |" in reproduce(rivals)
    assert json.loads(reproduce(rivals, "--json"))["tables"][0]["rows"][2][:3] == [
        "+ Target-dependent features",
        1,
        0.682,
    ]


def test_a_given_lexicon_is_the_one_used(tmp_path):
    words = {"positive": "glorp", "negative": "snarf", "neutral": "quux"}
    rows = [(f"{label}{name}", f"Zorp {word}{name}", "Zorp", label) for label, word in words.items() for name in NAMES]
    clues = [f"word1={word}{name} priorpolarity={label}" for label, word in words.items() for name in NAMES]
    (tmp_path / "clues.tff").write_text("\n".join(clues))
    printed = reproduce(write(tmp_path / "a.csv", rows), "--lexicon", tmp_path / "clues.tff", "--json")
    content, with_lexicon = (row[1] for row in json.loads(printed)["tables"][2]["rows"][:2])
    assert content < 0.7 < with_lexicon


def test_answers_become_one_label_per_item(tmp_path):
    rows = [
        *[("1", "Zorp is fine", "Zorp", label, who) for label, who in [("positive", "a"), ("neutral", "b")]],
        *[
            ("2", "Zorp is bad", "ZORP", label, who)
            for label, who in [("negative", "a"), ("negative", "b"), ("neutral", "c")]
        ],
        ("3", "Zorp?", "Zorp", "cannot_tell", "a"),
        ("4", "A fine day overall", "", "positive", "a"),
    ]
    corpus = read_corpus([write(tmp_path / "a.csv", rows, ("id", "text", "target", "label", "annotator"))])
    assert corpus.labels.tolist() == [-1, 2, -1, 0]
    assert [(case.target, case.spans) for case in corpus.examples] == [*[("Zorp", [(0, 4)])] * 3, ("overall", [])]


def test_too_few_labels_and_a_missing_file_are_named(tmp_path):
    with pytest.raises(CommandError, match="10 different tweets of each sentiment; positive has 1"):
        reproduce(write(tmp_path / "a.csv", [("1", "I love Zorp", "Zorp", "positive")]))
    with pytest.raises(CommandError, match=r"Cannot read .*absent\.csv"):
        reproduce(tmp_path / "absent.csv")


def test_numbered_labels_need_their_meanings(rivals):
    meanings = {"0": "negative", "2": "neutral", "4": "positive"}
    expected, text = reproduce(rivals), rivals.read_text()
    for number, label in meanings.items():
        text = text.replace(label, number)
    rivals.write_text(text)
    with pytest.raises(CommandError, match="--label"):
        reproduce(rivals)
    assert reproduce(rivals, *(f"--label={number}={label}" for number, label in meanings.items())) == expected


def test_the_baseline_counts_marks_and_knows_no_word():
    [tweet] = parse(["RT @a: Great day, nice sky! :) #sun http://example.com"])
    assert abstract_features(tweet, {"great": 3, "nice": 1, ":)": 2}) == {
        **dict.fromkeys(["retweet", "hashtag", "link", "emoticon", "exclamation", "punctuation", "upper case"], 1),
        **{"tag:JJ": 2, "tag:NN": 2, "positive": 2, "positive emoticon": 1},
        **{"strongly subjective": 2, "weakly subjective": 1},
    }
