"""A scene as a value, and undo and redo by such snapshots."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from balloon_app.base.registry import collect
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.snapshot import Definitions, restore_balloons
from balloon_app.toy.rules.room import GRACE
from balloon_app.toy.rules.scene import Part, SceneRules

PARTS: dict[str, type[Part]] = collect("PART", "toy.features.*.saved")
MOST_STEPS = 200
MOST_KEPT_BALLOONS = 20_000  # in all steps together
SAME_GESTURE = 40  # ticks: marks with one cause that come faster than this are one step


@dataclass(frozen=True)
class Snapshot:
    """Two are equal if the same has been made, however it happens to lie."""

    balloons: Mapping[int, BalloonDef]  # by identity
    parts: dict[str, Part]
    selected: int | None = field(compare=False)


def take_snapshot(rules: SceneRules) -> Snapshot:
    parts = {name: part for name, kind in PARTS.items() if (part := kind.take(rules))}
    selected = rules.room.selected
    return Snapshot(Definitions(rules.room.balloons), parts, selected.identity if selected else None)


def restore(rules: SceneRules, snapshot: Snapshot, afresh: bool = False) -> None:
    """Unless `afresh`, what is still made as it was plays on undisturbed."""
    balloons = rules.room.balloons
    afresh |= any(
        kind.binds_balloons and kind.take(rules) != snapshot.parts.get(name) for name, kind in PARTS.items()
    )

    def put_parts(first: bool) -> None:
        for name, kind in PARTS.items():
            if kind.comes_first == first and (afresh or kind.take(rules) != snapshot.parts.get(name)):
                kind.put(rules, snapshot.parts.get(name))

    put_parts(first=True)
    restore_balloons(balloons, snapshot.balloons, afresh)
    put_parts(first=False)
    balloons.selected = balloons.find(snapshot.selected) or balloons.selected


class History:
    """The scene is marked before whatever may change it. Marks with no change between them count as one."""

    def __init__(self, rules: SceneRules) -> None:
        self._rules = rules
        self._past: deque[Snapshot] = deque(maxlen=MOST_STEPS)
        self._future: list[Snapshot] = []
        self._landed: Snapshot | None = None  # where the last undo or redo left the scene
        self._cause: object = None
        self._marked_at = -1  # tick

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def mark(self, tick: int, cause: object = None) -> None:
        self._amend_if_untouched()
        since, self._marked_at = tick - self._marked_at, tick
        cause, self._cause = self._cause, cause
        if since == 0 or (cause is not None and cause == self._cause and since < SAME_GESTURE):
            return
        now = take_snapshot(self._rules)
        if now != self._landed:
            self._future.clear()
        if self._past and self._past[-1] == now:
            self._past.pop()
        self._past.append(now)
        while len(self._past) > 1 and sum(len(step.balloons) for step in self._past) > MOST_KEPT_BALLOONS:
            self._past.popleft()

    def tick(self, tick: int) -> None:
        """A mark may change nothing, so only later is it known whether there is still anything to redo."""
        looks = self._future and self._marked_at >= 0 and tick - self._marked_at in (0, SAME_GESTURE)
        if looks and take_snapshot(self._rules) != self._landed:
            self._future.clear()

    def undo(self) -> bool:
        """Returns whether there was anything to undo."""
        self._amend_if_untouched()
        now = take_snapshot(self._rules)
        while self._past and self._past[-1] == now:
            self._past.pop()
        if not self._past:
            return False
        self._future = [*(self._future if now == self._landed else ()), now]
        self._go_to(self._past.pop())
        return True

    def redo(self) -> bool:
        self._amend_if_untouched()
        now = take_snapshot(self._rules)
        if now != self._landed:  # Something else has been done since.
            self._future.clear()
        if not self._future:
            return False
        self._past.append(now)
        self._go_to(self._future.pop())
        return True

    def amend(self) -> None:
        """What has changed since the last undo or redo is part of it."""
        self._landed = take_snapshot(self._rules)

    def _amend_if_untouched(self) -> None:
        """The scene may have gone on by itself, as a garland that was half blown up does."""
        if self._future and self._marked_at < 0:
            self.amend()

    def _go_to(self, snapshot: Snapshot) -> None:
        restore(self._rules, snapshot)
        self._rules.room.grace = GRACE
        self._landed, self._cause, self._marked_at = take_snapshot(self._rules), None, -1
