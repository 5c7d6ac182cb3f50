import io
import json
import tarfile

import pytest

from annotate.readers import mpqa
from annotate.readers.reading import read
from annotate.readers.record import FileError, Record
from tests.annotate.readers.reading import entries, outcomes, records


def archive(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"database.mpqa.2.0/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def document(name, sentences, marks, unit=str.encode):
    """`marks` are a phrase, a kind and attributes each. Offsets count what `unit` makes of the text."""
    text = "\n".join(sentences) + "\n"

    def lines(annotations):
        for number, (phrase, kind, attributes) in enumerate(annotations):
            start = len(unit(text[: text.index(phrase)]))
            yield f"{number}\t{start},{start + len(unit(phrase))}\tstring\tGATE_{kind}\t{attributes}\n".encode()

    return {
        f"docs/{name}": text.encode(),
        f"man_anns/{name}/gatesentences.mpqa.2.0": b"".join(lines((each, "sentence", "") for each in sentences)),
        f"man_anns/{name}/gateman.mpqa.lre.2.0": b"# a comment\n" + b"".join(lines(marks)),
    }


def marked(record):
    [answer] = record.answers
    return [record.text[start:end] for start, end in answer.words]


@pytest.mark.parametrize(
    ("kind", "attributes", "counts"),
    [
        ("direct-subjective", 'intensity="high"', True),
        ("direct-subjective", 'expression-intensity="low" intensity="medium"', True),
        ("expressive-subjectivity", 'nested-source="w" intensity="extreme"', True),
        ("direct-subjective", 'intensity="low"', False),
        ("expressive-subjectivity", 'polarity="negative" intensity="low"', False),
        ("direct-subjective", 'implicit="true" intensity="high"', False),
        ("objective-speech-event", "", False),
        ("attitude", 'intensity="high"', False),
    ],
)
def test_mpqa_marks_what_the_paper_calls_subjective(kind, attributes, counts):
    [record] = records(archive(document("d/1", ["Zorp slammed the plan."], [("slammed", kind, attributes)])))
    assert marked(record) == (["slammed"] if counts else [])


@pytest.mark.parametrize("unit", [str.encode, str])
def test_mpqa_offsets_survive_wrapped_lines_and_accents(unit):
    sentences = ["The café in Besançon opened.", "Zoë found it\n   truly\ndreadful today.", "It closed."]
    files = document("d/1", sentences, [("truly\ndreadful", "expressive-subjectivity", "")], unit)
    found = records(archive(files))
    assert [record.text for record in found] == [sentences[0], "Zoë found it truly dreadful today.", sentences[2]]
    assert [marked(record) for record in found] == [[], ["truly dreadful"], []]


def test_mpqa_cuts_an_expression_at_its_sentence_and_names_the_subset():
    files = document("d/1", ["So bad.", "Awful stuff."], [("bad.\nAwful", "expressive-subjectivity", "")])
    found = records(archive(files | document("d/2", ["Plain."], []) | {"doclist.mpqaOriginalSubset": b"d/1\n"}))
    assert [marked(record) for record in found] == [["bad."], ["Awful"], []]
    assert [tuple(record.meta.values()) for record in found] == [("d/1", "original")] * 2 + [("d/2", "later")]


@pytest.mark.parametrize("lost", ["docs/d/1", "man_anns/d/1/gateman.mpqa.lre.2.0"])
def test_an_mpqa_document_that_lacks_a_file_is_rejected_alone(lost):
    files = document("d/1", ["First."], []) | document("d/2", ["Second."], [])
    del files[lost]
    assert outcomes(archive(files)) == [1, "Second."]


def test_other_and_oversized_archives_are_refused(monkeypatch):
    with pytest.raises(FileError, match="not the MPQA"):
        entries(archive({"tweets.csv": b"text\nZorp\n"}))
    monkeypatch.setattr(mpqa, "MOST_BYTES", 1000)
    with pytest.raises(FileError, match="too large"):
        entries(archive(document("d/1", ["First."], [])))


def test_the_real_mpqa_corpus(shared):
    found = [entry for entry in read(shared / "data/mpqa-2.0.tar.gz", None) if isinstance(entry, Record)]
    assert len({record.meta["document"] for record in found if record.meta["subset"] == "original"}) == 535
    [example] = [record for record in found if "unbelievable provocation" in record.text]
    assert marked(example) == ["exceptional", "unbelievable provocation"]


def sentence(name, text, *expressions):
    opinions = [{"Polar_expression": [[], offsets], "Polarity": "Positive"} for offsets in expressions]
    return {"sent_id": name, "text": text, "opinions": opinions}


def test_structured_sentiment_marks_every_piece_of_every_expression():
    rows = [sentence("a", "Not at all clean , rude", ["0:3", "11:16"], ["19:23"], ["0:3"]), sentence("b", "We left")]
    found = records(json.dumps(rows))
    assert [(record.id, marked(record)) for record in found] == [("a", ["Not", "clean", "rude"]), ("b", [])]


@pytest.mark.parametrize("offsets", [["3"], ["a:b"], ["2:99"], ["4:2"], [7]])
def test_structured_sentiment_rejects_bad_offsets_by_row(offsets):
    assert outcomes([sentence("a", "Fine room", offsets), sentence("b", "We left")]) == [1, "We left"]
