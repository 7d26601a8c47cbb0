"""A scene as it performs on a card. Its balloons are led by their stations; their skins are simulated."""

import math
from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.colours import COLOURS, METALS
from balloon_app.scene.debris.particles import CONFETTI, Particles
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.kinds import KINDS
from balloon_app.toy.features.cards.card import CARD_FILL, Card
from balloon_app.toy.features.cards.rules.setting import (
    HALF_THICKNESS,
    clear_ahead,
    jump_to_station,
    outline_points,
)
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.frame import Frame
from balloon_app.toy.rules.keeping.parts import SCENE_PARTS
from balloon_app.toy.rules.keeping.snapshot import KeptBalloon, Posture, Snapshot, bring_back, restore
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.station import Station
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.rules.toy_balloon import ToyBalloon

ENTRANCES = 0.3  # of the card's length, over which the balloons come in...
LONGEST_WAIT = 0.16  # s ...with no more than this between two
FLIGHT = 0.8  # s, of floating in
WINGS = np.array([0.0, -0.75, 1.2])  # m from its station, where a balloon floats in from at the furthest
PASSING = 0.3  # m: it comes in front of those that are there
KNOT = 0.3  # of the way from the middle to the neck: how far a knot hangs beyond it
GROWING = 0.65  # s
SWAY = 0.007  # m
TILT = np.array([0.07, 0.16, 0.045])  # rad about each axis
SWAY_PERIOD = 3.0  # s, about: a whole number of them fills the card, so that it loops
RUN_UP_TICKS = 60  # before a card that loops begins, so that it is already swaying
POPS = (0.55, 0.2)  # of the card's length: when they begin, and how long they go on
CONFETTI_PER_SHOT = 130
CONFETTI_FIELD = 0.9  # m: a wider scene is seen from further off, and has larger confetti
_PAPERS = np.array([*COLOURS.values(), METALS["gold"], METALS["gold"], (1.0, 0.97, 0.9)])


class CardPlay:
    def __init__(self, scene: str, snapshot: Snapshot, card: Card) -> None:
        self.toy, self._card = Toy(scene, subdivisions=3), card
        room = self.toy.room
        room.clear()
        restore(self.toy.rules, snapshot)
        self._random = np.random.default_rng(0)
        order = {identity: place for place, identity in enumerate(room.banner.identities)}
        cast = sorted(room.balloons, key=lambda balloon: order.get(balloon.identity, -1))
        for balloon in cast:
            rotation = np.eye(3) if room.hovers(balloon) else balloon.rotation
            balloon.station = balloon.station or Station.at(balloon.center, rotation)
            jump_to_station(balloon)
        self._stations = {balloon.identity: balloon.station for balloon in cast if balloon.station}
        shown = [outline_points(balloon) for balloon in cast]
        knots = [
            points[one.neck] + KNOT * (points[one.neck] - points.mean(axis=0))
            for one, points in zip(cast, shown, strict=True)
            if not one.form.sewn
        ]
        self.points = np.vstack(shown + knots or [np.array(room_plan.HOME)])  # to keep in view
        zoom = np.clip(np.ptp(self.points, axis=0).max() / CONFETTI_FIELD, 1.0, 2.0)
        papers = replace(CONFETTI, size=(zoom * CONFETTI.size[0], zoom * CONFETTI.size[1]))
        self._confetti = Particles(papers, room_plan.BOUNDS, self._random)

        # Balloons that are tied to each other can only move as one.
        self._bound = any(SCENE_PARTS[name].binds_balloons for name in snapshot.parts)
        self._motion = "float" if self._bound and card.motion == "inflate" else card.motion
        self.loops = self._motion == "sway"  # It ends as it began.
        wait = 0.0 if self._bound else min(ENTRANCES * card.seconds / max(len(cast), 1), LONGEST_WAIT)
        self._cues = {balloon.identity: place * wait for place, balloon in enumerate(cast)}  # s
        self._ways_in = {balloon.identity: self._way_in(balloon) for balloon in cast}
        self._flat_since: dict[int, float] = {}  # s, by the keys of their views
        self._waiting: list[KeptBalloon] = []
        last_cue = max(self._cues.values(), default=0.0)
        self._cheer = {"inflate": last_cue + 0.5, "float": last_cue + FLIGHT + 0.1}.get(
            self._motion, math.inf
        )
        self.best_moment = {"sway": 1.0, "pop": (POPS[0] + POPS[1] / 3) * card.seconds}.get(
            self._motion, self._cheer + 1.1
        )  # s, for a still
        for balloon in cast if self._motion in ("inflate", "float") else ():
            if self._bound:
                points = balloon.positions + self._wings()
                balloon.body.set_state(points, np.zeros_like(points))
                balloon.observe(jumped=True)
            else:
                self._waiting.append(snapshot.balloons[balloon.identity])
                room.remove(balloon)
        self._ticks = -RUN_UP_TICKS if self.loops else 0
        while self._ticks:
            self.tick()

    @property
    def seconds(self) -> float:
        return self._ticks * TICK

    def tick(self) -> list[Event]:
        room, now = self.toy.room, self.seconds
        events: list[Event] = []
        room.events = events
        while self._waiting and self._cues[self._waiting[0].identity or 0] <= now:
            self._enter(self._waiting.pop(0))
        for place, identity in enumerate(self._stations):
            if balloon := room.find(identity):
                balloon.station = self._led(identity, 0 if self._bound else place)
                if self._motion == "pop" and now <= self._popping_time(place) < now + TICK:
                    self._pop(balloon)
        if now <= self._cheer < now + TICK:
            self._fire_cannons()
        self._confetti.tick()
        self._ticks += 1
        return events + self.toy.tick(Command())

    def frame(self, blend: float = 1.0) -> Frame:
        frame = self.toy.frame(blend)
        papers, left = self._confetti.rows(blend)
        papers[:, 6] *= np.minimum(8 * left, 1)
        balloons = frame.balloons.unselected().scaled(
            [self._growth(one.key, blend) for one in frame.balloons.appearances]
        )
        return replace(frame, balloons=balloons, confetti=np.vstack([frame.confetti, papers]))

    def _growth(self, key: int, blend: float) -> float:
        """Flat foil is wider than full foil, and would seem to shrink. So it is shown growing as it fills."""
        age = self.seconds - (1 - blend) * TICK - self._flat_since.get(key, -math.inf)
        if age >= GROWING:
            return 1.0
        share = max(age / GROWING, 0.0)
        return float(0.66 * min(5 * share + 0.2, 1) ** 0.6 + 0.34 * share**2 * (3 - 2 * share))

    def _wings(self) -> Floats:
        """The way from the stations to where floating begins, which keeps everything in the room."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        return np.array(
            [0, max(WINGS[1], 0.02 - low[1]), min(WINGS[2], room_plan.HALF_DEPTH - high[2] - 0.1)]
        )

    def _led(self, identity: int, place: int) -> Station:
        station, since = self._stations[identity], self.seconds - self._cues[identity]
        beats = max(round(self._card.seconds / SWAY_PERIOD), 1)
        phase = math.tau * beats * self.seconds / self._card.seconds - 0.7 * place
        position = np.array(station.position) + (0, SWAY * math.sin(phase), 0)
        if self._motion == "float":
            left = 1 - min(since / FLIGHT, 1.0)
            position += self._ways_in[identity] * (left**2, left**2, left)
        x, y, z = TILT * np.sin(phase + np.array([1.0, 2.4, 4.0])) * (not self._bound)
        left_turn, _, right_turn = np.linalg.svd([(1, -z, y), (z, 1, -x), (-y, x, 1)])
        return Station.at(position, left_turn @ right_turn @ station.rotation)

    def _way_in(self, balloon: ToyBalloon) -> Floats:
        """From its station to just below the picture or, if the floor shows, to just beside it."""
        if self._bound:
            return self._wings()
        low, high, aspect = self.points.min(axis=0), self.points.max(axis=0), self.toy.room.banner.aspect
        middle, own = (low + high) / 2, outline_points(balloon)
        half_height = max((high - low)[0] / aspect, (high - low)[1]) / (2 * CARD_FILL)
        side = 1 if balloon.center[0] > middle[0] else -1
        below = 0, middle[1] - half_height - own[:, 1].max(), PASSING
        beside = side * (aspect * half_height + (side * (middle - own)[:, 0]).max()), -PASSING, PASSING
        for way in np.array([below, beside]):
            if np.array_equal(inside_room(own + way, 0.01), own + way):
                return np.asarray(way)
        return np.asarray(inside_room(balloon.center + WINGS, 0.25) - balloon.center)

    def _enter(self, kept: KeptBalloon) -> None:
        room, station = self.toy.room, self._stations[kept.identity or 0]
        center, was = np.array(station.position), kept.posture
        points = None if was.points is None else was.points @ was.rotation @ station.rotation.T
        inflation = kept.inflation
        if self._motion == "float":
            center += self._ways_in[kept.identity or 0]
        elif kept.form.sewn:
            flat = kept.form.skin.vertices
            points = (flat - flat.mean(axis=0)) @ station.rotation.T
            center += clear_ahead(room, points + center, HALF_THICKNESS * kept.form.radius)
        else:
            points, kept = None, replace(kept, inflation=KINDS[kept.kind].inflation_range[0])
        posture = Posture(center, station.rotation, np.zeros(3), points)
        loose = kept.string and (None, kept.string[1])
        balloon = bring_back(room, replace(kept, posture=posture, string=loose))
        balloon.kind.inflation = inflation
        if self._motion == "inflate":
            balloon.kind.blow_up()
            if kept.form.sewn:
                self._flat_since[balloon.view(1.0, False).key] = self.seconds
        room.events.append(balloon.event(EventKind.CRINKLE if kept.form.sewn else EventKind.APPEAR, 0.7))

    def _popping_time(self, place: int) -> float:
        return self._card.seconds * (POPS[0] + POPS[1] * place / len(self._stations))

    def _pop(self, balloon: ToyBalloon) -> None:
        count = CONFETTI_PER_SHOT // 2
        self._throw(np.tile(balloon.center, (count, 1)), self._random.normal((0, 1.2, 0), 1.3, (count, 3)))
        self.toy.room.pop(balloon)

    def _fire_cannons(self) -> None:
        """From the two bottom corners, towards the top of the middle. Most of it falls behind the words."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        for x, way in ((low[0] - 0.1, 1), (high[0] + 0.1, -1)):
            muzzle = inside_room((x, low[1] - 0.1, low[2] - 0.03), 0.05)
            aim = np.array([way * (high[0] - low[0]) / 2, high[1] - low[1] + 0.45, 0.0])
            spread = self._random.uniform((0.1, 0.5, 0), (1.6, 1.3, 0), (CONFETTI_PER_SHOT, 3))
            scatter = self._random.normal(0, (0.4, 0.4, 1.1), spread.shape)
            self._throw(np.tile(muzzle, (CONFETTI_PER_SHOT, 1)), CONFETTI.drag * aim * spread + scatter)
            self.toy.room.events.append(Event(EventKind.POP, as_vector(muzzle), 0.25, 0.45))

    def _throw(self, places: Floats, velocities: Floats) -> None:
        self._confetti.add(places, velocities, self._random.choice(_PAPERS, len(places)))
