"""What moves or changes in the cave, as sprites, strokes and lamps for one frame."""

import math

import numpy as np
from numpy.typing import NDArray

from balloon_app.cave_game.draw.cast import Cast
from balloon_app.cave_game.draw.companions import add_companions
from balloon_app.cave_game.draw.fixtures import add_fixtures
from balloon_app.cave_game.draw.scenery import LevelArt
from balloon_app.cave_game.draw.sprites import HANGING, Shape, angle_of, glows, sprites
from balloon_app.cave_game.draw.themes import GAS, GOLD, GUIDE, SUNLIGHT, CaveTheme
from balloon_app.cave_game.draw.trials import add_trials
from balloon_app.cave_game.rules.frame import CaveFrame, CheckpointView, DraughtView, HazardState, Phase
from balloon_app.render import strokes
from balloon_app.render.view import View, linear
from balloon_app.scene.colours import Colour
from balloon_app.scene.frame import BalloonView

BLOOM_SECONDS = 1.1  # that a checkpoint's wave of light takes to die away
_LANTERN_SIZE = 0.25  # m, a petal's length
_MOTE_SPACING = 0.6  # m
_STREAKS = 16  # in each draught
_ALARM = np.array([1.0, 0.12, 0.04])


def main_colour(balloon: BalloonView) -> Colour:
    """A painted model's is the mean of its paint."""
    if balloon.painted and balloon.skin.colours is not None:
        return tuple(balloon.skin.colours.mean(axis=0).tolist())
    return balloon.colour


class Actors(Cast):
    def __init__(self, frame: CaveFrame, view: View, scenery: LevelArt, motes: int) -> None:
        super().__init__(frame, view)
        self._balloon()
        for checkpoint in sorted(frame.checkpoints, key=lambda c: -math.dist(c.center, frame.focus)):
            if self.shows(checkpoint.center, 2.5):
                self._checkpoint(checkpoint)
        self._vents()
        self._stalactites()
        self._mud()
        self._spiders()
        for draught in frame.draughts:
            self._draught(draught)
        self._guides()
        add_trials(self)
        add_fixtures(self)
        add_companions(self)
        for layer in range(motes):
            self._motes(layer, scenery.theme)

    def _balloon(self) -> None:
        frame = self.frame
        if balloon := frame.balloon:
            dye = linear(main_colour(balloon))
            glow = (0.62 * dye / max(dye.max(), 0.05) + (0.48, 0.32, 0.14)) * (1 - 0.45 * frame.mud)
            self.lamp(frame.position, 0.46 + 1.5 * balloon.radius, 2.2 * glow)
        elif frame.phase == Phase.POPPED:
            self.lamp(frame.position, 0.9, 6.0 * math.exp(-5 * frame.phase_time) * SUNLIGHT)
        if frame.grip:
            self.sprites[Shape.GLOW].append(glows(frame.grip, 0.09, 0.7 * SUNLIGHT, 0.15))

    def _checkpoint(self, checkpoint: CheckpointView) -> None:
        anchor, age = np.array(checkpoint.anchor), checkpoint.lit_for
        towards = np.subtract(checkpoint.center, anchor)
        span = float(np.linalg.norm(towards))
        stem = min(max(span - 0.3, 0.2), 0.55)
        heart = anchor + towards * ((stem + 0.07) / max(span, 1e-6))
        length = stem / _LANTERN_SIZE
        self.sprites[Shape.LANTERN].append(
            sprites(
                anchor,
                0.85 if age is None else 1.3,
                length + 1.3,
                0.12,
                angle=angle_of(towards),
                size=_LANTERN_SIZE,
                colour=GOLD,
                seed=checkpoint.asset * 0.618 % 1,
                state=(length, -1.0 if age is None else age),
            )
        )
        if age is None:
            beckoning = 0.3 + 0.15 * math.sin(2.4 * self.frame.time)
            self.sprites[Shape.HALO].append(glows(heart, 0.5, beckoning * GOLD))
            return
        flare = min(age / 0.12, 1.0) * math.exp(-1.9 * age)
        steady = min(age / 0.3, 1.0) * (1.0 if checkpoint.current else 0.6)
        self.lamp(tuple(heart), 0.6 + 0.1 * flare, (2.0 * steady + 2.0 * flare) * GOLD)
        self.bloom = (heart[0], heart[1], age, steady)
        ring = age / BLOOM_SECONDS if age < BLOOM_SECONDS else -1.0
        self.sprites[Shape.RAYS].append(
            sprites(heart, 1, 1, 1, size=0.62, colour=(0.2 * steady + 0.4 * flare) * GOLD, state=(0.1, ring))
        )

    def _vents(self) -> None:
        for vent in self.frame.vents:
            if self.shows(vent.mouth, vent.reach):
                reach = max(vent.reach, 0.4)
                self.sprites[Shape.VENT].append(
                    sprites(
                        np.subtract(vent.mouth, (0, 0, 0.04)),
                        0.2,
                        reach,
                        0.2,
                        angle=angle_of(vent.direction),
                        colour=GAS,
                        seed=vent.asset * 0.618 % 1,
                        state=(reach, vent.refilling),
                    )
                )
                if vent.refilling:
                    self.lamp(tuple(np.add(vent.mouth, 0.2 * np.array(vent.direction))), 0.45, 1.2 * GAS)

    def _stalactites(self) -> None:
        for spike in self.frame.stalactites:
            if spike.length < 0.01 or not self.shows(spike.root, 0.6):
                continue
            alarm = 1.0 if spike.state in (HazardState.WARNING, HazardState.STRIKING) else 0.0
            self.sprites[Shape.STALACTITE].append(
                sprites(
                    spike.root,
                    2.2 * spike.radius,
                    spike.length + 0.02,
                    0.24,
                    angle=HANGING,
                    colour=(spike.glint, alarm, spike.state == HazardState.STRIKING),
                    seed=spike.asset * 0.618 % 1,
                    state=(spike.length, spike.radius, spike.loose),
                )
            )
            tip = np.subtract(spike.root, (0, spike.length - 0.015, 0))
            shine = max(spike.glint, alarm)
            self.sprites[Shape.HALO].append(
                glows(tip, 0.2 + 0.08 * shine, (0.22 + 0.6 * shine) * _ALARM, dye=1)
            )

    def _mud(self) -> None:
        for mud in self.frame.muds:
            if mud.radius > 0.004:
                seed = mud.asset * 0.618 % 1
                self.sprites[Shape.MUD].append(sprites(mud.center, 1.3, 1.3, 2.3, size=mud.radius, seed=seed))

    def _spiders(self) -> None:
        for spider in self.frame.spiders:
            rearing = {HazardState.WARNING: min(3 * spider.progress, 1.0), HazardState.STRIKING: 1.0}.get(
                spider.state, 0.0
            )
            hanging = spider.thread is not None or spider.state == HazardState.KNOCKED
            self.sprites[Shape.SPIDER].append(
                sprites(
                    spider.center,
                    2.6,
                    2.2,
                    2.2,
                    angle=spider.angle,
                    size=spider.radius,
                    state=(spider.stride / spider.radius, spider.heading, rearing, hanging),
                )
            )
            self.sprites[Shape.HALO].append(
                glows(spider.center, 0.36, (0.22 + 0.6 * rearing) * _ALARM, dye=1)
            )
            if spider.thread:
                top = np.add(spider.center, (0, spider.radius, 0))
                self.strokes.append(
                    strokes.segments(spider.thread, top, 0.002, 0.003, (0.9, 0.95, 1.0, 0.75))
                )

    def _draught(self, draught: DraughtView) -> None:
        """Wisps that run along it: faint in the calm, and bright in a gust."""
        path = draught.path.astype(np.float64)
        marks = np.concatenate([[0], np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()])
        if marks[-1] < 1e-3:
            return
        strength = max(draught.strength, 0.4 * draught.progress * (draught.state == HazardState.WARNING))
        lanes, tail = np.arange(_STREAKS)[:, None], np.linspace(0, 1, 7)
        travelled = (lanes * 0.618 + self.frame.time * (1.5 + lanes % 3 * 0.3) / marks[-1]) % 1
        along = travelled * marks[-1] + (tail - 1) * (0.18 + 0.4 * strength)

        def place(at: NDArray[np.float64]) -> NDArray[np.float64]:
            return np.stack([np.interp(at, marks, path[:, axis]) for axis in range(3)], axis=-1)

        ahead = place(along + 0.25) - place(along - 0.25)
        across = ahead[..., [1, 0, 2]] * (-1, 1, 0) / (np.linalg.norm(ahead, axis=2, keepdims=True) + 1e-9)
        offsets = draught.radius * (1.5 * (lanes + 0.5) / _STREAKS - 0.75) + 0.025 * np.sin(7 * along + lanes)
        points = place(along) + across * offsets[..., None]
        widths = np.broadcast_to(0.001 + 0.004 * np.sin(np.pi * tail**2), along.shape)
        colours = np.full((_STREAKS, len(tail) - 1, 4), (0.85, 0.95, 1.0, 0.0))
        colours[..., 3] = (0.13 + 0.6 * strength) * np.sin(np.pi * travelled)
        ends = (points[:, :-1].reshape(-1, 3), points[:, 1:].reshape(-1, 3))
        self.strokes.append(
            strokes.segments(*ends, widths[:, :-1].ravel(), widths[:, 1:].ravel(), colours.reshape(-1, 4))
        )

    def _guides(self) -> None:
        guides = self.frame.guides
        if len(guides):
            places, angles, strengths = guides[:, :3], angle_of(guides[:, 3:6]), guides[:, 6]
            self.sprites[Shape.GUIDE].append(
                sprites(places, 1, 1, 1, angle=angles, size=0.06, colour=GUIDE, state=(strengths,))
            )
            self.lamp(tuple(places.mean(axis=0)), 0.6, min(float(strengths.sum()) / 5, 0.6) * GUIDE)

    def _motes(self, layer: int, theme: CaveTheme) -> None:
        """Specks adrift in the air, one to each square of an endless grid."""
        time, depth = self.frame.time, (0.25, 1.1, 0.5)[layer]
        drifted = time * np.array(theme.drift) * (1.0, 0.7, 1.5)[layer]
        first = np.floor((self.frame.focus[:2] - drifted - 1.25 * self.half_view) / _MOTE_SPACING)
        counts = (2.5 * self.half_view / _MOTE_SPACING).astype(int) + 2
        squares = first + np.indices(tuple(counts)).reshape(2, -1).T
        luck = np.sin(squares @ [[12.9, 41.3, 7.7], [78.2, 17.9, 53.1]] + layer) * 437.5 % 1
        places = np.full((len(squares), 3), -depth)
        places[:, :2] = (squares + luck[:, :2]) * _MOTE_SPACING + drifted
        places[:, :2] += 0.16 * np.sin(time * (0.2 + 0.3 * luck[:, 1:]) + 40 * luck[:, :2])
        shown = 0.7 * np.clip(2 * np.sin(time * (0.3 + 0.4 * luck[:, 0]) + 30 * luck[:, 2]) + 0.5, 0, 1)
        sizes, state = 0.014 + 0.012 * luck[:, 2], (theme.plant, shown)
        self.sprites[Shape.MOTE].append(
            sprites(places, 1, 1, 1, size=sizes, colour=theme.mote, seed=luck[:, 0], state=state)
        )
