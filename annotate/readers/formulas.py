"""A spreadsheet runs a CSV cell that starts like a formula. An apostrophe before it keeps it text."""

import re

STARTS = ("=", "+", "-", "@", "'")
GUARDED = tuple("'" + start for start in STARTS)
GUARD = re.compile("|".join(map(re.escape, GUARDED)))


def guarded(text: str) -> str:
    return "'" + text if text.startswith(STARTS) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith(GUARDED) else text
