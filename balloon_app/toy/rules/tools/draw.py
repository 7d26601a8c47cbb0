"""A closed line becomes a foil balloon. Its options lay a sheet over the room, which takes the stroke."""

from dataclasses import replace

from balloon_app.toy.rules.tools import poke

TOOL = replace(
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
