import shutil
import unicodedata
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from balloon_app.audio import clips
from balloon_app.audio.bank import Bank
from balloon_app.audio.soundtrack import RATE, Cue, Soundtrack, write_wav
from balloon_app.base.errors import UserError

FIXTURES = Path(__file__).parents[1] / "fixtures" / "sounds"


@pytest.fixture
def override(studio):
    """Lays text or bytes over a bank of two tones."""
    base, path = studio.folder / "base.toml", studio.folder / "sounds.toml"
    tones = f'[sounds.tap]\nfiles = "{studio.tone(600)}"\n[sounds.pop]\nfiles = "{studio.tone(900)}"'
    base.write_text(f"{tones}\n[music.lab]\nfiles = []")

    def load(content):
        content = content.encode() if isinstance(content, str) else content
        path.write_bytes(content)
        bank = Bank(path, base=base)
        assert path.read_bytes() == content
        return bank

    return load


def pitch_of(studio, bank, name):
    return studio.pitch(studio.play(Soundtrack(bank, live=False), 12, once=[Cue(name)]))


def test_a_version_1_bank_changes_only_what_it_names(built_in):
    bank = Bank(FIXTURES / "bank-v1.toml")
    tap = bank.sounds["tap"]
    assert bank.problems == []
    assert [path.name for path in tap.files] == ["tone.flac", "tone.ogg", "tone.mp3"]
    assert (tap.gain, tap.pitch, tap.size_pitch) == (-6.5, (-2, 2), built_in.sounds["tap"].size_pitch)
    assert bank.sounds["hum"].files == ()
    assert bank.sounds["pop"] == built_in.sounds["pop"]
    assert bank.music["party"].fade == (0.5, 0.5)


def test_a_missing_override_is_no_problem(studio, override):
    assert Bank(studio.folder / "none.toml", base=studio.folder / "base.toml").problems == []


@pytest.mark.parametrize("source", ["tone.flac", "tone.ogg", "tone.mp3", 8000, 44_100, 192_000])
def test_any_format_and_rate_keeps_its_pitch_level_and_length(studio, source):
    name = studio.tone(1000, 0.25, rate=source) if isinstance(source, int) else str(FIXTURES / source)
    frames = studio.play(studio.soundtrack(a={"files": name}), 24, once=[Cue("a")])
    assert studio.pitch(frames) == pytest.approx(1000, abs=1)
    assert studio.level(frames[3000:10_000], 1000) == pytest.approx(0.25, rel=0.06)
    assert np.ptp(np.flatnonzero(np.abs(frames[:, 0]) > 0.05)) / RATE == pytest.approx(0.25, abs=0.005)


def test_ultrasound_in_a_file_does_not_fold_down(studio):
    track = studio.soundtrack(a={"files": studio.tone(40_000, 0.25, rate=96_000)})
    assert studio.play(track, 12, once=[Cue("a")])[800:].std() < 1e-3


@pytest.mark.parametrize("channels", [2, 6])
def test_a_positional_sound_is_folded_to_one_point(studio, channels):
    samples = np.zeros((9600, channels))
    samples[:, 0] = 0.5 * np.sin(2 * np.pi * 600 * np.arange(9600) / RATE)
    track = studio.soundtrack(a={"files": studio.wav("left.wav", samples)})
    assert studio.level(studio.play(track, 6, once=[Cue("a")]), 600) == pytest.approx(
        0.5 / channels, rel=0.01
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_bank_as_people_save_it(studio, override, encoding):
    (studio.folder / "Mes Sons").mkdir()
    name = unicodedata.normalize("NFD", "Éclaté [1] {0}.WAV")
    shutil.copy(studio.folder / studio.tone(1500), studio.folder / "Mes Sons" / name)
    text = "[Sounds.TAP]\r\nFiles = 'mes sons\\éclaté [1] {0}.wav'\r\nbus = 'Effects'\r\n"
    bank = override(text.encode(encoding))
    assert bank.problems == []
    assert pitch_of(studio, bank, "tap") == 1500


def test_sections_that_differ_only_in_case_all_count(studio, override):
    bank = override("VERSION = 1\n[Sounds.TAP]\nPitch = 12\n[sounds.pop]\npitch = 12\nBus = 'Effects'")
    assert bank.problems == []
    assert [pitch_of(studio, bank, name) for name in ("tap", "pop")] == pytest.approx([1200, 1800], abs=1)


@pytest.mark.parametrize("rate", [384_000, 705_600, 768_000])
def test_the_highest_rates_play_at_their_pitch(studio, override, rate):
    bank = override(f"[sounds.tap]\nfiles = '{studio.tone(1000, 0.5, rate=rate)}'")
    assert bank.problems == []
    assert pitch_of(studio, bank, "tap") == pytest.approx(1000, abs=1)


def test_a_rate_past_the_limit_is_named(studio, override):
    (problem,) = override(f"[sounds.tap]\nfiles = '{studio.tone(1000, 0.01, rate=1_536_000)}'").problems
    assert "has a rate of 1,536,000 Hz" in problem


def test_a_pattern_takes_only_sound_files(studio, override):
    (studio.folder / "mine").mkdir()
    for name in ("a.mp3", "B.MP3", "notes.txt", "._a.mp3"):
        shutil.copy(FIXTURES / "tone.mp3", studio.folder / "mine" / name)
    bank = override("[sounds.tap]\nfiles = 'mine/*'")
    assert sorted(path.name for path in bank.sounds["tap"].files) == ["B.MP3", "a.mp3"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[sounds.tap]\ngain = 99", "[sounds.tap] gain must be a number from -80 to 24 dB, not 99"),
        ("[sounds.tap]\ngain = true", "gain must be a number"),
        ("[sounds.tap]\ngain = nan", "not nan"),
        ("[sounds.tap]\ngain = 1" + "0" * 400, "gain must be a number"),
        ("[sounds.tap]\ngian = 1", "did you mean gain?"),
        ("[sounds.tap]\npitch = [1, 2, 3]", "pitch must be a list of 2, not [1, 2, 3]"),
        ("[sounds.tap]\nvoices = 0", "voices must be a whole number from 1 to 64"),
        ("[sounds.tap]\nbus = 'fx'", "music, effects, ambience, not 'fx'"),
        ("[sounds.tap]\nloop = 'yes'", "loop must be true or false"),
        ("[sounds.tap]\nfiles = 3", "files must be names in quotes"),
        ("[sounds.tap]\nfiles = 'gone/away.wav'", "found no file 'gone/away.wav'"),
        ("[sounds.tap]\nfiles = '.'", "is not a file"),
        ("[sounds.tap]\nfiles = 'base.toml'", "base.toml is damaged, or is not WAV"),
        ("[music.lab]\nfiles = 'base.toml'", "base.toml is damaged, or is not WAV"),
        ("[music.lab]\nfiles = []\nloop = false", "music always loops"),
        ("[sounds.taps]\ngain = 1", "did you mean tap?"),
        ("[sounds.explosion]\nfiles = []", "[sounds.explosion] is not built in, so nothing plays it"),
        ("[music.disco]\nfiles = []", "[music.disco] is not built in"),
        ("[sounds]\ntap = 'a.wav'", "as in [sounds.tap]"),
        ("[tap]\ngain = 1", "must be written [sounds.NAME]"),
    ],
)
def test_a_bad_entry_is_named_and_the_rest_still_plays(studio, override, text, named):
    bank = override(f"{text}\n[sounds.pop]\npitch = 12")
    (problem,) = bank.problems
    assert named in problem
    assert [pitch_of(studio, bank, name) for name in ("tap", "pop")] == pytest.approx([600, 1800], abs=1)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"version = 2\n[sounds.tap]\npitch = 12", "version 2"),
        (b"[sounds.tap]\npitch = 12\ngain =", "not valid TOML"),
        (b'[sounds.tap]\nfiles = "C:\\Users\\me.wav"', "single quotes"),
        (bytes(range(256)), "not valid TOML"),
        (b"#" * (2**20 + 1), "larger than 1 MB"),
    ],
    ids=["newer", "cut", "backslash", "binary", "huge"],
)
def test_a_damaged_or_newer_bank_is_named_and_ignored(studio, override, content, named):
    bank = override(content)
    (problem,) = bank.problems
    assert "sounds.toml" in problem and "was ignored" in problem
    assert named in problem
    assert pitch_of(studio, bank, "tap") == 600


def test_one_bad_file_leaves_the_others_in_its_group(studio, override):
    bank = override(f"[sounds.tap]\nfiles = ['{studio.wav('empty.wav', [])}', '{studio.tone(1500)}']")
    (problem,) = bank.problems
    assert "empty.wav" in problem
    assert pitch_of(studio, bank, "tap") == 1500


@pytest.mark.parametrize("name", ["tone.flac", "tone.ogg", "tone.mp3"])
def test_a_file_cut_short_is_refused_or_plays_what_is_left(tmp_path, name):
    content, refused = (FIXTURES / name).read_bytes(), 0
    for length in np.linspace(0, len(content) - 1, 12).astype(int):
        (tmp_path / name).write_bytes(content[:length])
        try:
            frames, rate = clips.read_sound(tmp_path / name)
        except UserError as error:
            refused += name in str(error)
        else:
            assert len(frames) / rate < 0.3
            assert np.abs(frames).max() < 0.4
    assert refused


def test_an_overlong_file_is_refused(studio, override, monkeypatch):
    monkeypatch.setattr(clips, "MAX_SAMPLES", 6 * RATE)
    (problem,) = override(f"[sounds.tap]\nfiles = '{studio.tone(500, 7)}'").problems
    assert "longer than 0.1 minutes" in problem


def test_a_wav_holds_what_was_rendered(tmp_path):
    frames = np.random.default_rng(0).uniform(-1.2, 1.2, (1600, 2)).astype(np.float32)
    write_wav(tmp_path / "whole.wav", frames)
    write_wav(tmp_path / "blocks.wav", iter(np.split(frames, 2)))
    with wave.open(str(tmp_path / "blocks.wav")) as file:
        assert file.getparams()[:4] == (2, 2, RATE, 1600)
        samples = np.frombuffer(file.readframes(1600), np.int16).reshape(-1, 2)
    assert samples / 32768 == pytest.approx(frames.clip(-1, 1), abs=4e-5)
    assert (tmp_path / "whole.wav").read_bytes() == (tmp_path / "blocks.wav").read_bytes()


def test_an_interrupted_wav_leaves_the_old_file(tmp_path):
    def blocks():
        yield np.zeros((800, 2), np.float32)
        raise KeyboardInterrupt

    (tmp_path / "clip.wav").write_bytes(b"old")
    with suppress(KeyboardInterrupt):
        write_wav(tmp_path / "clip.wav", blocks())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
