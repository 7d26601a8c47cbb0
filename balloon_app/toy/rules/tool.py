"""What a tool is: how it is offered to the player, what a press does, and the signs that show where."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from balloon_app.base.vectors import Ray, Vector, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.spring import Spring
from balloon_app.scene.needs import Need
from balloon_app.toy.rules.command import Action, Edit
from balloon_app.toy.rules.frame import PointerView
from balloon_app.toy.rules.options import PictureOption, TextOption

if TYPE_CHECKING:
    from balloon_app.scene.balloon import LiveBalloon
    from balloon_app.scene.table import Grip
    from balloon_app.toy.rules.room import Room


@dataclass(frozen=True)
class RingSign:
    """A white circle that faces the viewer."""

    opacity: float
    pixels: float | None = None  # of radius; None for the radius that the press shows


@dataclass(frozen=True)
class RodSign:
    """A line with round ends, which is a ball if they coincide. Its axes are the view's: right, up, back."""

    start: Vector  # m from where the press acts
    end: Vector
    radii: tuple[float, float]  # m
    colour: tuple[float, float, float, float]  # sRGB and opacity


@dataclass(frozen=True)
class BreezeSign:
    """Wisps that blow the way that the press points."""


@dataclass(frozen=True)
class HandSign:
    """A gloved hand, whose fingertip is at the far side of the ball that the press shows."""

    pinching: bool = False  # Its finger and thumb meet at that ball's middle instead.


@dataclass(frozen=True)
class FanSign:
    """A fan that faces the way that the press points."""


Sign = RingSign | RodSign | BreezeSign | HandSign | FanSign


class ToolPress:
    """From button down to button up."""

    def __init__(self, room: Room, tool: str, focus: Floats) -> None:
        self.room, self.tool, self.focus = room, tool, focus
        self.pointer: PointerView | None = None
        self.ticks = 0
        self._grip: Grip | None = None

    def act(self, ray: Ray) -> None:
        """On every tick of the press."""
        raise NotImplementedError

    def lift(self) -> None:
        """The button comes up."""

    def end(self) -> None:
        self.lift()
        self._let_go()

    def _carry(self, balloons: Sequence[LiveBalloon], spring: Spring | None, spin_damping: float) -> Grip:
        """Carry these until the press ends or takes others. `spin_damping` is in 1/s."""
        self._let_go()
        self._grip = self.room.balloons.grip(balloons, spring, Spring(0, spin_damping))
        return self._grip

    def _let_go(self) -> None:
        if self._grip:
            self._grip.release()
        self._grip = None

    def _show(self, position: Floats, direction: Floats, radius: float) -> None:
        """Draw the tool's signs here."""
        self.pointer = PointerView(self.tool, as_vector(position), as_vector(direction), radius)


@dataclass(frozen=True)
class Tool:
    name: str  # in commands, and under [keys] in the settings
    label: str  # on the toolbar and in the help
    order: float  # on the toolbar
    key: str
    icon: str  # also the cursor; see ui/icons.py
    tip: str  # beside its button
    press: type[ToolPress]
    hint: str = ""  # shown while it is in hand, until it has been tried
    hint_suits: Callable[[Any], bool] = lambda status: True  # given what `status` returns
    later_hint: str = ""  # and then this, for a while
    signs: tuple[Sign, ...] = ()
    need: Need | None = None  # A press on a balloon that cannot meet this says why.
    needs_balloon: bool = True  # A press beside every balloon turns the view instead.
    always_cursor: bool = False  # Otherwise the cursor is an arrow beside the balloons.
    traces: bool = False  # It follows the pointer's whole path, even through a slow frame.
    door: str = ""  # "make" puts it behind the Make button; any other name keeps it off both toolbars
    under: str = ""  # the tool whose button stands for this one too
    feels: Literal["", "ticklish", "painful", "frightening"] = ""  # to a balloon with a face
    rough: bool = False  # Whatever is holding a figure up lets go for it.
    # The rest hold while it is in hand.
    guides: Callable[[Room, Ray, ToolPress | None], Floats] | None = None  # strokes, given the pointer
    each_tick: Callable[[Room], None] | None = None
    text_option: type[TextOption] | None = None  # Typing edits this, and fires no hotkeys.
    picture_option: type[PictureOption] | None = None  # An opened picture goes into this.
    on_photo: Callable[[bytes], Edit] | None = None  # It is given an opened picture as a JPEG.
    wants_pictures: bool = False  # The list of files shows only those.
    wants_sounds: bool = False  # Likewise.
    on_wheel: Callable[[float], Action] | None = None  # in place of inflating by so many notches
    on_delete: Action | None = None  # in place of popping
    status: Callable[[Room], object] | None = None  # for its panel
    marks_selection: bool = True  # Otherwise it acts on no one balloon.
    covers_room: bool = False  # Its panel shows in place of the room.
    frames_itself: bool = False  # Otherwise the view behind the Make door takes over.
    elbow_room: float = 0.0  # m that the view behind the Make door leaves free round the work
    frames_loose_balloons: bool = True  # Otherwise that view takes in only what is held in place.
