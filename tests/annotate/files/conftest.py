import json

import pytest

from annotate.corpus.filters import CorpusFilter
from annotate.files.download import download
from annotate.files.importing import import_paths
from tests.annotate.readers.reading import as_bytes


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file"):
        (tmp_path / name).write_bytes(as_bytes(content))
        return tmp_path / name

    return save


@pytest.fixture
def ingest(project, saved):
    """`ingest(content, ...)` imports each as a file, and returns the receipt."""

    def run(*contents, into=project, **options):
        return import_paths(into, [saved(content, f"file{n}") for n, content in enumerate(contents)], **options)

    return run


@pytest.fixture
def exported(project):
    def rows(name, source=project, for_sharing=False, **filters):
        pieces = download(name, CorpusFilter(source, filters), "jsonl", for_sharing=for_sharing)
        return [json.loads(line) for line in b"".join(pieces).decode().splitlines()]

    return rows
