"""A model as one file: a ZIP of its card, its estimators and the groups that each never saw. It holds no code."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

import orjson

from annotate.labels import SENTIMENTS
from annotate.mentions import MentionFinder
from classify.jiang.examples import Example
from classify.linguistics.parser import WORTH_A_POOL, parse
from classify.training.kinds import KINDS, Estimator
from jobs.errors import UserError

FORMAT = 1
CARD, FINAL = "model.json", "final"
LARGEST_MB = 2000


class Answer(NamedTuple):
    label: str
    p_positive: float
    p_neutral: float
    p_negative: float


class LoadedModel(NamedTuple):
    estimator: Estimator
    about: dict[str, Any]

    def predict(self, texts: str | Sequence[str], target: str, aliases: str | Sequence[str] = ()) -> list[Answer]:
        """What each text says about the target."""
        if not isinstance(target, str) or not target.strip():
            raise UserError("The target must be one name, such as “Vista”.")
        finder, texts = MentionFinder([target, *_strings(aliases, "aliases")]), _strings(texts, "texts")
        # Never in a pool, whose processes would each run a script that lacks `if __name__ == "__main__"`.
        size = WORTH_A_POOL - 1
        parses = [parsed for at in range(0, len(texts), size) for parsed in parse(texts[at : at + size])]
        examples = [Example(parsed, target, finder.find(parsed.text)) for parsed in parses]
        found = self.estimator.predict_proba(examples).tolist() if examples else []
        return [Answer(SENTIMENTS[row.index(max(row))], *row) for row in found]


def _strings(given: str | Sequence[str], name: str) -> list[str]:
    values = [given] if isinstance(given, str) else list(given)
    for place, value in enumerate(values):
        if not isinstance(value, str):  # A table's empty cell comes as NaN.
            raise UserError(f"{name}[{place}] is {value!r:.40}, which is not text.")
    return values


def load_model(path: str | PathLike[str]) -> LoadedModel:
    """Needs no project, database or Django."""
    with opened(path, str(path)) as (about, archive):
        return LoadedModel(KINDS[about["kind"]].load_class().from_bytes(archive.read(FINAL)), about)


def write(stream: IO[bytes], about: dict[str, Any], files: Iterable[tuple[str, bytes]]) -> None:
    with ZipFile(stream, "w") as archive:
        archive.writestr(CARD, orjson.dumps({"format": FORMAT} | about, option=orjson.OPT_INDENT_2))
        for name, content in files:
            archive.writestr(name, content)


@contextmanager
def opened(file: str | PathLike[str] | IO[bytes], name: str) -> Iterator[tuple[dict[str, Any], ZipFile]]:
    """Whatever goes wrong in the block is laid to the file, so do nothing there but read it."""
    try:
        with ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_MB * 2**20:
                raise UserError(f"{name} unpacks to more than the limit of {LARGEST_MB:,} MB.")
            about = orjson.loads(archive.read(CARD))
            if about["format"] != FORMAT or about["kind"] not in KINDS:
                raise UserError(f"{name} was made by another version of Towards.")
            yield about, archive
    except UserError, FileNotFoundError:
        raise
    except Exception as error:  # each kind's reader has errors of its own
        raise UserError(f"{name} is damaged, or is not a model that was downloaded from Towards.") from error
