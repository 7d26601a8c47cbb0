"""Typing makes foil letters. A press pokes them."""

from dataclasses import replace

from balloon_app.toy.rules.banner.banner import TEXT
from balloon_app.toy.rules.tools import poke

TOOL = replace(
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
