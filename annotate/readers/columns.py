"""Which column holds what: by the user's word, then by its usual names, then by its contents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from annotate.readers.authors import handle_in
from annotate.readers.dates import UnknownZone, day_first_in, parse_time
from annotate.readers.label_columns import is_label, label_columns, mostly
from annotate.readers.meanings import is_blank, label_key
from annotate.readers.record import FIELDS, TWEET_FIELDS, Row, RowError
from annotate.readers.roles import ANSWERS, CLOCK, CONTEXT, META

# In order of preference, and as `name_key` writes them.
USUAL_NAMES = {
    "id": "idstr tweetid statusid tweetidstr postid id uri tweeturl",
    "text": "text fulltext tweettext tweet rawcontent content tweetcontent posttext post body message sentence tweets "
    "originaltweet texto texte comment review",
    "author": "author screenname username authorusername userscreenname handle authorhandle user fromuser fromusername "
    "authorname authorid userid useridstr",
    "created_at": "createdat tweetcreated tweetcreatedat created datetime timestamp date postedat published "
    "timestamputc tweetdate tweetat time",
    "lang": "lang language tweetlanguage",
    "reply_to": "replyto inreplytostatusidstr inreplytostatusid inreplytotweetid replytostatusid inreplytoid "
    "replytoid replytosid parentid totweetid referencedtweetsrepliedtoid",
    "retweet_of": "retweetof retweetedstatusid retweetedstatusidstr retweetstatusid retweetedtweetid retweetedid "
    "retweetid repostof retweetedtweet referencedtweetsretweetedid",
    "quote_of": "quoteof quotedstatusidstr quotedstatusid quotedtweetid quotedid quoteid quotedtweet quoteurl "
    "referencedtweetsquotedid",
    "target": "target topic entity aspect aspectterm targetterm targetentity opiniontarget",
    "label": "label sentiment polarity sentimentlabel goldlabel gold finallabel class",
    "annotator": "annotator coder rater annotatorid workerid worker labeler labeller",
    "words": "words",
}
NAMES = {role: names.split() for role, names in USUAL_NAMES.items()}
KNOWN = frozenset(name for names in NAMES.values() for name in names)
TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?", re.IGNORECASE)


def name_key(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


def _own_name(header: str) -> str:
    """Mechanical Turk puts a prefix before the uploaded columns, where a label is not its workers'."""
    key = name_key(header.removeprefix("Input."))
    return name_key(header) if key in NAMES["label"] else key


def names_text(header: str) -> bool:
    return _own_name(header) in NAMES["text"]


def values_in(rows: Iterable[Row]) -> dict[str, list[Any]]:
    """Each column's filled cells."""
    values: dict[str, list[Any]] = {}
    for row in rows:
        for header, value in row.cells.items():
            column = values.setdefault(header, [])
            if not is_blank(value):
                column.append(value)
    return values


def named_roles(headers: Iterable[str], given: Mapping[str, str]) -> dict[str, str]:
    """A column may be named in another letter case or spacing, unless that could be either of two."""
    keys = {header: name_key(header) for header in headers}
    counts = Counter(keys.values())
    loosely = {key: role for header, role in given.items() if counts[key := name_key(header)] == 1}
    return {header: role for header, key in keys.items() if (role := given.get(header) or loosely.get(key))}


def is_export(headers: Collection[str]) -> bool:
    return all(name in headers for name in TWEET_FIELDS)


def are_predictions(headers: Collection[str]) -> bool:
    return all(name in headers for name in ("label", "text_label", "p_positive"))


def guess_roles(
    rows: Sequence[Row], given: Mapping[str, str], own_words: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    """Each column's role, and the candidates for the text where that cannot be told.

    `own_words` are the labels that the user has given a meaning.
    """
    values = values_in(rows)
    keys, roles = {header: _own_name(header) for header in values}, named_roles(values, given)
    if are_predictions(values):
        roles.setdefault("label", META)  # a model's answer must not come back as a person's
    if is_export(values):
        return _exported(values, roles), []

    def free() -> list[str]:
        return [header for header in values if header not in roles]

    for role, names in NAMES.items():
        if role != "text" and role not in roles.values():
            named = [header for name in names for header in free() if keys[header] == name]
            if fitting := [header for header in named if _fits(role, keys[header], values[header])]:
                roles[fitting[0]] = role
    if not any(row.annotations for row in rows):
        roles |= label_columns({header: values[header] for header in free()}, keys, set(roles.values()), own_words)
    if "date" in (keys[header] for header in roles if roles[header] == "created_at"):
        clocks = [header for header in free() if keys[header] == "time" and mostly(values[header], _is_time_of_day)]
        roles |= dict.fromkeys(clocks[:1], CLOCK)
    candidates: list[str] = []
    if "text" not in roles.values() and not any(row.post for row in rows):
        candidates = _text_columns({header: values[header] for header in free()}, keys)
        if len(candidates) == 1:
            roles[candidates.pop()] = "text"
    return _one_annotator_each({header: roles.get(header, META) for header in values}), candidates


def _exported(values: Mapping[str, Any], given: dict[str, str]) -> dict[str, str]:
    """A table with every tweet field is taken at its word, so that an export comes back as it left."""
    own = {*FIELDS, CONTEXT} - set(given.values())
    return _one_annotator_each({name: given.get(name, name if name in own else META) for name in values})


def _one_annotator_each(roles: dict[str, str]) -> dict[str, str]:
    if list(roles.values()).count("label") > 1:
        return {header: ANSWERS if role == "label" else role for header, role in roles.items()}
    return roles


def _fits(role: str, key: str, values: list[Any]) -> bool:
    """A usual name is not enough where the column plainly holds something else, as a count of `words` does."""
    if role == "words":
        return not values or any(isinstance(value, list) or str(value).lstrip().startswith("[") for value in values)
    if any(isinstance(value, dict | list) for value in values):
        return key == role or (role == "author" and mostly(values, lambda value: bool(handle_in(value))))
    if role == "created_at" and key != "createdat":
        return mostly(values, _is_time)
    if role == "target" and mostly(values, lambda value: label_key(value) in ("-1", "0", "1", "2", "3", "4")):
        return False
    if role == "label" and key in ("class", "polarity", "gold"):
        return mostly(values, is_label)
    if role == "reply_to":
        return not mostly(values, lambda value: str(value).startswith("["))
    return True


def _text_columns(free: Mapping[str, list[Any]], keys: Mapping[str, str]) -> list[str]:
    texts = {header: [value for value in values if isinstance(value, str)] for header, values in free.items()}
    words = {header: sum(len(text.split()) for text in texts[header]) / max(len(texts[header]), 1) for header in free}
    named = [header for header in free if keys[header] in NAMES["text"]]
    # A remarks column is a plausible text only where nothing better is named.
    named = [header for header in named if keys[header] not in ("comment", "review")] or named
    if len(named) > 1:
        named = [header for header in named if words[header] >= 2 or keys[header] == "text"] or named[:1]
        if all(free[header] == free[named[0]] for header in named):
            return named[:1]
    prose = [header for header in free if words[header] >= 3 and mostly(texts[header], _could_be_prose)]
    ending = [header for header in free if re.search("(?<!con)text$", keys[header]) and words[header]]
    # A picture's description, or a remark, is on few rows.
    fewest = max((len(texts[header]) for header in ending + prose), default=0) / 5
    ending, prose = ([header for header in some if len(texts[header]) >= fewest] for some in (ending, prose))
    return named or ending or prose


def _could_be_prose(text: str) -> bool:
    return not text.startswith(('{"', "{'", "[{")) and not _is_time(text)


def _is_time_of_day(value: Any) -> bool:
    return bool(TIME_OF_DAY.fullmatch(str(value).strip()))


def _is_time(value: Any) -> bool:
    try:
        return parse_time(value, day_first_in(value) == {True}) is not None
    except UnknownZone:
        return True
    except RowError:
        return False
