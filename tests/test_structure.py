"""Imports point one way."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "__main__",
    "cli",
    "",  # the package itself, with the public names and the version
    "view",
    "toy",
    "cave_game",
    "shell",
    "ui",
    "draw",
    "scene",
    "render",
    "audio",
    "physics",
    "making",
    "mesh",
    "cave",
    "base",
]
DEVICES = {"glfw", "moderngl", "moderngl_window", "slimgui", "miniaudio", "pyglet"}
CLOCKS = {"time", "datetime"}
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in sorted((ROOT / "balloon_app").rglob("*.py"))
}


def imported_by(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in TREES else node.module


# Those inside functions and under TYPE_CHECKING too.
IMPORTS = {module: set(imported_by(ast.walk(tree))) for module, tree in TREES.items()}
OURS = {module: names & TREES.keys() for module, names in IMPORTS.items()}
INNER = [module for module in TREES if module != "balloon_app"]


def layer_of(module):
    return module.partition(".")[2].partition(".")[0]


def reached_from(module):
    reached, waiting = set(), [module]
    while waiting:
        reached.add(latest := waiting.pop())
        waiting += OURS[latest] - reached
    return reached


def is_a_factory_of_skin(module, name):
    """The one way up: Skin's factory methods import what makes skins when they are called."""
    late = name not in imported_by(TREES[module].body)
    return module == "balloon_app.mesh.skin" and layer_of(name) == "making" and late


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_below(layer):
    assert set(map(layer_of, TREES)) == set(LAYERS)
    allowed = set(LAYERS[LAYERS.index(layer) :]) - ({"cave_game"} if layer == "toy" else set())
    upward = [
        (module, name)
        for module in TREES
        for name in OURS[module]
        if layer_of(module) == layer and layer_of(name) not in allowed
        if not is_a_factory_of_skin(module, name)
    ]
    assert upward == []


def test_what_makes_skins_does_not_know_skin():
    makers = [module for module in INNER if layer_of(module) == "making"]
    assert makers and [module for module in makers if "balloon_app.mesh.skin" in reached_from(module)] == []


def test_no_files_import_each_other_in_a_circle():
    graphlib.TopologicalSorter(OURS).prepare()


def test_the_scene_rules_and_all_from_physics_down_reach_no_window_gl_clock_or_sound():
    low = LAYERS[LAYERS.index("physics") :]
    pure = [module for module in INNER if layer_of(module) in ("scene", *low) or "rules" in module.split(".")]
    found = {
        (reached, name)
        for module in pure
        for reached in reached_from(module)
        for name in IMPORTS[reached]
        if name.partition(".")[0] in DEVICES | CLOCKS
    }
    assert found == {("balloon_app.base.files", "time")}  # It sleeps between tries at a held file...
    assert "from time import sleep\n" in ast.unparse(
        TREES["balloon_app.base.files"]
    )  # ...and reads no clock.


def test_using_the_solver_loads_no_window_gl_or_sound():
    code = "import sys; from balloon_app import *; World().add(Skin.icosphere(2)); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numba" in loaded
    assert not loaded & DEVICES


def test_only_base_uses_the_insides_of_numba():
    inside = ("numba.core", "numba.extending", "llvmlite")
    users = set()
    for module, tree in TREES.items():
        names = IMPORTS[module] | {
            f"{node.module}.{alias.name}"
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        names |= {ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        users |= {layer_of(module) for name in names if name.startswith(inside)}
    assert users == {"base"}


def private_members(tree):
    """Those that a module's classes define, as methods, in their bodies, or on `self`."""
    names = set()
    for kind in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
        for node in ast.walk(kind):
            if isinstance(node, ast.FunctionDef):
                names.add(node.name)
            elif isinstance(getattr(node, "ctx", None), ast.Store):
                own = ast.unparse(node).removeprefix("self.")
                names |= {own} if own.isidentifier() else set()
    return {name for name in names if name.startswith("_") and not name.endswith("__")}


def test_nothing_above_the_solver_touches_its_kernels_or_private_members():
    solver = [module for module in INNER if layer_of(module) == "physics"]
    private = set().union(*(private_members(TREES[module]) for module in solver))
    classes = {
        node.name for module in solver for node in TREES[module].body if isinstance(node, ast.ClassDef)
    }
    assert {"_collider", "_solver", "_membrane"} <= private
    found = []
    for module in set(INNER) - set(solver):
        tree = TREES[module]
        foreign = private - private_members(tree)  # Its own classes may use the same names.
        found += [
            (module, name) for name in IMPORTS[module] if name.startswith("balloon_app.physics.kernels")
        ]
        imported = {
            alias.asname or alias.name
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom) and node.module in [*solver, "balloon_app"]
            for alias in node.names
        }
        found += [(module, name) for name in imported if name.startswith("_") and not name.endswith("__")]
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and node.attr in foreign and ast.unparse(node.value) != "self":
                found.append((module, ast.unparse(node)))
            elif isinstance(node, ast.ClassDef):  # A subclass could override them.
                found += [
                    (module, base) for base in map(ast.unparse, node.bases) if base in imported & classes
                ]
    assert found == []
