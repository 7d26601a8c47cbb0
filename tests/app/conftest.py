import pytest


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """Keeps every test, and each process that it starts, away from the real settings."""
    monkeypatch.setenv("BALLOON_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "config"
