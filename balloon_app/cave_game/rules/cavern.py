"""What the parts of the game share during a tick."""

import numpy as np

from balloon_app.cave import Asset, Kind, Level
from balloon_app.cave_game.rules.campaign import Topic
from balloon_app.cave_game.rules.effects import Effects
from balloon_app.cave_game.rules.events import CaveEventKind
from balloon_app.cave_game.rules.frame import SIGHT
from balloon_app.cave_game.rules.rock import FRICTION, Rock
from balloon_app.cave_game.rules.space import clamp, in_space, point_at
from balloon_app.physics.world import World
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.table import BalloonTable


class Cavern:
    def __init__(self, level: Level, friction: float = FRICTION) -> None:
        self.level = level
        self.rock = Rock(level)
        self.world = World(gravity=(0, 0, 0), floor=None, threads=1)
        self.world.add_obstacle(self.rock.obstacle(friction))
        self.balloons = BalloonTable(self.world)
        self.effects = Effects(level.seed)
        self.random = np.random.default_rng([level.seed, 1])  # for what matters in play
        self.events: list[Event] = []
        self.held_back: set[Topic] = set()  # hazards that keep still, as nothing has told of them yet
        self.quaking = False  # while a flood runs
        self._assets = {
            kind: [pair for pair in enumerate(level.assets) if pair[1].kind == kind] for kind in Kind
        }
        self.listener = point_at(level.start)

    def assets(self, kind: Kind) -> list[tuple[int, Asset]]:
        """Each with its index in the level."""
        return self._assets[kind]

    def scaled(self, easiest_and_hardest: tuple[float, float]) -> float:
        easiest, hardest = easiest_and_hardest
        return easiest + (hardest - easiest) * self.level.difficulty

    def near(self, point: complex) -> bool:
        return abs(point - self.listener) < SIGHT

    def emit(
        self,
        name: CaveEventKind | EventKind,
        point: complex,
        strength: float = 1.0,
        size: float = 1.0,
        source: int = 0,
    ) -> None:
        if self.near(point):
            self.events.append(Event(name, in_space(point), clamp(strength), size, source))
