import importlib
from pathlib import Path

import numpy as np
import pytest

from balloon_app.audio.clips import read_sound
from balloon_app.audio.soundtrack import RATE, Soundtrack
from balloon_app.scene.events import Event, EventKind
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.toy.rules.room_plan import HOME

LASTING = {"rub", "inflate", "deflate", "creak", "flutter", "hiss", "pour", "hum", "fan"}


@pytest.fixture
def sound_of(studio, built_in):
    def render(name, ticks=30, **settings):
        event = Event(EventKind(name), HOME, **settings)
        when = {"held" if name in LASTING else "once": [event]}
        return studio.play(Soundtrack(built_in, live=False), ticks, **when)

    return render


def power(frames):
    return np.fft.rfftfreq(len(frames), 1 / RATE), np.abs(np.fft.rfft(frames[:, 0])) ** 2


def centroid(frames):
    hz, weights = power(frames)
    return np.average(hz, weights=weights)


@pytest.mark.parametrize("name", EventKind)
def test_every_event_has_variants_that_small_speakers_can_play(built_in, sound_of, name):
    assert built_in.problems == []
    assert len(built_in.sounds[name].files) >= 3
    assert built_in.sounds[name].loop == (name in LASTING)
    frames = sound_of(name)
    hz, weights = power(frames)
    assert 0.02 < np.abs(frames).max() < 0.9
    assert weights[hz > 250].sum() > 0.15 * weights.sum()


def test_a_tap_falls_in_pitch_as_the_balloon_grows(sound_of):
    small, usual, large = (centroid(sound_of("tap", size=size)) for size in (0.5, 1, 2))
    assert [small / usual, usual / large] == pytest.approx([2, 2], rel=0.15)


def test_a_tap_rings_at_the_first_mode_of_a_sphere_of_air(built_in):
    for path in built_in.sounds["tap"].files:
        hz, weights = power(read_sound(path)[0][RATE // 8 :])
        assert hz[np.argmax(weights * (hz > 650))] == pytest.approx(0.3313 * 343 / BALLOON_RADIUS, rel=0.03)


def test_a_harder_tap_is_louder_and_brighter(sound_of):
    taps = [sound_of("tap", strength=strength) for strength in (0.1, 0.3, 1)]
    assert np.all(np.diff(np.log2([tap.std() for tap in taps])) > 1)
    assert centroid(taps[0]) < centroid(taps[1]) < centroid(taps[2])


def test_the_pop_is_sudden_and_the_loudest_sound(sound_of):
    pop = np.abs(sound_of("pop"))
    assert np.argmax(pop[:, 0] > 0.5 * pop.max()) < 0.005 * RATE
    assert all(np.abs(sound_of(name)).max() < pop.max() for name in EventKind if name != "pop")


@pytest.mark.parametrize("scene", ["balloon", "demo", "party", "keepy-uppy", "lab"])
def test_every_scene_has_quiet_music(studio, built_in, scene):
    track = Soundtrack(built_in, live=False)
    track.set_scene(scene)
    assert -42 < 20 * np.log10(studio.play(track, 360)[-3 * RATE :].std()) < -30


def test_no_built_in_loop_has_a_seam(studio, built_in):
    for sound in {*built_in.sounds.values(), *built_in.music.values()}:
        for clip in built_in.clips(sound) if sound.loop else ():
            frames = clip.samples[:, 1 : clip.frames + 1].T
            wrapped = np.concatenate([frames[-4800:], frames[:4800]]).astype(float)
            assert studio.click(wrapped[4798:4802]) <= max(map(studio.click, np.split(wrapped, 2)))


@pytest.mark.parametrize(("name", "error"), [("tap", 1e-3), ("flutter", 0.2)])
def test_the_script_makes_the_sounds_that_ship(built_in, monkeypatch, name, error):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "make_assets")
    made = importlib.import_module("sounds").synthesise(name, 0)
    shipped = read_sound(built_in.sounds[name].files[0])[0][:, 0]
    assert (made - shipped).std() < error * made.std()
