from functools import partial

import pytest

from classify import encoder
from tests.classify.training import studies
from tests.classify.words.reviews import reviews


@pytest.fixture
def ingest(project, tmp_path):
    return partial(studies.ingest, project, tmp_path)


@pytest.fixture
def no_encoder(monkeypatch, tmp_path):
    """The default cannot be had, so that training does without, and is quick."""
    monkeypatch.delenv(encoder.SETTING, raising=False)
    monkeypatch.setattr(encoder, "DEFAULT", str(tmp_path))


@pytest.fixture
def train(project, no_encoder):
    return partial(studies.command, "train", project.name, "--model", "words")


@pytest.fixture
def applied(project, ingest, train):
    """A word model that has read the reviews. One annotator's slip leaves it a missed word and an extra one."""
    slip = {"id": "slip", "text": "Zorp opened the shoddy door", "words": [[23, 27]], "target": "Zorp"}
    ingest([*reviews(80, target="Zorp"), slip])
    train()
    studies.command("predict", project.name)
    return project.word_models.applied()
