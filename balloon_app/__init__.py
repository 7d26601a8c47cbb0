"""A pressurized soft-body balloon: a toy, and a solver to import.

The names below load on first use, so that the command line starts without waiting for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from balloon_app.mesh.skin import Skin
    from balloon_app.physics.balloon import Balloon
    from balloon_app.physics.body import Body
    from balloon_app.physics.contact import Burst, Contact
    from balloon_app.physics.hold import Hold
    from balloon_app.physics.laws.foil import Foil
    from balloon_app.physics.laws.rubber import Rubber
    from balloon_app.physics.material import MATERIALS, Material
    from balloon_app.physics.obstacle import Box, Capsule, DistanceField, Obstacle, Plane, Sphere
    from balloon_app.physics.openings import Pipe, Vent
    from balloon_app.physics.raycast import Hit
    from balloon_app.physics.spring import Spring
    from balloon_app.physics.ties import Band, Grab, String
    from balloon_app.physics.world import World
    from balloon_app.physics.world_state import WorldState

__version__ = "0.2.0"

__all__ = [
    "MATERIALS",
    "Balloon",
    "Band",
    "Body",
    "Box",
    "Burst",
    "Capsule",
    "Contact",
    "DistanceField",
    "Foil",
    "Grab",
    "Hit",
    "Hold",
    "Material",
    "Obstacle",
    "Pipe",
    "Plane",
    "Rubber",
    "Skin",
    "Sphere",
    "Spring",
    "String",
    "Vent",
    "World",
    "WorldState",
]

_MODULES = {
    "mesh.skin": ("Skin",),
    "physics.balloon": ("Balloon",),
    "physics.body": ("Body",),
    "physics.contact": ("Burst", "Contact"),
    "physics.hold": ("Hold", "Spring"),
    "physics.laws.foil": ("Foil",),
    "physics.laws.rubber": ("Rubber",),
    "physics.openings": ("Pipe", "Vent"),
    "physics.material": ("MATERIALS", "Material"),
    "physics.obstacle": ("Box", "Capsule", "DistanceField", "Obstacle", "Plane", "Sphere"),
    "physics.raycast": ("Hit",),
    "physics.ties": ("Band", "Grab", "String"),
    "physics.world": ("World",),
    "physics.world_state": ("WorldState",),
}


def _load(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if not TYPE_CHECKING:  # A type checker would take it to promise every name.
    __getattr__ = _load


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
