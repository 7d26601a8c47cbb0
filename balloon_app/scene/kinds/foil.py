"""Metal film, which fills until it is taut and never grows."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import unit_rows
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.foil import SUBSTEPS as LIMP_SUBSTEPS
from balloon_app.physics.laws.foil import Foil
from balloon_app.physics.laws.real import REFERENCE_VERTICES
from balloon_app.physics.material import AIR_DENSITY
from balloon_app.physics.world import World
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.kinds.kind import BalloonKind, Sizing
from balloon_app.scene.needs import Need
from balloon_app.scene.tuning import Tuning

EMPTY = 0.4  # the least inflation; its cube is the share of the gas that is left
# True inertia would take 300 to 500 substeps. Times √vertices, these keep the slowest wobble above 15 Hz.
SUBSTEPS, FORMED_SUBSTEPS = 3.5, 1.4  # A skin that is held to its filled form rings higher.

BLOWING_TICKS = 24
NEARLY_FULL = 0.85  # of the volume that it is expected to reach
MOLAR_VOLUME = 0.024  # m³/mol, in the room
SAGGING = 2.0  # Pa, with which the weight of slack film presses gas out
CUSHION = (1.22, 0.08)  # radii of the ball: of the flat of a round one as it is cut, and of its rounded rim
CUSHION_FULLNESS = 0.7  # of the ball's volume, which that holds


@lru_cache(maxsize=8)
def _cushion(ball: Skin, radius: float) -> Skin:
    """A ball with each half laid nearly flat, which fills to the puckered shape of a round foil balloon."""
    ways = ball.vertices / radius
    flat, rim = CUSHION
    # Evenly along the flat and then round the rim, since a limp skin with slivers never rests.
    along = np.arccos(np.abs(ways[:, 2]).clip(0, 1)) * (flat / (np.pi / 2) + rim)
    turn = np.maximum(along - flat, 0) / rim
    across = unit_rows(ways[:, :2]) * (np.minimum(along, flat) + rim * np.sin(turn))[:, None]
    return Skin(radius * np.column_stack([across, rim * np.cos(turn) * np.sign(ways[:, 2])]), ball.faces)


class FoilKind(BalloonKind):
    name = "foil"
    look = "foil"
    label, hint = "Foil", "Stiff film that crinkles, and sags when it is pricked"
    inflation_range, floppy_below = (EMPTY, 1.0), 1.5 * EMPTY
    gauge_range = inflation_range
    sounds: ClassVar = {
        **dict.fromkeys((EventKind.TAP, EventKind.APPEAR), EventKind.CRINKLE),
        **dict.fromkeys((EventKind.RUB, EventKind.DEFLATE, EventKind.FLUTTER), EventKind.HISS),
    }
    dent = 0.17
    neck_area = rip_area = 2e-3
    refusals: ClassVar = {
        Need.SHAPING: "Foil does not stretch, so it takes no bumps or spikes",
        Need.TUNING: "Foil comes in one kind. Wobbly and latex can be tuned",
        Need.MEMORY: "Foil always keeps the shape that it was cut to",
    }

    def __init__(self, world: World, form: Form, position: ArrayLike, inflation: float) -> None:
        self._volume = 4 / 3 * math.pi * form.radius**3 * (1 if form.model else CUSHION_FULLNESS)
        skin = form.skin if form.model else _cushion(form.skin, form.radius)
        pace = SUBSTEPS if skin.filled is None else FORMED_SUBSTEPS
        substeps = max(
            math.ceil(pace * math.sqrt(min(len(skin.vertices), REFERENCE_VERTICES))), LIMP_SUBSTEPS
        )
        self._film = Foil(substeps=substeps, webbed=True)
        self.physics = world.add(skin, self._film, position)
        self._form = form
        self._inflation = 1.0  # A new one pumps itself full.
        self._full_moles, self._nearly_full = 0.0, NEARLY_FULL * self._volume / MOLAR_VOLUME
        self._blowing = 0  # ticks until the pump takes over

    def refill(self, helium: bool, tuning: Tuning) -> None:
        film = replace(self._film, contents="helium" if helium else "air")
        if self.physics.material != film:
            self.physics.material = film

    @property
    def inflation(self) -> float:
        return self._inflation

    @inflation.setter
    def inflation(self, inflation: float) -> None:
        if inflation == self._inflation:
            return
        was, self._inflation, self._blowing = self._inflation, inflation, 0
        if inflation == 1:
            self.blow_up()
        else:
            if was == 1:  # One that has only just been made holds nothing yet.
                self._full_moles = max(self.physics.moles, self._nearly_full)
            self.physics.moles = self._full_moles * inflation**3

    def blow_up(self) -> None:
        if self._inflation == 1:
            self.physics.moles, self._blowing = max(self.physics.moles, self._nearly_full), BLOWING_TICKS

    @property
    def busy(self) -> bool:
        return self._blowing > 0

    def tick(self) -> None:
        self._blowing -= 1
        if not self._blowing:  # Only the pump knows what a wrinkled skin holds.
            self.physics.pump()

    @property
    def sizing(self) -> Sizing:
        return Sizing(least=1.0)

    @property
    def skin(self) -> Skin:
        """A round one is decorated as the ball that it was pressed from, so its ink suits any stuff."""
        return self._form.skin

    @property
    def slack(self) -> float:
        """A sewn skin shows that by itself."""
        return 0.0 if self._form.sewn else 0.5 * (1 - self._inflation**3) ** 2

    def vent(self, vertex: int, area: float) -> float:
        """Its pressure is gone at once, since film stores no stretch. After that only its weight presses."""
        if self._inflation <= EMPTY:
            return 0.0
        flow = min(area * math.sqrt(2 * SAGGING / AIR_DENSITY) / self._volume, 0.6)  # of its volume a second
        self.inflation = max(math.cbrt(self._inflation**3 - flow * TICK), EMPTY)
        return 2 * SAGGING * area
