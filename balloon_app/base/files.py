"""Where files go, and writing them whole or not at all."""

import itertools
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from balloon_app.base.errors import UserError


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` only if the block succeeds."""
    scratch = path.parent / f".{secrets.token_hex(6)}.part{path.suffix}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def cache_folder() -> Path:
    chosen = os.environ.get("BALLOON_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("balloon", appauthor=False)


def fresh_path(folder: Path, stem: str, suffix: str) -> Path:
    """The first of stem-001.suffix, stem-002.suffix, ... that `folder` does not hold."""
    candidates = (folder / f"{stem}-{number:03}{suffix}" for number in itertools.count(1))
    return next(path for path in candidates if not os.path.lexists(path))
