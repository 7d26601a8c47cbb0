"""The skin of a bubble, the gas that fills it, and the shape that the gas gives it."""

import math
from functools import lru_cache

import numpy as np

from balloon_app.mesh.geometry import Floats, Indices, enclosed_volume
from balloon_app.mesh.skin import Skin
from balloon_app.mesh.tube import tube

# These are in m of unstretched tube.
RADIUS = 0.006
BALLOON_LENGTH = 0.45
SHORTEST_BUBBLE = 0.02
SHORTEST_LOOP = 0.055
DISPLACED = 0.009  # about: the tail that is swollen by the gas from one twist

AROUND = 12  # vertices in a ring
ROW_SPACING = (
    1.4  # Rings are this much further apart than vertices, since a tube swells more than it lengthens.
)
# By how much, and for how many m, a tube is wider:
LEADING_FLARE = (
    0.12,
    0.024,
)  # at the start of a balloon's last bubble, where the bulge then starts and stays
END_FLARE = (0.08, 0.011)  # at both ends of any other, which makes them blunt

# Gent's law lets a thin and a swollen tube stand side by side at one pressure. These are its figures.
THIN = np.array([1.0, 1.17, 1.17])  # stretches along x, y and z
SWOLLEN = np.array([4.12, 5.78, 5.78])
PRESSURE = 430.0  # Pa
SHOULDER = 0.006  # m of unstretched tube over which one gives way to the other
END_STRETCH = 3.3  # along x, of a round end
SCALE = math.sqrt(SWOLLEN[0] * SWOLLEN[1])  # of a skin that has the swollen area
SWOLLEN_RADIUS = RADIUS * float(SWOLLEN[1])  # m
MOLES_PER_VOLUME = (101_325 + PRESSURE) / (8.314462618 * 293.15)  # mol/m³


def tube_model(length: float, tail: bool) -> Skin:
    """`length` of unstretched tube, scaled to its swollen area: the toy draws and decorates it by this."""
    edge, short = 2 * math.pi * RADIUS / AROUND, length / ROW_SPACING
    mesh = tube(short, RADIUS, round(AROUND * short / (0.866 * edge)))
    points = mesh.vertices * (ROW_SPACING, 1, 1)
    inward = length / 2 + (points[:, :1] if tail else -np.abs(points[:, :1]))
    flare, reach = LEADING_FLARE if tail else END_FLARE
    points[:, 1:] *= 1 + flare * np.exp(-((inward / reach) ** 2))
    return Skin(points * SCALE, mesh.faces)


class Tube:
    """Its vertices lie in rings, from one tip, the first, to the other, the last."""

    def __init__(self, model: Skin) -> None:
        self.skin = Skin(model.vertices / SCALE, model.faces)
        x = self.skin.vertices[:, 0]
        stations, self.ring_of = np.unique(x.round(7), return_inverse=True)
        self.stations = stations - stations[0]  # m of unstretched tube before each ring
        self.length = float(self.stations[-1])
        self._counts = np.bincount(self.ring_of)
        if (self.ring_of[0], self.ring_of[-1], self._counts[0], self._counts[-1]) != (
            0,
            len(stations) - 1,
            1,
            1,
        ):
            raise ValueError("a bubble's skin must be a tube")
        widths = np.hypot(*self.skin.vertices[:, 1:].T)
        self.tail = bool(widths[x > 0].max() < widths[x < 0].max() - 1e-3 * RADIUS)  # it ends its balloon
        self.full_moles = self._moles_in(self._swollen_to(math.inf))
        self.empty = self._moles_in(self.skin.vertices) / self.full_moles  # its inflation, as it comes

    def spine(self, positions: Floats) -> Floats:
        """The middle of each ring."""
        sums = [np.bincount(self.ring_of, column) for column in positions.T]
        return np.stack(sums, axis=1) / self._counts[:, None]

    def points_at(self, positions: Floats, stations: Floats) -> Floats:
        return point_along(self.spine(positions), self.stations, stations)

    def ring_at(self, station: float) -> Indices:
        return np.flatnonzero(self.ring_of == np.argmin(np.abs(self.stations - station)))

    def bulge(self, moles: float) -> float:
        """The length of unstretched tube that this much gas swells, near enough."""
        return self.length * min(max((moles / self.full_moles - self.empty) / (1 - self.empty), 0.0), 1.0)

    def inflation_leaving(self, tail: float) -> float:
        return 1 - (1 - self.empty) * tail / self.length

    def shape(self, moles: float) -> Floats:
        """Straight along x from the origin, with the bulge at that end, and of just the volume of the gas."""
        points = self._swollen_to(self.bulge(moles) if moles < 0.97 * self.full_moles else math.inf)
        return points * math.cbrt(moles / self._moles_in(points))

    def _swollen_to(self, station: float) -> Floats:
        swollen = 0.5 + 0.5 * np.tanh((station - self.stations) / SHOULDER)
        stretches = THIN + swollen[:, None] * (SWOLLEN - THIN)
        at_end = np.minimum(self.stations, self.length - self.stations) < ROW_SPACING * RADIUS
        along = np.where(at_end, np.minimum(stretches[:, 0], END_STRETCH), stretches[:, 0])
        x = np.r_[0, np.cumsum(np.diff(self.stations) * (along[1:] + along[:-1]) / 2)]
        points = self.skin.vertices * stretches[self.ring_of]
        points[:, 0] = x[self.ring_of]
        return points

    def _moles_in(self, points: Floats) -> float:
        return MOLES_PER_VOLUME * enclosed_volume(points, self.skin.faces)


tube_of = lru_cache(maxsize=256)(Tube)


def unstretched(length: float) -> float:
    """The tube that makes a bubble this long."""
    end = ROW_SPACING * RADIUS
    return (length - 2 * end * END_STRETCH) / float(SWOLLEN[0]) + 2 * end


def distances_along(line: Floats) -> Floats:
    return np.r_[0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()]


def point_along(line: Floats, marks: Floats, wanted: Floats) -> Floats:
    """The points of a polyline, whose corners bear `marks`, at the `wanted` marks."""
    return np.stack([np.interp(wanted, marks, column) for column in line.T], axis=-1)


def laid_along(shape: Floats, line: Floats, start: float) -> Floats:
    """A straight shape, bent to follow a polyline from `start` m along it, and straight on past its ends."""
    ways = line[[0, -1]] - line[[min(2, len(line) - 1), -min(3, len(line))]]
    beyond = line[[0, -1]] + 2 * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    line = np.vstack([beyond[0], line, beyond[1]])
    marks, at = distances_along(line) - 2, start + shape[:, 0]
    ahead = point_along(line, marks, at + SWOLLEN_RADIUS) - point_along(line, marks, at - SWOLLEN_RADIUS)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    # The side that faces the viewer does so still, unless the line points that way.
    front = np.eye(3)[min((2, 1, 0), key=lambda axis: max(np.abs(ahead[:, axis]).max(), 0.8))]
    up = np.cross(front, ahead)
    up /= np.linalg.norm(up, axis=1, keepdims=True)
    return point_along(line, marks, at) + up * shape[:, 1:2] + np.cross(ahead, up) * shape[:, 2:]
