"""The tools that make a card. Their panels do the work, and a press on a balloon pokes it."""

from dataclasses import replace

from balloon_app.toy.features.cards.rules.banner import TEXT
from balloon_app.toy.tools import poke

WORDS = replace(
    poke.TOOL,
    name="words",
    label="Words",
    order=110,
    key="",
    icon="M2 19 L7.5 5 L13 19 M4 14.5 L11 14.5 O18 15.5 3.4 M21.5 11.8 L21.5 19",
    tip="Type, and the letters inflate",
    hint="Type anything. Enter starts a new line",
    door="make",
    text_option=TEXT,
)


DRAW = replace(
    poke.TOOL,
    name="draw",
    label="Draw",
    order=120,
    key="",
    icon="M4 20 L5 15.2 L16.4 3.8 C18.6 1.6 22.4 5.4 20.2 7.6 L8.8 19 Z M14.4 5.8 L18.2 9.6",
    tip="Draw a shape, and it inflates",
    hint="Draw all the way round a shape",
    door="make",
)


PICTURE = replace(
    poke.TOOL,
    name="picture",
    label="Picture",
    order=125,
    key="",
    icon="M3 4.5 L21 4.5 L21 19.5 L3 19.5 Z M3 17 L9 11 L14 16 L16.5 13.5 L21 18 O16 9 1 F",
    tip="Make a balloon of a picture",
    hint="Drop a picture on the window",
    door="make",
)


CARD = replace(
    poke.TOOL,
    name="card",
    label="Card",
    order=190,
    key="",
    icon="M2.5 5.5 L21.5 5.5 L21.5 18.5 L2.5 18.5 Z M2.5 6 L12 13.5 L21.5 6",
    tip="Save it as a clip or a picture to send",
    door="make",
)
TOOL = (WORDS, DRAW, PICTURE, CARD)
