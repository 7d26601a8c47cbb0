"""What a puzzle room is furnished with. Brass is a switch, and a wire leads from it to its door."""

import cmath

import numpy as np

from balloon_app.cave_game.draw.cast import Cast
from balloon_app.cave_game.draw.sprites import Shape, glows, sprites
from balloon_app.cave_game.draw.themes import GAS, GOLD
from balloon_app.cave_game.rules.frame import FixtureKind, FixtureView
from balloon_app.render import strokes

_BEHIND = np.array([0.0, 0.0, -0.04])  # m: the rock hides its ends
_THORN_SPACING = 0.05  # m
_THORN_GLOW = np.array([0.16, 0.02, 0.007])
_WIRE_PIECE = 0.02  # m
_SHEATH, _DEAD, _LIVE = (0.03, 0.02, 0.03, 0.9), (0.78, 0.55, 0.22, 1.0), (0.45, 1.0, 0.8, 1.0)


def add_fixtures(cast: Cast) -> None:
    for fixture in cast.frame.fixtures:
        _add(cast, fixture)
        if fixture.wire:
            _wire(cast, fixture)


def _add(cast: Cast, fixture: FixtureView) -> None:
    place, angle, (wide, tall) = np.array(fixture.place), fixture.angle, fixture.size
    state, lamp = (wide, tall, fixture.travel, fixture.lit), GAS if fixture.lit else GOLD
    match fixture.kind:
        case FixtureKind.THORNS:
            way = cmath.rect(1, angle)
            along = np.linspace(0.02 - wide, wide - 0.02, round(2 * wide / _THORN_SPACING))
            roots = place + _BEHIND + np.outer(along, (way.real, way.imag, 0))
            seeds = 7.3 * (roots[:, 0] + roots[:, 1]) % 1
            lengths = tall * (1.12 - 0.2 * (np.arange(len(roots)) % 2))
            cast.sprites[Shape.STALACTITE].append(
                sprites(
                    roots, 0.05, tall + 0.03, 0.1, angle=angle, colour=0, seed=seeds, state=(lengths, 0.022)
                )
            )
            cast.sprites[Shape.HALO].append(glows(roots[::2], 0.22, _THORN_GLOW))
        case FixtureKind.PEBBLE:
            cast.sprites[Shape.PEBBLE].append(sprites(place, 1.25, 1.25, 1.25, angle=angle, size=wide))
        case FixtureKind.BUTTON:
            row = sprites(place, wide + 0.07, tall + 0.07, 0.04, angle=angle, colour=lamp, state=state)
            cast.sprites[Shape.BUTTON].append(row)
        case FixtureKind.SCALE:
            cast.sprites[Shape.SCALE].append(sprites(place, wide + 0.03, 0.2, 0.14, colour=lamp, state=state))
        case FixtureKind.COG:
            reach = wide + 0.03
            cast.sprites[Shape.COG].append(
                sprites(place, reach, reach, reach, colour=lamp, seed=angle, state=state)
            )
        case FixtureKind.GUST:
            row = sprites(
                place + _BEHIND,
                wide,
                tall / 2 + 0.1,
                tall / 2 + 0.3,
                angle=angle,
                colour=fixture.travel,
                state=(tall / 2, wide),
            )
            cast.sprites[Shape.GALE].append(row)
        case FixtureKind.DOOR:
            row = sprites(
                place + _BEHIND, wide + 0.015, tall + 0.02, 0.02, angle=angle, colour=lamp, state=state
            )
            cast.sprites[Shape.DOOR].append(row)


def _wire(cast: Cast, switch: FixtureView) -> None:
    """It lights from the switch towards the door, which opens when the light gets there."""
    corners = np.array(switch.wire)
    marks = np.concatenate([[0], np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()])
    along = np.union1d(marks, np.arange(0, marks[-1], _WIRE_PIECE))
    points = np.stack([np.interp(along, marks, axis) for axis in corners.T], axis=1)
    colours = np.where((along[:-1] < switch.lit * marks[-1])[:, None], _LIVE, _DEAD)
    cast.strokes.append(strokes.segments(corners[:-1], corners[1:], 0.008, 0.008, _SHEATH))
    cast.strokes.append(strokes.segments(points[:-1], points[1:], 0.004, 0.004, colours))
