"""What a balloon is made of and filled with."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from balloon_app.base.errors import checked_number

GAS_CONSTANT = 8.314462618  # J/(mol·K)
AIR_PRESSURE = 101_325.0  # Pa
AIR_DENSITY = 1.204  # kg/m³ at room temperature
HELIUM_DENSITY = 0.166  # kg/m³ at room temperature
ROOM_TEMPERATURE = 293.15  # K


class Substance(NamedTuple):
    molar_mass: float  # kg/mol
    molar_volume: float  # m³/mol; 0 for a gas


CONTENTS = {
    "air": Substance(0.028962, 0.0),
    "helium": Substance(0.0040026, 0.0),
    "water": Substance(0.018015, 1.8048e-5),
}

RANGES = {
    "mass": (1e-4, 1e3, "kg"),
    "stiffness": (0.01, 1e6, "N/m"),
    "nrt": (0.0, 1e6, "J"),
    "stretch": (0.01, 0.3, ""),
    "memory": (0.0, 1.0, ""),
    "damping": (0.5, 60.0, "1/s"),
    "bounce": (0.0, 0.95, ""),
    "friction": (0.0, 2.0, ""),
    "gas_density": (0.05, 10.0, "kg/m³"),
    "temperature": (200.0, 500.0, "K"),
}
STIFFNESS_PER_MASS = (1.0, 1e5, "1/s²")  # Substeps grow with its square root.
NRT_PER_STIFFNESS = (0.0, 100.0, "m²")  # In a vacuum the size grows with its square root.


@dataclass(frozen=True)
class Material:
    """The defaults are an air-filled party balloon. Change a copy with `dataclasses.replace`.

    With `nrt` left out, the balloon holds the gas that keeps it at its skin's own size, with every spring
    stretched by `stretch`. With `nrt` given it is the classic model: equal vertex masses, equal springs that
    rest at the skin's edge lengths, and that much gas on top of what balances the outside air.
    """

    mass: float = 0.0013  # kg, of the skin
    stiffness: float = 3.8  # N/m, of one edge
    nrt: float | None = None  # J
    stretch: float = 0.05
    memory: float = 1.0  # for a skin that is no sphere: 1 keeps its shape, 0 puffs it up fully
    damping: float = 4.0  # 1/s, of the velocity of a wobble
    bounce: float = 0.7  # roughly the speed out of a collision over the speed in
    friction: float = 0.6
    gas_density: float = AIR_DENSITY  # kg/m³ at room temperature and pressure
    temperature: float = ROOM_TEMPERATURE  # K, of the gas

    def __post_init__(self) -> None:
        for name, allowed in RANGES.items():
            if name != "nrt" or self.nrt is not None:
                object.__setattr__(self, name, checked_number(name, getattr(self, name), *allowed))
        checked_number("stiffness / mass", self.stiffness / self.mass, *STIFFNESS_PER_MASS)
        checked_number("nrt / stiffness", (self.nrt or 0.0) / self.stiffness, *NRT_PER_STIFFNESS)


MATERIALS: Mapping[str, Material] = MappingProxyType(
    {
        "latex": Material(),
        "helium": Material(stiffness=4.2, stretch=0.09, gas_density=HELIUM_DENSITY),
        "orb": Material(mass=0.003, stiffness=3.2, damping=3.0, friction=0.3),
    }
)
