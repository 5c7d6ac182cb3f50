"""Label Studio's JSON export. Its predictions and drafts are nobody's answers, and are left out."""

from collections.abc import Iterable, Iterator
from typing import Any

from annotate.readers.record import Annotation, Row

NAME = "Label Studio"


def recognises(value: dict[str, Any]) -> bool:
    own = not value.keys().isdisjoint(("annotations", "completions", "predictions", "drafts"))
    return isinstance(data := value.get("data"), dict) and "text" not in value and (own or "id" not in data)


def rows(line: int, task: dict[str, Any], file_name: str) -> Iterator[Row]:
    done = [work for work in task.get("annotations") or task.get("completions") or () if not work.get("was_cancelled")]
    yield Row(line, task["data"], tuple(_annotation(work) for work in done))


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
    who = work.get("completed_by")
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    annotation = Annotation("" if who is None else f"annotator {who}" if isinstance(who, int) else str(who), [], [])
    for result in work.get("result") or ():
        value = result.get("value") or {}
        labels = [str(label) for label in value.get("labels") or value.get("choices") or ()]
        if isinstance(value.get("start"), int):
            claimed = str(value["text"]) if "text" in value else None
            annotation.spans.extend((value["start"], int(value["end"]), label, claimed) for label in labels)
        elif "choices" in value:
            annotation.choices.extend(labels)
    return annotation
