"""All of a table's balloons as a value, for undo, cards and files. Taking one copies no array."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from operator import attrgetter

from balloon_app.scene.definition import BalloonDef, Posture
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.table import BalloonTable

# A change to these leaves it where it is.
_DRESS = ("colour", "look", "painted", "decoration", "held_at", "stem", "hours", "group")


class Definitions(Mapping[int, BalloonDef]):
    """By identity. A balloon's posture is read from the solver's state only when it is asked for."""

    def __init__(self, table: BalloonTable) -> None:
        identities = table.column("identity").tolist()
        self.unposed = dict(zip(identities, map(attrgetter("definition"), table), strict=True))
        self._rows, self._state = dict(zip(identities, range(len(table)), strict=True)), table.state

    def __getitem__(self, identity: int) -> BalloonDef:
        definition, row, state = self.unposed[identity], self._rows[identity], self._state
        points = state.offsets[state.starts[row] : state.starts[row + 1]]
        posture = Posture(state.centers[row], state.rotations[row], state.velocities[row])
        if KINDS[definition.kind].keeps_points:
            posture = posture._replace(points=points.astype(float))
        return replace(definition, posture=posture)

    def __iter__(self) -> Iterator[int]:
        return iter(self.unposed)

    def __len__(self) -> int:
        return len(self.unposed)

    def __eq__(self, other: object) -> bool:
        return self.unposed == (other.unposed if isinstance(other, Definitions) else other)


def restore_balloons(
    table: BalloonTable, definitions: Mapping[int, BalloonDef], afresh: bool = False
) -> None:
    """Unless `afresh`, what is still made as it was plays on undisturbed."""
    wanted = definitions.unposed if isinstance(definitions, Definitions) else definitions
    stale = [
        one for one in table if afresh or not _only_dressed_apart(one.definition, wanted.get(one.identity))
    ]
    for balloon in reversed(stale):
        table.remove(balloon, for_good=False)
    for identity, definition in wanted.items():
        if (live := table.find(identity)) is None:
            table.add(definitions[identity])
        elif live.definition is not definition:
            live.become(definition)


def _only_dressed_apart(now: BalloonDef, then: BalloonDef | None) -> bool:
    if now is then or then is None:
        return now is then
    if (now.stem or then.stem) and now.held_at != then.held_at:  # Its neighbours will not let it by.
        return False
    return replace(now, **{one: getattr(then, one) for one in _DRESS}) == then
