"""A line of text as glyphs: a font is found for each character, and HarfBuzz joins and orders them."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import regex
import uharfbuzz as hb
from fontTools.unicodedata import script

from balloon_app.base.text import graphemes, visible
from balloon_app.making.text import bidi, emoji
from balloon_app.making.text.design import Glyph
from balloon_app.making.text.fonts import Font, built_in, installed

_SHARED_SCRIPTS = ("Zyyy", "Zinh", "Zzzz")  # digits, punctuation and accents, which go with any script
_LOOK_ALIKES = str.maketrans("\u2010\u2011\u2012\u2015\u02bc", "--–—’")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|.\ufe0f")
_MOST_ACCENTS = 8


class Cluster(NamedTuple):
    """The least that can be told apart: a letter with its accents, a syllable, a ligature or an emoji."""

    text: str
    level: int  # see bidi.py
    font: Font | None  # None for an emoji of our own, and for what is `lacking`
    glyphs: tuple[Glyph, ...] = ()
    advance: float = 0.0  # capitals

    @property
    def lacking(self) -> bool:
        return self.font is None and not emoji.is_built_in(self.text)


def shape_line(line: str, font: Font, borrow: bool = True, ligatures: bool = True) -> list[Cluster]:
    """In the order of reading. With `borrow`, what the font lacks is taken from any font on the computer."""
    parts = graphemes(line)
    levels, starts = bidi.levels(line), accumulate(map(len, parts), initial=0)
    scripts = _scripts(parts)
    peers = {own: "".join(letters) for own, letters in groupby(sorted(set(line), key=script), script)}
    spellings, keys = [], []
    for part, start, own in zip(parts, starts, scripts, strict=False):
        chosen, spelling = _font_for(part, peers.get(own, ""), font, borrow)
        spellings.append(spelling)
        keys.append((chosen, levels[start], own))
    clusters: list[Cluster] = []
    for (chosen, level, _), indices in groupby(range(len(parts)), keys.__getitem__):
        run = list(indices)
        if chosen:
            clusters += _shaped(parts, spellings, run, chosen, level, ligatures)
        else:
            clusters += [Cluster(parts[index], level, None) for index in run]
    return clusters


def named(character: str) -> str:
    """For a message, such as 'é' (U+00E9 LATIN SMALL LETTER E WITH ACUTE)."""
    names = [f"U+{ord(one):04X} {unicodedata.name(one, '')}".strip() for one in visible(character)]
    if len(names) > 1 + _MOST_ACCENTS:
        return f"{character[0]!r} with {len(names) - 1} accents"
    return f"{character!r} ({' + '.join(names)})"


def _scripts(parts: Sequence[str]) -> list[str]:
    """What belongs to no script goes with the one before it, or else with the first."""
    own = [script(part[0]) for part in parts]
    first = next((one for one in own if one not in _SHARED_SCRIPTS), "Latn")
    return list(accumulate(own, lambda last, one: last if one in _SHARED_SCRIPTS else one, initial=first))[1:]


def _font_for(part: str, peers: str, font: Font, borrow: bool) -> tuple[Font | None, str]:
    """With the spelling to shape. A font is best if it has all the line's letters of that script."""
    seen = visible(part)
    if seen.isspace():
        return (font if font.has(" ") else built_in("SourceSansPro-ExtraLight")), " "
    if emoji.is_built_in(part) or len(seen) > 1 + _MOST_ACCENTS:
        return None, part
    is_emoji = bool(_EMOJI.match(part))
    for spelling in (part, part.translate(_LOOK_ALIKES)):
        if font.has(visible(spelling)) and (font.coloured or not is_emoji):
            return font, spelling
    others = [font, built_in("SourceSansPro-ExtraLight"), *installed()] if borrow else [font]
    for spelling in (part, unicodedata.normalize("NFKC", part)):
        if able := [one for one in others if one.has(visible(spelling))]:
            return min(able, key=lambda one: (one.coloured != is_emoji, not one.has(peers))), spelling
    return None, part


def _shaped(
    parts: list[str], spellings: list[str], run: list[int], font: Font, level: int, ligatures: bool
) -> list[Cluster]:
    """The parts at these indices. HarfBuzz sees the whole line, for a letter follows its neighbours."""
    owners = [index for index, spelling in enumerate(spellings) for _ in spelling]
    start, buffer = owners.index(run[0]), hb.Buffer()
    points = [ord(one) for spelling in spellings for one in spelling]
    buffer.add_codepoints(points, start, sum(len(spellings[index]) for index in run))
    buffer.guess_segment_properties()
    buffer.direction, buffer.flags = "rtl" if level % 2 else "ltr", hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    hb.shape(font.shaper, buffer, {} if ligatures else {"liga": False})
    glyphs: dict[int, list[Glyph]] = {}
    pens: dict[int, float] = {}
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        pen = pens.get(owner := owners[info.cluster], 0.0)
        glyph = Glyph(info.codepoint, pen + place.x_offset / font.unit, place.y_offset / font.unit)
        glyphs.setdefault(owner, []).append(glyph)
        pens[owner] = pen + place.x_advance / font.unit
    firsts = sorted({run[0], *glyphs})
    return [
        Cluster("".join(parts[first:end]), level, font, tuple(glyphs.get(first, ())), pens.get(first, 0.0))
        for first, end in zip(firsts, [*firsts[1:], run[-1] + 1], strict=True)
    ]
