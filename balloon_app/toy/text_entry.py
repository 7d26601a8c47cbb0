"""What typing and pasting do to a short text."""

import re
import unicodedata

MOST_CHARACTERS = 60
_AS_EMOJI = "\ufe0f"  # which is unseen, yet would take a Backspace
_MOST_CODE_POINTS = 4 * MOST_CHARACTERS  # with accents that stand alone


def tidied(text: str) -> str:
    """With accents composed, one kind of line end, and a space for any other blank."""
    lines = "\n".join((text + ".").splitlines())[:-1].replace(_AS_EMOJI, "")
    return unicodedata.normalize("NFC", re.sub(r"[^\S\n]", " ", lines))


def length(text: str) -> int:
    return sum(unicodedata.category(one) not in ("Mn", "Me", "Cf") for one in text)


def retyped(text: str, keys: str) -> tuple[str, str]:
    """The text after these keys, and what the player should be told."""
    if keys == "\b":
        return text[:-1], ""
    text = whole = tidied(text + keys[: _MOST_CODE_POINTS + 1].replace("\b", ""))
    while length(text) > MOST_CHARACTERS or len(text) > _MOST_CODE_POINTS:
        text = text[:-1]
    return text, "" if text == whole else f"There is room for {MOST_CHARACTERS} characters"
