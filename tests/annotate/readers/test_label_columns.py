import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.labels import SENTIMENTS
from annotate.readers.record import Answer, FileError, Note
from annotate.readers.rows import OUTVOTED
from annotate.readers.survey import NO_LABEL_COLUMN, SAMPLE_ROWS, UNREAD_COLUMN
from tests.annotate.readers.reading import entries, labels, records

STANCES = {"FAVOR": "positive", "AGAINST": "negative"}


def table(header, *rows):
    return f"text,{header}\n" + "".join(f"A tweet on Zorp,{row}\n" for row in rows)


def notes(content, **options):
    return [entry.message for entry in entries(content, **options) if isinstance(entry, Note)]


@pytest.mark.parametrize("written", ["NONE", "N/A", "-", "null"])
def test_a_label_that_looks_like_an_empty_cell_can_be_given_a_meaning(written):
    content = table("label", "FAVOR", "AGAINST", written, "")
    assert labels(content, labels=STANCES | {written: "neutral"}) == ["positive", "negative", "neutral"]


def test_none_is_asked_about_where_it_could_be_the_neutral_label():
    with pytest.raises(FileError, match="“none”"):
        entries(table("label", *["positive", "negative"] * 100, "NONE"))
    assert labels(table("label", "positive", "None"), labels={"none": "skip"}) == ["positive"]
    assert labels(table("label", "neutral", "None", "NA", "-")) == ["neutral"]
    assert labels(table("label", "None", "NA")) == []


def test_empty_cells_do_not_pass_unknown_labels_off_as_slips():
    with pytest.raises(FileError, match="“favor”"):
        entries(table("label", "FAVOR", *["NA"] * 10))


def test_signs_are_labels():
    assert labels(table("label", "+", "0", "-")) == ["positive", "neutral", "negative"]
    assert labels(table("label", "+", "negative", "-")) == ["positive", "negative"]
    assert labels(table("coder1,coder2", "+,0", "0,+", "-,-")).count("negative") == 2


def test_labels_that_were_given_a_meaning_show_their_column():
    assert labels(table("Stance", "FAVOR", "AGAINST"), labels=STANCES) == ["positive", "negative"]
    assert labels(table("label,theirs", "FAVOR,AGAINST"), labels=STANCES) == ["positive"]
    assert notes(table("Stance", "for", "against it"), labels=STANCES) == [NO_LABEL_COLUMN]
    assert notes(table("retweets", "0", "1"), labels={"0": "negative", "1": "positive"}) == [NO_LABEL_COLUMN]


@pytest.mark.parametrize("name", ["Anna", "anne", "Robert", "ALBERTO", "Bertha", "Predrag"])
def test_an_annotator_may_have_any_name(name):
    [record] = records(table(f"{name},Bo,Cy", "positive,neutral,negative"))
    assert record.answers == [Answer(name, "positive"), Answer("Bo", "neutral"), Answer("Cy", "negative")]


@pytest.mark.parametrize("names", ["annA,annB", "Anna,Anne"])
def test_lettered_annotators_may_answer_in_numbers(names):
    assert labels(table(names, "0,1"), labels={"0": "negative", "1": "positive"}) == ["negative", "positive"]


@pytest.mark.parametrize(
    "name", ["BERT", "bert_label", "SentimentBert", "sentimentllm", "RoBERTa", "y_pred", "LLM 2", "Text Blob"]
)
def test_a_models_column_is_no_annotator_and_the_receipt_says_so(name):
    content = table(f"{name},Bo,Cy", "positive,neutral,negative")
    assert labels(content) == ["neutral", "negative"]
    assert notes(content) == [UNREAD_COLUMN.format(name)] and not notes(content, columns={name.lower(): "meta"})


def test_unnumbered_columns_beside_the_label_do_not_outvote_it():
    content = table("label,svm,bayes", "positive,negative,negative")
    assert labels(content) == ["positive"]
    assert notes(content) == [UNREAD_COLUMN.format("svm"), UNREAD_COLUMN.format("bayes")]


@pytest.mark.parametrize(
    "people, settled", [(("Ana", "Bo"), "final"), (("coder1", "coder2"), "label"), (("coder1", "coder2"), "Consensus")]
)
def test_a_settled_label_stands_beside_the_annotators(people, settled):
    found = records(table(",".join((*people, settled)), "positive,neutral,neutral", "positive,positive,negative"))
    assert found[0].answers == [Answer(people[0], "positive"), Answer(people[1], "neutral"), Answer("", "neutral")]
    assert [record.notes for record in found] == [(), (OUTVOTED,)]


@given(st.integers(0, 2 * SAMPLE_ROWS), st.sampled_from(["", "NA"]), st.sampled_from(SENTIMENTS))
def test_an_annotator_may_begin_anywhere(before, blank, label):
    found = records(table("Ana,Bo", *[f"neutral,{blank}"] * before, f"neutral,{label}"))
    assert found[-1].answers == [Answer("Ana", "neutral"), Answer("Bo", label)]


@pytest.mark.parametrize("remarks", [["unsure"], ["positive", "ask Bo", "a joke"], ["a photo of a cat"]])
def test_late_remarks_are_neither_labels_nor_the_text(remarks):
    rows = [*[""] * SAMPLE_ROWS, *remarks]
    last = records("Snippet,code,alt_text\n" + "".join(f"A tweet on Zorp,neutral,{row}\n" for row in rows))[-1]
    assert (last.text, last.answers) == ("A tweet on Zorp", [Answer("", "neutral")])


def test_a_workers_answer_goes_before_the_label_that_was_uploaded():
    assert labels(table("WorkerId,Input.label,Answer.sentiment.label", "w,positive,negative")) == ["negative"]


def test_the_labels_and_dates_of_late_columns_are_asked_about():
    with pytest.raises(FileError, match=r"--label 0=LABEL.*--dates"):
        entries(table("coder1,date", *[","] * SAMPLE_ROWS, "0,01/02/2024"))
