"""Contacts and bursts, as events."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.mesh.geometry import Floats
from balloon_app.physics.balloon import Balloon
from balloon_app.physics.body import Body
from balloon_app.physics.obstacle import Obstacle


@dataclass(frozen=True, eq=False)
class Contact:
    """All that passed between a balloon and one other thing during one tick."""

    balloon: Balloon
    other: Balloon | Body | Obstacle
    position: Floats  # m, the centre of pressure
    impulse: Floats  # N·s on `balloon`, with friction; another balloon or a body received the opposite
    slip: float  # m/s at which the two surfaces slid
    normal: Floats = field(default_factory=lambda: np.zeros(3))  # of length 1, from `other` to `balloon`
    area: float = 0.0  # m² of skin that lay against `other` as the tick ended


@dataclass(frozen=True, eq=False)
class Burst:
    """A balloon that tore, and has left its world."""

    balloon: Balloon  # It keeps its last state.
    vertex: int  # where the tear began
    position: Floats  # m, of that vertex


def contacts_in(reports: NDArray[np.void], things: Mapping[int, Any]) -> Iterator[Contact]:
    """From one tick's REPORTs, which threads wrote in any order. `things` are by id."""
    reports = reports[np.lexsort((reports["second"], reports["first"]))]
    for first, second, position, impulse, slip, normal, area in zip(
        reports["first"].tolist(),
        reports["second"].tolist(),
        reports["position"],
        reports["impulse"],
        reports["slip"].tolist(),
        reports["normal"].astype(np.float64),
        reports["area"].tolist(),
        strict=True,
    ):
        yield Contact(things[first], things[second], position, impulse, slip, normal, area)
