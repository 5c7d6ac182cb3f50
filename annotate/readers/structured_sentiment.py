"""SemEval-2022 task 10, which holds OpeNER among others: a sentence whose marked words are its opinion expressions."""

from typing import Any

from annotate.readers.record import Answer, Record

NAME = "SemEval-2022 structured sentiment"


def recognises(value: dict[str, Any]) -> bool:
    return "sent_id" in value and isinstance(value.get("text"), str) and isinstance(value.get("opinions"), list)


def records(value: dict[str, Any]) -> list[Record]:
    """An expression comes as its pieces' texts, then their offsets as "start:end"."""
    offsets = (piece.split(":") for opinion in value["opinions"] for piece in opinion["Polar_expression"][1])
    words = sorted({(int(start), int(end)) for start, end in offsets})
    return [Record(str(value["sent_id"]), value["text"], answers=[Answer(words=words)])]
