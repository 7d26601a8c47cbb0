"""Tiny fonts of bars, for scripts that the built-in font lacks. Lengths are thousandths of an em."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

_BASELINE, _TOOTH = (0, 0, 500, 70), (400, 0, 470, 300)
# Each glyph's character, if it has one, its advance and its bars.
WORLD = {
    "space": (" ", 260, []),
    "alef": ("ا", 250, [(90, 0, 160, 700)]),
    "alef.fina": ("", 250, [(90, 0, 160, 700), (90, 0, 250, 70)]),
    "beh": ("ب", 800, [(50, 0, 750, 70), (50, 0, 120, 300), (680, 0, 750, 300), (360, -200, 440, -120)]),
    "beh.init": ("", 500, [(0, 0, 470, 70), _TOOTH, (200, -200, 280, -120)]),
    "beh.medi": ("", 500, [_BASELINE, (210, 0, 280, 300), (200, -200, 280, -120)]),
    "beh.fina": ("", 800, [(50, 0, 800, 70), (50, 0, 120, 300), (360, -200, 440, -120)]),
    "vav": ("ו", 250, [(90, 0, 160, 600)]),
    "resh": ("ר", 500, [(50, 530, 450, 600), (380, 0, 450, 600)]),
    "ka": ("क", 700, [(0, 550, 700, 620), (310, 0, 380, 620), (100, 250, 600, 320)]),
    "i": ("ि", 250, [(0, 550, 250, 620), (90, 0, 160, 850)]),
    "dense": ("誕", 1000, [(50, y, 950, y + 55) for y in range(0, 800, 130)] + [(470, 0, 530, 835)]),
}
JOINING = """languagesystem arab dflt;
feature init { sub beh by beh.init; } init;
feature medi { sub beh by beh.medi; } medi;
feature fina { sub beh by beh.fina; sub alef by alef.fina; } fina;"""
SCRIPT = {name: (name, 400, [(0, 0, 400, 50), (170, 0, 230, 450)]) for name in "minued"}
EMOJI = {
    "unicorn": ("🦄", 1000, []),
    "body": ("", 1000, [(100, 0, 900, 500)]),
    "horn": ("", 1000, [(100, 400, 400, 800)]),
}


def write_font(path, family, glyphs, features="", layers=None):
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", *glyphs])
    builder.setupCharacterMap(
        {ord(character): name for name, (character, _, _) in glyphs.items() if character}
    )
    outlines, metrics = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": (500, 0)}
    for name, (_, advance, bars) in glyphs.items():
        pen = TTGlyphPen(None)
        for left, bottom, right, top in bars:
            pen.moveTo((left, bottom))
            for corner in ((left, top), (right, top), (right, bottom)):
                pen.lineTo(corner)
            pen.closePath()
        outlines[name], metrics[name] = pen.glyph(), (advance, min((bar[0] for bar in bars), default=0))
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=900, descent=-300)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family.replace(" ", "")})
    builder.setupOS2()
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    if layers:
        builder.setupCOLR(layers)
        builder.setupCPAL([[(1.0, 0.0, 1.0, 1.0), (0.0, 1.0, 0.0, 1.0)]])
    builder.save(path)


def write_fonts(folder):
    """They stand for all the fonts on the computer."""
    write_font(folder / "world.ttf", "Test World", WORLD, JOINING)
    write_font(folder / "script.TTF", "Test Script", SCRIPT)
    write_font(folder / "emoji.ttf", "Test Emoji", EMOJI, layers={"unicorn": [("body", 0), ("horn", 1)]})
    (folder / "damaged.otf").write_bytes(b"OTTO" + bytes(99))
