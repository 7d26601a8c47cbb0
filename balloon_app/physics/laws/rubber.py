"""Rubber, as a Gent membrane."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np

from balloon_app.base.errors import checked_number
from balloon_app.mesh.geometry import Floats, face_vectors
from balloon_app.physics.kernels.laws.rubber import pull_rubber
from balloon_app.physics.laws.real import DAMPING_RATIO, SLOSHING, Membrane, RealMaterial
from balloon_app.physics.layout import Layout
from balloon_app.physics.material import RANGES

DENSITY = 920.0  # kg/m³
PERMEABILITY = 4e-15  # mol/(m·s·Pa), to helium: an 11-inch balloon floats for 18 hours
TEARING = 0.92  # of the most that Gent's law lets a sphere stretch: 6.5 by default
FIRMING_STRAIN = 0.008
WRINKLING = 0.005
BUNCHING = 0.3  # of the crease resistance, against compression
SUBSTEPS = 48
SLIVER = (
    1e-3  # of the mean area: a smaller face has no shape that float32 could follow, and carries no stress
)


@dataclass(frozen=True)
class Rubber(RealMaterial):
    """The skin is the unstretched shape. It starts just full; set the balloon's `moles` to blow it up."""

    shear_modulus: float = 4e5  # Pa
    thickness: float = 2.5e-4  # m, unstretched
    limit: float = 97.0  # Gent's Jm: a sphere can stretch about √(limit / 2) times
    _: KW_ONLY
    damping: float = 5.0  # 1/s, of a wobble, at the least
    damping_ratio: float = DAMPING_RATIO  # of a ball's slowest wobble, where that is more than `damping`
    density: float = DENSITY  # kg/m³
    tearing_stretch: float | None = None  # at which it bursts; by default it follows `limit`
    # Rounds off creases that are finer than the mesh, where a kinked tube would cross itself. At 1, the
    # finest is resisted as strongly as a stretch.
    crease_resistance: float = 0.0

    _kernel = pull_rubber
    _permeability = PERMEABILITY
    _feature_height = 2.5  # Like the fingers of a glove, they stay small as the rest swells.
    _ranges: ClassVar = {
        "shear_modulus": (1e3, 1e8, "Pa"),
        "thickness": (1e-5, 0.02, "m"),
        "limit": (2.0, 1e6, ""),
        "density": (100.0, 2e4, "kg/m³"),
        "damping": RANGES["damping"],
        "damping_ratio": (0.0, 1.0, ""),
        "crease_resistance": (0.0, 4.0, ""),
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tearing_stretch is not None:
            object.__setattr__(
                self, "tearing_stretch", checked_number("tearing_stretch", self.tearing_stretch, 1.01, 1000)
            )

    @property
    def _wall(self) -> float:
        return self.thickness

    def _tearing(self) -> tuple[float, float]:
        return self.tearing_stretch or TEARING * math.sqrt(self.limit / 2 + 1.5), 0.0

    def _membrane(self, layout: Layout, shape: Floats) -> Membrane:
        faces = layout.skin.faces
        areas = np.linalg.norm(face_vectors(shape, faces), axis=1)
        least = SLIVER * areas.mean()
        edge, following, real = layout.ring_faces(shape)
        ee, ef, ff = (
            np.sum(a * b, axis=-1) for a, b in ((edge, edge), (edge, following), (following, following))
        )
        determinant = np.maximum(ee * ff - ef**2, (least / 2) ** 2)
        real &= determinant > (2 * least) ** 2
        a, b, c, area = ff / determinant, -ef / determinant, ee / determinant, np.sqrt(determinant) / 2
        columns = [
            a,
            2 * b,
            c,
            1 / determinant,
            area * (a + b),
            area * (c + b),
            area / determinant,
            0 * a + 2,
        ]
        # A face's cotangent Laplacian has this trace, and its two eigenvalues multiply to 3/4.
        traces = np.sum(np.diff(shape[faces[:, [0, 1, 2, 0]]], axis=1) ** 2, axis=(1, 2)) / (
            4 * np.maximum(areas, least)
        )
        tops = (traces / 2 + np.sqrt(np.maximum(traces**2 / 4 - 0.75, 0))) * (areas > least / 2)
        top_mode = np.max(np.bincount(faces.ravel(), np.repeat(tops, 3)) / layout.even.shares)
        return Membrane(
            [(column * real).astype(np.float32) for column in columns],
            float(top_mode),
            stiffness=self.shear_modulus * self.thickness,
            areal_density=self.density * self.thickness,
            firming_strain=FIRMING_STRAIN,
            rigidity=self.shear_modulus * self.thickness**3 / 3,
            wrinkling=max(WRINKLING, BUNCHING * self.crease_resistance),
            crease_resistance=self.crease_resistance,
            substeps=SUBSTEPS,
            sloshing=SLOSHING,
            damping=self.damping,
            damping_ratio=self.damping_ratio,
            limit=self.limit,
        )

    def _states(
        self, volume: float, area: float, outside: float, full_volume: float = 0.0, overpressure: float = 0.0
    ) -> tuple[Floats, Floats, Floats]:
        """Exact for a sphere."""
        stretches = np.geomspace(1, math.sqrt(self.limit / 2 + 1.5), 4000)
        room = np.maximum(1 - (2 * stretches**2 + stretches**-4 - 3) / self.limit, 1e-3)
        tensions = self.shear_modulus * self.thickness * (1 - stretches**-6) / room
        pressures = outside + 2 / 3 * tensions * area / (volume * stretches)  # the virial theorem
        return stretches, pressures * volume * stretches**3, pressures

    def _stretch_holding(self, volume: float, area: float, nrt: float, outside: float) -> float:
        stretches, held, _ = self._states(volume, area, outside)
        return float(np.interp(nrt, held, stretches))
