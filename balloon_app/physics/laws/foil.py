"""Metallised plastic film, which bends and wrinkles but does not stretch."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np

from balloon_app.mesh.geometry import Floats, edge_lengths, enclosed_volume
from balloon_app.physics.kernels.laws.foil import pull_foil
from balloon_app.physics.laws.real import Membrane, RealMaterial
from balloon_app.physics.layout import Layout

DENSITY = 1150.0  # kg/m³, of nylon
YOUNGS_MODULUS = 2.5e9  # Pa
SEAM_STRENGTH = 2.5e7  # Pa
GIVE = 0.05  # of the volume, from just full to the pressure that it has
FIRMING_STRAIN = 0.0008
WRINKLING = 0.15
SUBSTEPS = 24
DAMPING = 12.0  # 1/s
MOST_GATHERED = 0.6  # of an edge
GATHERED_AT = 0.75  # of the filled volume, from which on the film is fully gathered


@dataclass(frozen=True)
class Foil(RealMaterial):
    """The skin is the film as it was cut. A new balloon is pumped until it is taut, and then tied."""

    thickness: float = 2e-5  # m
    overpressure: float = 300.0  # Pa, to which it is pumped; with 0 it keeps only what its skin encloses
    _: KW_ONLY
    coating: float = (
        0.0118  # kg/m² that bear no load: the sealing layer, metal and ink, the hem and the valve
    )
    webbed: bool = False  # whether it is held to its skin's `filled` form, as clear film holds a script word

    _kernel = pull_foil
    _permeability = 0.92e-16  # An 18-inch balloon floats for two weeks.
    _ranges: ClassVar = {
        "thickness": (2e-6, 1e-3, "m"),
        "overpressure": (0.0, 5000.0, "Pa"),
        "coating": (0.0, 1.0, "kg/m²"),
    }
    _feature_height = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.webbed, bool):
            raise ValueError(f"webbed must be True or False, not {self.webbed!r}")

    def _membrane(self, layout: Layout, shape: Floats) -> Membrane:
        skin = layout.skin
        lengths = edge_lengths(shape, skin.edges)
        weights, gathers, volume = np.ones(len(lengths)), np.zeros(len(lengths)), 1.0
        if skin.filled is not None:
            gathers = (lengths - edge_lengths(skin.filled, skin.edges)).clip(0, MOST_GATHERED * lengths)
            volume = enclosed_volume(skin.filled, skin.faces)
        return Membrane(
            [layout.by_ring(weights), layout.by_ring(lengths), layout.by_ring(gathers)],
            layout.top_mode(weights, layout.even.shares),
            stiffness=YOUNGS_MODULUS * self.thickness,
            areal_density=DENSITY * self.thickness + self.coating,
            firming_strain=FIRMING_STRAIN,
            wrinkling=WRINKLING,
            substeps=SUBSTEPS,
            damping=DAMPING,
            limit=GATHERED_AT * volume,
            form=skin.filled if self.webbed else None,
        )

    @property
    def _wall(self) -> float:
        return self.thickness

    def _states(
        self, volume: float, area: float, outside: float, full_volume: float, overpressure: float
    ) -> tuple[Floats, Floats, Floats]:
        pressures = np.array([outside, outside + max(overpressure, 0.0)])
        return np.ones(2), pressures * full_volume * np.array([1 - GIVE, 1]), pressures

    def _tearing(self) -> tuple[float, float]:
        return 0.0, SEAM_STRENGTH * self.thickness

    def _filling(self) -> float:
        return self.overpressure
