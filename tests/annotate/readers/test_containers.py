import gzip
import io
import json
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.readers import limits
from annotate.readers.record import FileError
from tests.annotate.readers.reading import as_bytes, entries, outcomes

ROWS = [{"text": "one"}, {"text": "two"}]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps({"tweets": ROWS}),
        "".join(json.dumps(row, indent=2) for row in ROWS),
        "".join(map(json.dumps, ROWS)),
        f"```json\n{json.dumps(ROWS)}\n```\n",
        '{"text": "one", "likes": NaN}\r\n\r\n{"text": "two"}'.encode("utf-16"),
        gzip.compress(as_bytes(ROWS)),
        zipped({"a.csv": "text\none\n", "__MACOSX/._a.csv": b"\0\5", "b.jsonl.gz": gzip.compress(as_bytes(ROWS[1:]))}),
    ],
    ids=range(9),
)
def test_json_and_packing_in_any_form(content):
    assert outcomes(content) == ["one", "two"]


def test_an_array_is_read_across_blocks_with_its_lines():
    rows = [{"text": f"{number} " + "x" * 2000} for number in range(1500)]
    found = entries(json.dumps(rows, indent=0))
    assert [(record.line, record.text) for record in found] == [(2 + 3 * n, row["text"]) for n, row in enumerate(rows)]


@pytest.mark.parametrize(
    "bad",
    ['{"text": "cut sh', r'{"text": "half \ud83d"}', r'{"text": "a", "note": "\u0000"}', "7", '{"text": ["a"]}']
    + [f'{{"text": "a", "deep": {"[" * depth}{"]" * depth}}}' for depth in (limits.NESTING + 1, 100_000)],
    ids=range(7),
)
def test_a_bad_json_line_costs_only_itself(bad):
    assert outcomes(f'{{"text": "one"}}\n{bad}\n{{"text": "two"}}\n') == ["one", 2, "two"]


def test_a_file_may_start_or_end_in_the_middle():
    assert outcomes('ort"}\n{"text": "one"}\n{"text": "tw') == [1, "one", 3]
    assert outcomes('[{"text": "one"},\n{"text": "tw') == ["one", 2]


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: b"", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not a file of tweets"),
        (lambda: "Zorp is a fine thing. I use it daily.\nSo is Blix.\n", "no header"),
        (lambda: gzip.compress(as_bytes(ROWS * 50))[:-12], "cut short"),
        (lambda: zipped({"a.csv": "text\none\n"})[:-30], "cannot be unpacked"),
        (lambda: zipped({"inner.zip": zipped({"a.csv": "text\none\n"})}), "zip inside a zip"),
        (lambda: gzip.compress(b"text\n" + b"\n" * 20_000_000), "300 times its size"),
        (lambda: zipped({"a.csv": b"text\n" + b"\n" * 20_000_000}), "300 times its size"),
        (lambda: b"text\n" + b"x" * (limits.LINE_CHARACTERS + 1), "Line 2 is longer"),
        (lambda: "text" + ",x" * limits.COLUMNS, "columns"),
        (far_corner, "spans more than"),
        (lambda: 'window.YTD.direct_messages.part0 = [{"text": "private"}]', "holds no tweets"),
        (lambda: [{"data": [{"start": "2024-01-01", "end": "2024-01-02", "tweet_count": 3}]}], "counts"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(make, cause):
    with pytest.raises(FileError, match=cause):
        entries(make())


SAMPLES = [
    b'id,text,created_at,label,words\n1,"a, b",1/31/24,-1,"[[0, 1]]"\n',
    as_bytes([{"data": [{"id": "1", "text": "a"}], "includes": {"users": []}}]),
    zipped({"a.csv": "text\none\n"}),
    gzip.compress(b"text\none\n", mtime=0),
    "text\né\n".encode("utf-16"),
]


@given(st.sampled_from(SAMPLES), st.integers(0, 120), st.integers(0, 4), st.binary(max_size=4))
def test_damaged_bytes_give_rows_or_a_message(sample, start, length, inserted):
    with suppress(FileError):
        assert all(entry.line >= 0 for entry in entries(sample[:start] + inserted + sample[start + length :]))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD])
def test_a_zip_of_any_method_is_read_or_said_to_be_damaged(method):
    whole = zipped({"a.csv": "text\n" + "".join(f"post {number}\n" for number in range(300))}, method)
    assert len(entries(whole)) == 300
    for start in range(36, 76, 4):
        with pytest.raises(FileError, match="cannot be unpacked"):
            entries(whole[:start] + b"\xff" * 8 + whole[start + 8 :])
