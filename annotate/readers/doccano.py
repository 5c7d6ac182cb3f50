"""doccano's JSON Lines export: one file for each annotator, named after them."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from annotate.readers.ids import is_own_number
from annotate.readers.record import Annotation, Row

NAME = "doccano"
LABEL_KEYS = ("label", "labels", "cats", "entities")
OWN_KEYS = (*LABEL_KEYS, "relations", "Comments", "annotations", "annotation_approver", "meta")


def recognises(value: dict[str, Any]) -> bool:
    has_text = isinstance(value.get("text", value.get("data")), str)
    is_plain = isinstance(value.get("label"), str | int | float)
    has_labels = any(isinstance(value.get(key), list) for key in LABEL_KEYS) or "annotation_approver" in value
    return has_text and not is_plain and has_labels


def rows(line: int, value: dict[str, Any], file_name: str) -> Iterator[Row]:
    name = PurePosixPath(file_name.removesuffix(".gz")).stem
    # A project with shared annotations exports them all as `all`.
    own = Annotation("" if name == "all" else name, [], [])
    for label in (label for key in LABEL_KEYS if isinstance(value.get(key), list) for label in value[key]):
        _add(own, label)
    # Early versions write one file for everyone, with numbers for people and labels.
    people: dict[str, Annotation] = {}
    for label in value.get("annotations") or ():
        who = f"annotator {label['user']}"
        _add(people.setdefault(who, Annotation(who, [], [])), label)
    cells = {"text" if key == "data" else key: cell for key, cell in value.items() if key not in OWN_KEYS}
    if isinstance(cells.get("id"), int) and is_own_number(cells["id"]):
        del cells["id"]
    meta = value.get("meta") or {}
    yield Row(line, (meta if isinstance(meta, dict) else {"meta": meta}) | cells, (own, *people.values()))


def _add(annotation: Annotation, label: Any) -> None:
    if isinstance(label, dict) and "start_offset" in label:
        label = [label["start_offset"], label["end_offset"], label["label"]]
    if isinstance(label, list):
        annotation.spans.append((int(label[0]), int(label[1]), str(label[2]), None))
    else:
        annotation.choices.append(str(label["label"] if isinstance(label, dict) else label))
