"""Finds the tools and the scenes, so that a new one is a new file and nothing else."""

import pkgutil
import sys
from importlib import import_module
from typing import Any


def collect(package: str, variable: str) -> dict[str, Any]:
    """What each of the package's modules holds in `variable`, one or a tuple, by `name` and in `order`.

    `balloon --help` and the empty window wait for these modules, so they must not load the solver.
    """
    names = (found.name for found in pkgutil.iter_modules(sys.modules[package].__path__))
    modules = [import_module(f"{package}.{name}") for name in names]
    held = [getattr(module, variable, ()) for module in modules]
    entries = [entry for each in held for entry in (each if isinstance(each, tuple) else (each,))]
    return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.order)}
