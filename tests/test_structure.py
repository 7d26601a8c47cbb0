"""Imports point one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "balloon_app"
LAYERS = [
    "__main__",
    "cli",
    "app",
    "render",
    "audio",
    "play",
    "physics",
    "mesh",
    "cave",
    "resources",
    "files",
    "jit",
    "errors",
]
DEVICES = {"glfw", "moderngl", "moderngl_window", "slimgui", "miniaudio", "pyglet"}
PURE = LAYERS[LAYERS.index("play") :]
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_below(layer):
    assert set(map(layer_of, MODULES)) == set(LAYERS)
    for path in (path for path in MODULES if layer_of(path) == layer):
        for parts in imports(path):
            if parts[0] == "balloon_app":
                assert parts[1] in LAYERS[LAYERS.index(layer) :], f"{path} imports {'.'.join(parts)}"
            elif layer in PURE:
                assert parts[0] not in DEVICES | {"time", "datetime"}, f"{path} imports {parts[0]}"


def test_using_the_solver_loads_no_window_gl_or_sound():
    code = "import sys; from balloon_app import *; World().add(Skin.icosphere(2)); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numba" in loaded
    assert not loaded & DEVICES
