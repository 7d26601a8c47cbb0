import pytest


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """Keeps every test, and each process that it starts, away from the real settings and cache."""
    monkeypatch.setenv("BALLOON_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setenv("BALLOON_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "config"
