"""What became of a file's rows."""

from dataclasses import asdict, dataclass, field
from typing import Any

from annotate.models import Import

COUNTS = ("rows", "added", "duplicates", "rejected", "tweets", "context", "items", "judgments", "marks")
LINKS = ("replies", "reposts", "quotes")
MOST_NOTES = 30
NOTED_LINES = 5


@dataclass
class Receipt:
    # Rows, notes included, that are dealt with: where a resumed import goes on.
    entries: int = 0
    added: int = 0
    duplicates: int = 0
    rejected: int = 0
    tweets: int = 0
    context: int = 0
    items: int = 0
    judgments: int = 0
    marks: int = 0
    replies: int = 0
    reposts: int = 0
    quotes: int = 0
    # Each has a message, a count and its first lines.
    notes: list[dict[str, Any]] = field(default_factory=list)
    # Earlier imports that brought some of this file's tweets or answers.
    builds_on: list[int] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.added + self.duplicates + self.rejected

    def build_on(self, earlier_id: int | None, source: Import) -> None:
        if earlier_id and earlier_id != source.pk and earlier_id not in self.builds_on:
            self.builds_on.append(earlier_id)

    def note(self, message: str, line: int) -> None:
        if len(self.notes) >= MOST_NOTES and all(note["message"] != message for note in self.notes):
            message = "Other labels or entries were skipped."
        note = next((note for note in self.notes if note["message"] == message), None)
        if note is None:
            self.notes.append(note := {"message": message, "count": 0, "lines": []})
        note["count"] += 1
        if line and line not in note["lines"] and len(note["lines"]) < NOTED_LINES:
            note["lines"].append(line)

    def save(self, source: Import) -> None:
        source.receipt = asdict(self)
        source.save(update_fields=["receipt"])
