import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balloon_app.base.errors import UserError
from balloon_app.shell.input.keys import KEY_NAMES, Chord, Keymap
from balloon_app.shell.settings import Settings
from balloon_app.toy.keys import ACTIONS
from balloon_app.ui.inputs import Key

FIXTURE = (Path(__file__).parents[1] / "fixtures" / "settings-v1.toml").read_text("utf-8")
US = "QWERTYUIOPASDFGHJKL;ZXCVBNM,."
LAYOUTS = {
    "us": US,
    "azerty": "AZERTYUIOPQSDFGHJKLMWXCVBN,;:",
    "qwertz": "QWERTZUIOPASDFGHJKLÖYXCVBNM,.",
    "dvorak": "',.PYFGCRLAOEUIDHTNS;QJKXBMWV",
    "colemak": "QWFPGJLUY;ARSTDHNEIOZXCVBKM,.",
    "russian": "ЙЦУКЕНГШЩЗФЫВАПРОЛДЖЯЧСМИТЬБЮ",
}


def keymap(layout="us", chosen=None):
    return Keymap(chosen or {}, dict(zip(US, LAYOUTS[layout], strict=True)), ACTIONS)


def load(config, contents):
    config.mkdir(exist_ok=True)
    (config / "settings.toml").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return Settings(actions=ACTIONS)


@pytest.mark.parametrize(
    "contents",
    [
        FIXTURE.encode(),
        FIXTURE.replace("\n", "\r\n").encode("utf-8-sig"),
        FIXTURE.encode("utf-16"),
        FIXTURE.encode("cp1252"),
        FIXTURE.replace("[window]", "[Window]").replace('quality = "medium', 'Quality = "MEDIUM').encode(),
    ],
    ids=["clean", "bom-crlf", "utf-16", "cp1252", "case"],
)
def test_a_version_1_file_is_read_however_it_was_saved(config, contents):
    settings = load(config, contents)
    assert settings.problems == []
    assert (settings["window.quality"], settings["window.interface_size"]) == ("medium", 1.25)
    assert (settings["files.output"], settings["sound.music"], settings["sound.mute"]) == (
        "Bälle",
        0.25,
        True,
    )
    keys = keymap(chosen=settings.keys)
    assert keys.action(Key("R", True, ctrl=True)) == keys.action(Key("F5", True)) == "reset"
    assert keys.action(Key("R", True)) is keys.action(Key("Backspace", True)) is None
    assert (keys.action(Key("I", True)), keys.label("pinch")) == ("inflate", "")

    settings["window.quality"] = "low"
    settings.save()
    assert (Settings(actions=ACTIONS)["window.quality"], Settings(actions=ACTIONS)["files.output"]) == (
        "low",
        "Bälle",
    )


def test_saving_keeps_comments_and_edits_made_meanwhile(config):
    settings = load(config, FIXTURE)
    settings.path.write_text(FIXTURE.replace("1.25", "1.5"), "utf-8")
    settings["sound.music"] = 0.75
    settings.save()
    assert settings.path.read_text("utf-8") == FIXTURE.replace("1.25", "1.5").replace("0.25", "0.75")


def test_a_new_file_lists_the_defaults_ready_to_uncomment(config):
    defaults = Settings(actions=ACTIONS)
    defaults.save()
    lines = defaults.path.read_text().splitlines()
    uncommented = "\n".join(line[2:] if line.startswith("# ") and " = " in line else line for line in lines)
    settings = load(config, uncommented)
    assert settings.problems == []
    assert set(tomllib.loads(uncommented)["keys"]) == set(ACTIONS)
    assert settings["sound.music"] == defaults["sound.music"]
    assert all(keymap(chosen=settings.keys).label(action) == keymap().label(action) for action in ACTIONS)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("version = 2\n[sound]\nmute = true", "newer"),
        ("version = 'one'", "damaged"),
        ("[sound\nmute = true", "line 1"),
        (bytes(range(256)), "damaged"),
        ("a = " + "[" * 5000, "damaged"),
        ("#" * 2**21, "limit"),
    ],
    ids=["newer", "version", "syntax", "binary", "deep", "huge"],
)
def test_a_damaged_or_newer_file_is_named_and_left_untouched(config, contents, cause):
    settings = load(config, contents)
    before = settings.path.read_bytes()
    (problem,) = settings.problems
    assert str(settings.path) in problem and cause in problem
    assert settings["sound.mute"] is False
    settings["sound.mute"] = True
    with pytest.raises(UserError, match=cause):
        settings.save()
    assert settings.path.read_bytes() == before


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ("[sound]\nmusic = 7", "sound.music"),
        ("[sound]\nmusic = nan", "sound.music"),
        ("[sound]\nmute = 'yes'", "sound.mute"),
        ("[sound]\nloudness = 1", "sound.loudness"),
        ("[keys]\nreset = 'Hyper+R'", "Hyper+R"),
        ("[keys]\nreset = 'F5'\npop = 'f5'", "both reset and pop"),
    ],
)
def test_a_bad_entry_is_named_and_the_rest_applies(config, entry, named):
    settings = load(config, f"[window]\nquality = 'high'\n{entry}")
    (problem,) = settings.problems
    assert named in problem
    assert settings["window.quality"] == "high"


def test_binding_a_key_takes_it_from_its_last_owner(config):
    settings = load(config, FIXTURE)
    settings.bind("pop", Chord("F5"))
    settings.save()
    assert Settings(actions=ACTIONS).problems == []
    keys = keymap(chosen=Settings(actions=ACTIONS).keys)
    assert (keys.label("pop"), keys.label("reset")) == ("F5", "Ctrl+R")
    settings.reset_keys()
    settings.save()
    assert Settings(actions=ACTIONS).keys == {}


@given(st.builds(Chord, st.sampled_from(sorted(KEY_NAMES)), *[st.booleans()] * 4))
def test_any_chord_reads_back(chord):
    assert Chord.parse(str(chord)) == Chord.parse(str(chord).upper()) == chord


@pytest.mark.parametrize("layout", LAYOUTS)
def test_on_every_layout_the_hexagon_keeps_its_place_and_no_action_is_lost(layout):
    keys = keymap(layout)
    for number, position in enumerate("DEWAZX", 1):
        assert keys.action(Key(position, True, shift=True)) == f"region_{number}"
        assert keys.action(Key(str(number), True)) == f"region_{number}"
        assert keys.label(f"region_{number}") == LAYOUTS[layout][US.index(position)]
    assert keys.action(Key("S", True)) == "plain"
    assert all(keys.label(action) for action in ACTIONS)


@pytest.mark.parametrize(("layout", "position"), [("azerty", "A"), ("dvorak", "X"), ("russian", "Q")])
def test_quit_is_on_the_key_that_bears_q(layout, position):
    assert keymap(layout).action(Key(position, True, ctrl=True)) == "quit"


def test_letters_follow_the_layout():
    assert keymap("azerty").action(Key(";", True)) == "mute"


def test_a_write_protected_file_is_named_and_kept(config):
    settings = load(config, FIXTURE)
    settings.path.chmod(0o444)
    settings["sound.music"] = 0.75
    with pytest.raises(UserError, match=r"settings\.toml: it is write-protected"):
        settings.save()
    assert settings.path.read_text("utf-8") == FIXTURE


@pytest.mark.parametrize(
    "contents",
    [
        "[sound]\nmusic = 0.1\n[Sound]\nmusic = 0.2\n[keys]\n[KEYS]\nPop = 'F5'",
        "[sound]\nmute = true\n[Sound]\nMusic = 0.2\nmusic = 0.3",
        "sound.mute = true\nSOUND = {music = 0.2}",
        "[window]\nhints = false",
    ],
)
def test_a_change_holds_however_many_ways_the_file_spells_it(config, contents):
    settings = load(config, contents)
    settings["sound.music"] = 0.75
    settings.reset_keys()
    settings.save()
    kept = Settings(actions=ACTIONS)
    assert (kept["sound.music"], kept.keys, kept.problems) == (0.75, {}, [])


def test_alt_enter_is_fullscreen_and_enter_is_still_a_new_balloon():
    assert [keymap().action(Key("Enter", True, alt=alt)) for alt in (True, False)] == [
        "fullscreen",
        "add_balloon",
    ]
