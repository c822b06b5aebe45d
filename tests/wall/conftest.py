import pytest

from climber.wall.rock import cache


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """An empty cache of meshes, so that every stage of loading runs."""
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"
