"""Drawings as people photograph them, and the strokes that correct a cut."""

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from balloon_app.making.pictures.fitting import Fit, Stroke
from balloon_app.making.pictures.printing import print_picture
from balloon_app.making.pictures.subject import subject_of

SIZE = (512, 384)
CAT = [
    (170, 75),
    (225, 124),
    (297, 124),
    (353, 75),
    (370, 228),
    (326, 294),
    (261, 313),
    (196, 294),
    (153, 228),
]


def photographed(ruling="", pen=(30, 30, 40), fill=None, table=None, turn=0, shadow=0):
    """With the mask of the cat."""
    page, cat = Image.new("RGB", (1024, 768), (245, 242, 232)), Image.new("L", SIZE)
    ink = ImageDraw.Draw(page)
    for at in range(10, 1024, 32) if ruling else ():
        ink.line([(0, at), (1024, at)], (110, 130, 190), 2)
        if ruling == "squared" or at == 106:
            ink.line([(at, 0), (at, 768)], (110, 130, 190) if ruling == "squared" else (220, 110, 110), 2)
    ink.polygon([(2 * x, 2 * y) for x, y in CAT], fill, pen, 5)
    ImageDraw.Draw(cat).polygon(CAT, 255)
    page = page.reduce(2)
    if table:
        page, cat = (
            one.resize((420, 315), Image.Resampling.BICUBIC)
            .transform(SIZE, Image.Transform.AFFINE, (1, 0, -46, 0, 1, -34), fillcolor=colour)
            .rotate(turn, Image.Resampling.BICUBIC, fillcolor=colour)
            for one, colour in ((page, table), (cat, 0))
        )
    if shadow:
        ImageDraw.Draw(shade := Image.new("L", SIZE, 255)).polygon(
            [(512, 384), (290, 384), (250, 220), (512, 200)], 145
        )
        page = ImageChops.multiply(page, shade.filter(ImageFilter.GaussianBlur(shadow)).convert("RGB"))
    y, x = np.mgrid[-1:1:384j, -1:1:512j]
    light = 0.85 + 0.1 * x - 0.07 * (x * x + y * y) + np.random.default_rng(0).normal(0, 0.008, x.shape)
    photo = Image.fromarray((np.asarray(page) * light[..., None]).clip(0, 255).astype(np.uint8))
    return photo.convert("RGBA"), np.asarray(cat) > 127


def overlap(photo, wanted, *strokes):
    mask = subject_of(np.asarray(photo) / 255, strokes).mask
    return (mask & wanted).sum() / (mask | wanted).sum()


@pytest.mark.parametrize(
    "scene",
    [
        {"ruling": "lined", "pen": (40, 60, 170)},
        {"ruling": "squared"},
        {"shadow": 8},
        {"shadow": 1},
        {"table": (140, 95, 55), "turn": 8},
        {"table": (25, 25, 28), "turn": 25},
        {"table": (130, 130, 130), "turn": 3, "ruling": "lined"},
        {"table": (190, 150, 100), "turn": -14, "ruling": "squared", "fill": (250, 160, 40), "shadow": 6},
    ],
    ids=str,
)
def test_the_drawing_alone_is_cut_out(scene):
    assert overlap(*photographed(**scene)) > 0.95


def test_neither_rules_nor_a_shadow_are_printed():
    mesh = print_picture(photographed("lined", shadow=8)[0], 300, 1.0).mesh
    rows, columns, _ = mesh.texture.pixels.shape
    within = mesh.texture.pixels[rows * 4 // 10 : rows * 7 // 10, columns * 3 // 10 : columns * 7 // 10]
    assert np.quantile(within, 0.01) > 235


def test_a_stroke_cuts_off_what_it_severs_and_keeps_what_it_closes_in():
    photo, cat = photographed()
    ear = cat & (np.arange(384)[:, None] < 124) & (np.arange(512) > 256)
    across = Stroke(False, ((280 / 512, 119 / 384), (400 / 512, 119 / 384)))
    mask = subject_of(np.asarray(photo) / 255, [across]).mask
    assert not mask[ear].any() and mask[cat & ~ear].mean() > 0.98
    hat = subject_of(
        np.asarray(photo) / 255, [Stroke(True, ((190 / 512, 75 / 384), (333 / 512, 75 / 384)))]
    ).mask
    assert hat[100, 260] and not subject_of(np.asarray(photo) / 255).mask[100, 260]


def test_a_photo_is_cut_round_by_hand():
    noise = np.random.default_rng(0).integers(0, 256, (8, 8, 3), dtype=np.uint8)
    photo = Image.fromarray(noise).resize((200, 200)).convert("RGBA")
    assert print_picture(photo, 300, 1.0).cut is None
    loop = Stroke(True, ((0.2, 0.2), (0.8, 0.2), (0.5, 0.8), (0.2, 0.2)))
    assert print_picture(photo, 300, 1.0, Fit(strokes=(loop,))).cut.mean() == pytest.approx(0.2, abs=0.02)
