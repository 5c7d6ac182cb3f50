"""An export as a stream of bytes, for the page and the command alike."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from django.conf import settings
from django.utils.module_loading import import_string

from annotate.corpus.filters import CorpusFilter
from annotate.files import exports
from annotate.files.pseudonyms import pseudonyms
from annotate.files.writers import FORMATS, Pieces, Table
from annotate.models import Project
from annotate.readers.record import FIELDS

RESERVED = {*FIELDS, "context", "p_positive"}


def export_named(name: str) -> exports.Export:
    export: exports.Export = import_string(settings.EXPORTS[name])
    return export


def download(name: str, chosen: CorpusFilter, format: str, *, for_sharing: bool = False) -> Pieces:
    """Whatever makes the export impossible is raised here, before the first byte."""
    export = export_named(name)
    table = Table([*export.tweet_fields, *export.fields], export.rows(chosen))
    if for_sharing:
        table = _without_text_or_names(table, chosen.project)
    elif export is exports.tweets:
        table = _with_meta(table, exports.meta_kinds(chosen))
    return FORMATS[format].write(table)


def _with_meta(table: Table, kinds: dict[str, set[type]]) -> Table:
    """Data frames want one kind of value in a column, so one with several kinds becomes text."""
    mixed = [name for name, found in kinds.items() if len(found) > 1 and found != {int, float}]
    blanks = {name: "" if found == {str} or name in mixed else None for name, found in kinds.items()}
    names = list(table.fields)
    for name in kinds:
        while name in RESERVED or name in names:
            name = f"meta_{name}"
        names.append(name)

    def rows() -> Iterator[Sequence[Any]]:
        for row in table.rows:
            meta = orjson.loads(row[-1])
            for name in mixed:
                if not isinstance(meta.get(name, ""), str):
                    meta[name] = orjson.dumps(meta[name]).decode()
            yield (*row[:-1], *map(meta.get, blanks, blanks.values(), strict=True))

    return Table(names, rows())


def _without_text_or_names(table: Table, project: Project) -> Table:
    places = [place for place, name in enumerate(table.fields) if name != "text"]
    fields = [table.fields[place] for place in places]
    hidden = {fields.index(name): pseudonyms(project, name) for name in ("author", "annotator") if name in fields}

    def rows(source: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
        for row in source:
            values = [row[place] for place in places]
            for place, pseudonym in hidden.items():
                values[place] = pseudonym(values[place])
            yield values

    return Table(fields, rows(table.rows))
