"""The trials' moving parts. Their stone is drawn with the rock."""

import numpy as np

from balloon_app.cave.course.stonework import PAD_FACE, PAD_HALF_WIDTH, THROATS
from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.draw.cast import Cast
from balloon_app.cave_game.draw.sprites import Shape, angle_of, sprites
from balloon_app.cave_game.draw.themes import GAS
from balloon_app.cave_game.rules.frame import TrialView
from balloon_app.cave_game.rules.space import CELL, clamp
from balloon_app.cave_game.rules.trials.gate import HEADROOM, SHELF_LENGTH

_BEHIND = np.array([0.0, 0.0, -0.04])  # m: the rock hides its ends
_GIVING_WAY = 0.7  # s for brambles to part, or a web to fall


def add_trials(cast: Cast) -> None:
    for trial in cast.frame.trials:
        if cast.shows(trial.center, 1.0):
            _add(cast, trial)


def _add(cast: Cast, trial: TrialView) -> None:
    throat, center, way = THROATS[trial.kind], np.array(trial.center), np.array(trial.heading)
    wide, long, angle = CELL * throat.half_width, CELL * throat.half_length, angle_of(way)
    gone = clamp((trial.beaten_for or 0.0) / _GIVING_WAY) ** 0.5
    match trial.kind:
        case TrialKind.GEYSER:
            state = (wide, long, trial.strain, trial.beaten_for is None)
            cast.sprites[Shape.NOZZLE].append(
                sprites(center, 0.5, 0.45, 0.6, angle=angle, colour=GAS, state=state)
            )
        case TrialKind.GATE:
            foot, pose = center + _BEHIND - (0, wide, 0), (way[0], SHELF_LENGTH, HEADROOM, trial.strain)
            cast.sprites[Shape.GATE].append(sprites(foot, SHELF_LENGTH + 0.02, 0.66, 0.06, state=pose))
        case TrialKind.HEADWIND:
            left, right = trial.sides
            middle, half = center + (left - right) / 2 * np.cross((0, 0, 1), way), (left + right) / 2 + CELL
            cast.sprites[Shape.GALE].append(
                sprites(middle + _BEHIND, half, long + 0.1, long + 0.3, angle=angle, state=(long, half))
            )
            face, half = center + CELL * PAD_FACE * way, 0.95 * CELL * PAD_HALF_WIDTH
            cast.sprites[Shape.DRUM].append(sprites(face, 0.2, 0.03, 0.16, angle=angle, state=(half,)))
        case TrialKind.BRAMBLE:
            half = wide + 0.16
            cast.sprites[Shape.BRAMBLE].append(
                sprites(center + _BEHIND, half, 0.18, 0.18, angle=angle, state=(half, 0.65 * gone))
            )
        case TrialKind.WEB:
            cast.sprites[Shape.WEB].append(
                sprites(
                    center,
                    1.35 * wide,
                    0.32,
                    0.32,
                    angle=angle,
                    state=(wide, trial.strain * (1 - gone), gone),
                )
            )
