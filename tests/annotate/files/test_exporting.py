import csv
import io
import json

import openpyxl
import pytest
from django.core.management import call_command
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from annotate.corpus.filters import CorpusFilter
from annotate.files import writers
from annotate.files.download import download
from annotate.projects.lifecycle import create_project
from tests.annotate.readers.test_networks import JETSTREAM, RETWEETS, v1
from tests.building import add_item, answer

AWKWARD = [
    "=1+1",
    "+ Zorp",
    "- Zorp",
    "@zorp",
    "'=x",
    "'tis",
    "<script>",
    'a\nb\rc "d"',
    "Zorp  is\r\n\r\nawful",
    "\u2028x",
]
ROWS = [
    {"id": f"185000000000000000{n}", "text": text, "author": "-ana", "created_at": "2024-01-31T14:05:00.250000Z"}
    | {"reply_to": "1850000000000000001", "target": "@Zorp", "annotator": "=bo", "label": "negative", "words": [[0, 1]]}
    | {"content": "photo", "sentiment": "positive"}
    for n, text in enumerate(AWKWARD)
]


def file_of(project, name, format):
    return b"".join(download(name, CorpusFilter(project, {}), format))


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_export_then_import_gives_the_same(project, ingest, exported, format):
    ingest(
        ROWS,
        [RETWEETS["v1.1"]],
        JETSTREAM[2:],
        [v1(77, "", full_text="")],
        [{"text": "Only marked", "annotator": "cy", "words": []}],
    )
    copy = create_project("Copy")
    ingest(file_of(project, "tweets", format), file_of(project, "judgments", format), into=copy)
    for name in ("tweets", "judgments", "labels"):
        assert exported(name, copy) == exported(name)
    assert [row["text"] for row in exported("judgments")] == [*AWKWARD, "Only marked"]
    assert [row["id"] for row in exported("tweets") if row["context"]] == ["1"]


@settings(max_examples=10)
@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1).filter(str.strip), min_size=1))
def test_any_text_survives_each_format(ingest, exported, texts):
    with transaction.atomic():
        source = create_project("Source")
        ingest([{"id": f"t{n}", "text": text} for n, text in enumerate(texts)], into=source)
        for format in writers.FORMATS:
            ingest(file_of(source, "tweets", format), into=(copy := create_project(format)))
            assert [row["text"] for row in exported("tweets", copy)] == texts
        transaction.set_rollback(True)


def test_nothing_becomes_a_formula_or_a_number(project, ingest):
    ingest(ROWS)
    rows = list(csv.DictReader(io.StringIO(file_of(project, "labels", "csv").decode(), newline="")))
    assert [row["text"] for row in rows[:7]] == ["'=1+1", "'+ Zorp", "'- Zorp", "'@zorp", "''=x", "''tis", "<script>"]
    sheet = openpyxl.load_workbook(io.BytesIO(file_of(project, "labels", "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [("1850000000000000000", "s"), ("=1+1", "s")]


def test_a_long_file_shows_each_columns_type_at_its_start(monkeypatch):
    rows = [(1, None, None), (2, None, []), (3, None, None), (4, 7, None), (5, 8, [[0, 1]]), (6, 9, None)]

    def order():
        lines = b"".join(writers.json_lines(writers.Table(("id", "likes", "words"), rows))).splitlines()
        return [json.loads(line)["id"] for line in lines]

    monkeypatch.setattr(writers, "PIECE_ROWS", 1)
    assert order() == [1, 2, 3, 4, 5, 6]
    monkeypatch.setattr(writers, "LEADING_BYTES", 0)
    assert order() == [4, 5, 1, 2, 3, 6]


def test_a_full_sheet_goes_on_to_the_next(project, ingest, monkeypatch):
    monkeypatch.setattr(writers, "SHEET_ROWS", 5)
    ingest(ROWS)
    content = file_of(project, "tweets", "xlsx")
    assert len(openpyxl.load_workbook(io.BytesIO(content)).sheetnames) == 3
    assert ingest(content, into=create_project("Copy"))["tweets"] == len(ROWS)


def test_other_columns_keep_one_kind_and_their_own_names(ingest, exported):
    ingest([{"text": "a", "likes": 1, "code": 5, "context": "x"}, {"text": "b", "code": "five"}])
    found = [(row["likes"], row["code"], row["meta_context"], row["context"]) for row in exported("tweets")]
    assert found == [(1, "5", "x", False), (None, "five", "", False)]


def test_exports_follow_the_filter_and_hold_only_current_labels(project, exported):
    item = add_item(project, "Zorp is good", answers={"ana": "negative", "bo": "positive"})
    answer(item, "ana", "positive")
    answer(item, "cy", "neutral", purpose="gold")
    add_item(project, "Blix is bad", "Blix", {"ana": "negative"})
    assert [(row["annotator"], row["label"]) for row in exported("judgments", q="zorp")] == [
        ("bo", "positive"),
        ("ana", "positive"),
    ]
    assert [(row["target"], row["source"]) for row in exported("labels", label="negative")] == [("Blix", "single")]
    assert [row["text"] for row in exported("tweets", target=item.target_id)] == ["Zorp is good"]


def test_sharing_leaves_out_text_and_names(ingest, exported):
    ingest("id,text,author,annotator,label,city\n1,Secret,ana,ana,positive,Oslo\n2,Hidden,ana,bo,negative,Oslo\n")
    first, second = judgments = exported("judgments", for_sharing=True)
    assert (first["id"], first["label"], first["author"]) == ("1", "positive", second["author"])
    assert len({first["author"][-12:], first["annotator"][-12:], second["annotator"][-12:]}) == 3
    everything = json.dumps([judgments, exported("tweets", for_sharing=True)])
    assert not any(private in everything for private in ("Secret", '"ana"', '"bo"', "Oslo"))


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_shared_labels_join_the_tweets_that_their_reader_has(project, ingest, format):
    ingest("id,text,target,annotator,label\n1,Zorp is fine,Zorp,ana,positive\n2,Zorp is bad,Zorp,ana,negative\n")
    theirs = create_project("Theirs")
    ingest("id,text\n1,Zorp is fine\n", into=theirs)
    receipt = ingest(b"".join(download("judgments", CorpusFilter(project, {}), format, for_sharing=True)), into=theirs)
    assert (receipt["added"], receipt["rejected"], theirs.items.get().final_label) == (1, 1, "positive")


def test_the_command(project, ingest, capfd, tmp_path):
    ingest("id,text\n1,Café\n")
    call_command("export", "Study", "tweets")
    assert json.loads(capfd.readouterr().out)["text"] == "Café"
    call_command("export", "Study", "tweets", "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()[1] == "1,Café,,,,,,,false"
