import pytest

from classify.kernels import kernels


@pytest.fixture(autouse=True)
def few_buckets(monkeypatch):
    """Clearing the full table would take most of these tests' time."""
    monkeypatch.setattr(kernels, "BUCKETS", 2**19 - 1)
