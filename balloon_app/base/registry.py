"""Finds tools, scenes and panels, so that a new one is a new file and nothing else."""

from __future__ import annotations

import pkgutil
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from importlib import import_module
from typing import Any


def collect(variable: str, *patterns: str) -> dict[str, Any]:
    """What the matching modules hold in `variable`, one entry or a tuple, by `name` and in `order`.

    A pattern is a dotted path within balloon_app, whose parts may have wildcards.
    """
    modules = [name for pattern in patterns for name in _matching("balloon_app", pattern.split("."))]
    held = [getattr(import_module(name), variable, ()) for name in modules]
    entries = [entry for each in held for entry in (each if isinstance(each, tuple) else (each,))]
    return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.order)}


def _matching(package: str, parts: list[str]) -> Iterator[str]:
    import_module(package)
    for found in pkgutil.iter_modules(sys.modules[package].__path__):
        if fnmatch(found.name, parts[0]):
            name = f"{package}.{found.name}"
            yield from _matching(name, parts[1:]) if parts[1:] else [name]
