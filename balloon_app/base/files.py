"""Where files go, and writing them whole or not at all."""

import itertools
import os
import re
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import Any, TypeVar

import platformdirs

from balloon_app.base.errors import UserError

Result = TypeVar("Result")

LOCK_PATIENCE = 10.0  # s
# On Windows, a virus scanner or OneDrive opens each new file for a moment. It cannot be renamed meanwhile.
HOLD_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, *[0.4] * 12)  # s between tries: 5 s in all
_DRAFT = re.compile(r"\.[0-9a-f]{12}\.part(\.\w*)?")


class WriteError(UserError):
    def __init__(self, place: object, reason: str) -> None:
        super().__init__(f"cannot write {place}: {reason}")
        self.place, self.reason = place, reason


class _Held(Exception):
    """Another program will not let a finished draft take its name."""


def user_path(name: str | os.PathLike[str]) -> Path:
    """A path as typed. `~` is the home folder, and `~name` is that user's if there is one, or else a name."""
    path = Path(name)
    if path.parts and path.parts[0] != "~" and not os.path.isdir(os.path.expanduser(path.parts[0])):
        return path  # Windows makes up a home for any name.
    return Path(os.path.expanduser(path))


@contextmanager
def draft_in(folder: Path, suffix: str, called: object, disposable: bool = False) -> Iterator[Path]:
    """Yield a hidden, empty file, which is removed afterwards unless it was renamed.

    A failure is reported as one to write `called`. A finished draft that could not be renamed is kept, and
    the error names it, unless it is `disposable`.
    """
    draft = folder / f".{secrets.token_hex(6)}.part{suffix}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        sweep_drafts(folder)
        with _owning(draft, disposable):
            draft.touch()
            yield draft
    except _Held as error:
        kept = "" if disposable else f"; the finished file is kept as {draft}"
        raise WriteError(called, f"another program is holding it{kept}") from error
    except OSError as error:
        raise WriteError(called, error.strerror or str(error)) from error
    except WriteError as error:
        if error.place != draft:
            raise
        raise WriteError(called, error.reason) from error  # The writer made a draft of the draft.


def _lock_of(draft: Path) -> Path:
    """It is held while the draft's writer lives. A draft with no such file is finished work, and stays."""
    return draft.with_name(draft.name.partition(".part")[0] + ".lock")


@contextmanager
def _owning(draft: Path, disposable: bool = True) -> Iterator[None]:
    """Hold a draft's lock, and then remove both. Raises TimeoutError if another writer holds it."""
    from filelock import FileLock

    lock, keep = FileLock(_lock_of(draft), timeout=0), False
    lock.acquire()
    try:
        yield
    except _Held:
        keep = not disposable
        raise
    finally:
        if not keep:
            with suppress(OSError):
                draft.unlink()
        lock.release()
        with suppress(OSError):
            if keep or not draft.exists():
                _lock_of(draft).unlink()
            else:
                _lock_of(draft).touch()  # for a later sweep


def sweep_drafts(folder: Path) -> None:
    """Remove the drafts whose writers were killed."""
    with suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):
            if _lock_of(folder / name).exists():
                with suppress(OSError), _owning(folder / name):
                    pass


def _patiently(act: Callable[[], Result]) -> Result:
    """Do something to a file that another program may be holding."""
    for pause in HOLD_PAUSES:
        with suppress(PermissionError):
            return act()
        sleep(pause)
    try:
        return act()
    except PermissionError as error:
        raise _Held from error


def _flush(path: Path) -> None:
    with _patiently(lambda: path.open("rb+")) as written:
        os.fsync(written.fileno())


@contextmanager
def atomic_write(path: Path, disposable: bool = False) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` only if the block succeeds.

    A `disposable` file, such as a cache's, is not worth keeping under another name if that fails.
    """
    with draft_in(path.parent, path.suffix, path, disposable) as draft:
        replacing = path.is_file()
        if replacing and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise WriteError(path, "it is write-protected")
        yield draft
        _flush(draft)
        if replacing:
            with suppress(OSError):  # Not every file system has permissions.
                shutil.copymode(path, draft)
        _patiently(lambda: draft.replace(path))


def write_new(folder: Path, stem: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """Have `write` fill stem-001.suffix, or the first after it that is free when it has finished."""
    with draft_in(folder, suffix, f"a new {suffix} file in {folder}") as draft:
        write(draft)
        _flush(draft)
        return _patiently(lambda: _take_free_name(draft, stem, suffix))


def _take_free_name(draft: Path, stem: str, suffix: str) -> Path:
    names = (draft.with_name(f"{stem}-{number:03}{suffix}") for number in itertools.count(1))
    while True:
        if os.path.lexists(path := next(names)):
            continue
        claim = path.with_name(f".{path.name}.claim")
        try:
            claim.touch(exist_ok=False)  # Of two programs, only one can make it.
        except FileExistsError:
            continue
        try:
            if not os.path.lexists(path):
                return draft.replace(path)
        finally:
            with suppress(OSError):
                claim.unlink()


def _shared_lock(path: Path) -> Any:
    """For a file that several programs read and write. A thread that holds it may take it again."""
    from filelock import FileLock

    return FileLock(path.with_name(f".{path.name}.lock"), is_singleton=True).acquire(LOCK_PATIENCE)


@contextmanager
def updating(path: Path) -> Iterator[Path]:
    """`atomic_write`, with other programs kept waiting so that the block may read `path` first.

    A link stays a link.
    """
    path = path.resolve()
    try:
        with _shared_lock(path), atomic_write(path) as draft:
            yield draft
    except TimeoutError:
        raise WriteError(path, "another Balloon is holding it") from None
    except OSError as error:
        raise WriteError(path, error.strerror or str(error)) from error


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Keep `updating` waiting while the block reads `path`: Windows cannot replace a file that is open."""
    with ExitStack() as stack:
        with suppress(OSError):
            # Where no lock can be had, as in a read-only folder, the file is still whole.
            if path.is_file():
                stack.enter_context(_shared_lock(path.resolve()))
        yield


def cache_folder() -> Path:
    chosen = os.environ.get("BALLOON_CACHE_DIR")
    return user_path(chosen) if chosen else platformdirs.user_cache_path("balloon", appauthor=False)
