from functools import partial

import pytest

from classify.linguistics import parser
from tests.classify.training import studies


@pytest.fixture
def ingest(project, tmp_path):
    return partial(studies.ingest, project, tmp_path)


@pytest.fixture
def model(project, ingest):
    ingest(studies.rows())
    studies.command("train", project.name, "--model", "paper")
    return project.models.visible().get()


@pytest.fixture
def parsed_texts(monkeypatch):
    """Every text that reaches the parser from now on."""
    seen, parse_batches = [], parser.parse_batches
    monkeypatch.setattr(parser, "parse_batches", lambda batches: parse_batches(seen.extend(b) or b for b in batches))
    return seen
