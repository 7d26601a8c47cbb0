"""A picture becomes a printed foil balloon. A press pokes it."""

from dataclasses import replace

from balloon_app.toy.rules.tools import poke

TOOL = replace(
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
