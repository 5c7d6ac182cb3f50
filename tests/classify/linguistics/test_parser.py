import subprocess
import sys

import pytest

from classify.linguistics import parser, parses
from classify.linguistics.parser import parse, parse_batches


def test_a_parse_has_tags_stems_arcs_and_sentences():
    [parsed] = parse(["RT @ana: Some dogs barked. I left 😡"])
    assert parsed.stems == ["rt", "some", "dog", "bark", ".", "i", "leave", "😡"]
    assert parsed.tags == ["RT", "DT", "NNS", "VBD", ".", "PRP", "VBD", "EMO"]
    assert parsed.deps == ["", "det", "nsubj", "ROOT", "punct", "nsubj", "ROOT", ""]
    assert (parsed.heads, parsed.sentence_starts) == ([0, 2, 3, 3, 3, 6, 6, 7], [1, 5])


def test_parses_survive_storage():
    parsed = parse(["Zorp is “fine” 👍🏽", "", " ", "😂"])
    assert parses.loads(parses.dumps(parsed)) == parsed


def test_the_parser_is_never_given_emoji_or_a_long_text_whole(monkeypatch):
    lengths, make = [], parser._doc
    monkeypatch.setattr(parser, "_doc", lambda *given: lengths.append(len(given[-1])) or make(*given))
    laughing, long = parse(["Zorp" + "😂" * 5000, "word " * 700])
    assert lengths == [1, 300, 300, 100]
    assert (len(laughing.words), len(long.words)) == (5001, 700)


def test_the_pool_gives_the_same_parses_in_the_same_batches(monkeypatch):
    batches = [["I love Zorp"], [], [f"Zorp {number} is slow" for number in range(9)], [], ["Blix is not"]]
    expected = [parse(texts) for texts in batches]
    monkeypatch.setattr(parser, "WORTH_A_POOL", 5)
    monkeypatch.setattr(parser, "CHUNK", 2)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    assert list(parse_batches(batches)) == expected


def test_stored_parses_become_features_without_spacy():
    script = (
        "import sys; from classify.jiang.estimator import *; from classify.linguistics import parser, parses;"
        "[parse] = parses.loads(sys.stdin.buffer.read()) + parser.parse([]);"
        "assert 'word:love' in PaperModel().featurise([Example(parse, 'Zorp', [])]).names;"
        "assert not {'spacy', 'django'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], input=parses.dumps(parse(["I love it"])), check=True)


def test_another_pipeline_has_another_version_and_a_missing_one_is_named(monkeypatch):
    default = parses.version()
    monkeypatch.setenv("TOWARDS_SPACY_PIPELINE", "no_such_pipeline")
    assert parses.version() != default
    with pytest.raises(ValueError, match="no_such_pipeline is neither an installed spaCy pipeline nor a folder"):
        parse(["Zorp"])
