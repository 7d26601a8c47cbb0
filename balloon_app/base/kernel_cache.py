"""Compiled kernels, kept on disk.

numba's own cache notices edits to a kernel's own file only, fails for good on a damaged entry, and probes
folders in a way that all but hangs on Windows where they are not writable. This one takes its place.
"""

import hashlib
import inspect
import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write, cache_folder

_IMPORT = re.compile(rb"^(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.*))", re.MULTILINE)
_TAG = sys.implementation.cache_tag
CLAIM_PATIENCE = 60.0  # s to wait for another process that is compiling the same kernel


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """A digest of a loaded module's file, and the modules of its own package that it imports."""
    source = Path(inspect.getfile(sys.modules[module])).read_bytes()
    named = []
    for plain, origin, names in _IMPORT.findall(source):
        named += [plain or origin, *(origin + b"." + name for name in re.findall(rb"\w+", names))]
    package = module.partition(".")[0]
    ours = (name for name in map(bytes.decode, named) if name.partition(".")[0] == package)
    return _digest(source), [name for name in ours if name in sys.modules]


@cache
def _source_digest(module: str) -> str:
    """Changes with numba, and with any file that the module's constants and stages could come from."""
    reached = [module]
    for name in reached:
        reached += [other for other in dict.fromkeys(_read(name)[1]) if other not in reached]
    return _digest("".join([numba.__version__, *(_read(name)[0] for name in reached)]).encode())


class KernelCache(NullCache):
    """One file for each signature of a function. What cannot be read or written counts as missing."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._source = function, Path(inspect.getfile(function))
        # Taken as the module is imported, so that it describes the code that will be compiled.
        self._version = _source_digest(function.__module__)
        self._prefix = f"{self._source.stem}.{_TAG}.{self._version}.{function.__code__.co_firstlineno}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = self._name(signature, context)
        for folder in self._folders():
            with suppress(Exception):  # Unpickling can raise anything.
                data = (folder / name).read_bytes()
                if data[:4] == _checksum(data[4:]):  # Damaged machine code would load, and then crash.
                    return self._unpack(pickle.loads(data[4:]), context)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # It holds addresses that are good in this process only.
            return
        name, data = self._name(signature, result.target_context), serialize.dumps(self._pack(result))
        for folder in self._folders():
            with suppress(UserError, OSError):
                with atomic_write(folder / name, disposable=True) as scratch:
                    scratch.write_bytes(_checksum(data) + data)
                self._remove_stale(folder)
                return

    @contextmanager
    def claimed(self, signature: Any, context: Any) -> Iterator[None]:
        """If the entry is missing, wait for any process that is making it, and then keep others waiting."""
        name, folders = self._name(signature, context), self._folders()
        with ExitStack() as claim:
            for folder in [] if any(os.path.exists(folder / name) for folder in folders) else folders:
                with suppress(OSError):  # Without a claim, the work is at worst done twice.
                    claim.enter_context(_locked(folder / f".{name}.lock"))
                    break
            yield

    def is_empty(self) -> bool:
        """Whether the function, as it now is, has never been compiled for any types or processor."""
        return not any(any(folder.glob(f"{self._prefix}-*.kernel")) for folder in self._folders())

    def _pack(self, result: Any) -> Any:
        return result._reduce()

    def _unpack(self, packed: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Of all that numba loads in order to compile, running needs only this.
        return CompileResult._rebuild(context, *packed)

    def _name(self, signature: Any, context: Any) -> str:
        captured = serialize.dumps([cell.cell_contents for cell in self._function.__closure__ or ()])
        system, *processor = context.codegen().magic_tuple()
        # macOS ends it with its version, on which nothing here depends.
        system = system.rstrip("0123456789.")
        return f"{self._prefix}-{_digest(repr((captured, signature, system, processor)).encode())}.kernel"

    def _folders(self) -> list[Path]:
        home = self._source.parent
        own = f"{home.name}-{_digest(os.fsencode(home))}"
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            return [Path(chosen, own)]
        return [home / "__pycache__", cache_folder() / "kernels" / own]

    def _remove_stale(self, folder: Path) -> None:
        """Entries from other versions of this module, from modules that are gone, and from numba's cache."""
        for entry in folder.glob("*.*.*.*.kernel"):
            module, tag, version = entry.name.split(".")[:3]
            older = (module, tag) == (self._source.stem, _TAG) and version != self._version
            if older or not self._source.with_name(f"{module}.py").exists():
                entry.unlink(missing_ok=True)
        for entry in folder.glob(f"{self._source.stem}.*.nb[ic]"):
            entry.unlink(missing_ok=True)


def cache_for(function: Callable[..., Any], kind: type[KernelCache] = KernelCache) -> NullCache:
    """A function that was typed at a prompt has no file, and is not kept."""
    return kind(function) if os.path.exists(function.__code__.co_filename) else NullCache()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Wait for the lock, though not for ever. Raises OSError where it cannot be made."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()  # On Windows, filelock would take a refusal for another's lock.
    lock = FileLock(path)
    with suppress(TimeoutError):
        lock.acquire(CLAIM_PATIENCE)
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            path.unlink()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
