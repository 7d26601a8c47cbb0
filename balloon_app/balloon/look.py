"""All that the rules and the painters ask about a look. The looks themselves are in looks/."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Look:
    """Its surface is shaded by shaders/looks/NAME.glsl."""

    name: str  # as typed after --look and as stored in a saved scene
    hint: str  # one line for the picker
    order: int  # in pickers and in cycling; the lowest is the default
    transmission: float  # 0..1: the share of light that passes through and tints its shadow
    taper: float = 0.0  # 0..1: how far a ball's skin is drawn out to the neck
    knot_size: float = 0.9  # 0 for no knot
    knot_sink: float = 0.0  # m into the skin
    ink_cover: float = 0.85  # 0 where ink only dyes it, 1 where ink hides it
    see_through: bool = False  # its far side shows, so its faces are sorted
    trails_string: bool = False  # One that is made with helium comes with a loose string.
    glows: bool = False  # lights a darkened room, hums, and throws sparks in place of confetti

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()

    def __str__(self) -> str:
        return self.name
