"""A piece as the definitions of its balloons. The same piece always gives the same plan."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.vectors import UP, as_vector, axes_round
from balloon_app.mesh.geometry import Floats, Indices, unit_rows
from balloon_app.mesh.skin import Skin
from balloon_app.scene.colours import METALS
from balloon_app.scene.definition import MAX_BALLOONS, BalloonDef, Pose, Posture, TieDef, TieEnd
from balloon_app.scene.form import Form
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.features.garlands import design
from balloon_app.toy.features.garlands.design import Piece, Topper
from balloon_app.toy.features.garlands.lengths import INCH, length_shown
from balloon_app.toy.features.garlands.palettes import Swatch
from balloon_app.toy.features.garlands.rules import clusters, line, packing
from balloon_app.toy.features.garlands.rules.clusters import EVEN, Tied, chances, line_sizes
from balloon_app.toy.features.garlands.rules.colouring import swatches
from balloon_app.toy.features.garlands.rules.line import Line
from balloon_app.toy.features.garlands.rules.packing import CENTRE, KNOT, REACH, Pears
from balloon_app.toy.rules.room_plan import HALL

SUBDIVISIONS = 2
TOPPER_KEY = clusters.FIRST_TUCKED - 1
MOST_PLANNED = 3 * MAX_BALLOONS  # with those that have been taken away, or left out for want of room
KEPT_PLANS = design.MOST_PIECES + 28  # Every change to a design goes through the plans of all its pieces.
FOIL_INCHES = 18
FOIL_REACH = 0.26  # m from the middle of a full one
FLAT_FOIL_REACH = 0.33  # m, before it is filled
OFF_THE_FLOOR = 0.6  # usual widths: the lowest that a garland's line goes
PEARL_SPACING = 1.12  # widths along the line
BOUQUET_COUNTS = (3, 15)
STAGGER = 0.42  # widths from one ribbon's length to the next
RIBBON = 0.45  # m, the shortest
WEIGHT_SIZE = (0.06, 0.05, 0.06)  # m
_NARROWEST = {"arch": 5.2, "pearls": 4.0}  # widths of its largest balloon
_LOWEST = {"arch": 4.0, "pearls": 2.5, "column": 1.0, "bouquet": 3.5}


class Member(NamedTuple):
    along: float  # m along the line
    definition: BalloonDef  # A tie to another of the piece names that one's key, in place of its identity.


class Plan(NamedTuple):
    line: Line
    members: dict[int, Member]  # by key, in the order in which they are blown up


@cache
def pear_form(inches: int) -> Form:
    return Form(SUBDIVISIONS, scale=inches * INCH / (2 * BALLOON_RADIUS), pear=True)


@cache
def foil_form(topper: Topper) -> Form:
    if topper == "round":
        return Form(3, scale=1.3)
    return Form(model=Skin.letter("★", 0.42) if topper == "star" else Skin.letter("♥", 0.35))


def weight_name(piece: Piece) -> str:
    """The prop that a bouquet's ribbons are tied to."""
    return f"weight {piece.number}"


def used_sizes(piece: Piece) -> tuple[int, ...]:
    sizes = tuple(sorted(set(piece.sizes)))
    if piece.floats and sizes[-1] < design.SMALLEST_FLOATING:
        raise UserError(
            f"a {sizes[-1]}-inch balloon does not float: use {design.SMALLEST_FLOATING} inches or more"
        )
    return tuple(size for size in sizes if size >= design.SMALLEST_FLOATING or not piece.floats)


def line_of(piece: Piece) -> Line:
    sizes, handles = used_sizes(piece), np.array(piece.handles)
    largest, wall = sizes[-1] * INCH * EVEN, HALL.low[2] + piece.forward
    (left, _), (_, top), (right, _) = handles[0], handles[1], handles[-1]
    match piece.kind:
        case "garland":
            usual = line_sizes(sizes)[0] * INCH
            return Line(
                np.maximum(line.through(handles), (-np.inf, OFF_THE_FLOOR * usual)), wall + 1.2 * usual
            )
        case "arch":
            inset, thinnest = 0.95 * REACH * largest, 0.95 * REACH * sizes[0] * INCH * EVEN
            return Line(line.arch(left + inset, right - inset, top - thinnest), wall + REACH * largest + 0.08)
        case "pearls":
            curve = line.catenary(left + 0.1 * largest, right - 0.1 * largest, top - 1.3 * largest)
            return Line(curve, wall + 2.5 * largest)
        case "column":
            top -= sizes[0] * INCH / 2 + 1.75 * FOIL_REACH * bool(piece.topper)
            return Line([(left, 0), (left, max(top, 0.1))], wall + REACH * largest + 0.08)
    return Line([(left, 0), (left, top)], wall + 2.2 * largest)


def check(piece: Piece, metric: bool) -> None:
    """Raises UserError if it is too small to build or too large for the hall."""

    def refuse(what: str, limit: float) -> UserError:
        return UserError(f"{what} {length_shown(limit, metric)}")

    sizes, a_piece = (
        used_sizes(piece),
        {"arch": "an arch", "pearls": "a string of pearls"}.get(piece.kind, f"a {piece.kind}"),
    )
    largest, (xs, ys) = sizes[-1] * INCH, np.array(piece.handles).T
    if not piece.width <= design.WIDEST or not abs(xs).max() <= design.WIDEST / 2 + 1e-9:
        raise refuse("all the pieces must fit on a wall whose width is", design.WIDEST)
    if not ys.max() <= design.TALLEST:
        raise refuse(f"{a_piece} can reach no higher than", design.TALLEST)
    made_of = f"{a_piece} of {sizes[-1]}-inch balloons"
    if piece.kind == "garland":
        least = line_sizes(sizes)[0] * INCH
        length = float(np.hypot(np.diff(xs), np.diff(ys.clip(OFF_THE_FLOOR * least))).sum())
        if length < least:
            raise refuse("a garland needs a line of at least", least)
        if length > design.LONGEST_LINE:
            raise refuse("a garland's line can be no longer than", design.LONGEST_LINE)
    elif xs[-1] - xs[0] < (least := _NARROWEST.get(piece.kind, 0) * largest):
        raise refuse(f"{made_of} needs a width of at least", least + INCH)
    elif ys[1] < (least := _LOWEST[piece.kind] * largest + 2 * FOIL_REACH * bool(piece.topper)):
        raise refuse(f"{made_of} needs a height of at least", least + INCH)
    if HALL.low[2] + piece.forward + 4 * largest > HALL.high[2]:
        raise UserError(f"there is no room left there for {a_piece}")


def check_together(pieces: Iterable[Piece]) -> None:
    """Raises UserError as soon as they pass MOST_PLANNED, so that no design takes long to lay out."""
    count = 0
    for piece in pieces:
        count += len(plan_of(piece).members) + sum(one.removed for one in piece.changes)
        if count > MOST_PLANNED:
            raise UserError(clusters.TOO_MANY)


def plan_of(piece: Piece) -> Plan:
    """Raises UserError if it would take too many balloons."""
    return _plan(replace(piece, members=(), due=(), weight=None))


def _shape_of(piece: Piece) -> tuple[Piece, tuple[tuple[int, int], ...]]:
    """All that decides where its balloons go: a plain piece, and the keys and inches of those resized."""
    plain = Piece(piece.kind, piece.handles, piece.forward, piece.sizes)
    resized = sorted((one.key, one.inches) for one in piece.changes if one.inches)
    return replace(plain, fullness=piece.fullness, seed=piece.seed, topper=piece.topper), tuple(resized)


def laid_out_alike(one: Piece, other: Piece) -> bool:
    return _shape_of(one) == _shape_of(other)


@lru_cache(maxsize=KEPT_PLANS)
def _plan(piece: Piece) -> Plan:
    path, tied, shaped = _laid_out(*_shape_of(piece))
    chosen = {one.key: one for one in piece.changes}
    picks = swatches(piece, tied.keys, tied.inches, tied.along, path.length).tolist()
    palette = dict(zip(tied.keys.tolist(), (piece.palette[pick] for pick in picks), strict=True))
    members = {}
    for key, (along, definition) in shaped.items():
        change = chosen.get(key)
        if change and change.removed:
            continue
        swatch = (change and change.swatch) or palette.get(key) or _foil_swatch(piece)
        look = LOOKS["foil" if key == TOPPER_KEY else swatch.finish]
        members[key] = Member(along, replace(definition, colour=swatch.colour, look=look))
    return Plan(path, _strung_up(piece, path, members) if piece.floats else members)


def _foil_swatch(piece: Piece) -> Swatch:
    metals = (swatch for swatch in piece.palette if swatch.finish == "chrome")
    return next(metals, Swatch(METALS["gold"], "chrome"))


@lru_cache(maxsize=KEPT_PLANS)
def _laid_out(piece: Piece, resized: tuple[tuple[int, int], ...]) -> tuple[Line, Tied, dict[int, Member]]:
    path, sizes, chosen = line_of(piece), used_sizes(piece), dict(resized)
    match piece.kind:
        case "garland":
            tied = clusters.organic(path, sizes, piece.fullness, piece.seed, chosen)
        case "arch" | "column":
            tied = clusters.quads(path, sizes, piece.kind == "arch", chosen)
        case "pearls":
            tied = _pearls(path, sizes, chosen)
        case "bouquet":
            tied = _bouquet(piece, path, sizes, chosen)
    if len(tied.keys) + bool(piece.topper) > MAX_BALLOONS:
        raise UserError(clusters.TOO_MANY)
    tied = tied.only(np.argsort(tied.along, kind="stable"))
    members = {
        key: Member(along, _latex(inches, width, head, axis, piece.floats))
        for key, along, inches, head, axis, width in zip(
            tied.keys.tolist(), tied.along.tolist(), tied.inches.tolist(), *tied.pears, strict=True
        )
    }
    if piece.topper and piece.kind in ("arch", "column", "bouquet"):
        members[TOPPER_KEY] = _topper(piece, path, tied.pears)
    return path, tied, members


def _latex(inches: int, width: float, head: Floats, axis: Floats, floats: bool) -> BalloonDef:
    center, rotation = head - CENTRE * width * axis, axes_round(axis)[[1, 2, 0]].T
    return BalloonDef(
        form=pear_form(inches),
        kind="latex",
        helium=floats,
        inflation=round(float(width) / (inches * INCH), 3),
        held_at=None if floats else Pose.at(center, rotation),
        stem=0.0 if floats else (KNOT - CENTRE) * float(width),
        posture=Posture(center, rotation),
    )


def _topper(piece: Piece, path: Line, pears: Pears) -> Member:
    x, _, z = path.points[len(path.points) // 2]
    beneath = abs(pears.heads[:, 0] - x) < FOIL_REACH + pears.widths
    top = (pears.heads[:, 1] + pears.widths / 2)[beneath].max()
    center = np.array([x, top + (FLAT_FOIL_REACH if piece.floats else 0.75 * FOIL_REACH), z])
    made = BalloonDef(form=foil_form(piece.topper), kind="foil", tapers=False, helium=piece.floats)
    made = replace(made, held_at=None if piece.floats else Pose(as_vector(center)))
    return Member(
        path.length / (2 if piece.kind == "arch" else 1), made.at(center + UP * 0.15 * (not piece.floats))
    )


def _sized(sizes: tuple[int, ...], count: int, resized: Mapping[int, int]) -> Indices:
    return np.array([resized.get(key, sizes[::-1][key % len(sizes)]) for key in range(count)])


def _pearls(path: Line, sizes: tuple[int, ...], resized: Mapping[int, int]) -> Tied:
    """Each stands up from its knot, and leans out where the line is steep."""
    count = max(int(path.length / (PEARL_SPACING * np.mean(sizes) * INCH)) - 1, 2)
    inches = _sized(sizes, count, resized)
    widths = inches * INCH * EVEN
    along = (widths.cumsum() + (widths[0] - widths) / 2) / (widths.sum() + (widths[0] + widths[-1]) / 2 - 0.0)
    along = path.length * (along + (1 - along[-1] - along[0]) / 2)
    knots, frames = path.frames(along)
    axes = unit_rows(UP + 1.2 * frames[:, :, 1])
    pears = Pears(knots + axes * KNOT * widths[:, None], axes, widths)
    return Tied(pears, np.arange(count), inches, along)


def _bouquet(piece: Piece, path: Line, sizes: tuple[int, ...], resized: Mapping[int, int]) -> Tied:
    """Each ribbon is shorter than the last, and they leave the weight a golden angle apart."""
    count = round(float(np.interp(piece.fullness**1.5, (0, 1), BOUQUET_COUNTS)))
    inches = _sized(sizes, count, resized)
    widths, foot = inches * INCH * EVEN, path.points[0]
    top = path.length - widths[0] / 2 - (FOIL_REACH + FLAT_FOIL_REACH) * bool(piece.topper)
    drops = (STAGGER * widths).cumsum() - STAGGER * widths[0]
    drops *= min(max(top - RIBBON - KNOT * widths.max(), 0) / drops[-1], 1)
    angles = np.arange(count) * math.pi * (3 - math.sqrt(5)) + math.tau * chances(piece.seed, np.arange(1), 0)
    heads = foot + np.column_stack(
        [0.6 * widths * np.cos(angles), top - drops, 0.6 * widths * np.sin(angles)]
    )
    roots = np.tile(foot, (count, 1))
    pears = packing.relaxed(Pears(heads, unit_rows(heads - roots), 1.05 * widths), roots, clusters.LOW)
    return Tied(pears._replace(widths=widths), np.arange(count), inches, pears.heads[:, 1])


def _strung_up(piece: Piece, path: Line, members: dict[int, Member]) -> dict[int, Member]:
    """A bouquet's on their ribbons, and pearls from knot to knot between two points of the floor."""
    strung, start, end = {}, as_vector(path.points[0]), as_vector(path.points[-1])
    previous: int | None = None
    for place, (key, (along, definition)) in enumerate(members.items(), 1):
        if piece.kind == "bouquet":
            reach = np.linalg.norm(np.subtract(definition.posture.center, start) - UP * WEIGHT_SIZE[1])
            below = (
                (KNOT - CENTRE) * definition.form.width * EVEN if definition.form.pear else 0.7 * FOIL_REACH
            )
            ties = [TieDef(weight_name(piece), round(max(float(reach) - below, 0.1), 3))]
        else:
            before = 0.0 if previous is None else members[previous].along
            ties = [TieDef(start if previous is None else TieEnd(previous), along - before)]
            ties += [TieDef(end, path.length - along)] * (place == len(members))
        strung[key], previous = Member(along, replace(definition, ties=tuple(ties))), key
    return strung
