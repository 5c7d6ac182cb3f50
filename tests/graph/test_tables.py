import csv

import pytest

from tests.graph.conftest import WORDINGS, command


def tables_of(tmp_path, author):
    rows = [
        (
            f"{label}{number}-{place}",
            f"{wording} {label[:3]}{number}{'abcd'[place]}",
            author(label, number),
            "Zorp",
            label,
        )
        for label, wordings in WORDINGS.items()
        for number in range(8)
        for place, wording in enumerate(wordings)
    ]
    with (path := tmp_path / "tweets.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text", "author", "target", "label"), *rows])
    return command("reproduce", "jiang", str(path))["tables"][3:]


def test_tables_4_to_6_measure_both_methods_beside_the_paper(tmp_path):
    coverage, effectiveness, contributions = tables_of(tmp_path, lambda label, number: f"{label}{number}")
    assert [row[1:] for row in coverage["rows"][:4]] == [[1, 0.416], [0, 0.23], [0, 0.21], [1, 0.662]]
    text, product, learned = (row[1] for row in effectiveness["rows"][:3])
    assert min(product, learned) > text + 0.1
    assert [row[1:3] for row in contributions["rows"][:2]] == [[product, learned], pytest.approx([text, text])]


@pytest.mark.parametrize(("author", "note"), [("", "No tweet is related"), ("ana", "at least 5 authors")])
def test_a_corpus_that_cannot_fill_tables_5_and_6_says_why(tmp_path, author, note):
    [coverage] = tables_of(tmp_path, lambda label, number: author)
    assert note in coverage["note"]
