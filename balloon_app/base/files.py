"""Where files go, and writing them whole or not at all."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from balloon_app.base.errors import UserError

LOCK_PATIENCE = 10.0  # s
_DRAFT = re.compile(r"\.[0-9a-f]{12}\.part(\.\w*)?")


class WriteError(UserError):
    def __init__(self, place: object, reason: str) -> None:
        super().__init__(f"cannot write {place}: {reason}")
        self.place, self.reason = place, reason


def user_path(name: str | os.PathLike[str]) -> Path:
    """A path as typed. `~` is the home folder, and `~name` is that user's if there is one, or else a name."""
    path = Path(name)
    if path.parts and path.parts[0] != "~" and not os.path.isdir(os.path.expanduser(path.parts[0])):
        return path  # Windows makes up a home for any name.
    return Path(os.path.expanduser(path))


@contextmanager
def draft_in(folder: Path, suffix: str, called: object) -> Iterator[Path]:
    """Yield a hidden, empty file, which is removed afterwards unless it was renamed.

    A failure is reported as one to write `called`. A lock beside the draft shows that its writer is alive.
    """
    draft = folder / f".{secrets.token_hex(6)}.part{suffix}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        sweep_drafts(folder)
        with _owning(draft):
            draft.touch()
            yield draft
    except OSError as error:
        raise WriteError(called, error.strerror or str(error)) from error
    except WriteError as error:
        if error.place != draft:
            raise
        raise WriteError(called, error.reason) from error  # The writer made a draft of the draft.


@contextmanager
def _owning(draft: Path) -> Iterator[None]:
    """Hold a draft's lock, and then remove both. Raises TimeoutError if another writer holds it."""
    from filelock import FileLock

    lock = draft.with_name(draft.name.partition(".part")[0] + ".lock")
    held = FileLock(lock, timeout=0)
    held.acquire()
    try:
        yield
    finally:
        with suppress(OSError):
            draft.unlink()
        held.release()
        with suppress(OSError):
            lock.unlink()


def sweep_drafts(folder: Path) -> None:
    """Remove the drafts whose writers were killed."""
    with suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):
            with suppress(OSError), _owning(folder / name):
                pass


def _flush(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` only if the block succeeds."""
    with draft_in(path.parent, path.suffix, path) as draft:
        replacing = path.is_file()
        if replacing and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise WriteError(path, "it is write-protected")
        yield draft
        _flush(draft)
        if replacing:
            with suppress(OSError):  # Not every file system has permissions.
                shutil.copymode(path, draft)
        draft.replace(path)


def write_new(folder: Path, stem: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """Have `write` fill stem-001.suffix, or the first after it that is free when it has finished."""
    with draft_in(folder, suffix, f"a new {suffix} file in {folder}") as draft:
        write(draft)
        _flush(draft)
        number = 0
        while True:
            number += 1
            path = folder / f"{stem}-{number:03}{suffix}"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)  # Of two programs, only one can claim a name.
                return draft.replace(path)


@contextmanager
def updating(path: Path) -> Iterator[Path]:
    """`atomic_write`, with other programs kept waiting so that the block may read `path` first.

    A link stays a link.
    """
    from filelock import FileLock

    path = path.resolve()
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_PATIENCE)
    try:
        with lock, atomic_write(path) as draft:
            yield draft
    except TimeoutError:
        raise WriteError(path, "another Balloon is holding it") from None
    except OSError as error:
        raise WriteError(path, error.strerror or str(error)) from error


def cache_folder() -> Path:
    chosen = os.environ.get("BALLOON_CACHE_DIR")
    return user_path(chosen) if chosen else platformdirs.user_cache_path("balloon", appauthor=False)
