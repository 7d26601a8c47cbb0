"""The balloon in a room. It is kept in the plane and rocks back upright; the solver does all the rest."""

from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.cave_game.puzzles.rules.command import PuzzleCommand
from balloon_app.cave_game.puzzles.rules.room import Size
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.hero.body import PlanarBody, for_flying
from balloon_app.cave_game.rules.hero.flyer import LOUDEST_TAP, QUIETEST_TAP
from balloon_app.cave_game.rules.hero.regions import SHORTEST_RAISE, regions_of, wishes
from balloon_app.cave_game.rules.space import clamp, in_plane
from balloon_app.mesh.skin import REGION_COUNT
from balloon_app.physics.contact import Contact
from balloon_app.physics.material import Material
from balloon_app.physics.spring import Spring
from balloon_app.scene.decor.decoration import BARE
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.frame import BALLOON_RADIUS

# Part helium: it sinks at its usual size, and floats when large. Every room is measured for these values.
MATERIAL = Material(
    mass=0.0115, stiffness=9.0, stretch=0.08, damping=9.0, bounce=0.35, friction=1.0, gas_density=0.65
)
# The solver's loss in a rebound would also take most of a kick, so it is eased while a side rises.
KICKING = replace(MATERIAL, bounce=0.8)
SIZES = {  # inflation and fill
    Size.LIMP: (1.0, 0.35),
    Size.USUAL: (1.0, 1.0),
    Size.LARGE: (1.28, 1.0),
}
_ORDER = tuple(Size)
_PLANE = Spring((0, 0, 100), (0, 0, 20))
_UPRIGHT = Spring((400, 400, 120), (36, 36, 18))
HELD_SECONDS = 0.5  # longer than any tap
RECOVERY_SECONDS = 0.2  # for a side to come down far enough to push again


def for_puzzles(outfit: BalloonDef) -> BalloonDef:
    """The looks of the toy's balloon, on the ball that the rooms are measured for."""
    if outfit.form.model:
        outfit = replace(outfit, form=Form(), decoration=BARE)
    return for_flying(outfit, BALLOON_RADIUS)


def sizes_between(size: Size, other: Size) -> int:
    return _ORDER.index(other) - _ORDER.index(size)


class Player:
    def __init__(self, cavern: Cavern, definition: BalloonDef, place: complex, size: Size) -> None:
        self._cavern, self.body = cavern, PlanarBody(cavern, definition, place)
        physics = self.body.physics
        physics.material = MATERIAL
        physics.hold((0, 0, 0), np.eye(3), spring=_PLANE, turn_spring=_UPRIGHT, carries_weight=False)
        self.regions = regions_of(physics.skin)
        self.contacts: list[Contact] = []  # of the last tick
        self._wanted: list[EventKind | None] = [None] * REGION_COUNT  # by the last command
        self._queued: dict[int, EventKind] = {}  # presses that wait for their side to come down
        self._untouched = 0.0  # s
        self._resize(size)
        physics.finish_easing()

    def tick(self, command: PuzzleCommand, wind: complex) -> None:
        """One tick of the whole world."""
        body, velocity = self.body, self.body.velocity
        if command.resize:
            self._resize(_ORDER[int(clamp(_ORDER.index(self.size) + command.resize, 0, len(_ORDER) - 1))])
        for side, wanted in enumerate(wishes(command.bumps, command.spikes, self.regions, REGION_COUNT)):
            self._shape(side, None if self.size == Size.LIMP else wanted)  # A limp skin holds no shape.
        kicking = any(region.raised and region.age < SHORTEST_RAISE for region in self.regions)
        if kicking != (body.physics.material == KICKING):
            body.physics.material = KICKING if kicking else MATERIAL
        if abs(growing := body.physics.inflation - body.physics.scale) > 0.02:
            self.emit(EventKind.INFLATE if growing > 0 else EventKind.DEFLATE, 0.6)
        body.balloon.wind = np.array((wind.real, wind.imag, 0.0))
        body.coast()
        self.contacts = body.contacts()
        self._feel(velocity)

    def lasting(self) -> PuzzleCommand:
        """The sides that are being held up, as against those that have only been tapped."""
        bumps, spikes = (
            frozenset(
                side
                for side, region in enumerate(self.regions)
                if region.raised == kind and region.age > HELD_SECONDS
            )
            for kind in (EventKind.BUMP, EventKind.SPIKE)
        )
        return PuzzleCommand(bumps, spikes)

    def emit(self, name: EventKind, strength: float = 1.0) -> None:
        self._cavern.emit(name, self.body.center, strength, self.body.physics.scale, self.body.balloon.key)

    def _shape(self, side: int, wanted: EventKind | None) -> None:
        """A side that is pressed again while it is still up goes down first, so that fast taps still push."""
        region, fresh = self.regions[side], not self._wanted[side]
        self._wanted[side] = wanted
        if wanted and fresh and (region.raised or region.age < RECOVERY_SECONDS):
            self._queued[side] = wanted
        if side in self._queued:
            ready = not region.raised and region.age >= RECOVERY_SECONDS
            wanted = self._queued.pop(side) if ready else None
        if region.ask(wanted):
            self.body.physics.set_region(
                side, region.raised == EventKind.BUMP, region.raised == EventKind.SPIKE
            )
            self.emit(region.raised or EventKind.FLATTEN, 0.7)

    def _resize(self, size: Size) -> None:
        self.size, physics = size, self.body.physics
        physics.inflation, physics.fill = SIZES[size]

    def _feel(self, velocity: complex) -> None:
        """A landing is heard, and sends a ripple over the skin."""
        if self.contacts and self._untouched > 0.12:
            contact = self.contacts[0]
            closing = -(velocity * in_plane(contact.normal).conjugate()).real
            if closing > QUIETEST_TAP:
                self.emit(EventKind.TAP, closing / LOUDEST_TAP)
                self.body.touch(in_plane(contact.position), clamp(0.5 * closing / LOUDEST_TAP))
        self._untouched = 0.0 if self.contacts else self._untouched + TICK
