"""Ids, and what spreadsheets do to them: they keep fifteen digits of a number, and X's ids have nineteen."""

import re
import unicodedata
from typing import Any

KEPT_DIGITS = 15
SCIENTIFIC = re.compile(r"\d([.,]\d+)?[eE]\+\d\d?|\d[.,]\d+[eE]\d\d?")
WITH_POINT = re.compile(r"(\d+)[.,]0+")
GROUPED = re.compile(r"\d{1,3}([,.'\s])\d{3}(\1\d{3}){2,}")
STATUS_ADDRESS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/[\w/]+/status(?:es)?/(\d+)\S*")
# To keep spreadsheets off an id, rtweet puts an x before it, and people an apostrophe or a formula.
GUARDED = re.compile(r"""(?:[x'](?=\d{15})|=")(\d{1,19})['"]?""")
MISSING = frozenset({"", "na", "n/a", "nan", "null", "none", "<na>", "#n/a", "nat", "-"})


def clean_id(value: Any) -> str | None:
    """The id as text: empty where there is none, and None where digits have been lost."""
    if isinstance(value, float):
        return None if abs(value) >= 10**KEPT_DIGITS else f"{value:.{KEPT_DIGITS}g}"
    written = "" if value is None else str(value).strip()
    if written.isdigit():
        return written if written.isascii() else unicodedata.normalize("NFKC", written)
    if GROUPED.fullmatch(written):
        return re.sub(r"\D", "", written)
    if written.lower() in MISSING:
        return ""
    if SCIENTIFIC.fullmatch(written):
        return None
    if found := WITH_POINT.fullmatch(written):
        digits = found[1]
        return None if len(digits) > KEPT_DIGITS and f"{float(digits):.0f}" == digits else digits
    # A scraper's table can hold a whole tweet, as Python prints it, where a link is expected.
    in_address = STATUS_ADDRESS.search if written.startswith("{") else STATUS_ADDRESS.fullmatch
    if found := in_address(written) or GUARDED.fullmatch(written):
        return found[1]
    return written


def is_own_number(value: Any) -> bool:
    """A labelling tool numbers its rows itself, anew in every installation, so such an id names no tweet."""
    return str(value).isdigit() and len(str(value)) < 10


def is_long(written: str) -> bool:
    return len(written) >= KEPT_DIGITS + 3 and written.isdigit()


def looks_rounded(written: str) -> bool:
    """True of one real id in thousands, so only a whole column of these counts as damage."""
    return is_long(written) and not written[KEPT_DIGITS:].strip("0")
