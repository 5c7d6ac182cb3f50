import io
import json
import random

import pytest
from django.core.management import CommandError, call_command

from classify.kernels.corpus import read_marked, tasks
from classify.kernels.experiments import Window, best_trees, build, cross_validate
from classify.kernels.sentences import TW_OP
from classify.linguistics.lexicons import default_lexicon
from tests.classify.training.studies import command
from tests.classify.words.reviews import reviews, write


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "reviews.jsonl", reviews(60))


def test_the_tables_stand_beside_the_papers(path):
    tables = command("reproduce", "kernels", str(path))["tables"]
    assert [(table["title"][:7], len(table["rows"])) for table in tables] == [
        ("Table 2", 24),
        ("Table 3", 24),
        ("Table 5", 18),
    ]
    rows = {tuple(row[:3]): dict(zip(tables[2]["columns"], row, strict=True)) for row in tables[2]["rows"]}
    best = [rows[part, "TW+OP", "VK+CKs"] for part in ("noun", "verb", "adjective")]
    assert [row["Paper's F"] for row in best] == [0.6229, 0.6508, 0.6943]
    # In these reviews the word alone decides, and its context says nothing.
    assert min(row["F"] for row in best) > 0.9
    assert rows["adjective", "NoTW", "VK"]["F"] < 0.8


def test_one_table_can_be_chosen(path):
    call_command("reproduce", "kernels", str(path), "--table", "3", stdout=(out := io.StringIO()))
    assert out.getvalue().startswith("Table 3. Convolution kernels")
    assert out.getvalue().count("Table") == 1


def test_the_fast_path_scores_as_the_exact_svm_does(tmp_path):
    """A tenth of the reviews lose their marks, so that neither can be perfect."""
    chance = random.Random(0)
    rows = [row | {"words": []} if chance.random() < 0.1 else row for row in reviews(200)]
    task = tasks(read_marked([write(tmp_path / "noisy.jsonl", rows)]), default_lexicon())["noun"]
    best = build(task, [Window(10), *best_trees("noun")], TW_OP, augmented=True)
    fast, exact = (cross_validate(task, best, exact)[:, 2].mean() for exact in (False, True))
    assert 0.8 < exact < 0.99
    assert fast == pytest.approx(exact, abs=0.01)


def test_400_documents_are_evaluated_and_none_is_in_two_folds_or_in_development(tmp_path):
    rows = [{"text": f"Sentence {n} of {n % 535}", "document": f"d{n % 535}", "words": []} for n in range(1070)]
    path = write(tmp_path / "documents.jsonl", rows)
    evaluated, development = (
        {(row.text.split()[-1], row.fold) for row in read_marked([path], development=flag)} for flag in (False, True)
    )
    assert (len(evaluated), len(development), len(dict(evaluated) | dict(development))) == (400, 135, 535)
    assert [list(dict(evaluated).values()).count(fold) for fold in range(5)] == [80] * 5
    assert sorted(read_marked([write(path, rows[::-1])])) == sorted(read_marked([write(path, rows)]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"text": "Zorp is fine", "label": "neutral"}), "No row has marked words"),
        (json.dumps({"text": "Zorp is fine", "words": [[8, 12]]}), "too small"),
        (None, "Cannot read"),
    ],
)
def test_an_unusable_corpus_is_refused_with_the_reason(tmp_path, content, message):
    if content:
        (tmp_path / "rows.jsonl").write_text(content)
    with pytest.raises(CommandError, match=message):
        command("reproduce", "kernels", str(tmp_path / "rows.jsonl"))
