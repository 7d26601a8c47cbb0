"""Text as the patterns of foil balloons: one for each letter, or for letters that join."""

import unicodedata
from functools import lru_cache
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

import numpy as np
import regex
from PIL import Image
from scipy.spatial import KDTree

from balloon_app.base.errors import UserError, checked_integer, checked_number
from balloon_app.base.text import graphemes, visible
from balloon_app.making import outline
from balloon_app.making.outline import Shape
from balloon_app.making.pattern import cut_dense_pattern, cut_pattern
from balloon_app.making.strokes import medial_axis, redrawn
from balloon_app.making.symbols import symbol
from balloon_app.making.text import bidi, emoji
from balloon_app.making.text.design import Design, Glyph
from balloon_app.making.text.fonts import Font, FontName, opened, typeface
from balloon_app.making.text.shaping import Cluster, named, shape_line
from balloon_app.mesh.checks import SIZE_RANGE, VERTEX_RANGE
from balloon_app.mesh.geometry import Floats, MeshArrays

# Lengths are in heights of an inflated capital.
_STROKE = 0.27  # the width of a capital's stroke
_THINNEST = 0.15  # of a stroke in a crowded character
_SLIMMEST = 0.11  # where gaps narrow it from both sides
_CROWDING = 0.72  # the most of its box that a character's strokes may cover
_ACCENT = 0.14  # the width of an accent's stroke
_DOT = 0.24
_WIDENING = 1.1  # of the swelling, for each gap between strokes that stand side by side
_GAP = 0.11  # the least between two strokes
_HOLE = 0.035  # by which the smallest hole reaches further each way than that
_PARALLEL, _FORK = 0.7, 1.05  # of the swelling: strokes that are closer than this merge
_ACCENT_GAP = 0.06
_FILLET, _LARGEST_FILLET = 0.05, 0.015  # a radius and an area
_TAB = 0.1  # the width of what holds a dot or an accent on
_SPACING = 0.07  # between letters
_SPACE = 0.45
_SAMPLING = 0.02
_EDGE = 0.068  # of the skin, unless a number of vertices is asked for
_FEWEST_VERTICES = 200
_USUAL_STROKE = 0.12  # of a font that has no H
_HAIRLINE = 0.06  # A font whose strokes are thinner leaves room to fatten them fully.
_TOUCHING = 0.03  # Letters that come this close are joined.
_LONGEST = 8.0  # of joined letters, as drawn, after which another balloon begins
_CURSIVE_SIZE = (1.45, 1.35)  # Joined letters have small bodies, so they are set this much wider and taller.
_EMOJI_HEIGHT, _EMOJI_DROP = 1.25, 0.1
_EMOJI_PIXELS, _EMOJI_VERTICES = 512, 700

# A dense character is drawn larger, cut, and made small again. These are the limits of that enlarging.
_ARABIC_ZOOM, _ORNATE_ZOOM, _DENSE_ZOOM = (1.15, 1.25), (1.4, 1.5), (1.35, 2.4)
_FINE_EDGE = 0.07
_DOT_LIFT = 0.07  # by which the dots of joined letters are moved clear of them

_SIMPLE = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}]\p{M}{0,3}")
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}]")
_CURSIVE = regex.compile(r"(?=\p{L})[\p{Arabic}\p{Syriac}]")


class Letter(NamedTuple):
    """In metres. Left to inflate where it is, it stands on y = 0 and fills x from 0 to `advance`."""

    mesh: MeshArrays | None  # None for a space
    advance: float


def letter(character: str, height: float, font: FontName = None, vertices: int | None = None) -> Letter:
    """From this font alone."""
    height = checked_number("height", height, *SIZE_RANGE, "m")
    if vertices is not None:
        vertices = checked_integer("vertices", vertices, _FEWEST_VERTICES, VERTEX_RANGE[1])
    found = list(filter(visible, graphemes(character))) if isinstance(character, str) else []
    if len(found) != 1:
        raise ValueError(f"character must be one character, not {character!r:.60}")
    face = typeface(font)
    (cluster,) = shape_line(unicodedata.normalize("NFC", found[0]), face, borrow=False)
    if cluster.lacking:
        raise UserError(f"{face.called} has no {named(cluster.text)}")
    return cut(_design([cluster]), height, vertices)


def designs(text: str, font: FontName = None) -> tuple[list[tuple[Design, int]], list[str]]:
    """A text's balloons and blanks in the order of reading, each with its level; and what no font has.

    Where any character is lacking, leave it out and ask again, for its neighbours may then join.
    """
    face, found, lacking = typeface(font), [], []
    for line in text.split("\n"):
        clusters = shape_line(line, face, ligatures=False)
        lacking += [one.text for one in clusters if one.lacking]
        for _, word in groupby(clusters, lambda one: (one.font, one.level, one.text[0].isalpha())):
            found += [(_design(joined), joined[0].level) for joined in _joined(list(word))]
        found.append((Design("\n"), 0))
    return found[:-1], list(dict.fromkeys(lacking))


def _joined(word: list[Cluster]) -> list[list[Cluster]]:
    """Letters that touch go together. If most do in an alphabet, the font is a script, and all of them go."""
    font = word[0].font
    if font is None or font.coloured or not word[0].text[0].isalpha():
        return [[one] for one in word]
    touching = [_touch(font, *pair) for pair in pairwise(word)]
    if _ALPHABETIC.match(word[0].text):
        touching = [_is_script(font)] * len(touching)
    groups = [word[:1]]
    for cluster, touches in zip(word[1:], touching, strict=True):
        if not touches or sum(one.advance for one in groups[-1]) > _LONGEST:
            groups.append([])
        groups[-1].append(cluster)
    return groups


@lru_cache(maxsize=8)
def _is_script(font: Font) -> bool:
    sample = next((word for word in ("minuend", "лишний", "αιμα") if font.has(word)), "")
    touching = [_touch(font, *pair) for pair in pairwise(shape_line(sample, font))]
    return 3 * sum(touching) > len(touching)


def _touch(font: Font, first: Cluster, second: Cluster) -> bool:
    left, right = (second, first) if first.level % 2 else (first, second)
    return _overlap(font, left.glyphs, left.advance, right.glyphs)


@lru_cache(maxsize=1024)
def _overlap(font: Font, left: tuple[Glyph, ...], advance: float, right: tuple[Glyph, ...]) -> bool:
    near = outline.grown(drawn_outline(font, left), _TOUCHING)
    other = [ring + (advance, 0) for ring in drawn_outline(font, right)]
    return outline.area(outline.without(other, near)) < outline.area(other) - 1e-6


def _design(clusters: list[Cluster]) -> Design:
    text, font, glyphs, pen = "".join(one.text for one in clusters), clusters[0].font, [], 0.0
    for index in bidi.visual_order([one.level for one in clusters]):
        glyphs += [glyph._replace(x=round(pen + glyph.x, 5)) for glyph in clusters[index].glyphs]
        pen += clusters[index].advance
    return Design(text, font.file, tuple(glyphs)) if font and visible(text).strip() else Design(text)


def drawn_outline(font: Font, glyphs: tuple[Glyph, ...]) -> Shape:
    """As the font draws them."""
    return outline.union(
        *(
            outline.filled([ring + (x, y) for ring in font.rings(glyph)], even_odd=False)
            for glyph, x, y in glyphs
        )
    )


def cut(design: Design, height: float, vertices: int | None = None) -> Letter:
    """In a size whose capitals are `height` m tall."""
    try:
        mesh, advance = _unit_letter(design, design.font and opened(design.font), vertices)
    except UserError as error:
        raise UserError(f"cannot make a balloon of {design.text!r}: {error}") from None
    return Letter(mesh and _placed(mesh, height), advance * height)


def _placed(mesh: MeshArrays, scale: float, shift: tuple[float, float, float] = (0, 0, 0)) -> MeshArrays:
    assert mesh.filled is not None
    return mesh._replace(vertices=mesh.vertices * scale + shift, filled=mesh.filled * scale + shift)


@lru_cache(maxsize=256)
def _unit_letter(design: Design, font: Font | None, vertices: int | None) -> Letter:
    text, zoom, cutter, edge = design.text, 1.0, cut_pattern, _EDGE
    if solid := symbol(emoji.plain(text)):
        wanted = solid
    elif emoji.is_built_in(text):
        return _printed(emoji.drawing(text, _EMOJI_PIXELS), vertices)
    elif font and design.glyphs and (picture := font.picture(design.glyphs[0].id, _EMOJI_PIXELS)):
        return _printed(picture, vertices)
    elif not (font and (drawn := drawn_outline(font, design.glyphs))):
        return Letter(None, _SPACE * bool(visible(text)))
    elif _SIMPLE.fullmatch(visible(text)) and not _is_ornate(font):
        wanted = inflated_outline(drawn, stroke_of(font))
    else:
        if _CURSIVE.match(text):
            wanted, zoom = redrawn(_cursive(drawn), *_ARABIC_ZOOM)
        elif _is_ornate(font):
            wanted, zoom = redrawn(
                _cursive(drawn) if _is_script(font) and text[0].isalpha() else drawn, *_ORNATE_ZOOM
            )
        else:
            wanted, zoom = redrawn(drawn, *_DENSE_ZOOM)
        cutter, edge = cut_dense_pattern, _FINE_EDGE
    # Letters that lean are spaced as if they stood upright, so that each tucks under the next.
    upright = outline.rim_points(wanted, _SAMPLING) @ (1, -_slant(font) if font else 0) / zoom
    mesh = cutter(wanted, edge, vertices)
    return Letter(
        _placed(mesh, 1 / zoom, (_SPACING / 2 - upright.min(), 0, 0)), float(np.ptp(upright)) + _SPACING
    )


def _is_ornate(font: Font) -> bool:
    return _is_script(font) or (_slant(font) != 0 and stroke_of(font) > _HAIRLINE)


def _cursive(drawn: Shape) -> Shape:
    parts = outline.parts([ring * _CURSIVE_SIZE for ring in drawn])
    body = outline.rim_points(parts[0], _SAMPLING)
    moved = [parts[0]]
    for part in parts[1:]:
        middle, is_dot = part[0].mean(axis=0), np.ptp(part[0], axis=0).max() < 2 * _DOT
        way = np.sign(middle[1] - body[np.linalg.norm(body - middle, axis=1).argmin(), 1])
        moved.append([ring + (0, is_dot * way * _DOT_LIFT) for ring in part])
    return outline.union(*moved)


@lru_cache(maxsize=8)
def _slant(font: Font) -> float:
    """How far a stem leans to the right for each unit of height."""
    stem = drawn_outline(font, shape_line("!", font)[0].glyphs) if font.has("!") else []
    if not stem:
        return 0.0
    x, y = outline.rim_points(stem, _SAMPLING).T
    return float(np.polyfit(y, x, 1)[0].round(1))


@lru_cache(maxsize=8)
def stroke_of(font: Font) -> float:
    """The width of a capital's."""
    capital = drawn_outline(font, shape_line("H", font)[0].glyphs) if font.has("H") else []
    return outline.stroke_width(capital) if capital else _USUAL_STROKE


def _printed(picture: Image.Image, vertices: int | None) -> Letter:
    from balloon_app.making.pictures.printing import print_picture

    padded = Image.new("RGBA", (picture.width + 16, picture.height + 16))
    padded.paste(picture, (8, 8))
    mesh = print_picture(padded, vertices or _EMOJI_VERTICES, 1.0).mesh
    assert mesh.filled is not None
    low, high = mesh.filled.min(axis=0), mesh.filled.max(axis=0)
    scale = _EMOJI_HEIGHT / max((high - low)[1], (high - low)[0] / 1.3)
    shift = _SPACING / 2 - scale * low[0], -_EMOJI_DROP - scale * low[1], 0
    return Letter(_placed(mesh, scale, shift), float(scale * (high - low)[0]) + _SPACING)


def inflated_outline(drawn: Shape, stroke: float) -> Shape:
    """How a character should look once it is full: fat and round, with open gaps, in one piece.

    `stroke` is the width of the font's own strokes.
    """
    swell = max(_STROKE - stroke, 0) / 2
    low, high = outline.bounds(drawn)
    abreast = sum(abs(ring - np.roll(ring, 1, axis=0))[:, 1].sum() for ring in drawn) / (2 * (high - low)[1])
    scale = 1 - 2 * swell + swell * np.array([_WIDENING * max(abreast - 1, 1), 0])
    parts = outline.parts([ring * scale + (0, swell) for ring in drawn])
    largest = outline.area(parts[0])
    shape = _parted([_fattened(part, outline.area(part) < largest / 3) for part in parts], parts)
    shape = outline.union(shape, outline.stroked(outline.bridges(shape, _SAMPLING), _TAB))
    return [ring + (_SPACING / 2 - outline.bounds(shape)[0][0], 0) for ring in shape]


def _fattened(part: Shape, minor: bool) -> Shape:
    low, high = outline.bounds(part)
    stroke, length = outline.stroke_width(part), outline.perimeter(part) / 2
    if outline.area(part) > 0.6 * (high - low).max() ** 2:
        return outline.grown(part, max(_DOT - (high - low).max(), 0) / 2)
    roomy = _CROWDING * np.prod(high - low + _STROKE - stroke) / length
    width = _ACCENT if minor else np.clip(roomy, _THINNEST, _STROKE)
    swell = max(width - stroke, _SAMPLING) / 2
    shape = outline.without(outline.grown(part, swell), outline.stroked(_gaps(part, swell), _GAP))
    radius = min(0.3 * width, swell)
    core = outline.grown(part, max(_SLIMMEST - stroke, 0) / 2)  # No gap may cut a stroke through.
    return _filleted(outline.union(core, outline.grown(outline.grown(shape, -radius), radius)))


def _filleted(shape: Shape) -> Shape:
    """With round inner corners, for a sharp one creases by chance. No hole or passage is filled."""
    closed = outline.grown(outline.grown(shape, _FILLET), -_FILLET - _SAMPLING / 10)
    for fillet in outline.parts(outline.without(closed, shape)):
        more = outline.union(shape, outline.grown(fillet, _SAMPLING / 10))
        if len(more) == len(shape) and outline.area(fillet) < _LARGEST_FILLET:
            shape = more
    return shape


def _gaps(part: Shape, swell: float) -> list[Floats]:
    """Lines midway between strokes that face each other and would touch: pieces of the medial axis."""
    points = outline.rim_points(part, _SAMPLING)
    lines, across, facing = medial_axis(points)
    corners = lines.reshape(-1, 2)
    least = np.where(facing > 0.993, _PARALLEL, _FORK) * swell
    near = (facing > 0.9) & (across > least) & (across < swell + _GAP / 2)
    lines = lines[near][~outline.contains(part, lines[near].mean(axis=1))]
    # A hole stays open at its widest, however small it is.
    for hole in part[1:]:
        inside = corners[outline.contains([hole], corners)]
        if len(inside):
            widest = inside[KDTree(points).query(inside)[0].argmax()]
            lines = np.concatenate([lines, widest + _HOLE * np.array([[(0, -1), (0, 1)], [(-1, 0), (1, 0)]])])
    return list(lines)


def _parted(fat: list[Shape], thin: list[Shape]) -> Shape:
    """Fattened parts, moved clear of each other. A much larger one stays put."""
    rims, cores = ([outline.rim_points(part, _SAMPLING) for part in parts] for parts in (fat, thin))
    moves = np.zeros((len(fat), 2))
    for _ in range(3):
        for first, second in combinations(range(len(fat)), 2):
            gaps, nearest = KDTree(cores[first] + moves[first]).query(cores[second] + moves[second])
            if gaps.min() > _STROKE + _ACCENT_GAP:
                continue
            close = gaps < gaps.min() + _SAMPLING
            away = (
                (cores[second][close] - cores[first][nearest[close]]).mean(axis=0)
                + moves[second]
                - moves[first]
            )
            swells = sum(KDTree(cores[index]).query(rims[index])[0].mean() for index in (first, second))
            if np.linalg.norm(away) > gaps.min() / 2:  # Otherwise one surrounds the other.
                push = away / np.linalg.norm(away) * max(swells + _ACCENT_GAP - gaps.min(), 0)
                share = 0.5 if outline.area(fat[first]) < 2 * outline.area(fat[second]) else 0.0
                moves[first] -= share * push
                moves[second] += (1 - share) * push
    return outline.union(*([ring + move for ring in part] for part, move in zip(fat, moves, strict=True)))
