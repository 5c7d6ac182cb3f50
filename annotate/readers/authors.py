"""An author's handle, where a scraper's table holds their whole profile or its address."""

import re
from typing import Any

KEYS = ("username", "userName", "screen_name", "screenName", "handle", "acct")
# A profile as JSON or as Python prints it.
PRINTED = re.compile(rf"""(?:\{{|User\().*?\b(?:{"|".join(KEYS)})["']?[:=] ?["']([^"']+)""", re.DOTALL)
ADDRESS = re.compile(r"https?://(?:www\.)?(?:twitter|x)\.com/(\w+)/?$")


def handle_in(value: Any) -> str:
    """Empty where the value is no profile."""
    if isinstance(value, dict):
        return next((value[key] for key in KEYS if isinstance(value.get(key), str)), "")
    found = isinstance(value, str) and (PRINTED.match(value) or ADDRESS.match(value))
    return found[1] if found else ""
