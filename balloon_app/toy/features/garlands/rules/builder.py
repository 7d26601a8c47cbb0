"""Keeps the room's balloons in step with the design, and blows them up one after another."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.tick import TICK
from balloon_app.mesh.geometry import Floats, Indices
from balloon_app.physics.spring import Spring
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.definition import MAX_BALLOONS, BalloonDef, Pose, TieDef, TieEnd
from balloon_app.scene.events import EventKind
from balloon_app.toy.features.garlands.choices import Designing
from balloon_app.toy.features.garlands.design import MOST_PIECES, Design, Piece
from balloon_app.toy.features.garlands.palettes import swatch_of
from balloon_app.toy.features.garlands.rules import crowding, personal, plans
from balloon_app.toy.features.garlands.rules.clusters import FIRST_TUCKED, TOO_MANY
from balloon_app.toy.features.garlands.rules.plans import plan_of, weight_name
from balloon_app.toy.features.garlands.rules.stage import Stage
from balloon_app.toy.features.garlands.rules.sway import Sway
from balloon_app.toy.features.garlands.rules.weights import Weights, foot_of
from balloon_app.toy.rules.frame import Scenery
from balloon_app.toy.rules.room import FeatureRules, Room

BLOWING_SECONDS = 0.9  # from a piece's first balloon to its last...
BLOWING_RATES = (0.5, 5.0)  # ...within these many in a tick
FIRST_BREATH = 0.55  # of its size, at which a balloon appears
NEAR = 0.3  # of its width: a balloon that has no further to go is drawn there, and not blown up again
RIBBON_DRAG = Spring(0.0, 1.5)  # The solver's strings feel no air, so a swing would go on for minutes.
FACING = Spring((0, 9.0, 0), (1.5, 5.0, 1.5))  # turns a bouquet's foil to show its face
HEARD_EVERY = 5  # ticks


class Rows(NamedTuple):
    """A piece's held balloons: where they are in the table and along the line, and their poses."""

    rows: Indices
    along: Floats
    positions: Floats
    rotations: Floats


class Builder(FeatureRules):
    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self.design = Design()
        self.weights, self.stage = Weights(room), Stage(room)
        self.dragged: int | None = None  # the number of a piece whose balloons are following its handles
        self._sways: dict[int, Sway] = {}
        self._rows: dict[int, tuple[object, Rows]] = {}
        self._counted = -1  # the table's revision, when it was last looked at for balloons that have gone
        self._breath, self._ticks, self._batch = 0.0, 0, 0

    # Changing the design

    def restore(self, design: Design, weights: dict[str, tuple[float, float, float]]) -> None:
        """Before its balloons are put back. A weight whose balloons stay where they are stays too."""
        staying = {piece.members for piece in self.design.pieces}
        moved = {weight_name(piece) for piece in design.pieces if piece.members not in staying}
        weights = {name: place for name, place in weights.items() if name in moved}
        self.design, self.dragged = design, None
        self._sways.clear()
        self.stage.follow(design)
        self.weights.follow(design, weights)

    def put(self, piece: Piece, afresh: bool = False, recolouring: bool = False) -> Piece:
        """Add it, in place of any of its number. Raises UserError, with nothing changed, if it cannot be.

        Unless `afresh`, balloons that suit it stay. Unless `recolouring`, so does a colour given in play.
        """
        room, design = self.room, self.design
        if not room.has_bare_wall:
            raise UserError("this scene has no bare wall to decorate")
        if (old := design.piece(piece.number)) is None:
            if len(design.pieces) == MOST_PIECES:
                raise UserError(f"a scene holds no more than {MOST_PIECES} pieces")
            piece = replace(
                piece, number=max((one.number for one in design.pieces), default=0) + 1, members=(), due=()
            )
        plans.check(piece, design.metric)
        own = dict(old.members) if old else {}
        others = [
            member.definition for one in design.pieces if one is not old for member in self._coming(one)
        ]
        if old and plans.laid_out_alike(old, piece):  # A new colour or weight moves nothing.
            there = {*own, *old.due}
            members = {key: one for key, one in plan_of(piece).members.items() if key in there}
        else:
            piece, members = crowding.fitted_in(piece, room.balloons, set(own.values()), others)
        plans.check(piece, design.metric)
        plans.check_together(design.with_piece(piece).pieces)
        if len(room.balloons) - len(own) + len(others) + len(members) > MAX_BALLOONS:
            raise UserError(TOO_MANY)
        if not members:
            raise UserError(f"there is no room left there for that {piece.kind}")
        self.stage.clear()
        kept = self._keep(old, piece, members, recolouring) if old and not afresh else {}
        heirs = self._heirs(old, piece, members, kept) if old else {}
        kept = {key: identity for key, identity in kept.items() if key not in heirs}
        for balloon in reversed(room.balloons.found(own[key] for key in own if key not in kept)):
            room.balloons.remove(balloon)
        due = [key for key in members if key not in kept]
        due.sort(key=lambda key: key not in heirs or piece.floats)
        piece = replace(piece, members=tuple(kept.items()), due=tuple(due))
        self.design, self._batch = design.with_piece(piece), len(piece.due)
        self._sways.pop(piece.number, None)
        self.stage.follow(self.design)
        self.weights.follow(
            self.design, {} if kept or piece.kind != "bouquet" else {weight_name(piece): foot_of(piece)}
        )
        if piece.floats or heirs:  # Those that float hang on one another, so they come together.
            self._blow_up(piece, len(due if piece.floats else heirs), heirs)
        return piece

    def _heirs(
        self, old: Piece, piece: Piece, members: dict[int, plans.Member], kept: dict[int, int]
    ) -> dict[int, BalloonDef]:
        """Its personal balloons that cannot stay as they are, each by the key that it is to have."""
        before, found = plan_of(old).members, {key: self.room.balloons.find(at) for key, at in old.members}
        own = {
            key: balloon.described()
            for key, balloon in found.items()
            if balloon and key in before and personal.is_personal(balloon.definition, before[key].definition)
        }
        leaving = {key: one for key, one in own.items() if key not in kept}
        resized = {one.key for one in piece.changes if one.inches}
        return personal.heirs(leaving, members, own.keys() & kept, resized)

    def _coming(self, piece: Piece) -> list[plans.Member]:
        members = plan_of(piece).members if piece.due else {}
        return [members[key] for key in piece.due if key in members]

    def _keep(
        self, old: Piece, piece: Piece, members: dict[int, plans.Member], recolouring: bool
    ) -> dict[int, int]:
        """Bring over those of its balloons that can be what the new plan wants. Returns them by key."""
        balloons, before, kept = self.room.balloons, plan_of(old).members, {}
        for key, identity in old.members:
            balloon = balloons.find(identity)
            if balloon is None or key not in members or key not in before:
                continue
            was, wanted = before[key].definition, members[key].definition
            moved = np.subtract(wanted.posture.center, was.posture.center)
            unmoved = np.abs(moved).max() < 1e-9 and (was.form, was.ties) == (wanted.form, wanted.ties)
            if piece.floats and not unmoved:
                return {}
            if not unmoved or piece.number == self.dragged:
                way = np.linalg.norm(balloon.center - np.asarray(wanted.posture.center))
                if balloon.form != wanted.form or way > NEAR * wanted.form.width:
                    continue
                balloon.change(held_at=wanted.held_at, stem=wanted.stem, inflation=wanted.inflation)
            if recolouring or _dress(was) != _dress(wanted):
                balloon.change(colour=wanted.colour, look=wanted.look)
            kept[key] = identity
        return kept if not piece.floats or len(kept) == len(members) else {}

    def remove(self, number: int) -> None:
        if piece := self.design.piece(number):
            for balloon in reversed(self.balloons_of(piece)):
                self.room.balloons.remove(balloon)
            self.change(self.design.without(number))

    def change(self, design: Design) -> None:
        """To one whose pieces need no building."""
        self.design = design
        self.stage.follow(design)
        self.weights.follow(design, {})
        for piece in design.pieces:
            for balloon in self.balloons_of(piece) if piece.floats else ():
                balloon.change(hours=design.hours)

    def as_it_is(self, piece: Piece) -> Piece:
        """With the colours and finishes that its balloons have been given in play."""
        members = plan_of(piece).members
        for key, identity in piece.members:
            balloon = self.room.balloons.find(identity)
            if (
                balloon
                and key in members
                and (balloon.colour, balloon.look) != _dress(members[key].definition)
            ):
                piece = piece.changed(key, swatch=swatch_of(balloon.colour, balloon.look))
        return piece

    # Finding its balloons

    def balloons_of(self, piece: Piece) -> list[LiveBalloon]:
        return self.room.balloons.found(identity for _, identity in piece.members)

    def place_of(self, balloon: LiveBalloon) -> tuple[Piece, int] | None:
        """Its piece and its key."""
        places = (
            (piece, key)
            for piece in self.design.pieces
            for key, own in piece.members
            if own == balloon.identity
        )
        return next(places, None)

    @property
    def clicked(self) -> LiveBalloon | None:
        """The one that the Garland tool is changing, until it goes or another is touched."""
        chosen = self.room.options[Designing]
        if chosen.key is None or (piece := self.design.piece(chosen.number)) is None:
            return None
        balloon = self.room.balloons.find(dict(piece.members).get(chosen.key))
        return balloon if balloon is self.room.selected else None

    def select(self, number: int, key: int) -> None:
        """A balloon of a piece, which is blown up now if it was still to be."""
        if (piece := self.design.piece(number)) and key in piece.due:
            self._blow_up(piece, len(piece.due))
        if piece := self.design.piece(number):
            self.room.selected = self.room.balloons.find(dict(piece.members).get(key))

    @staticmethod
    def length_of(piece: Piece) -> float:
        """Of its line, in m."""
        return plans.line_of(piece).length

    def rows_of(self, piece: Piece) -> Rows:
        balloons = self.room.balloons
        known = self._rows.get(piece.number)
        if known is None or known[0] != (balloons.revision, id(piece)):
            members = plan_of(piece).members
            found = [(balloons.find(identity), members.get(key)) for key, identity in piece.members]
            held = [
                (one.row, member.along, one.held_at)
                for one, member in found
                if one and one.held_at and member
            ]
            poses: list[Pose] = [pose for _, _, pose in held]
            known = self._rows[piece.number] = (
                (balloons.revision, id(piece)),
                Rows(
                    np.array([row for row, _, _ in held], np.int64),
                    np.array([along for _, along, _ in held]),
                    np.reshape([pose.position for pose in poses], (-1, 3)),
                    np.reshape([pose.axes for pose in poses], (-1, 3, 3)),
                ),
            )
        return known[1]

    @property
    def fixtures(self) -> list[int]:
        return [identity for piece in self.design.pieces for _, identity in piece.members]

    @property
    def blowing(self) -> bool:
        return any(piece.due for piece in self.design.pieces)

    # Time

    def tick(self) -> None:
        balloons = self.room.balloons
        self._ticks += 1
        if self._counted != balloons.revision:
            self._counted = balloons.revision
            self._notice_losses()
            self._steady_floaters()
        if waiting := next((piece for piece in self.design.pieces if piece.due), None):
            rate = max(self._batch, len(waiting.due)) * TICK / BLOWING_SECONDS
            self._breath += min(max(rate, BLOWING_RATES[0]), BLOWING_RATES[1])
            count, self._breath = divmod(self._breath, 1)
            self._blow_up(waiting, len(waiting.due) if waiting.floats else int(count))
        if self._sways or balloons.column("wind").any():
            self._sway()
        self.stage.tick(self.design)

    def _blow_up(self, piece: Piece, count: int, heirs: Mapping[int, BalloonDef] | None = None) -> None:
        room, members, identities = self.room, plan_of(piece).members, dict(piece.members)
        selected = room.selected
        for key in piece.due[:count]:
            if key not in members or not room.balloons.has_room():
                continue
            wanted = members[key].definition
            wanted = personal.in_place_of(wanted, heirs[key]) if heirs and key in heirs else wanted
            ties = _tied(wanted, identities)
            first = (
                FIRST_BREATH * wanted.inflation
                if wanted.form.pear and not wanted.helium
                else wanted.inflation
            )
            hours = self.design.hours * wanted.helium
            balloon = room.balloons.add(replace(wanted, inflation=first, ties=ties, hours=hours))
            balloon.inflation = wanted.inflation
            balloon.blow_up()
            identities[key] = balloon.identity
            if key == piece.due[0] and (piece.floats or self._ticks % HEARD_EVERY == 0):
                room.events.append(balloon.event(EventKind.APPEAR, 0.5))
        room.selected = selected if selected in room.balloons else None
        piece = replace(piece, members=tuple(identities.items()), due=piece.due[count:])
        self.design = self.design.with_piece(piece)
        if not (piece.members or piece.due):  # The room had filled up before its turn came.
            self.remove(piece.number)

    def _notice_losses(self) -> None:
        """One that has burst, been let go or been taken away stays away, and its neighbours close the gap."""
        balloons = self.room.balloons
        there = set(balloons.column("identity")[~balloons.column("open")].tolist())
        for piece in self.design.pieces:
            if not (lost := [key for key, identity in piece.members if identity not in there]):
                continue
            plan = plan_of(piece)
            piece = replace(piece, members=tuple(pair for pair in piece.members if pair[1] in there))
            for key in lost:
                piece = piece.changed(key, removed=True)
            self.design = self.design.with_piece(piece)
            if not (piece.members or piece.due):
                self.remove(piece.number)
            elif piece.kind == "pearls":
                self._rethread(piece)
            elif not piece.floats:
                holes = [plan.members[key].definition for key in lost if key in plan.members]
                crowding.close_gaps(balloons, self.rows_of(piece).rows, holes)
                self._drop_unsupported(piece)

    def _drop_unsupported(self, piece: Piece) -> None:
        balloons, rows = self.room.balloons, self.rows_of(piece).rows
        tucked = [identity for key, identity in piece.members if key >= FIRST_TUCKED]
        loose = crowding.unsupported(balloons, rows, np.isin(balloons.column("identity")[rows], tucked))
        keys = {identity: key for key, identity in piece.members}
        for balloon in (balloons[row] for row in loose.tolist()):
            balloon.held_at, piece = None, piece.changed(keys.pop(balloon.identity), removed=True)
        piece = replace(piece, members=tuple((key, identity) for identity, key in keys.items()))
        self.design = self.design.with_piece(piece)
        if not (piece.members or piece.due):
            self.remove(piece.number)

    def _steady_floaters(self) -> None:
        """Those that are new, or have been made anew."""
        for piece in self.design.pieces:
            for balloon in self.balloons_of(piece) if piece.floats else ():
                if not balloon.physics.holds:
                    turning = RIBBON_DRAG if balloon.form.pear else FACING
                    balloon.physics.hold(
                        None, np.eye(3), spring=RIBBON_DRAG, turn_spring=turning, carries_weight=False
                    )

    def _rethread(self, piece: Piece) -> None:
        """The line does not break where a pearl has gone."""
        members, identities = plan_of(piece).members, dict(piece.members)
        for key, identity in piece.members:
            if key in members and (balloon := self.room.balloons.find(identity)):
                balloon.ties = _tied(members[key].definition, identities)

    def _sway(self) -> None:
        balloons = self.room.balloons
        for piece in self.design.pieces:
            rows, along, positions, rotations = self.rows_of(piece)
            if piece.number == self.dragged or not len(rows):
                self._sways.pop(piece.number, None)
            elif piece.number in self._sways or balloons.column("wind")[rows].any():
                if piece.number not in self._sways:
                    self._sways[piece.number] = Sway(piece.kind, plan_of(piece).line.length)
                ways = self._sways[piece.number].tick(balloons, rows, along)
                balloons.lead(rows, positions if ways is None else positions + ways, rotations)
                if ways is None:
                    del self._sways[piece.number]

    def dress(self, scenery: Scenery) -> Scenery:
        return self.stage.dress(scenery, self.design, self.weights.views())

    def release(self) -> None:
        self.restore(Design(), {})
        self.stage.close()


def _dress(definition: BalloonDef) -> tuple[object, object]:
    return definition.colour, definition.look


def _tied(planned: BalloonDef, identities: dict[int, int]) -> tuple[TieDef, ...]:
    """Its ties, with identities in place of keys."""
    return tuple(
        replace(tie, far=TieEnd(identities[tie.far.balloon])) if isinstance(tie.far, TieEnd) else tie
        for tie in planned.ties
        if not isinstance(tie.far, TieEnd) or tie.far.balloon in identities
    )
