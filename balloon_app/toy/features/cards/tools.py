"""The tools that make a card. Their panels do the work, and a press on a balloon pokes it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from balloon_app.toy.features.cards.card import Message
from balloon_app.toy.features.cards.rules.banner import Banner, Words
from balloon_app.toy.features.cards.rules.prints import Prints, Source
from balloon_app.toy.tools import poke

if TYPE_CHECKING:
    from balloon_app.toy.rules.room import Room


@dataclass(frozen=True)
class WordsStatus:
    banner: Banner
    free: bool
    slack: bool


def _words_status(room: "Room") -> WordsStatus:
    banner, rows = room.parts[Banner], room.balloons.rows
    letters = (rows["identity"][:, None] == banner.identities).any(axis=1)
    return WordsStatus(banner, not rows["hold"][letters].all(), bool((rows["inflation"][letters] < 1).any()))


def adjustable_picture(room: "Room") -> Source | None:
    """That of the balloon last touched, or else the latest."""
    sources = [one for one in room.parts[Prints].sources if room.balloons.find(one.identity)]
    touched = [one for one in sources if room.selected and one.identity == room.selected.identity]
    return next(reversed(touched or sources), None)


_POKE = replace(poke.TOOL, key="", door="make", feels="", rough=False)
WORDS = replace(
    _POKE,
    name="words",
    label="Words",
    order=110,
    icon="M2 19 L7.5 5 L13 19 M4 14.5 L11 14.5 O18 15.5 3.4 M21.5 11.8 L21.5 19",
    tip="Type, and the letters inflate",
    hint="Type anything. Enter starts a new line",
    text_option=Words,
    status=_words_status,
    marks_selection=False,
)


DRAW = replace(
    _POKE,
    name="draw",
    label="Draw",
    order=120,
    icon="M4 20 L5 15.2 L16.4 3.8 C18.6 1.6 22.4 5.4 20.2 7.6 L8.8 19 Z M14.4 5.8 L18.2 9.6",
    tip="Draw a shape, and it inflates",
    hint="Draw all the way round a shape",
    marks_selection=False,
    elbow_room=0.16,
    frames_loose_balloons=False,
)


PICTURE = replace(
    _POKE,
    name="picture",
    label="Picture",
    order=125,
    icon="M3 4.5 L21 4.5 L21 19.5 L3 19.5 Z M3 17 L9 11 L14 16 L16.5 13.5 L21 18 O16 9 1 F",
    tip="Make a balloon of a picture",
    hint="Drop a picture on the window",
    wants_pictures=True,
    status=adjustable_picture,
    marks_selection=False,
)


TEMPLATES = replace(
    _POKE,
    name="templates",
    label="Ideas",
    order=180,
    icon="M4 4 L10.5 4 L10.5 10.5 L4 10.5 Z M13.5 4 L20 4 L20 10.5 L13.5 10.5 Z "
    "M4 13.5 L10.5 13.5 L10.5 20 L4 20 Z O16.75 16.75 3.4",
    tip="Start from a template",
    hint="Choose a card, and then change its words",
    marks_selection=False,
)


CARD = replace(
    _POKE,
    name="card",
    label="Card",
    order=190,
    icon="M2.5 5.5 L21.5 5.5 L21.5 18.5 L2.5 18.5 Z M2.5 6 L12 13.5 L21.5 6",
    tip="Save it as a clip or a picture to send",
    covers_room=True,
    wants_pictures=True,
)
_TAB = replace(CARD, under="card", wants_pictures=False)
CARD_MOTION = replace(_TAB, name="card_motion", wants_sounds=True)
CARD_MESSAGE = replace(_TAB, name="card_message", text_option=Message)
TOOL = (WORDS, DRAW, PICTURE, TEMPLATES, CARD, CARD_MOTION, CARD_MESSAGE)
