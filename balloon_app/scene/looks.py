"""How a balloon can be shaded, and all that the rules and the painter ask about that."""

from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Look:
    """Its surface is shaded by shaders/looks/NAME.glsl."""

    name: str  # as typed after --look and as stored in a saved scene
    hint: str  # one line for the picker
    transmission: float  # 0..1: the share of light that passes through and tints its shadow
    taper: float = 0.0  # 0..1: how far a ball's skin is drawn out to the neck
    knot_size: float = 0.9  # 0 for no knot
    knot_growth: float = 1.0  # A knot's size goes as this power of its balloon's usual size.
    knot_sink: float = 0.0  # m into the skin
    ink_cover: float = 0.85  # 0 where ink only dyes it, 1 where ink hides it
    see_through: bool = False  # its far side shows, so its faces are sorted
    glassy: bool = False  # So much shows through that it must stay see-through in a crowd.
    trails_string: bool = False  # One that is made with helium comes with a loose string.
    glows: bool = False  # lights a darkened room, hums, and throws sparks in place of confetti
    title: str = ""  # in the picker, if not its name. "Latex" and "Foil" are materials there.

    @property
    def label(self) -> str:
        return self.title or self.name.replace("_", " ").title()

    def __str__(self) -> str:
        return self.name


# The finishes that decorators buy. Their knots are true to life: a lip is 10 to 28 mm across.
_finish = partial(Look, taper=0.8, knot_size=0.72, knot_growth=0.6, knot_sink=0.002)
FINISHES = (
    _finish("matt", "Soft, solid latex", transmission=0.35),
    _finish("pearl", "Latex with a satin lustre", transmission=0.25),
    _finish("chrome", "Latex that mirrors the room", transmission=0.05),
    _finish("clear", "Latex that you can see right through", 0.95, see_through=True, glassy=True),
)
# In the order of the pickers. The first is the default.
_ALL = (
    Look(
        "classic",
        "Solid colour with a shine",
        title="Glossy",
        transmission=0.3,
        taper=0.75,
        knot_size=1.1,
        knot_sink=0.001,
    ),
    Look(
        "latex",
        "A see-through party balloon",
        title="Sheer",
        transmission=0.75,
        taper=1.0,
        knot_size=1.1,
        knot_sink=0.003,  # so that the flare at the top of the knot stays inside the pointed neck
        see_through=True,
        trails_string=True,
    ),
    Look(
        "orb",
        "A ball of light; night falls round it",
        title="Glowing",
        transmission=1.0,
        knot_size=0.0,
        glows=True,
    ),
    Look("foil", "Shines like metal", title="Metallic", transmission=0.05, ink_cover=0.72, taper=0.35),
    *FINISHES,
)
LOOKS = {look.name: look for look in _ALL}
DEFAULT_LOOK = next(iter(LOOKS.values()))


def look_named(name: str) -> Look:
    """In any letter case. Raises ValueError, naming the choices, if there is none."""
    try:
        return LOOKS[name.lower()]
    except (KeyError, AttributeError):
        raise ValueError(f"{name!r} is not a look; the looks are {', '.join(LOOKS)}") from None
