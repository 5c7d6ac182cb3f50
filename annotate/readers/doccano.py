"""doccano's JSON Lines export: one file for each annotator, named after them."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from annotate.readers.record import Annotation, Row

NAME = "doccano"
LABEL_KEYS = ("label", "labels", "cats", "entities")
OWN_KEYS = (*LABEL_KEYS, "relations", "Comments")


def recognises(value: dict[str, Any]) -> bool:
    has_text = isinstance(value.get("text", value.get("data")), str)
    is_plain = isinstance(value.get("label"), str | int | float)
    return has_text and not is_plain and any(isinstance(value.get(key), list) for key in LABEL_KEYS)


def rows(line: int, value: dict[str, Any], file_name: str) -> Iterator[Row]:
    name = PurePosixPath(file_name.removesuffix(".gz")).stem
    # A project with shared annotations exports them all as `all`.
    annotation = Annotation("" if name == "all" else name, [], [])
    for label in (label for key in LABEL_KEYS if isinstance(value.get(key), list) for label in value[key]):
        if isinstance(label, dict):
            label = [label["start_offset"], label["end_offset"], label["label"]]
        if isinstance(label, list):
            annotation.spans.append((int(label[0]), int(label[1]), str(label[2]), None))
        else:
            annotation.choices.append(str(label))
    cells = {"text" if key == "data" else key: cell for key, cell in value.items() if key not in OWN_KEYS}
    # doccano numbers its own rows, anew in every installation.
    if isinstance(cells.get("id"), int) and cells["id"] < 10**9:
        del cells["id"]
    yield Row(line, cells, (annotation,))
