"""What each output of a ready-made checkpoint means, read from its name and never from its place."""

import re
from collections.abc import Mapping
from typing import Any

from annotate.labels import NEGATIVE, NEUTRAL, POSITIVE
from jobs.errors import UserError

ENTAILMENT, CONTRADICTION = "entailment", "contradiction"
SPELLINGS = {
    POSITIVE: "((very|strongly|weakly|slightly) )?pos(itive)?",
    NEGATIVE: "((very|strongly|weakly|slightly) )?neg(ative)?",
    NEUTRAL: "neu(tral)?",
    ENTAILMENT: "entail(ment|s|ed)?",
    CONTRADICTION: "contradict(ion|s)?|no[tn] ?entail(ment|ed)",
}


def meanings(config: Mapping[str, Any], given: str = "") -> list[str]:
    """A key of SPELLINGS for each output. `given` names them, in order and between commas, in place of the config."""
    named = config.get("id2label") or {}
    # A config leaves out what is the default, which is two classes without names.
    own = [str(named.get(str(place), f"LABEL_{place}")) for place in range(len(named) or config.get("num_labels", 2))]
    names = [name.strip() for name in given.split(",")] if given else own
    if len(names) != len(own):
        raise UserError(f"The checkpoint has {len(own)} classes ({', '.join(own)}), and {len(names)} were named.")
    found = list(map(_meaning, names))
    if not any(
        needed <= set(found) <= needed | {NEUTRAL} for needed in ({POSITIVE, NEGATIVE}, {ENTAILMENT, CONTRADICTION})
    ):
        raise UserError(
            f"The classes {', '.join(names[:10])} do not say what they mean. Name them in the checkpoint's order, as "
            "its model card gives it: from positive, neutral and negative, or entailment, neutral and contradiction."
        )
    return found


def _meaning(name: str) -> str:
    plain = re.sub(r"[\W_]+", " ", name.lower()).strip()
    return next((meaning for meaning, pattern in SPELLINGS.items() if re.fullmatch(pattern, plain)), "")
