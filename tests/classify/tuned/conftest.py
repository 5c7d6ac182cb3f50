import pytest

from classify.networks import pytorch
from tests.classify.networks.tiny import encoder_in
from tests.classify.training.conftest import ingest
from tests.needs import lacking

__all__ = ["ingest"]


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    """A tiny BERT with random weights, and a short, steep schedule to suit."""
    if pytorch.what_is_missing():
        lacking("PyTorch")
    monkeypatch.setattr("classify.tuned.tuning.FEWEST_STEPS", 18)
    monkeypatch.setattr("classify.tuned.tuning.FRESH_RATE", 0.05)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return encoder_in(tmp_path / "encoder")
