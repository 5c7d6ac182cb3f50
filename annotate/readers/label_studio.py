"""Label Studio's exports: JSON, JSON-MIN and CSV. Its predictions and drafts are nobody's answers, and are left out."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from annotate.readers.ids import is_own_number
from annotate.readers.record import Annotation, Entry, Rejection, Row

NAME = "Label Studio"
# In JSON-MIN and CSV these describe the annotation, and `created_at` is not the tweet's time.
FLAT_KEYS = {"annotation_id", "annotator", "lead_time", "created_at", "updated_at"}


def recognises(value: dict[str, Any]) -> bool:
    if is_flat(value):
        return True
    own = not value.keys().isdisjoint(("annotations", "completions", "predictions", "drafts"))
    return isinstance(data := value.get("data"), dict) and "text" not in value and (own or "id" not in data)


def is_flat(names: Collection[str]) -> bool:
    return "annotation_id" in names and "lead_time" in names


def rows(line: int, task: dict[str, Any], file_name: str) -> Iterator[Entry]:
    if is_flat(task):
        yield flattened(Row(line, task))
        return
    done = [work for work in task.get("annotations") or task.get("completions") or () if not work.get("was_cancelled")]
    yield Row(line, task["data"], tuple(_annotation(work) for work in done))


def flattened(row: Entry) -> Entry:
    """One annotation a row. A single choice is a column like any other; spans and several choices are JSON."""
    if not isinstance(row, Row):
        return row
    who = row.cells.get("annotator")
    cells = {name: cell for name, cell in row.cells.items() if name not in FLAT_KEYS} | {"annotator": _name(who)}
    if is_own_number(cells.get("id")):
        del cells["id"]
    try:
        results = [{"value": value} for name in list(cells) for value in _take_results(cells, name)]
        return Row(row.line, cells, (_annotation({"completed_by": who, "result": results}),) if results else ())
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        return Rejection(row.line, "The row's spans or choices are not as Label Studio writes them.")


def _take_results(cells: dict[str, Any], name: str) -> list[Any]:
    cell = cells[name]
    if isinstance(cell, str) and cell.startswith(('[{"start"', '[{"end"', '[{"text"', '[{"labels"', '{"choices"')):
        cell = json.loads(cell)
    values = cell if isinstance(cell, list) else [cell]
    if not values or not all(isinstance(value, dict) and value.keys() & {"labels", "choices"} for value in values):
        return []
    del cells[name]
    return values


def _name(who: Any) -> str:
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    return "" if who is None else f"annotator {who}" if str(who).isdigit() else str(who)


def text_key(tasks: Iterable[dict[str, Any]]) -> str | None:
    """The key of `data` that annotators were shown, where a result names it."""
    for task in tasks:
        for work in task.get("annotations") or ():
            for result in work.get("result") or ():
                for name in (result.get("source"), result.get("to_name")):
                    if isinstance(task["data"].get(key := str(name).removeprefix("$")), str):
                        return key
    return None


def _annotation(work: dict[str, Any]) -> Annotation:
    annotation = Annotation(_name(work.get("completed_by")), [], [])
    for result in work.get("result") or ():
        value = result.get("value") or {}
        labels = [str(label) for label in value.get("labels") or value.get("choices") or ()]
        if isinstance(value.get("start"), int):
            claimed = str(value["text"]) if "text" in value else None
            annotation.spans.extend((value["start"], int(value["end"]), label, claimed) for label in labels)
        elif "choices" in value:
            annotation.choices.extend(labels)
    return annotation
