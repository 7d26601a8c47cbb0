"""The numbers of all live balloons, a row for each, so that rules and painters need no loop over them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balloon_app.physics.world import World
from balloon_app.physics.world_state import WorldState
from balloon_app.scene.face import FACE
from balloon_app.scene.frame import MOST_TOUCHES
from balloon_app.scene.kinds.kind import BalloonKind, Limits, Sizing

FUNNEL_STRETCH = 1.5  # beyond its slack size, at which a real neck has swollen out entirely

ROW = np.dtype(
    [
        ("identity", np.int64),
        ("key", np.int64),  # see Appearance
        # What follows from its definition.
        ("kind", "U8"),
        ("group", np.int64),
        ("neck", np.int64),  # the vertex underneath, where a string is tied
        ("usual_radius", float),  # m, of a sphere of the same volume at normal inflation
        ("usual_reach", float),  # m, from the centre to the furthest vertex of the plain form
        ("usual_extent", float),  # m, the same with its neck, bumps, spikes and sculpting
        ("colour", float, 3),
        ("inflation", float),
        ("slack", float),  # see BalloonView
        ("drawn_neck", float),  # 0..1: the most `funnel` that it takes
        ("sizing", [(name, float) for name in Sizing._fields]),
        ("limits", [(name, float) for name in Limits._fields]),
        *((name, bool) for name in ("helium", "liquid", "glows", "model", "sewn", "hangs", "conserves_gas")),
        *(
            (name, bool)
            for name in ("limp", "open", "leaking", "flying", "spiked", "faced", "hovers", "tied")
        ),
        # Its hold, and where that is drawn to. A card leads it away from `held_at`.
        ("hold", np.int64),  # the solver's id, or 0 if it is not held
        ("hold_position", float, 3),
        ("hold_rotation", float, (3, 3)),
        ("knot_tie", np.int64),  # the solver's id of the grab that goes with that hold, or 0
        ("stem", float),
        ("grips", np.int64),  # how many hands are on it
        # What the rules add during one tick.
        ("force", float, 3),  # N
        ("torque", float, 3),  # N·m
        ("wind", float, 3),  # m/s
        # What has happened to it.
        ("moles", float),  # when its definition last took its inflation from the solver
        ("drawn_shape", np.int64),  # the solver's shape revision, when its Appearance was made
        ("warning", float),  # 0..1; it bursts at 1
        ("knot_turn", float, 3),  # rad/s², that the weight of its knot gives it
        ("knot_torque", float, 3),  # N·m, the same
        ("touches", float, (MOST_TOUCHES, 3)),  # vertex, time in s, and strength
        ("face", FACE),
    ],
    align=True,
)


class Columns:
    """`column` gives a field of ROW, and `state` the solver's arrays. Rows are in the world's order."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.rows: NDArray[np.void] = np.zeros(0, ROW)
        self.revision = 0  # counts changes to any balloon's definition, or to who is there
        self.moves = 0  # counts steps and placings, after which vertices must be read again
        self.redrawn = True  # whether any balloon's Appearance is out of date
        self.busy: dict[BalloonKind, None] = {}  # those that may need their `tick`
        self._measured: tuple[WorldState, int] | None = None
        self._sizes = np.zeros(0)

    def column(self, name: str) -> NDArray[Any]:
        """It can be written to, and holds until a balloon is added or removed."""
        return self.rows[name]

    @property
    def state(self) -> WorldState:
        return self.world.state

    @property
    def sizes(self) -> NDArray[np.float64]:
        """Each one's radius over its usual radius."""
        if self._measured != (now := (self.state, self.revision)):
            self._measured, self._sizes = now, self.sizes_in(now[0], slice(None), slice(None))
        return self._sizes

    def sizes_in(self, state: WorldState, its_rows: Any, our_rows: Any) -> NDArray[np.float64]:
        sizing = self.rows["sizing"][our_rows]
        soft = sizing["per_scale"] * state.scales[its_rows] * np.cbrt(np.maximum(state.fills[its_rows], 1))
        return np.maximum(soft + sizing["per_length"] * np.cbrt(state.volumes[its_rows]), sizing["least"])

    @property
    def radii(self) -> NDArray[np.float64]:
        """In m, of spheres of the same volumes, without bumps and spikes."""
        return self.sizes * self.rows["usual_radius"]

    @property
    def extents(self) -> NDArray[np.float64]:
        """About how far each one's furthest point will be from its centre, in m."""
        return self.sizes * self.rows["usual_extent"]

    @property
    def funnels(self) -> NDArray[np.float64]:
        """See BalloonView. It grows as real rubber stretches, and is whole for any other."""
        least = self.rows["sizing"]["least"]
        stretched = (self.sizes - least) / (FUNNEL_STRETCH * least + 1e-12)
        return self.rows["drawn_neck"] * np.minimum(stretched, 1)

    def aim_knots(self, rows: NDArray[np.int64]) -> None:
        """Bring the points that their knots are tied to along with their holds."""
        tied = rows[self.rows["knot_tie"][rows] > 0]
        if len(tied):
            stems = self.rows["hold_rotation"][tied, :, 1] * self.rows["stem"][tied, None]
            self.world.move_grabs(self.rows["knot_tie"][tied], self.rows["hold_position"][tied] - stems)

    def boxes(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The lowest and the highest corner of each balloon's bounds."""
        state = self.state
        low, high = (end.reduceat(state.offsets, state.starts[:-1]) for end in (np.minimum, np.maximum))
        return state.centers + low, state.centers + high

    def spin_up(self, rows: Any, accelerations: NDArray[np.float64]) -> None:
        """Add the torques that give these rows this many rad/s²."""
        self.rows["torque"][rows] += (self.state.inertia_tensors[rows] @ accelerations[..., None])[..., 0]
