"""One instant of the cave game, as plain data to draw. Lengths are metres, in world space.

Rock, the exit, crystals, mushrooms and the fairy lights on ceilings never change: draw those from the level.
Each `asset` is an index into `level.assets`. Only things within SIGHT of the focus are listed, but every
checkpoint and vent is, for the map.
"""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from balloon_app.base.vectors import Vector
from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules.flood.basins import Water
from balloon_app.scene.frame import NO_PARTICLES, BalloonView, ParticleArrays, Points, ScrapView

SIGHT = 4.2  # m
VIEW_RADIUS = 1.15  # m: half the height of the view, in ordinary flight


class Phase(StrEnum):
    READY = "ready"  # hovering at the start; the clock starts with the first input
    FLYING = "flying"
    POPPED = "popped"  # on the way back to the checkpoint
    ESCAPED = "escaped"  # drifting out; go on ticking while the screen fades


class HazardState(StrEnum):
    """What a hazard is doing. Its `progress` runs from 0 to 1 through each timed state."""

    IDLE = "idle"  # hanging, simmering, walking or calm
    WARNING = "warning"  # shaking, swelling, rearing or stirring
    STRIKING = "striking"  # falling, rising, dropping and dangling, or blowing
    RECOVERING = "recovering"  # growing back, bursting, or climbing its thread
    KNOCKED = "knocked"  # a spider, tumbling away


@dataclass(frozen=True)
class StalactiteView:
    asset: int
    root: Vector  # the middle of its wide end; it moves with the shaking and the fall
    length: float  # straight down to the tip; short while it grows back
    radius: float  # at the root
    loose: bool  # a cracked one, which falls when the balloon comes below it
    state: HazardState
    progress: float
    glint: float  # 0..1: the tip shines as the balloon nears it


@dataclass(frozen=True)
class MudView:
    """A pool and its bubble."""

    asset: int
    pool: Vector  # on the floor
    center: Vector  # of the bubble
    radius: float  # of the bubble; 0 when there is none
    state: HazardState
    progress: float


@dataclass(frozen=True)
class SpiderView:
    asset: int
    center: Vector
    radius: float  # of the body; the legs reach further, and are harmless
    thread: Vector | None  # where its thread meets the ceiling, while it hangs from one
    heading: float  # -1 left, 1 right
    stride: float  # m walked so far, to move the legs by
    angle: float  # rad about z, while it tumbles
    state: HazardState
    progress: float


@dataclass(frozen=True)
class VentView:
    asset: int
    mouth: Vector
    direction: Vector
    reach: float
    refilling: bool


@dataclass(frozen=True)
class DraughtView:
    """A stretch of passage where the wind blows in gusts."""

    path: NDArray[np.float32]  # (n, 3), the way that it blows
    radius: float
    strength: float  # 0..1
    state: HazardState
    progress: float
    steady: bool = False  # the breath that rises through a crack, which never drops


@dataclass(frozen=True)
class TrialView:
    kind: TrialKind
    center: Vector
    heading: Vector
    sides: tuple[float, float]  # to the rock, on the left and on the right
    strain: float  # a geyser's pressure, 0..1; or the m that a gate has risen, or a web is stretched
    beaten_for: float | None  # s; None until then


@dataclass(frozen=True)
class LanternView:
    center: Vector
    cord: NDArray[np.float32]  # (n, 3), from the ceiling or the balloon's neck down to it
    waiting: bool  # to be picked up
    carried: bool


@dataclass(frozen=True)
class CheckpointView:
    asset: int
    anchor: Vector  # on the rock
    center: Vector  # where the balloon comes back
    lit_for: float | None  # s; None while it is dark
    current: bool


class FixtureKind(StrEnum):
    """What a puzzle room is furnished with."""

    THORNS = "thorns"
    PEBBLE = "pebble"
    BUTTON = "button"
    SCALE = "scale"
    COG = "cog"
    DOOR = "door"
    GUST = "gust"


@dataclass(frozen=True)
class FixtureView:
    kind: FixtureKind
    place: Vector  # its middle; for what stands on the rock, the middle of its foot
    angle: float  # rad anticlockwise from upright
    size: tuple[float, float]  # half its width, and its height; for a cog, its radius and its count of teeth
    travel: float = 0.0  # 0..1: how far it has been pressed, wound or opened; or how hard it blows
    lit: float = 0.0  # 0..1: how near it has brought its door to opening
    wire: tuple[Vector, ...] = ()  # from a switch to its door


@dataclass(frozen=True)
class Prompt:
    """`text` has no key names in it. Show the device's own keys for `controls` beside it."""

    text: str
    controls: tuple[str, ...] = ()  # of "steer", "up", "down", "bump", "spike", "dash" and "give_up"
    subject: Vector | None = None  # what it tells of
    done: bool = False  # it has just been carried out, and is about to go


@dataclass(frozen=True)
class CaveFrame:
    time: float  # s since the level appeared, for animation
    phase: Phase
    phase_time: float  # s in this phase
    focus: Vector  # the camera looks here, along -z
    focus_radius: float  # how much it shows above and below the focus
    position: Vector  # of the balloon, or of where it popped
    balloon: BalloonView | None  # None while it is popped
    seconds: float  # on the level's clock
    pops: int
    gas: float  # 0..1
    gas_low: bool
    mud: float  # 0..1, of the most that the balloon can carry
    progress: float  # 0..1 of the way to the exit
    explored: NDArray[np.bool_]  # like level.walls; a new array whenever it changes, so compare with `is`
    regions: tuple[tuple[float, float], ...] = ((0.0, 0.0),) * 6  # (bump, spike), 0..1 each
    grip: Vector | None = None  # where a spike holds the rock
    shake: float = 0.0  # 0..1, for the camera
    prompt: Prompt | None = None
    stalactites: tuple[StalactiteView, ...] = ()
    muds: tuple[MudView, ...] = ()
    spiders: tuple[SpiderView, ...] = ()
    vents: tuple[VentView, ...] = ()
    draughts: tuple[DraughtView, ...] = ()
    trials: tuple[TrialView, ...] = ()
    fixtures: tuple[FixtureView, ...] = ()
    lanterns: tuple[LanternView, ...] = ()
    water: Water | None = None  # of the flood, near or far
    splats: tuple[tuple[Vector, float], ...] = ()  # where mud sticks to the skin, and how much
    fireflies: tuple[Vector, ...] = ()  # all that are still to be found, near or far
    followers: tuple[Vector, ...] = ()  # the rest
    ghost: tuple[Vector, float] | None = None  # where the best flight was by now, and its radius
    checkpoints: tuple[CheckpointView, ...] = ()
    scraps: tuple[ScrapView, ...] = ()
    particles: ParticleArrays = NO_PARTICLES  # Grit and mud are confetti, and drips are sparks.
    # The lights that lead out of a dead end. Each row is a place, the way that it flies, and a strength.
    guides: Points = field(default_factory=lambda: np.zeros((0, 7), np.float32))
