"""The table of live balloons: the one way to add, remove, step, pick and show them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.tick import TICK
from balloon_app.base.vectors import Ray, norm, turn_back
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.physics.spring import Spring
from balloon_app.physics.world import World
from balloon_app.physics.world_state import WorldState
from balloon_app.scene import face
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.columns import ROW, Columns
from balloon_app.scene.definition import MAX_BALLOONS, BalloonDef, TieEnd
from balloon_app.scene.frame import Appearance, BalloonArrays, BalloonView, StringArrays
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.rays import across, cast
from balloon_app.scene.ties import Ties

IN_PLACE = 0.03  # m: a held letter that is further astray comes round in front, or it could stay wedged
DETOUR = 0.14  # m, the furthest in front


class Pick(NamedTuple):
    balloon: LiveBalloon
    point: Floats
    vertex: int


class Grip:
    """A hand on some balloons. It carries their weight, and draws them by springs to wherever it is aimed."""

    def __init__(
        self,
        table: Columns,
        balloons: Sequence[LiveBalloon],
        spring: Spring | None,
        turn_spring: Spring | None,
    ) -> None:
        self.balloons, self._table = tuple(balloons), table
        self._holds = [one.physics.hold(None, spring=spring, turn_spring=turn_spring) for one in balloons]
        self._ids = np.array([hold.id for hold in self._holds], np.int64)
        self._keys = np.array([one.key for one in balloons], np.int64)
        for balloon in balloons:
            balloon.count_grips(1)

    def aim(self, positions: ArrayLike | None, rotations: Floats | None = None) -> None:
        """One target for each balloon. Those that have gone since are passed over."""
        keys = self._table.column("key")
        if self._holds and len(keys):
            there = keys.take(keys.searchsorted(self._keys), mode="clip") == self._keys
            self._table.world.move_holds(
                self._ids[there],
                None if positions is None else np.reshape(positions, (-1, 3))[there],
                None if rotations is None else rotations[there],
            )

    def release(self) -> None:
        for balloon, hold in zip(self.balloons, self._holds, strict=False):
            hold.release()
            balloon.count_grips(-1)
        self._holds = []


class BalloonTable(Columns):
    """Every balloon of a world. Indexing and iterating give `LiveBalloon`s, in the order of the rows."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.selected: LiveBalloon | None = None  # the one last touched
        self.ties = Ties()
        self.before = world.state  # as the last step began
        self._balloons: list[LiveBalloon] = []
        self._by_identity: dict[int, LiveBalloon] = {}
        self._last_key = 0
        self._stepped_at = -1  # `moves` after the last step
        self._appearances: tuple[Appearance, ...] = ()

    def __len__(self) -> int:
        return len(self._balloons)

    def __iter__(self) -> Iterator[LiveBalloon]:
        return iter(self._balloons)

    def __getitem__(self, row: int) -> LiveBalloon:
        return self._balloons[row]

    def __contains__(self, balloon: object) -> bool:
        return isinstance(balloon, LiveBalloon) and self._by_identity.get(balloon.identity) is balloon

    def find(self, identity: int | None) -> LiveBalloon | None:
        return self._by_identity.get(identity or 0)

    def found(self, identities: Iterable[int]) -> list[LiveBalloon]:
        """Those that are still there."""
        return list(filter(None, map(self._by_identity.get, identities)))

    def where(self, mask: NDArray[np.bool_]) -> list[LiveBalloon]:
        return list(map(self._balloons.__getitem__, mask.nonzero()[0].tolist()))

    def group_of(self, balloon: LiveBalloon) -> list[LiveBalloon]:
        """It, and any that move as one with it."""
        return self.where(self.column("group") == balloon.group) if balloon.group else [balloon]

    def has_room(self, count: int = 1) -> bool:
        return len(self) + count <= MAX_BALLOONS

    # Adding and removing

    def new_identity(self) -> int:
        self._last_key += 1
        return self._last_key

    def add(self, definition: BalloonDef) -> LiveBalloon:
        """It becomes the selected one. A tie to a balloon that is yet to come is made when that does."""
        if definition.identity in self._by_identity:
            raise ValueError("two balloons have one identity")
        key = self.new_identity()
        identity, name = definition.identity or key, "foil" if definition.form.sewn else definition.kind
        self._last_key = max(key, identity)
        kind = KINDS[name](self.world, definition.form, definition.posture.center, definition.inflation)
        self.rows = np.concatenate([self.rows, np.zeros(1, ROW)], dtype=ROW)
        balloon = LiveBalloon(self, self.ties, key, replace(definition, identity=identity, kind=name), kind)
        self._balloons.append(balloon)
        self._by_identity[identity] = self.selected = balloon
        for waiting in self.found(list(self.ties.awaiting)):
            if any(isinstance(tie.far, TieEnd) and tie.far.balloon == identity for tie in waiting.ties):
                waiting.refasten()
        self.moves, self.redrawn = self.moves + 1, True
        return balloon

    def remove(self, balloon: LiveBalloon, for_good: bool = True) -> None:
        """Unless it goes `for_good`, other balloons' ties to it wait for one of the same identity."""
        identity, row = balloon.identity, balloon.row
        del self._by_identity[identity], self._balloons[row]
        linked = self.found(self.ties.leave(identity))
        self.busy.pop(balloon.kind, None)
        balloon.leave()
        self.world.remove(balloon.physics)
        self.rows = np.delete(self.rows, row)
        for later in self._balloons[row:]:
            later.row -= 1
        for other in linked:
            if for_good:
                other.ties = tuple(tie for tie, _ in other.strings)
            else:
                other.refasten()
        if self.selected is balloon:
            self.selected = self._balloons[-1] if self._balloons else None
        self.revision, self.redrawn = self.revision + 1, True

    def remake(self, balloon: LiveBalloon, **changes: Any) -> LiveBalloon:
        """Swap a balloon for one that differs in these fields of its definition. The rest comes along."""
        definition, selected = replace(balloon.described(), **changes), self.selected
        if len(definition.form.skin.vertices) != len(balloon.form.skin.vertices):
            definition = self._tied_by_its_neck(definition)
        self.remove(balloon, for_good=False)
        made = self.add(definition)
        self.selected = made if selected is balloon else selected
        return made

    def _tied_by_its_neck(self, definition: BalloonDef) -> BalloonDef:
        """On another mesh, the numbers of its vertices would mean nothing."""
        for other in self.found(list(self.ties.strings)):
            other.ties = tuple(
                replace(tie, far=TieEnd(definition.identity))
                if isinstance(tie.far, TieEnd) and tie.far.balloon == definition.identity
                else tie
                for tie in other.ties
            )
        return replace(
            definition, hole=None, ties=tuple(replace(tie, vertex=None) for tie in definition.ties)
        )

    def copy(self, balloons: Sequence[LiveBalloon], by: Floats) -> list[LiveBalloon]:
        """With the ties among them, `by` m away."""
        identities = {one.identity: self.new_identity() for one in balloons}
        copies = [one.described().copied(identities, by) for one in balloons]
        return [self.add(definition) for definition in copies]

    def clear(self) -> None:
        while self._balloons:
            self.remove(self._balloons[-1])

    # Holding and picking

    def grip(
        self, balloons: Sequence[LiveBalloon], spring: Spring | None, turn_spring: Spring | None
    ) -> Grip:
        """Until it is aimed, the springs only damp."""
        return Grip(self, balloons, spring, turn_spring)

    def lead(self, rows: Indices, positions: Floats, rotations: Floats) -> None:
        """Draw held balloons to other poses than their `held_at`, until that is next set."""
        self.rows["hold_position"][rows], self.rows["hold_rotation"][rows] = positions, rotations
        self.world.move_holds(self.rows["hold"][rows], positions, rotations)
        self.aim_knots(rows)

    def pick(self, ray: Ray) -> Pick | None:
        """The nearest balloon along a ray."""
        state, nearest, distance = self.state, None, np.inf
        misses = across(ray, state.centers)
        rows = (np.einsum("ij,ij->i", misses, misses) < state.reaches**2).nonzero()[0]
        fronts = (state.centers[rows] - ray.origin) @ ray.direction - state.reaches[rows]
        for front, row in sorted(zip(fronts.tolist(), rows.tolist(), strict=True)):
            if front > distance:
                break
            balloon = self._balloons[row]
            hit = cast(ray, balloon.positions, balloon.physics.skin.faces)
            if hit and (way := norm(hit[0] - ray.origin)) < distance:
                nearest, distance = Pick(balloon, *hit), way
        return nearest

    # Time

    def step(self) -> None:
        """One tick of the world, with the forces, torques and winds that have been added since the last."""
        for kind in list(self.busy):
            kind.tick() if kind.busy else self.busy.pop(kind)
        rows, self.before = self.rows, self.state
        self._steer_letters()
        self.world.set_loads(rows["force"], rows["torque"], rows["wind"])
        rows["force"] = rows["torque"] = rows["wind"] = 0
        self.world.step()
        self._stepped_at = self.moves = self.moves + 1
        state = self.state
        for balloon in self.where(rows["conserves_gas"] & (abs(state.moles - rows["moles"]) > 1e-12)):
            balloon.follow_gas()
        if len(faced := rows["faced"].nonzero()[0]):
            eyes = state.centers[faced] + state.offsets[state.starts[faced] + rows["face"]["vertex"][faced]]
            face.advance(rows["face"], faced, eyes, state.rotations[faced])

    def _steer_letters(self) -> None:
        rows = (self.rows["sewn"] & (self.rows["hold"] > 0)).nonzero()[0]
        if len(rows):
            state, targets = self.state, self.rows["hold_position"][rows]
            turns = turn_back(state.rotations[rows] @ self.rows["hold_rotation"][rows].transpose(0, 2, 1))
            astray = np.hypot(*(targets - state.centers[rows])[:, :2].T)
            astray += np.sqrt(np.einsum("ij,ij->i", turns, turns)) * self.rows["usual_radius"][rows]
            targets[:, 2] += (2 * (astray - IN_PLACE)).clip(0, DETOUR)
            self.world.move_holds(self.rows["hold"][rows], targets)

    # Showing

    def arrays(self, blend: float = 1.0) -> BalloonArrays:
        """The balloons to draw, `blend` of the way from the tick before the last to the last."""
        state, rows, sizes = self.state, self.rows, self.sizes
        earlier = self._earlier(state)
        centers, earlier_sizes, offsets = state.centers, sizes, state.offsets
        if earlier.ids is state.ids:
            centers, offsets = earlier.centers, earlier.offsets
            earlier_sizes = self.sizes_in(earlier, slice(None), slice(None))
        elif len(sizes):  # Some have been removed since the step.
            kept = np.isin(earlier.ids, state.ids)
            centers, offsets = earlier.centers[kept], earlier.offsets[kept.repeat(np.diff(earlier.starts))]
        touches = rows["touches"] * (1, -1, 1)
        touches[..., 1] += self.world.time - (1 - blend) * TICK
        selected = np.zeros(len(rows), bool)
        if self.selected and len(rows) > 1 and not self.selected.ends:
            selected[self.selected.row] = True
        return BalloonArrays(
            appearances=self._current_appearances(state),
            centers=centers + (state.centers - centers) * blend,
            radii=(earlier_sizes + (sizes - earlier_sizes) * blend) * rows["usual_radius"],
            rotations=state.rotations,
            colours=rows["colour"].copy(),
            inflations=np.where(rows["sizing"]["per_scale"] > 0, state.scales, sizes),
            rest_scales=state.rest_scales,
            pressures=state.overpressures,
            warnings=rows["warning"].copy(),
            slacks=rows["slack"].copy(),
            funnels=self.funnels,
            selected=selected,
            touches=np.maximum(touches, 0),
            expressions=rows["face"]["expression"].copy(),
            revisions=state.revisions,
            starts=state.starts[:-1],
            vertices=state.offsets,
            earlier_vertices=offsets,
            blend=blend,
        )

    def view(self, balloon: LiveBalloon) -> BalloonView:
        return self.arrays()[balloon.row]

    def strings(self, blend: float = 1.0) -> StringArrays:
        state = self.state
        points, earlier = state.string_points, self._earlier(state)
        if len(points) and np.array_equal(earlier.string_ids, state.string_ids):
            points = earlier.string_points + (points - earlier.string_points) * blend
        return StringArrays(points.astype(np.float32), state.string_tied)

    def _earlier(self, state: WorldState) -> WorldState:
        """There is nothing to draw between if a balloon was added, or jumped, after the last step."""
        return self.before if self._stepped_at == self.moves else state

    def _current_appearances(self, state: WorldState) -> tuple[Appearance, ...]:
        shapes = self.rows["drawn_shape"]
        for balloon in self.where(shapes != state.shape_revisions):
            balloon.redraw()
        if self.redrawn:
            shapes[:], self.redrawn = state.shape_revisions, False
            self._appearances = tuple(balloon.appearance for balloon in self._balloons)
        return self._appearances
