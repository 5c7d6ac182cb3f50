"""The tables that twarc-csv makes from X's API v2."""

import json
from collections.abc import Sequence
from typing import Any

from annotate.readers.dates import parse_time
from annotate.readers.posts import unescaped
from annotate.readers.record import Record, Row
from annotate.readers.x_v2 import LINKS

NAME = "twarc-csv"
# Its other columns, some seventy, are mostly profiles and raw JSON, and are left out.
OWN_COLUMNS = {"id", "text", "author_id", "created_at", "lang", "referenced_tweets", "type", "source", "reply_settings"}
OWN_ENDINGS = ("_user_id", "_username", "_ids", "context_annotations", "possibly_sensitive", "matching_rules")


def recognises(names: Sequence[str]) -> bool:
    own = any(name.startswith(("referenced_tweets", "__twarc.")) for name in names)
    return own and {"id", "text"} <= set(names)


def converted(row: Row) -> Row:
    """Ids stay among the cells, to be checked for a spreadsheet's damage like those of any table."""
    cells = row.cells
    links: dict[str, Any] = {link: cells.get(f"referenced_tweets.{kind}.id") for kind, link in LINKS.items()}
    for reference in json.loads(cells.get("referenced_tweets") or "[]"):
        links[LINKS[reference["type"]]] = reference["id"]
    if links["retweet_of"]:
        links = {"retweet_of": links["retweet_of"]}
    post = Record(
        text=unescaped(_text(str(cells["text"]), "referenced_tweets" in cells)),
        author=str(cells.get("author.username") or cells.get("author_id") or ""),
        created_at=parse_time(cells.get("created_at")),
        lang=cells.get("lang") or "",
    )
    return Row(row.line, {"id": cells["id"]} | links | {n: v for n, v in cells.items() if _kept(n)}, post=post)


def _kept(name: str) -> bool:
    own = name in OWN_COLUMNS or "." in name or name.endswith(OWN_ENDINGS) or name.startswith("column ")
    return not own or name.startswith("public_metrics.")


def _text(cell: str, early: bool) -> str:
    if early and cell.startswith('"') and cell.endswith('"'):
        return json.loads(cell)
    return cell.replace("\\n", "\n")
