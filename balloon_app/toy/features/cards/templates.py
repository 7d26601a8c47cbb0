"""Cards to start from. Light to import."""

from dataclasses import dataclass

from balloon_app.scene.colours import COLOURS, METALS, Colour
from balloon_app.toy.features.cards.card import BACKDROPS, Card
from balloon_app.toy.features.cards.rules.banner import LineStyle

_GOLD, _SILVER, _ROSE = METALS.values()
_CANDY = tuple(COLOURS[name] for name in ("pink", "orange", "teal", "violet", "yellow"))


@dataclass(frozen=True)
class Template:
    label: str
    text: str
    font: str
    colours: tuple[Colour, ...]
    lines: tuple[LineStyle, ...]
    card: Card


def _card(
    backdrop: Colour | str, message: str, music: str, motion: str = "inflate", confetti: str = "matching"
) -> Card:
    return Card(backdrop=backdrop, motion=motion, confetti=confetti, music=music, message=message)


TEMPLATES = {
    "birthday": Template(
        "Birthday",
        "🎈HAPPY🎂\nBIRTHDAY",
        "Classic",
        _CANDY,
        (LineStyle(colours=(_GOLD,)),),
        _card((1.0, 0.93, 0.82), "Have the most wonderful day!", "lively", confetti="party"),
    ),
    "wedding": Template(
        "Wedding",
        "Just\nMarried",
        "Slanted",
        (_GOLD,),
        (LineStyle(), LineStyle(colours=(_ROSE,))),
        _card("leaves", "Wishing you a lifetime of love and laughter", "dreamy", "float"),
    ),
    "baby": Template(
        "New baby",
        "hello\nBABY🧸",
        "Classic",
        ((0.62, 0.80, 1.0), (1.0, 0.72, 0.82), (0.66, 0.92, 0.80), (1.0, 0.88, 0.55)),
        (LineStyle(0.7, (_SILVER,)),),
        _card((0.36, 0.50, 0.72), "Welcome to the world, little one", "calm", "float"),
    ),
    "thanks": Template(
        "Thank you",
        "THANK\nYOU💐",
        "Classic",
        (_ROSE,),
        (),
        _card(BACKDROPS["plum"], "It meant more than you know", "calm"),
    ),
    "congratulations": Template(
        "Well done",
        "WELL\nDONE★",
        "Classic",
        (_GOLD,),
        (LineStyle(colours=(_SILVER,)),),
        _card("lights", "We are so proud of you", "bright"),
    ),
    "anniversary": Template(
        "Anniversary",
        "25\nYEARS",
        "Classic",
        (_GOLD,),
        (LineStyle(1.8), LineStyle(0.7)),
        _card("satin", "And here is to many more", "dreamy"),
    ),
}
