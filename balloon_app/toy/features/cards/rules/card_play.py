"""A scene as it performs on a card. Its balloons are led by their holds; their skins are simulated."""

import math
from dataclasses import replace

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import UP, as_vector, rotations_by
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import COLOURS, METALS
from balloon_app.scene.debris.particles import CONFETTI, UNBOUNDED, Particles
from balloon_app.scene.definition import Posture
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.kinds import KINDS
from balloon_app.toy.features.arranging.rules import hold
from balloon_app.toy.features.cards.card import CARD_FILL, Card
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.setting import (
    HALF_THICKNESS,
    clear_ahead,
    fits_in_room,
    jump_to_hold,
    outline_points,
)
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.frame import Frame
from balloon_app.toy.rules.history import Snapshot, restore
from balloon_app.toy.rules.room_plan import inside_room
from balloon_app.toy.rules.toy import Toy

ENTRANCES = 0.3  # of the card's length, over which the balloons come in...
LONGEST_WAIT = 0.16  # s ...with no more than this between two
FLIGHT = 1.0  # s, of floating in
WINGS = np.array([0.0, -0.75, 1.2])  # m from its place, where a balloon floats in from at the furthest
PASSING = 0.3  # m: it comes in front of those that are there
BELOW_A_MESSAGE = 1.5  # times the way from the foot of the picture, which a message may lengthen
KNOT = 0.3  # of the way from the middle to the neck: how far a knot hangs beyond it
GROWING = 0.65  # s
SWAY = 0.007  # m
TILT = np.array([0.07, 0.16, 0.045])  # rad about each axis
TILTED_REACH = 0.13  # m: foil that reaches further tilts less, so that its ends move no more
MESSAGE_FADE = 0.7  # s
SWAY_PERIOD = 3.0  # s, about: a whole number of them fills the card, so that it loops
RUN_UP_TICKS = 60  # before a card that loops begins, so that it is already swaying
POPS = (0.55, 0.2)  # of the card's length: when they begin, and how long they go on
# m: corners to keep in view, of a crowd alone and of one round words. The eye stays outside it.
CROWD_STAGE = ((-1.2, 0.25, 0.3), (1.2, 1.75, 0.3))
CROWD_WINDOW = ((-0.3, 0.85, room_plan.STAGE_FRONT), (0.3, 1.15, room_plan.STAGE_FRONT))
CROWD_MOMENTS = (3.2, 6.0)  # s: when the drop's are in the air, and when they have fallen past the words
CONFETTI_PER_SHOT = 170
CONFETTI_FIELD = 0.75  # m of view: a wider scene is seen from further off, and has larger confetti
_PAPERS = np.array([*COLOURS.values(), METALS["gold"], METALS["gold"], (1.0, 0.97, 0.9)])


class CardPlay:
    """Arrays have a row for each of the cast, in the order in which they come in."""

    def __init__(self, scene: str, snapshot: Snapshot, card: Card) -> None:
        self.toy, self._card, self._snapshot = Toy(scene, subdivisions=3), card, snapshot
        room = self.toy.room
        room.clear()
        restore(self.toy.rules, snapshot)
        self._random = np.random.default_rng(0)
        order = {identity: place for place, identity in enumerate(room.parts[Banner].identities)}
        # A crowd, such as the drop's, takes no part. It plays on round whatever else is there.
        cast = [one for one in room.balloons if one.held_at or one.group or one.ties or not one.form.coarse]
        fixtures = room.fixtures  # Nor do decorations, which frame the rest.
        cast = [one for one in cast if one.identity not in fixtures]
        standing = [one.positions for one in room.balloons.found(fixtures)]
        crowd = len(cast) + len(standing) < len(room.balloons)
        cast.sort(key=lambda balloon: order.get(balloon.identity, -1))
        self._poses = [hold(room, balloon) for balloon in cast]
        for balloon in cast:
            jump_to_hold(balloon)
        self._identities = np.array([balloon.identity for balloon in cast], int)
        self._positions = np.array([pose.position for pose in self._poses]).reshape(-1, 3)
        self._rotations = np.array([pose.axes for pose in self._poses]).reshape(-1, 3, 3)
        shown = [_reached_points(balloon) for balloon in cast]
        self.word_points = [own for one, own in zip(cast, shown, strict=True) if one.identity in order]
        self._tilts = np.array(
            [min(TILTED_REACH / one.form.reach, 1) if one.form.sewn else 1 for one in cast]
        )
        self._colours = _confetti_colours(card.confetti, cast)
        knots = [
            points[one.neck] + KNOT * (points[one.neck] - points.mean(axis=0))
            for one, points in zip(cast, shown, strict=True)
            if not one.form.sewn
        ]
        self.points = np.vstack(shown + knots + standing or [np.array(room_plan.HOME)])  # to keep in view
        if crowd:
            self.points = (
                np.vstack([self.points, CROWD_WINDOW]) if cast or standing else np.array(CROWD_STAGE)
            )
        low, high, aspect = self.points.min(axis=0), self.points.max(axis=0), room.parts[Banner].aspect
        self._middle = (low + high) / 2
        self._half_view = (
            np.array([aspect, 1]) * max((high - low)[0] / aspect, (high - low)[1]) / (2 * CARD_FILL)
        )
        zoom = float(np.clip(2 * self._half_view.min() / CONFETTI_FIELD, 0.8, 3.5))
        self._paper = replace(
            CONFETTI, size=(zoom * CONFETTI.size[0], zoom * CONFETTI.size[1]), fall=zoom * CONFETTI.fall
        )
        self._confetti = Particles(self._random, room.bounds if card.backdrop == "room" else UNBOUNDED)

        self._bound = bool(room.balloons.column("group").any())  # A group can only move as one.
        self._motion = "float" if self._bound and card.motion == "inflate" else card.motion
        self.loops = self._motion == "sway" and not crowd  # It ends as it began.
        places = np.arange(len(cast))
        wait = 0.0 if self._bound else min(ENTRANCES * card.seconds / max(len(cast), 1), LONGEST_WAIT)
        self._cues = places * wait  # s
        self._popping_times = card.seconds * (POPS[0] + POPS[1] * places / max(len(cast), 1))  # s
        self._ways_in = np.array([self._way_in(balloon) for balloon in cast]).reshape(-1, 3)
        # Foil with no string is only drawn on its way. Were it carried, its strokes would hook on others'.
        self._drawn_in = np.array([one.form.sewn and not (one.ties or self._bound) for one in cast], bool)
        self._flat_since = np.full(len(cast), -np.inf)  # s
        self._entered = len(cast)
        last_cue = float(self._cues.max(initial=0.0))
        self._cheer = {"inflate": last_cue + 0.5, "float": last_cue + FLIGHT + 0.1}.get(
            self._motion, math.inf
        )
        self.cheers = math.isfinite(self._cheer)  # whether its balloons make an entrance
        self.best_moment = self._cheer + 1.1 if self.cheers else min(1.0, POPS[0] * card.seconds / 2)  # s
        if crowd:
            self.best_moment = min(CROWD_MOMENTS[bool(cast)], 0.9 * card.seconds)
        if self._motion in ("inflate", "float") and self._bound:
            for balloon in cast:
                balloon.jump_to(balloon.center + self._wings())
        elif self._motion in ("inflate", "float"):
            for balloon in reversed(cast):
                room.balloons.remove(balloon)
            self._entered = 0
        self._ticks = -RUN_UP_TICKS if self.loops else 0
        while self._ticks:
            self.tick()

    @property
    def seconds(self) -> float:
        return self._ticks * TICK

    @property
    def message_shown(self) -> float:
        """0..1: it fades in as the last balloon arrives."""
        return min(max((self.seconds - self._cheer) / MESSAGE_FADE + 0.5, 0), 1) if self.cheers else 1.0

    def tick(self) -> list[Event]:
        room, now = self.toy.room, self.seconds
        events: list[Event] = []
        room.events = events
        while self._entered < len(self._cues) and self._cues[self._entered] <= now:
            self._enter(self._entered)
            self._entered += 1
        self._lead()
        if self._motion == "pop":
            due = (now <= self._popping_times) & (self._popping_times < now + TICK)
            for balloon in room.balloons.found(self._identities[due].tolist()):
                self._pop(balloon)
        if now <= self._cheer < now + TICK and len(self._colours):
            self._fire_cannons()
        self._confetti.tick()
        self._ticks += 1
        return events + self.toy.tick(Command())

    def frame(self, blend: float = 1.0) -> Frame:
        frame = self.toy.frame(blend)
        balloons = frame.balloons.unselected().scaled(self._growths(blend))
        if self._motion == "float":
            (rows, places), centers = self._present(), balloons.centers.copy()
            centers[rows] += (
                self._way_left(places, self.seconds - (1 - blend) * TICK) * self._drawn_in[places, None]
            )
            balloons = replace(balloons, centers=centers)
        props = tuple(prop for prop in frame.scenery.props if prop.model != "person")
        particles = frame.particles.plus(self._confetti.arrays(blend))
        return replace(
            frame, balloons=balloons, particles=particles, scenery=replace(frame.scenery, props=props)
        )

    def _present(self) -> tuple[Indices, Indices]:
        """The table's rows that are of the cast, and their places in it."""
        identities = self.toy.room.balloons.column("identity")
        return np.intersect1d(identities, self._identities, assume_unique=True, return_indices=True)[1:]

    def _growths(self, blend: float) -> Floats:
        """Flat foil is wider than full foil, and would seem to shrink. So it is shown growing as it fills."""
        rows, places = self._present()
        shares = np.ones(len(self.toy.room.balloons))
        shares[rows] = ((self.seconds - (1 - blend) * TICK - self._flat_since[places]) / GROWING).clip(0, 1)
        growths = 0.66 * np.minimum(5 * shares + 0.2, 1) ** 0.6 + 0.34 * shares**2 * (3 - 2 * shares)
        return np.where(shares < 1, growths, 1.0)

    def _wings(self) -> Floats:
        """The way from their places to where floating begins, which keeps everything in the room."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        return np.array(
            [0, max(WINGS[1], 0.02 - low[1]), min(WINGS[2], room_plan.HALF_DEPTH - high[2] - 0.1)]
        )

    def _lead(self) -> None:
        balloons, (rows, places) = self.toy.room.balloons, self._present()
        held = balloons.column("hold")[rows] > 0
        rows, places = rows[held], places[held]
        beats = max(round(self._card.seconds / SWAY_PERIOD), 1)
        phases = (math.tau * beats * self.seconds / self._card.seconds - 0.7 * places * (not self._bound))[
            :, None
        ]
        positions = self._positions[places] + UP * SWAY * np.sin(phases)
        if self._motion == "float":
            positions += self._way_left(places, self.seconds) * ~self._drawn_in[places, None]
        tilts = TILT * np.sin(phases + (1.0, 2.4, 4.0)) * (not self._bound) * self._tilts[places, None]
        balloons.lead(rows, positions, rotations_by(tilts) @ self._rotations[places])

    def _way_left(self, places: Indices, seconds: float) -> Floats:
        left = 1 - ((seconds - self._cues[places, None]) / FLIGHT).clip(0, 1)
        return np.asarray(self._ways_in[places] * left ** (2.2, 2.2, 1))

    def _way_in(self, balloon: LiveBalloon) -> Floats:
        """From its place to just below the picture or, if the floor shows, to just beside it."""
        if self._bound:
            return self._wings()
        middle, own, (half_width, half_height) = self._middle, outline_points(balloon), self._half_view
        side = 1 if balloon.center[0] > middle[0] else -1
        below = 0, middle[1] - half_height - own[:, 1].max(), PASSING
        lower = np.multiply(below, (1, BELOW_A_MESSAGE, 1))
        if balloon.form.sewn and not balloon.ties and self._card.backdrop != "room":
            return lower
        beside = side * (half_width + (side * (middle - own)[:, 0]).max()), -PASSING, PASSING
        for way in np.array([lower, below, beside]):
            if fits_in_room(own + way):
                return np.asarray(way)
        return np.asarray(inside_room(balloon.center + WINGS, 0.25) - balloon.center)

    def _enter(self, place: int) -> None:
        room, pose = self.toy.room, self._poses[place]
        definition = self._snapshot.balloons[self._identities[place]]
        center, was, sewn = np.array(pose.position), definition.posture, definition.form.sewn
        points = (
            None
            if was.points is None or was.rotation is None
            else was.points @ was.rotation @ pose.rotation.T
        )
        inflation = definition.inflation
        if self._motion == "float":
            center += self._ways_in[place] * (not self._drawn_in[place])
        elif sewn:
            flat = definition.form.skin.vertices
            flat = (flat - flat.mean(axis=0)) @ pose.rotation.T
            # A print only grows: its film would wrinkle as it filled, and a face with it.
            if not definition.form.skin.texture and fits_in_room(flat + center):
                points = flat
                center += clear_ahead(room, points + center, HALF_THICKNESS * definition.form.radius)
            self._flat_since[place] = self.seconds
        else:
            points, definition = (
                None,
                replace(definition, inflation=KINDS[definition.kind].inflation_range[0]),
            )
        loose = tuple(replace(tie, far=None) for tie in definition.ties)
        posture = Posture(center, pose.rotation, points=points)
        balloon = room.balloons.add(replace(definition, posture=posture, held_at=pose, ties=loose))
        balloon.inflation = inflation
        if self._motion == "inflate":
            balloon.blow_up()
        room.events.append(balloon.event(EventKind.CRINKLE if sewn else EventKind.APPEAR, 0.7))

    def _pop(self, balloon: LiveBalloon) -> None:
        count = CONFETTI_PER_SHOT // 3
        self._throw(balloon.center, self._random.normal((0, 1.2, 0), 1.3, (count, 3)))
        self.toy.room.pop(balloon)

    def _fire_cannons(self) -> None:
        """From the two bottom corners, towards the top of the middle. It all falls behind the balloons."""
        half_width, half_height = self._half_view
        for way in (1, -1):
            muzzle = np.array(
                [*self._middle[:2] - (way * half_width, half_height), self.points[:, 2].min() - 0.08]
            )
            muzzle = self.toy.room.inside(muzzle, 0.05) if self._card.backdrop == "room" else muzzle
            aim = np.array([way * half_width, self._middle[1] + half_height - muzzle[1], 0.0])
            spread = self._random.uniform((0.05, 0.35, 0), (1.5, 1.75, 0), (CONFETTI_PER_SHOT, 3))
            scatter = self._random.normal(0, (0.4, 0.4, 1.1), spread.shape)
            scatter[:, 2] = -abs(scatter[:, 2])
            self._throw(muzzle, CONFETTI.drag * aim * spread + scatter)
            self.toy.room.events.append(Event(EventKind.POP, as_vector(muzzle), 0.25, 0.45))

    def _throw(self, place: Floats, velocities: Floats) -> None:
        if len(self._colours):
            colours = self._random.choice(self._colours, len(velocities))
            sizes = self._random.uniform(*self._paper.size, len(colours))
            if self._card.confetti == "matching":  # The painter takes a negative size for metal.
                colours, sizes = colours * self._random.uniform(0.94, 1, colours.shape), -sizes
            self._confetti.add(self._paper, place, velocities, colours, sizes)


def _reached_points(balloon: LiveBalloon) -> Floats:
    """Its outline when it is full. With no filled form that is only a guess, so it is measured too."""
    guess, form = outline_points(balloon), balloon.form
    return np.vstack([guess, balloon.positions]) if form.sewn and form.skin.filled is None else guess


def _confetti_colours(choice: str, cast: list[LiveBalloon]) -> Floats:
    if choice != "matching":
        return _PAPERS if choice == "party" else _PAPERS[:0]
    return np.unique([one.colour for one in cast if not one.painted] or [METALS["gold"]], axis=0)
