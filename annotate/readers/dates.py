"""Times as networks, spreadsheets and people write them, in UTC."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

from dateutil import parser

from annotate.readers.record import RowError

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
X_STYLE = re.compile(rf"\w{{3}} ({'|'.join(MONTHS)}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{{4}}|[A-Z]{{3}}) (\d{{4}})")
YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?:,? (\d\d?):(\d\d)(?::(\d\d))?$)?(?!\d)")
NUMBER = re.compile(r"\d{5}(\.\d+)?|\d{9,13}(\.\d+)?")
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# Abbreviations that mean one thing. Any other is refused, since dateutil would drop it or use this machine's zone.
ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9}
ZONE_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
SPELLED_ZONE = re.compile(r"\d (?:[A-Z][\w.]+ ){1,3}Time$")
# dateutil would read GMT+1 as POSIX does, an hour behind. JavaScript adds the zone's name in brackets.
AHEAD_OF_UTC = re.compile(r"(?:UTC|GMT|CES?T|JST|[ECMP][SD]T) ?([+-])(\d\d?)(?::?(\d\d))?(?!\d)(?: \([^()]*\)$)?")
# As X shows a time: 10:00 AM · Mar 4, 2020.
BETWEEN_TIME_AND_DAY = re.compile(r" · |(?<=[AP]M) - ")


class UnknownZone(RowError):
    """A zone's name is not known, or means several things, as IST does in India, Ireland and Israel."""


def parse_time(value: Any, day_first: bool = False) -> datetime | None:
    if value is None or not (written := str(value).strip()):
        return None
    try:
        time = _parse(written, day_first) if not isinstance(value, date) else datetime.fromisoformat(written)
        if time.year < 1900:
            raise ValueError
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except UnknownZone:
        raise UnknownZone(f"The time zone of “{written[:60]}” is not known. Write it as +01:00.") from None
    except ValueError, ArithmeticError, LookupError, OSError:
        raise RowError(f"“{written[:60]}” is not a date that can be read. Write it as 2024-01-31 14:05.") from None


def day_first_in(value: Any) -> set[bool]:
    """Which orders of day and month the value allows; none where the order makes no difference to it."""
    found = YEAR_LAST.match(value.strip()) if isinstance(value, str) else None
    if not found or int(found[1]) == int(found[2]):
        return set()
    return {day_first for day_first, month in ((True, found[2]), (False, found[1])) if int(month) <= 12}


def _parse(written: str, day_first: bool) -> datetime:
    if NUMBER.fullmatch(written):
        number = float(written)
        if number < 100_000:
            return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        pass
    # dateutil reads the next two forms too, in twenty times as long.
    if found := X_STYLE.fullmatch(written):
        month, day, clock, zone, year = found.groups()
        zone = f"{_zone_seconds(zone, None) // 3600:+03}" if zone.isalpha() else zone
        return datetime.fromisoformat(f"{year}-{MONTHS.index(month) + 1:02}-{day}T{clock}{zone}")
    if (found := YEAR_LAST.match(written)) and found.end() == len(written) and len(found[3]) == 4:
        first, second, *rest = (int(number or 0) for number in found.groups())
        month_number, day_number = (second, first) if day_first else (first, second)
        return datetime(rest[0], month_number, day_number, rest[1], rest[2], rest[3])
    if len(written) > 120:
        raise ValueError
    written = AHEAD_OF_UTC.sub(lambda zone: f"{zone[1]}{int(zone[2]):02}{zone[3] or '00'}", written.replace("−", "-"))
    written = BETWEEN_TIME_AND_DAY.sub(" ", written)
    if SPELLED_ZONE.search(written):
        raise UnknownZone
    return parser.parse(written, default=datetime.min, dayfirst=day_first and bool(found), tzinfos=_zone_seconds)


def _zone_seconds(name: str | None, offset: int | None) -> int:
    if offset is None and name and name not in ZONE_HOURS:
        raise UnknownZone
    return offset if offset is not None else ZONE_HOURS[name or "UTC"] * 3600
