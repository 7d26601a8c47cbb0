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
# At the start of a balloon's last bubble, where the bulge then starts and stays.
LEADING_FLARE = (0.12, 0.024)
END_FLARE = (0.08, 0.011)  # at both ends of any other, which makes them blunt

# Gent's law lets a thin and a swollen tube stand side by side at one pressure. These are its figures.
SWOLLEN = np.array([4.12, 5.78, 5.78])  # stretches along x, y and z
PRESSURE = 430.0  # Pa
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
        self.across = np.column_stack([np.ones(len(x)), self.skin.vertices[:, 1:]])  # 1, y and z
        widths = np.hypot(*self.skin.vertices[:, 1:].T)
        self.tail = bool(widths[x > 0].max() < widths[x < 0].max() - 1e-3 * RADIUS)  # it ends its balloon
        self.full_moles = self.moles_in(self._swollen())
        self.empty = self.moles_in(self.skin.vertices) / self.full_moles  # its inflation, as it comes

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

    def sections(self, positions: Floats) -> Floats:
        """(rings, 3, 3): each ring's middle, and what the unstretched y and z have become there."""
        sums = np.zeros((len(self.stations), 3, 3))
        np.add.at(sums, self.ring_of, self.across[:, :, None] * positions[:, None])
        sections = (
            sums
            / np.stack([np.bincount(self.ring_of, one**2) + 1e-30 for one in self.across.T], 1)[..., None]
        )
        sections[[0, -1], 1:] = sections[[1, -2], 1:]
        return sections

    def _swollen(self) -> Floats:
        at_end = np.minimum(self.stations, self.length - self.stations) < ROW_SPACING * RADIUS
        along = np.where(at_end, END_STRETCH, SWOLLEN[0])
        x = np.r_[0, np.cumsum(np.diff(self.stations) * (along[1:] + along[:-1]) / 2)]
        return np.column_stack([x[self.ring_of], self.skin.vertices[:, 1:] * SWOLLEN[1:]])

    def moles_in(self, points: Floats) -> float:
        return MOLES_PER_VOLUME * enclosed_volume(points, self.skin.faces)


tube_of = lru_cache(maxsize=256)(Tube)


def unstretched(length: float) -> float:
    """The tube that makes a bubble this long."""
    end = ROW_SPACING * RADIUS
    return (length - 2 * end * END_STRETCH) / float(SWOLLEN[0]) + 2 * end


def point_along(line: Floats, marks: Floats, wanted: Floats) -> Floats:
    """The points of a polyline, whose corners bear `marks`, at the `wanted` marks."""
    return np.stack([np.interp(wanted, marks, column) for column in line.T], axis=-1)
