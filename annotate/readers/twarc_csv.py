"""The tables that twarc-csv makes from X's API v2, and those that pandas makes of the same responses."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from annotate.readers.posts import unescaped
from annotate.readers.record import Entry, Record, Rejection, Row
from annotate.readers.x_v2 import LINKS

NAME = "twarc-csv"
# Its other columns, some seventy, are mostly profiles and raw JSON, and are left out.
OWN_COLUMNS = {"text", "author_id", "referenced_tweets", "type", "source", "reply_settings"}
OWN_ENDINGS = ("_user_id", "_username", "_ids", "context_annotations", "possibly_sensitive", "matching_rules")
# Early files hold all references in one cell, as JSON or as Python prints it.
REFERENCE = re.compile(r"[{<]([^{}<>]*)")
KIND, ID = re.compile(rf"type\W+({'|'.join(LINKS)})"), re.compile(r"\bid\W+(\d+)")


def recognises(names: Sequence[str]) -> bool:
    own = any(name.startswith(("referenced_tweets", "__twarc.", "public_metrics.")) for name in names)
    return own and {"id", "text"} <= set(names) and "retweet_of" not in names


def converted(row: Entry) -> Entry:
    """Ids and times stay among the cells, to be checked for a spreadsheet's changes like those of any table."""
    if not isinstance(row, Row):
        return row
    cells = row.cells
    links = {link: cells.get(f"referenced_tweets.{kind}.id") for kind, link in LINKS.items()}
    for reference in REFERENCE.findall(str(cells.get("referenced_tweets"))):
        if (kind := KIND.search(reference)) and (other := ID.search(reference)):
            links[LINKS[kind[1]]] = other[1]
    if links["retweet_of"]:
        links = {"retweet_of": links["retweet_of"]}
    text = _text(str(cells["text"]), is_early="referenced_tweets.quoted.id" not in cells)
    if not text.strip() and not links["retweet_of"]:
        return Rejection(row.line, "The row has no text.", str(cells["id"]))
    post = Record(text=unescaped(text), author=str(cells.get("author.username") or cells.get("author_id") or ""))
    return Row(row.line, {name: value for name, value in cells.items() if _kept(name)} | links, post=post)


def _kept(name: str) -> bool:
    own = name in OWN_COLUMNS or "." in name or name.endswith(OWN_ENDINGS) or name.startswith("column ")
    return not own or name.startswith("public_metrics.")


def _text(cell: str, is_early: bool) -> str:
    if is_early and cell.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(cell))
    return cell.replace("\\n", "\n")
