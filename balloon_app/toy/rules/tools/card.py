"""The scene as a card to send. Its preview covers the room."""

from dataclasses import replace

from balloon_app.toy.rules.tools import poke

TOOL = replace(
    poke.TOOL,
    name="card",
    label="Card",
    order=190,
    key="",
    icon="M2.5 5.5 L21.5 5.5 L21.5 18.5 L2.5 18.5 Z M2.5 6 L12 13.5 L21.5 6",
    tip="Save it as a clip or a picture to send",
    door="make",
)
