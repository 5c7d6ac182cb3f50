import io
import tracemalloc
from collections import Counter
from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from classify.results import classified
from classify.results.classified import Classified, Row, pack
from classify.results.splits import MISSING, natural_period, period_counts, split
from classify.results.typical import typical_words

KEYS = {
    "hour": lambda time: time.isoformat(" ")[:13] + ":00",
    "day": lambda time: time.date().isoformat(),
    "week": lambda time: (time - timedelta(time.weekday())).date().isoformat(),
    "month": lambda time: time.isoformat()[:7],
    "year": lambda time: time.isoformat()[:4],
}


def table(rows):
    """From each row's target, group, whether it is a retweet, time and meta."""
    pack((Row(number, number, *row, (0.2, 0.3, 0.5)) for number, row in enumerate(rows, 1)), file := io.BytesIO())
    return Classified(lambda: io.BytesIO(file.getvalue()))


def keys_by_item(found, target, by):
    divided = split(found, target, by)
    return dict(
        zip(found.item_ids[found.rows_of[target]].tolist(), (divided.keys[g] for g in divided.groups), strict=True)
    )


times = st.none() | st.datetimes(datetime(1000, 2, 1), timezones=st.just(UTC))
metas = st.dictionaries(st.sampled_from(["party", "town"]), st.sampled_from(["a", "b", " a ", "", None, 0, "none"]))


@given(st.lists(st.tuples(st.integers(1, 2), st.integers(-2, 2), st.booleans(), times, metas), max_size=20))
def test_each_item_falls_in_its_own_period_and_value_and_retweets_count_once(rows):
    found = table(rows)
    assert set(found.rows_of) == {row[0] for row in rows}
    for target, part in found.rows_of.items():
        own = {number: row for number, row in enumerate(rows, 1) if row[0] == target}
        for period, key in KEYS.items():
            assert keys_by_item(found, target, period) == {n: key(r[3]) if r[3] else MISSING for n, r in own.items()}
        for column in found.columns:
            values = {number: row[4].get(column) for number, row in own.items()}
            expected = {
                number: MISSING if value in ("", None) else str(value).strip() for number, value in values.items()
            }
            assert keys_by_item(found, target, f"meta:{column}") == expected
        originals = Counter(row[1] for row in own.values() if not row[2])
        assert found.counts_once[part].sum() == sum(originals[group] or 1 for group in {row[1] for row in own.values()})


def test_the_period_suits_the_dates():
    start = datetime(2024, 1, 1, tzinfo=UTC)
    spans = [
        table((1, 0, False, start + timedelta(hours=n * step), {}) for n in range(100)) for step in (0.1, 2, 24, 99)
    ]
    assert [natural_period(period_counts(found, 1), 0) for found in spans] == ["hour", "day", "week", "month"]
    assert [natural_period(period_counts(found, 1), 150) for found in spans] == ["hour", "week", "month", "year"]
    assert natural_period({"hour": 150, "day": 28, "week": 5, "month": 1, "year": 1}, 137) == "week"


def test_a_column_of_ids_makes_no_groups(monkeypatch):
    monkeypatch.setattr(classified, "MOST_VALUES", 5)
    assert table((1, 0, False, None, {"link": number, "party": "a", "empty": ""}) for number in range(9)).columns == [
        "party"
    ]


def test_typical_words_set_a_label_apart():
    happy = [f"the Zorp phone is superb 😍 @ana https://t.co/x {number}" for number in range(20)]
    sad = ["the Zorp phone is slow"] * 20 + ["a rare word"]
    assert typical_words([happy, [], sad], ["Zorp"]) == [["superb", "😍"], [], ["slow"]]


def test_packing_holds_little_more_than_the_rows_themselves(tmp_path):
    count = 20_000
    rows = (Row(number, number, number % 5, -number, False, None, {}, (0.2, 0.3, 0.5)) for number in range(count))
    tracemalloc.start()
    with (tmp_path / "packed").open("wb") as file:
        pack(rows, file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 120 * count
