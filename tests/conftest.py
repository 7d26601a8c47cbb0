import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_folders(tmp_path_factory):
    """Keeps the tests away from the real settings and model cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BALLOON_CONFIG_DIR", str(tmp_path_factory.mktemp("config")))
        patch.setenv("BALLOON_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
