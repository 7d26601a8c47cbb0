"""Everything that a twister does: pump, twist, lock, untwist, and put the work down."""

import math

import numpy as np

from balloon_app.base.vectors import unit
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import COLOURS, Colour
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.events import EventKind
from balloon_app.scene.frame import TubeEnd
from balloon_app.scene.kinds.bubble import BubbleKind
from balloon_app.scene.looks import Look
from balloon_app.scene.tube import BALLOON_LENGTH, SHORTEST_BUBBLE, SHORTEST_LOOP, tube_of
from balloon_app.toy.features.twisting.guide import MOST_BALLOONS
from balloon_app.toy.features.twisting.rules import hands, splicing
from balloon_app.toy.features.twisting.rules.figure import Figure, Tip, tips_of
from balloon_app.toy.features.twisting.rules.folding import Fold
from balloon_app.toy.features.twisting.rules.footing import Footing
from balloon_app.toy.features.twisting.rules.lowering import Lowering
from balloon_app.toy.features.twisting.rules.pump import HandPump, TailHolder
from balloon_app.toy.features.twisting.rules.ties import EASE, Ties, point_on, tube_in
from balloon_app.toy.rules.room import Room

TWIST_SPIN = 45.0  # rad/s
END = 0.012  # m of unstretched tube, over which an end is seen to point somewhere
STRAIGHT = 0.6  # the cosine between two ends that can be untwisted
SQUEAK_TICKS = 14
RIGHTING_TICKS, SPRINGING_TICKS = 100, 220


class Workbench:
    """It has the bubbles whose identities are not in `aside`; or, if it `stands_aside`, those that are."""

    def __init__(self, room: Room, aside: set[int], stands_aside: bool = False) -> None:
        self.room, self._aside, self._stands_aside = room, aside, stands_aside
        self.figure = Figure()
        self.bubbles: dict[int, LiveBalloon] = {}
        self.ties = Ties(self.figure, self.bubbles)
        self.pump = HandPump(room)
        self.untwisted: list[LiveBalloon] = []  # the balloons that the pump can be put to
        self.fold: Fold | None = None
        self._parting: splicing.Parting | None = None
        self.holding = not stands_aside
        self._arranging = False  # in the last tick
        self.rise: float | None = None  # rad, at which a finished figure is held up
        self.bent: LiveBalloon | None = None  # by the player, for whom the hands keep still
        self.waiting = 0  # ticks for which a new balloon is only borne up, while the last figure makes way
        self._springing = 0  # ticks for which the hands still let it spring back from that
        self._setting_down: int | None = None  # ticks before the lowering
        self._lowering: Lowering | None = None
        self._hands, self._tail = hands.Hands(room.balloons), TailHolder()
        self._handled: object = None  # how the bubbles' rubber was last set
        self._whipping: list[tuple[LiveBalloon, BubbleKind]] = []  # long ones with a tail, while it is loose
        self._dressed: object = None  # when their dress was last shared
        self._footings: list[Footing] = []
        self._squeak: tuple[LiveBalloon, int] | None = None  # and the ticks that are left

    def arrange(self, figure: Figure) -> None:
        """Tie the room's bubbles as the figure says. Any that it does not name lie loose."""
        if self.fold:
            self.fold.finish()
        self._stop_lowering()
        self.bubbles, self.fold = {one.identity: one for one in self._in_the_room()}, None
        figure = figure.among(self.bubbles)
        for loose in [bubble for bubble in self.bubbles if bubble not in figure.bubbles]:
            figure = figure.with_balloon(loose)
        self.ties.release()
        self.figure, self.ties = figure, Ties(figure, self.bubbles)
        while self._footings:
            self._footings.pop().release()
        for group in figure.groups:
            members = tuple(self.bubbles[one] for one in group)
            self._footings.append(Footing(self.room.balloons, members))
            for bubble in members:
                bubble.set_ends(self._ends(bubble))
                bubble.group = group[0]
        whole = [strand[0] for strand in figure.strands if not strand[1:] and self.is_whole(strand)]
        self.untwisted = self.room.balloons.found(whole)
        self.pump.attach(self.untwisted[-1] if whole else None)

    @property
    def settled(self) -> Figure:
        """The figure, without a lock that is still being folded."""
        return self.fold.before if self.fold else self.figure

    def take_stock(self) -> None:
        """A pin, or anything else, may have made or removed bubbles."""
        if self._in_the_room() != list(self.bubbles.values()):
            self.arrange(self.settled)

    def is_whole(self, strand: list[int]) -> bool:
        """Whether none of this balloon has been popped."""
        length = sum(tube_in(self.bubbles[one]).length for one in strand)
        return math.isclose(length, BALLOON_LENGTH, rel_tol=1e-3)

    def is_tail(self, tip: Tip) -> bool:
        """The far end of a balloon has no twist or knot to lock by."""
        return tip.end == 1 and tube_in(self.bubbles[tip.bubble]).tail

    def pick_up(self) -> None:
        self._stop_lowering()
        self.holding, self._setting_down = True, None
        for bubble in self.bubbles.values():
            bubble.held_at = None

    def put_down(self) -> None:
        """On its feet, if it has any."""
        ticks = RIGHTING_TICKS * (not self.holding)
        self.pick_up()
        self._setting_down = ticks

    @property
    def going_down(self) -> bool:
        return self._setting_down is not None or self._lowering is not None

    def carry(self, groups: list[list[int]], spot: Floats | None = None) -> None:
        """Stand these on the floor, as they are."""
        self.let_go()
        self._lowering = Lowering(self.room.balloons, list(map(self.room.balloons.found, groups)), spot)

    def let_go(self) -> None:
        self._stop_lowering()
        self.holding, self._setting_down = False, None

    @property
    def has_room(self) -> bool:
        """For one more balloon."""
        return len(self.figure.groups) < MOST_BALLOONS and self.room.balloons.has_room()

    def add_balloon(self, look: Look, colour: Colour | None = None) -> None:
        """A flat one, beneath the rest."""
        if not self.has_room:
            return
        used = {bubble.colour for bubble in self.bubbles.values()}
        colour = colour or max(reversed(COLOURS.values()), key=lambda one: one not in used)
        form = splicing.bubble_form(BALLOON_LENGTH, tail=True)
        place = hands.free_place(self.room.balloons)
        new = BalloonDef(
            form=form, kind="bubble", look=look, colour=colour, inflation=tube_of(form.skin).empty
        )
        self.room.events.append(self.room.balloons.add(new.at(place)).event(EventKind.APPEAR))
        self.take_stock()
        self.pick_up()

    def twisting_range(self, bubble: LiveBalloon) -> tuple[float, float]:
        """The stations between which it can be twisted. There are none if the second is the less."""
        return SHORTEST_BUBBLE, tube_in(bubble).bulge(bubble.physics.moles) - SHORTEST_BUBBLE

    def parting(self, bubble: LiveBalloon, station: float) -> splicing.Parting:
        """For a twist as near here as it can be."""
        first, last = self.twisting_range(bubble)
        station = min(max(station, first), last)
        if not (self._parting and self._parting.serves(bubble, station)):
            self._parting = splicing.Parting(bubble, station)
        return self._parting

    def would_burst(self, bubble: LiveBalloon, station: float) -> bool:
        """Whether a twist here would leave more gas than the two parts can bear."""
        first, last = self.twisting_range(bubble)
        return first <= last and self.parting(bubble, station).bursts

    def twist(self, bubble: LiveBalloon, station: float) -> Tip | None:
        """Part a bubble in two, as near here as it can be."""
        first, last = self.twisting_range(bubble)
        crowded = not self.room.balloons.has_room()
        if self.fold or self.pump.working or crowded:
            return None
        if last < first or station > last + SHORTEST_BUBBLE:
            if bubble is not self.pump.balloon:
                self.room.tell("There is too little air there to twist a bubble")
            return None
        front, back = splicing.parted(self.room, self.parting(bubble, station))
        if isinstance(back.kind, BubbleKind) and back.kind.strained:
            self.room.tell("That is tight: its air cannot reach a tail. Another twist may burst it")
        spin = np.cross(TWIST_SPIN * front.rotation[:, 0], front.positions - front.center)
        front.place(front.positions, front.physics.velocities + spin)
        self._rework(self.figure.twisted(bubble.identity, front.identity, back.identity), front)
        return Tip(back.identity, 0)

    def lock(self, first: Tip, second: Tip) -> None:
        """The first fold of a figure goes up, as ears do, and the rest go down."""
        before = self.figure
        if self.fold or not {first.bubble, second.bubble} <= self.bubbles.keys():
            return
        if self.is_tail(first) or self.is_tail(second):
            return
        first, second = before.in_order(first, second)
        path = before.path(first, second)
        lengths = [tube_in(self.bubbles[tip.bubble]).length for tip in path or ()]
        if path is not None and len(path) < 2 and sum(lengths) < SHORTEST_LOOP:
            self.room.tell("That bubble is too short to bend into a loop")
            return
        group = self.room.balloons.group_of(self.bubbles[first.bubble])
        upward = not any(before.joint_of(Tip(one.identity, 0))[1:] for one in group)
        self.pick_up()
        self.ties.loosen()
        self.fold = Fold(before, self.bubbles, first, second, upward)
        self.figure = before.locked(first, second)

    def untwist(self, tip: Tip) -> None:
        """Undo the last lock of a joint or, if it has none, let its two bubbles be one again."""
        if self.fold or tip.bubble not in self.bubbles:
            return
        if len(tips_of(joint := self.figure.joint_of(tip))) < 2:
            return
        if joint[1:]:
            self._rework(self.figure.unlocked(tip), self.bubbles[tip.bubble])
            return
        front, back = (self.bubbles[end.bubble] for end in joint[0])
        if (
            unit(front.positions[-1] - point_on(front, tube_in(front).length - END))
            @ unit(point_on(back, END) - back.positions[0])
            < STRAIGHT
        ):
            if joint in self.figure.limbs:
                self.untwist(joint[0][0].opposite)
            else:
                self.room.tell("These two are folded. Click their lock to take it off first")
            return  # They are folded, and would pass through each other.
        whole = splicing.merged(self.room, front, back)
        self._rework(self.figure.untwisted(joint[0], whole.identity), whole)

    def tick(self) -> None:
        self.take_stock()
        self._share_dress()
        if self.room.balloons.column("hold")[self._are_bubbles()].any():
            self.let_go()
        self.pump.tick()
        self._go_on_folding()
        self._go_on_setting_down()
        self.ties.age += 1
        self._springing = SPRINGING_TICKS if self.bent else max(self._springing - 1, 0)
        self.waiting = max(self.waiting - 1, 0)
        waiting = self.pump.balloon if self.waiting else None
        arranging = self.holding or self.fold is not None
        if arranging:
            self.ties.tighten()
            folding = [tip.bubble for tip in self.fold.path] if self.fold else []
            figure = self.fold.before if self.fold and folding else self.figure
            self._hands.hold(figure, self.bubbles, hands.Handling(folding, self.rise, self.bent or waiting))
        else:
            self._hands.let_go()
            self.ties.grip(EASE if self._arranging else 0.0)  # Otherwise each undo would loosen it more.
        self._arranging = arranging
        for footing in self._footings:
            footing.release() if arranging or self._lowering else footing.tick()
        self._tail.hold(self.pump.balloon if self.holding and self.pump.working and not self.bent else None)
        if self._handled != (handled := (self.ties, arranging, self._springing > 0)):
            self._handled, self._whipping = handled, []
            for bubble in self.bubbles.values():
                assert isinstance(bubble.kind, BubbleKind)
                bubble.kind.hold(arranging, self._springing > 0)
                self._whipping += [(bubble, bubble.kind)] * bubble.kind.whips
        for bubble, kind in self._whipping:
            if not self.room.balloons.state.asleep[bubble.row]:
                kind.damp_tail()
        if self._squeak:
            bubble, left = self._squeak
            self.room.events.append(bubble.event(EventKind.RUB, 1 - 0.5 * left / SQUEAK_TICKS))
            self._squeak = (bubble, left - 1) if left else None

    def _rework(self, figure: Figure, squeaking: LiveBalloon) -> None:
        self.arrange(figure)
        self.pick_up()
        self._squeak = squeaking, SQUEAK_TICKS

    def _go_on_folding(self) -> None:
        fold = self.fold
        if fold and fold.over:
            self.fold, met = None, fold.finish()
            if not met:
                self.room.tell("Those two twists do not reach")
            self.arrange(self.figure if met else fold.before)
            bubble = self.bubbles[fold.tips[0].bubble]
            self.room.events.append(bubble.event(EventKind.TIE if met else EventKind.SNIP))
            self._squeak = (bubble, SQUEAK_TICKS) if met else None
        elif fold:
            fold.tick()

    def _go_on_setting_down(self) -> None:
        if self._setting_down is not None and not self.fold:
            self._setting_down -= 1
            if self._setting_down < 0:
                self.carry(self.figure.groups)
        if self._lowering:
            self._lowering.tick()
            if self._lowering.over:
                self._stop_lowering()

    def _stop_lowering(self) -> None:
        if self._lowering:
            self._lowering.release()
        self._lowering = None

    def _ends(self, bubble: LiveBalloon) -> tuple[TubeEnd, ...]:
        """A tail's own end is smooth."""
        start, end = Tip(bubble.identity, 0), Tip(bubble.identity, 1)
        knotted = (start,) in self.figure.joint_of(start)
        ends = TubeEnd(0 if knotted else self.ties.vertices[start], knotted), TubeEnd(self.ties.vertices[end])
        return ends[:1] if tube_in(bubble).tail else ends

    def _share_dress(self) -> None:
        """The bubbles of one balloon take the colour, look and gas that are chosen for any of them."""
        balloons, chosen = self.room.balloons, self.room.selected
        if chosen and self._dressed != (chosen, chosen.colour, chosen.look, chosen.helium):
            self._dressed = chosen, chosen.colour, chosen.look, chosen.helium
            for strand in self.figure.strands:
                for bubble in balloons.found(strand) if chosen.identity in strand else ():
                    bubble.change(colour=chosen.colour, look=chosen.look, helium=chosen.helium)

    def _are_bubbles(self) -> np.ndarray:
        rows = self.room.balloons.rows
        aside = (rows["identity"][:, None] == list(self._aside)).any(axis=1) if self._aside else False
        return (rows["kind"] == BubbleKind.name) & (aside == self._stands_aside)

    def _in_the_room(self) -> list[LiveBalloon]:
        return self.room.balloons.where(self._are_bubbles())
