"""Toys with words in them."""

import io
from functools import cache

from PIL import Image
from support.toy_play import do, run

from balloon_app.making.pictures.printing import printed_skin
from balloon_app.mesh.skin import Skin
from balloon_app.toy.features.cards.composing import spelt
from balloon_app.toy.features.cards.rules.banner import Words
from balloon_app.toy.rules.toy import Toy


@cache
def spell(text, font=""):
    return spelt(Words(text, font=font), lambda done: None, print)[1]


def toy_saying(text, ticks=50):
    toy = Toy(subdivisions=3)
    do(toy, spell(text))
    run(toy, ticks)
    return toy


def photo():
    """Red above and blue below, with no plain background."""
    return Image.merge("RGB", [Image.linear_gradient("L").rotate(turn) for turn in (180, 90, 0)])


@cache
def photo_skin():
    photo().save(data := io.BytesIO(), "PNG")
    return Skin(*printed_skin(data.getvalue(), ".png", 300, 0.3).mesh)
