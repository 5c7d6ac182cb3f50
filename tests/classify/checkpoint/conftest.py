from tests.classify.training.conftest import ingest

__all__ = ["ingest"]
