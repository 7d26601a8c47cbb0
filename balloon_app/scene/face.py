"""A balloon's face: what it feels, and the expression that follows. shaders/balloon/face.glsl draws that."""

import math
import random
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Vector

FLINCH_SECONDS = 0.3
GIGGLE_SECONDS = 1.1  # after the flinch, or the last tickle
BLINK_SECONDS = 0.16
BLINK_GAP = (2.2, 5.5)  # s
_EASING = 0.3  # of the way that is left, per tick


@dataclass(frozen=True)
class Feelings:
    """Each from 0 to 1. With none, it is content. Later ones show over earlier ones."""

    watching: Vector | None = None  # m, in the world; with nothing to watch, it glances about
    joy: float = 0.0
    drowsiness: float = 0.0
    fear: float = 0.0
    strain: float = 0.0  # holding its breath
    wince: float = 0.0


class Expression(NamedTuple):
    """In the order in which the shader reads them."""

    gaze_x: float = 0.0  # -1..1
    gaze_y: float = 0.0
    wide: float = 0.0  # the eyes, with small pupils
    lids: float = 0.0  # 1 is shut
    screwed: float = 0.0  # the eyes are shut tight, > <
    beaming: float = 0.0  # the eyes are arches
    worry: float = 0.0  # the brows' inner ends go up; negative for down
    smile: float = 1.0  # -1..1
    gape: float = 0.0
    width: float = 1.0  # of the mouth
    quiver: float = 0.0  # of the lips
    teeth: float = 0.0  # gritted
    puff: float = 0.0  # the cheeks
    sweat: float = 0.0
    shake_x: float = 0.0  # the whole face, in halves of its width
    shake_y: float = 0.0


CONTENT = Expression()
_JOY = Expression(beaming=1, gape=0.9, width=1.1, puff=0.25, worry=0.3)
_DROWSINESS = Expression(lids=0.8, worry=0.6, smile=-0.2, gape=0.2, width=0.45)
_FEAR = Expression(wide=1, worry=1, smile=-0.75, gape=0.4, width=0.85, quiver=1, sweat=1)
_STRAIN = Expression(wide=0.7, worry=0.7, smile=-0.15, width=0.5, quiver=0.7, puff=1, sweat=0.8)
_WINCE = Expression(screwed=1, worry=-0.7, smile=-0.25, gape=0.5, width=1.15, teeth=1, puff=0.3)
_FLINCH = Expression(screwed=1, worry=0.8, smile=0, gape=0.62, width=0.42)
_CONTENT = np.array(CONTENT)


class Character:
    """Set `feelings` at any time. A poke makes it flinch and then giggle."""

    def __init__(self, seed: int) -> None:
        self.feelings = Feelings()
        self.expression = CONTENT
        self._random = random.Random(seed)
        self._seconds = 0.0
        self._flinch_ends = self._giggle_ends = self._glance_ends = 0.0
        self._blink_starts = self._random.uniform(*BLINK_GAP)
        self._laughed_at = -math.inf
        self._glance = (0.0, 0.0)
        self._pose = np.array(CONTENT)

    @property
    def bursts_out_laughing(self) -> bool:
        """In this tick."""
        return self._laughed_at == self._seconds

    @property
    def giggling(self) -> bool:
        return self._flinch_ends <= self._seconds < self._giggle_ends

    def flinch(self) -> None:
        self._flinch_ends = self._seconds + FLINCH_SECONDS

    def tickle(self) -> None:
        self._giggle_ends = max(self._seconds, self._flinch_ends) + GIGGLE_SECONDS

    def tick(self, gaze: tuple[float, float] | None) -> None:
        """`gaze` is the way to what it watches, across and up its own face."""
        self._seconds = now = self._seconds + TICK
        if self.giggling and now > self._laughed_at + GIGGLE_SECONDS + TICK:
            self._laughed_at = now
        feelings, pose = self.feelings, _CONTENT.copy()
        for amount, mood in (
            (max(feelings.joy, self.giggling), _JOY),
            (feelings.drowsiness, _DROWSINESS),
            (feelings.fear, _FEAR),
            (feelings.strain, _STRAIN),
            (feelings.wince, _WINCE),
            (now < self._flinch_ends, _FLINCH),
        ):
            if amount > 0:
                pose += min(amount, 1) * (mood - pose)
        pose[:2] = gaze or self._glancing()
        self._pose += (2 * _EASING if now < self._flinch_ends else _EASING) * (pose - self._pose)
        eased = Expression(*self._pose.tolist())
        laugh = eased.beaming * math.sin(36 * now)
        tremble = 0.012 * max(feelings.fear, feelings.strain, feelings.wince) ** 2
        self.expression = eased._replace(
            lids=max(eased.lids, self._blinking() * (1 - eased.wide)),
            gape=eased.gape * (1 + 0.2 * laugh),
            shake_x=tremble * math.sin(71 * now),
            shake_y=0.022 * laugh,
        )

    def _glancing(self) -> tuple[float, float]:
        if self._seconds > self._glance_ends:
            ahead = any(self._glance) or not self._glance_ends
            self._glance = (0, 0) if ahead else (self._random.uniform(-1, 1), self._random.uniform(-0.3, 0.7))
            self._glance_ends = self._seconds + (self._random.uniform(2, 5) if ahead else 0.9)
        return self._glance

    def _blinking(self) -> float:
        progress = (self._seconds - self._blink_starts) / BLINK_SECONDS
        if progress >= 1:
            self._blink_starts = self._seconds + self._random.uniform(*BLINK_GAP)
        return min(1.3 * math.sin(math.pi * progress), 1.0) if 0 < progress < 1 else 0.0
