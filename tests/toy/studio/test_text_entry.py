"""The field of text: its cursor, its selection and its limit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balloon_app.toy.features.cards.rules.banner import Words
from balloon_app.toy.text_entry import length, pressed, tidied, typed
from balloon_app.ui.inputs import TextKey

KEYS = [
    TextKey(name, *flags)
    for name in ("left", "right", "up", "down", "home", "end", "backspace", "delete", "all", "cut")
    for flags in ((False, False), (True, False), (False, True))
]


def after(text, *events):
    entry = Words(text)
    for event in events:
        entry = typed(entry, event)[0] if isinstance(event, str) else pressed(entry, event)
    return f"{entry.text[: entry.caret]}|{entry.text[entry.caret :]}"


@pytest.mark.parametrize(
    ("text", "events", "result"),
    [
        ("Helo", [TextKey("left"), "l"], "Hell|o"),
        ("one two", [TextKey("left", selects=True, by_word=True), "2"], "one 2|"),
        ("one two", [TextKey("home"), TextKey("delete", by_word=True)], "| two"),
        ("ab\ncd", [TextKey("left"), TextKey("up"), "pasted\r\n"], "apasted\n|b\ncd"),
        ("abc", [TextKey("all"), TextKey("left")], "|abc"),
        ("abc", [TextKey("all"), TextKey("cut")], "|"),
        ("אב", [TextKey("right")], "א|ב"),
        ("a", ["❤\ufe0f", "\b"], "a|"),
        ("a👩\u200d👧", [TextKey("backspace")], "a|"),
        ("ex", [TextKey("left"), "\u0301"], "é|x"),
    ],
)
def test_keys_edit_at_the_cursor(text, events, result):
    assert after(text, *events) == result


def test_typing_stops_at_sixty_characters_and_loses_nothing_after_the_cursor():
    entry, problem = typed(Words("end", cursor=0), "e\u0301" * 70)
    assert entry.text == "é" * 57 + "end" and "60" in problem


@given(st.lists(st.sampled_from(KEYS) | st.text(max_size=40) | st.just("\u0301" * 900), max_size=12))
def test_any_keys_leave_a_tidy_text_that_fits(events):
    text = after("", *events).replace("|", "")
    assert length(text) <= 60 and len(text) <= 720 and tidied(text) == tidied(tidied(text))
