import pytest

from pdesift.reading import limits


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """So that a few hundred thousand values count as too many to load."""
    monkeypatch.setattr(limits, "MAX_VALUES", 100_000)
    monkeypatch.setattr(limits, "MAX_CHUNKED_VALUES", 100_000)
    monkeypatch.setattr(limits, "SAMPLED_VALUES", 80_000)
    monkeypatch.setattr(limits, "MAX_WHOLE_VALUES", 200_000)
