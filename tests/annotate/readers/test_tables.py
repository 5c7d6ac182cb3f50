import csv
import io
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.readers.record import Answer, FileError, Note
from annotate.readers.rows import DAMAGED_ID, DAMAGED_LINK
from tests.annotate.readers.reading import entries, labels, outcomes, records

CLEAN = "id,text,created_at,label\n7,Zorp is fine,2024-01-31 14:05,neutral\n8,Zorp is bad,2024-02-01 09:00,negative\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def essentials(content):
    return [(record.id, record.text, record.created_at, record.answers) for record in records(content)]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n\r\n") + ",,,\n",
        "sep=,\nTweets about Zorp, second wave\n\n" + CLEAN,
        CLEAN + CLEAN.splitlines()[0],
        CLEAN.replace("id,text,created_at,label", "Tweet ID,FULL_TEXT,Date ,Sentiment"),
        CLEAN.replace("neutral", "0").replace("negative", "-1.0"),
        CLEAN.replace("neutral", " Neutral.").replace("negative", "NEG"),
        CLEAN.replace("2024-01-31", "31/01/2024").replace("2024-02-01", "01/02/2024"),
        CLEAN.replace("2024-01-31 14:05", "1/31/24 2:05 PM").replace("2024-02-01", "2/1/2024"),
        CLEAN.replace("2024-01-31 14:05", "Wed Jan 31 15:05:00 +0100 2024").replace("2024-02-01 09:00", "1706778000"),
        CLEAN.replace("2024-01-31 14:05", "45322.586806").replace("2024-02-01 09:00", "1 Feb 2024 4:00 EST"),
        CLEAN.replace("created_at", "date,time").replace("31 14", "31,14").replace("01 09", "01,09"),
        workbook(
            Codebook=[["Code", "Meaning"], ["x", "A long note on how the sheet was made"]],
            Tweets=[
                ["A title"],
                [],
                ["id", "text", "created_at", "label"],
                [7, "Zorp is fine", datetime(2024, 1, 31, 14, 5), 0],
                [8, "Zorp is bad", datetime(2024, 2, 1, 9), -1],
            ],
        ),
    ],
    ids=range(17),
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    assert essentials(saved) == [
        ("7", "Zorp is fine", datetime(2024, 1, 31, 14, 5, tzinfo=UTC), [Answer(label="neutral")]),
        ("8", "Zorp is bad", datetime(2024, 2, 1, 9, tzinfo=UTC), [Answer(label="negative")]),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    [record] = records("text;target\r\nCafé Zorp is lovely;Zorp\r\n".encode(encoding))
    assert (record.text, record.target) == ("Café Zorp is lovely", "Zorp")


def test_the_first_accent_may_come_late():
    content = "text\n" + ("Zorp " * 2000 + "\n") * 300 + "It’s a café\n"
    assert outcomes(content.encode("cp1252"))[-1] == "It’s a café"


def test_one_bad_byte_costs_only_its_row():
    assert outcomes("text\ncafé one\n".encode() + b"caf\xe9 two\n" + "café three\n".encode()) == [
        "café one",
        3,
        "café three",
    ]


TEXTS = st.text(st.sampled_from('ab ,;\t"\r\né😀'), min_size=1).filter(str.strip)


@given(st.lists(TEXTS, min_size=1, max_size=6), st.sampled_from(",;"))
def test_whatever_a_csv_writer_writes_comes_back(texts, separator):
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=separator).writerows(
        [("id", "text", "lang"), *((n, t, "en") for n, t in enumerate(texts))]
    )
    assert outcomes(file.getvalue()) == texts


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize("last", ["four", 'four "quoted" words'])
def test_an_unpaired_quote_is_text(separator, last):
    texts = ["one", '"two', "three", last]
    rows = "".join(f"{number}{separator}{text}\n" for number, text in enumerate(texts))
    assert outcomes(f"id{separator}text\n{rows}") == texts


def test_two_unpaired_quotes_do_not_merge_the_rows_of_a_tsv():
    assert outcomes('id\ttext\n1\t"one\n2\ttwo\n3\ta screen of 9"\n') == ['"one', "two", 'a screen of 9"']


def test_a_carriage_return_left_unquoted_is_text():
    assert outcomes("id,text,lang\n1,one\rmore,en\n2,two,en\n") == ["one\rmore", "two"]


def test_a_single_column_keeps_its_commas():
    assert outcomes("text\nWell, Zorp, again\nZorp; fine\n") == ["Well, Zorp, again", "Zorp; fine"]


def test_bad_rows_are_named_by_the_line_on_which_they_start():
    rows = [
        '1,"two\nlines",,',
        "2,a\0b,,",
        f"3,{'x' * 200_000},,",
        "4,a,b,c,d,e",
        ",,2024-01-31,",
        "6,a,never,",
        "7,a,,positve",
    ]
    good = "8,good,,positive\n9,too,,negative\n"
    assert outcomes("id,text,created_at,label\n" + "\n".join(rows) + "\n" + good) == [
        *("two\nlines", 4, 5, 6, 7, 8, 9, "good", "too")
    ]


@pytest.mark.parametrize("words", ["[[4, 4]]", "[[13, 8]]", "[[8, 99]]", "[[-1, 2]]", "[4, 9]", "awful", "[[0.5, 2]]"])
def test_marked_words_must_be_spans_of_the_text(words):
    assert outcomes(f'text,words\nZorp is so awful,"{words}"\nZorp is fine,"[[8, 12]]"\n') == [2, "Zorp is fine"]


def test_no_words_differs_from_not_asked():
    found = records([{"text": "a", "words": []}, {"text": "b", "words": None}])
    assert [record.answers for record in found] == [[Answer(words=[])], []]


def test_ids_that_a_spreadsheet_damaged_are_replaced_and_not_linked():
    rows = "1850000000000000001,a,\n1850000000000000003,b,1.85E+18\n1.85E+18,c,\n1.85E+18,d,\n"
    found = records("id,text,reply_to\n" + rows)
    assert [record.id for record in found[:2]] == ["1850000000000000001", "1850000000000000003"]
    assert len({record.id for record in found}) == 4
    assert [record.notes for record in found] == [(), (DAMAGED_LINK,), (DAMAGED_ID,), (DAMAGED_ID,)]
    assert not any(record.reply_to for record in found)


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1850000000000120000,a\n1850000000000340000,b\n",
        workbook(A=[["id", "text"], [1850000000000000001, "a"]]),
    ],
    ids=["zeros", "number cell"],
)
def test_ids_rounded_without_an_exponent_are_damaged_too(content):
    assert {record.notes for record in records(content)} == {(DAMAGED_ID,)}


@pytest.mark.parametrize("values", ["024", "012", "01"])
def test_numeric_labels_are_asked_about(values):
    content = "text,label\n" + "".join(f"a tweet,{value}\n" for value in values)
    with pytest.raises(FileError, match="--label 0=LABEL"):
        entries(content)
    meanings = dict(zip(values, ["negative", "neutral", "positive"], strict=False))
    assert labels(content, labels=meanings) == list(meanings.values())


def test_a_five_point_scale_is_not_taken_for_three():
    with pytest.raises(FileError, match="“-2”"):
        entries("text,label\n" + "".join(f"a tweet,{value}\n" for value in range(-2, 3)))


def test_day_and_month_are_asked_about():
    content = "text,date\nZorp,01/02/2024\n"
    with pytest.raises(FileError, match=r"“01/02/2024” on line 2.*--dates"):
        entries(content)
    assert [records(content, day_first=first)[0].created_at.month for first in (True, False)] == [2, 1]


@pytest.mark.parametrize("header", ["tweet,content", "first,second"])
def test_two_plausible_texts_are_asked_about(header):
    content = f"{header}\nZorp is quite good,Blix is quite bad\n"
    with pytest.raises(FileError, match="--column text=HEADER"):
        entries(content)
    first, second = header.split(",")
    [record] = records(content, columns={second.upper(): "text"})
    assert (record.text, record.meta) == ("Blix is quite bad", {first: "Zorp is quite good"})


@pytest.mark.parametrize("first, second", [("Ana", "Bo"), ("coder 1", "coder 2")])
def test_one_column_for_each_annotator(first, second):
    found = records(f"text,{first},{second},vader\nGood,positive,neutral,positive\nBad,,negative,negative\n")
    assert [record.answers for record in found] == [
        [Answer(first, "positive"), Answer(second, "neutral")],
        [Answer(second, "negative")],
    ]


def test_semeval_has_no_header():
    first, second = records('6281\tzorp\tpositive\tGood, really\t\n6282\ttarget\tneutral\t"Opens at nine\n')
    assert (first.id, first.target, first.answers, first.text) == (
        "6281",
        "zorp",
        [Answer(label="positive")],
        "Good, really",
    )
    assert (second.target, second.text) == ("target", '"Opens at nine')


def test_a_sheet_that_is_passed_over_is_reported():
    assert entries(workbook(Tweets=[["text"], ["Zorp"]], Empty=[]))[0] == Note(
        0, "Passed over Empty: The file is empty."
    )


def test_a_models_labels_do_not_come_back_as_a_persons():
    header = "id,text,author,created_at,lang,reply_to,retweet_of,quote_of,target,text_label,label,p_positive"
    assert labels(f"{header}\n1,Zorp,,,,,,,Zorp,positive,positive,0.9\n") == []


def test_three_lines_a_tweet():
    first, broken, last = entries("$T$ , oh $T$ !\nzorp air\n-1\nno label for $T$\nblix\ni like $T$\nblix\n1\n")
    assert (first.text, first.mentions) == ("zorp air , oh zorp air !", [(0, 8), (14, 22)])
    assert (first.target, first.answers, broken.line) == ("zorp air", [Answer(label="negative")], 4)
    assert (last.line, last.answers) == (6, [Answer(label="positive")])


@pytest.mark.parametrize(
    "written",
    [
        "2020-03-04 11:00:00 UTC+2",
        "2020-03-04 14:30 UTC +05:30",
        "2020-03-04 04:00:00 GMT−5",
        "2020-03-04 04:00:00 EST-0500",
        "Wed Mar 4 10:00:00 UTC+0100 2020",
        "Wed Mar 04 2020 10:00:00 GMT+0100 (Central European Standard Time)",
        "9:00 AM - 4 Mar 2020",
        "9:00 AM · Mar 4, 2020",
    ],
)
def test_a_time_as_browsers_and_people_write_it(written):
    assert records([{"text": "Zorp", "date": written}])[0].created_at == datetime(2020, 3, 4, 9, tzinfo=UTC)


@pytest.mark.parametrize("guarded", ["x{}", "'{}", '="{}"'])
def test_an_id_that_was_guarded_from_a_spreadsheet(guarded):
    assert records(f"id,text\n{guarded.format(628949369883000832)},Zorp\n")[0].id == "628949369883000832"


def test_an_empty_cell_as_a_program_writes_it_is_no_target_and_no_words():
    found = records('text,target,words\nZorp,NA,NA\nZorp,nan,\nZorp,Nat,"[[0, 4]]"\n')
    assert [(each.target, each.answers) for each in found] == [("", []), ("", []), ("Nat", [Answer(words=[(0, 4)])])]


@pytest.mark.parametrize(
    "header", ["id,Sentence,Aspect Term,polarity", "Input.tweet_id,Input.tweet,Input.target,Answer.sentiment.label"]
)
def test_the_headers_of_aspect_corpora_and_mechanical_turk(header):
    [record] = records(f"{header}\n7,Great food,food,positive\n")
    assert (record.id, record.text, record.target) == ("7", "Great food", "food")
    assert record.answers == [Answer(label="positive")]


def test_an_export_is_taken_at_its_word_about_names():
    header = "id,text,author,created_at,lang,reply_to,retweet_of,quote_of,target"
    [exported], [plain] = records(f"{header}\n1,Hi,NA,,,,,,NA\n"), records("text,author,target\nHi,NA,NA\n")
    assert (exported.author, exported.target, plain.author, plain.target) == ("NA", "NA", "", "")


@pytest.mark.parametrize(
    "layout, target",
    [
        ("1,Zorp,Positive,{text}", "Zorp"),
        ("{n},Positive,{text}", ""),
        ("{n},{text},Positive,2024-01-01", ""),
        ("1234{n},{text},Positive,2024-01-01", ""),
        ("{n},Positive,ana,{text}", ""),
        ("{n},Positive,3,{text}", ""),
        ("{n},user{n},Positive,{text}", ""),
    ],
)
def test_the_layouts_of_a_table_with_no_header(layout, target):
    texts = ["It is all very good today", "It was all very good then"]
    found = records("".join(layout.format(n=n, text=text) + "\n" for n, text in enumerate(texts)))
    assert [(each.text, each.target, each.answers) for each in found] == [
        (text, target, [Answer(label="positive")]) for text in texts
    ]
    assert found[0].id != found[1].id


def test_shared_predictions_are_refused_by_name():
    with pytest.raises(FileError, match="a model's predictions"):
        entries("id,target,text_label,label,p_positive\n1,Zorp,positive,positive,0.9\n")
