"""Which column holds what: by the user's word, then by its usual names, then by its contents."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from annotate.readers.authors import handle_in
from annotate.readers.dates import UnknownZone, day_first_in, parse_time
from annotate.readers.meanings import SIGNED, USUAL, label_key
from annotate.readers.record import FIELDS, TWEET_FIELDS, Row, RowError

# Beside the fields: one annotator's answers, the time of day of a date, and the export's own `context`.
ANSWERS, CLOCK, CONTEXT, META, IGNORE = "answers", "time_of_day", "context", "meta", "ignore"
ROLES = (*FIELDS, ANSWERS, CLOCK, CONTEXT, META, IGNORE)
REPEATABLE = (ANSWERS, META, IGNORE)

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
    "target": "target topic entity aspect",
    "label": "label sentiment polarity sentimentlabel goldlabel gold finallabel class",
    "annotator": "annotator coder rater annotatorid workerid worker labeler labeller",
    "words": "words",
}
NAMES = {role: names.split() for role, names in USUAL_NAMES.items()}
KNOWN = frozenset(name for names in NAMES.values() for name in names)
PERSON = re.compile(r"(annotator|annotation|ann|coder|rater|judge|labell?er|label|sentiment|worker)(\d+|[a-z]$)")
MACHINE = re.compile(r"pred|model|vader|textblob|bert|gpt|llm|auto|textlabel|score|confidence")
# Beside the annotators' columns, these hold what the team settled on.
SETTLED = re.compile(r"final|majority|consensus|agreed|adjudicated|gold")
TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?", re.IGNORECASE)


def name_key(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


def names_text(header: str) -> bool:
    return name_key(header) in NAMES["text"]


def guess_roles(rows: Sequence[Row], given: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """Each column's role, and the candidates for the text where that cannot be told."""
    values: dict[str, list[Any]] = {}
    for row in rows:
        for header, value in row.cells.items():
            column = values.setdefault(header, [])
            if value is not None and value != "":
                column.append(value)
    keys = {header: name_key(header) for header in values}
    loosely = {name_key(header): role for header, role in given.items()}
    roles = {header: role for header in values if (role := given.get(header) or _loose(header, keys, loosely))}
    if values.keys() >= {"label", "text_label", "p_positive"}:
        roles.setdefault("label", META)  # a model's answer must not come back as a person's
    if values.keys() >= set(TWEET_FIELDS):
        return _exported(values, roles), []

    def free() -> list[str]:
        return [header for header in values if header not in roles]

    for role, names in NAMES.items():
        if role != "text" and role not in roles.values():
            named = [header for name in names for header in free() if keys[header] == name]
            if fitting := [header for header in named if _fits(role, keys[header], values[header])]:
                roles[fitting[0]] = role
    if not any(row.annotations for row in rows):
        roles |= _label_columns({header: values[header] for header in free()}, keys, set(roles.values()))
    if "date" in (keys[header] for header in roles if roles[header] == "created_at"):
        clocks = [header for header in free() if keys[header] == "time" and _mostly(values[header], _is_time_of_day)]
        roles |= dict.fromkeys(clocks[:1], CLOCK)
    candidates: list[str] = []
    if "text" not in roles.values() and not any(row.post for row in rows):
        candidates = _text_columns({header: values[header] for header in free()}, keys)
        if len(candidates) == 1:
            roles[candidates.pop()] = "text"
    return _one_annotator_each({header: roles.get(header, META) for header in values}), candidates


def _loose(header: str, keys: Mapping[str, str], loosely: Mapping[str, str]) -> str | None:
    """A column named in another letter case or spacing, unless that could be either of two."""
    role = loosely.get(keys[header])
    return role if role and list(keys.values()).count(keys[header]) == 1 else None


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
        return key == role or (role == "author" and _mostly(values, lambda value: bool(handle_in(value))))
    if role == "created_at" and key != "createdat":
        return _mostly(values, _is_time)
    if role == "target" and _mostly(values, lambda value: label_key(value) in ("-1", "0", "1", "2", "3", "4")):
        return False
    if role == "label" and key in ("class", "polarity", "gold"):
        return _mostly(values, lambda value: label_key(value) in USUAL or re.fullmatch(r"-?\d", label_key(value)))
    if role == "reply_to":
        return not _mostly(values, lambda value: str(value).startswith("["))
    return True


def _label_columns(free: Mapping[str, list[Any]], keys: Mapping[str, str], taken: set[str]) -> dict[str, str]:
    found, people = [], []
    for header, values in free.items():
        labels = [key for key in map(label_key, values) if key]
        if MACHINE.search(keys[header]) or not labels:
            continue
        small_numbers = _mostly(labels, lambda key: re.fullmatch(r"-?\d", key))
        signed = "-1" in labels and set(labels) <= SIGNED.keys()
        worded = _mostly(labels, USUAL.__contains__)
        if PERSON.match(keys[header]) and (worded or small_numbers):
            people.append(header)
        elif worded or signed or (keys[header] == "target" and small_numbers):
            found.append(header)
    if "annotator" in taken:
        return {} if "label" in taken else dict.fromkeys((found + people)[:1], "label")
    if people or "label" in taken or ANSWERS in taken:
        return dict.fromkeys(people, ANSWERS)
    sentiments = [header for header in found if keys[header].endswith("sentiment")]
    if len(sentiments) == 1 and all(keys[header].startswith(keys[sentiments[0]]) for header in found):
        found = sentiments  # `x_sentiment` beside `x_sentiment_gold` is one label, not two people
    settled = [header for header in found if SETTLED.search(keys[header])]
    if settled and len(found) - len(settled) > 1:
        return {header: ANSWERS for header in found if header not in settled} | {settled[0]: "label"}
    return dict.fromkeys(found, "label")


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
    prose = [header for header in free if words[header] >= 3 and _mostly(texts[header], _could_be_prose)]
    ending = [header for header in free if re.search("(?<!con)text$", keys[header]) and words[header]]
    return named or ending or prose


def _could_be_prose(text: str) -> bool:
    return not text.startswith(('{"', "{'", "[{")) and not _is_time(text)


def _mostly(values: Sequence[Any], test: Any) -> bool:
    return sum(bool(test(value)) for value in values) > len(values) / 2


def _is_time_of_day(value: Any) -> bool:
    return bool(TIME_OF_DAY.fullmatch(str(value).strip()))


def _is_time(value: Any) -> bool:
    try:
        return parse_time(value, day_first_in(value) == {True}) is not None
    except UnknownZone:
        return True
    except RowError:
        return False
