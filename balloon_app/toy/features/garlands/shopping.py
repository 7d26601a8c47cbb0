"""What to buy for all that is in the room: its balloons as they are now, and what fills and holds them."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from balloon_app.base.spreadsheet import csv_bytes
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import Colour
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.kinds.foil import CUSHION, CUSHION_FULLNESS
from balloon_app.scene.ties import is_weight
from balloon_app.toy.features.cards.rules.banner import LETTER_HEIGHT, Banner
from balloon_app.toy.features.garlands.design import Design, Piece
from balloon_app.toy.features.garlands.lengths import FOOT, INCH, length_shown
from balloon_app.toy.features.garlands.palettes import FINISHES, colour_name
from balloon_app.toy.features.garlands.rules import weights
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.clusters import FIRST_TUCKED
from balloon_app.toy.features.garlands.rules.plans import FOIL_INCHES, TOPPER_KEY, foil_form, plan_of
from balloon_app.toy.features.garlands.rules.sway import SPAN
from balloon_app.toy.rules.room import Room

COLUMNS = ("item", "inches", "colour", "finish", "contents", "count", "spare")
LATEX = "latex balloon"
MODELLING_INCHES = 60  # long
SPARE_ONE_IN = 10
LINE_TAIL = 0.5  # m at each end of a line, to tie it by
RIBBON_KNOTS = 0.3  # m of each ribbon that its two knots take
FRAME_STEPS = {True: 0.25, False: FOOT}  # m in which poles and frames are sold, by whether that is metric
LITRE = 1e-3  # m³


@dataclass(frozen=True)
class Line:
    """One thing to buy. An item that is measured, and not counted, names its unit."""

    item: str
    inches: int | None = None  # on the packet. Only balloons have any.
    colour: str = ""
    finish: str = ""
    contents: str = ""
    count: int = 0
    spare: int = 0  # to buy as well
    swatch: Colour | None = None  # sRGB

    @property
    def shade(self) -> str:
        """Such as "pearl white". Matt and foil go without saying, and so does the white of a clear one."""
        colour = "" if (self.colour, self.finish) == ("white", "clear") else self.colour
        return f"{'' if self.finish in ('matt', 'foil') else self.finish} {colour}".strip()

    @property
    def wording(self) -> str:
        """Without its count: such as "11 in pearl white", "18 in gold foil star, helium" or "Ribbon (ft)"."""
        if self.inches is None:
            return self.item[0].upper() + self.item[1:]
        item = "" if self.item == LATEX else f" {self.item}"
        return f"{self.inches} in {self.shade}{item}" + ", helium" * (self.contents == "helium")


def design_of(room: Room) -> Design:
    builder = room.features.get(Builder)
    return builder.design if isinstance(builder, Builder) else Design()


def balloons_of(room: Room, piece: Piece) -> dict[int, BalloonDef]:
    """By key, in the order of the plan: each as it is now, or as it will be if it is still to come."""
    identities, due, found = dict(piece.members), set(piece.due), {}
    for key, member in plan_of(piece).members.items():
        if balloon := room.balloons.find(identities.get(key)):
            found[key] = balloon.definition
        elif key in due:
            found[key] = member.definition
    return found


def shopping_list(room: Room) -> tuple[Line, ...]:
    """Latex by size and colour, then the other balloons, then the helium and what it is all built on."""
    design = design_of(room)
    pieces = [(piece, balloons_of(room, piece)) for piece in design.pieces]
    placed = {one.identity for _, members in pieces for one in members.values()}
    others = [one for one in room.balloons if one.identity not in placed and not one.open]
    loose = [one.definition for one in others]
    packets = [packet_in(piece, *pair) for piece, members in pieces for pair in members.items()]
    packets += _loose_packets(room, others)
    balloons = sorted(_counted(packets), key=lambda line: (line.item != LATEX, _shelf_order(line)))

    metric, things = design.metric, Counter[str]()
    everything = [*loose, *(one for _, members in pieces for one in members.values())]
    amounts = {"helium": sum(gas_volume(one) for one in everything if one.helium), "line": 0.0}
    for piece, members in pieces:
        if members:
            amounts["line"] += _line_length(piece)
            things.update(_hardware(piece, members, metric))
    on_ribbons = [one for piece, members in pieces if piece.kind != "pearls" for one in members.values()]
    ribbons = (tie.length for one in (*on_ribbons, *loose) for tie in one.ties)
    amounts["ribbon"] = sum(length + RIBBON_KNOTS for length in ribbons if length)
    things.update(_loose_weights(loose))

    volume = ("litres", LITRE) if metric else ("cubic feet", FOOT**3)
    length = ("metres", 1.0) if metric else ("feet", FOOT)
    measured = (
        Line(f"{name} ({unit})", count=(count := math.ceil(amounts[name] / size)), spare=spare_for(count))
        for name, (unit, size) in (("helium", volume), ("line", length), ("ribbon", length))
        if amounts[name]
    )
    return (*balloons, *measured, *(Line(item, count=count) for item, count in things.items() if count))


def as_csv(lines: tuple[Line, ...]) -> bytes:
    """No cell starts with a user's text, so a spreadsheet takes none for a formula, a number or a date."""
    return csv_bytes([COLUMNS, *([getattr(line, name) for name in COLUMNS] for line in lines)])


def spare_for(count: int) -> int:
    return -(-count // SPARE_ONE_IN)


def gas_volume(balloon: BalloonDef) -> float:
    """In m³, as it was blown up."""
    fullness = CUSHION_FULLNESS if balloon.kind == "foil" and not balloon.form.model else 1.0
    return fullness * 4 / 3 * math.pi * (balloon.form.radius * balloon.inflation) ** 3


# Balloons


def packet_in(piece: Piece, key: int, balloon: BalloonDef) -> Line:
    """What one balloon of a piece is bought as."""
    if key != TOPPER_KEY or balloon.kind != "foil" or not piece.topper:
        return _packet(balloon)
    inches = FOIL_INCHES * balloon.form.scale / foil_form(piece.topper).scale
    return _packet(balloon, "round foil" if piece.topper == "round" else f"foil {piece.topper}", inches)


def _loose_packets(room: Room, loose: list[LiveBalloon]) -> Iterator[Line]:
    letters = {identity: one.character for one in room.parts[Banner].letters for identity in one.identities}
    for balloon in loose:
        if text := letters.get(balloon.identity):
            kind = "number" if text.isdigit() else "letter" if text[0].isalpha() else "symbol"
            inches = LETTER_HEIGHT * balloon.form.scale / INCH
            yield _packet(balloon.definition, f"foil {kind} “{text}”", inches)
        elif not balloon.ends:
            yield _packet(balloon.definition)
        elif any(end.knotted for end in balloon.ends):  # One of a long balloon's bubbles has its knot.
            yield _packet(balloon.definition, "modelling balloon", MODELLING_INCHES)


def _packet(balloon: BalloonDef, item: str = "", inches: float = 0.0) -> Line:
    form, look, foil = balloon.form, balloon.look, balloon.kind == "foil"
    if not item:
        item = ("foil shape" if foil else "shaped balloon") if form.model else "round foil" if foil else LATEX
        if form.model:
            inches = float(np.ptp(form.skin.vertices, axis=0).max()) / INCH
        else:  # Latex is sold by its width when it is full, and foil by its width when it is flat.
            inches = form.width / INCH * (sum(CUSHION) if foil else 1 if form.pear else balloon.inflation)
    printed = balloon.painted and form.painted
    return Line(
        item,
        max(round(inches), 1),
        "printed" if printed else _colour_name(balloon.colour),
        look.name if look.name in (*FINISHES, "foil") else look.label.lower(),
        "water" if balloon.kind == "water" else "helium" if balloon.helium else "air",
        swatch=None if printed else balloon.colour,
    )


_colour_name = lru_cache(maxsize=4096)(colour_name)


def _counted(packets: list[Line]) -> Iterator[Line]:
    """Two colours that are too near to have different names are one."""
    counts, first = Counter[Line](), dict[Line, Line]()
    for packet, count in Counter(packets).items():
        first.setdefault(name := replace(packet, swatch=None), packet)
        counts[name] += count
    for name, packet in first.items():
        yield replace(packet, count=counts[name], spare=spare_for(counts[name]))


def _shelf_order(line: Line) -> tuple[object, ...]:
    """Letters stay in the order of reading."""
    return (line.inches, line.contents, line.shade) if line.item == LATEX else ()


# What they are built on


def _line_length(piece: Piece) -> float:
    """In m. The clusters of an arch or a column are wound onto its frame by their own necks."""
    return plan_of(piece).line.length + 2 * LINE_TAIL if piece.kind in ("garland", "pearls") else 0.0


def frame_length(piece: Piece, metric: bool) -> float:
    """The m of frame or pole to buy."""
    return FRAME_STEPS[metric] * math.ceil(plan_of(piece).line.length / FRAME_STEPS[metric])


def hook_count(piece: Piece) -> int:
    return math.ceil(plan_of(piece).line.length / SPAN) + 1


def _hardware(piece: Piece, members: dict[int, BalloonDef], metric: bool) -> dict[str, int]:
    match piece.kind:
        case "garland":
            return {"wall hook": hook_count(piece), "glue dot": sum(key >= FIRST_TUCKED for key in members)}
        case "arch":
            return {f"arch frame, {length_shown(frame_length(piece, metric), metric)}": 1, "base plate": 2}
        case "column":
            return {f"column pole, {length_shown(frame_length(piece, metric), metric)}": 1, "base plate": 1}
    return {_weight(weights.grams_of(piece)): 2 if piece.kind == "pearls" else 1}


def _loose_weights(loose: list[BalloonDef]) -> Iterator[str]:
    """One wherever a string is tied to the floor."""
    litres: dict[object, float] = {}
    for balloon in loose:
        for place in filter(is_weight, (tie.far for tie in balloon.ties)):
            litres[place] = litres.get(place, 0.0) + balloon.helium * gas_volume(balloon) / LITRE
    for held in litres.values():
        lots = math.ceil(weights.SAFETY * weights.HELIUM_LIFT * held / weights.SOLD_IN)
        yield _weight(weights.SOLD_IN * max(lots, 1))


def _weight(grams: float) -> str:
    return f"weight, {grams:.0f} g"
