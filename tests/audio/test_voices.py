import itertools

import numpy as np
import pytest

from balloon_app.audio.soundtrack import RATE, Cue


def test_a_sample_comes_out_as_it_went_in(studio):
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, (4000, 2))
    track = studio.soundtrack(noise={"files": studio.wav("noise.wav", samples), "positional": False})
    frames = studio.play(track, 8, once=[Cue("noise")])
    assert frames[80:3800] == pytest.approx(samples[:3720], abs=1e-4)  # late by the limiter's look-ahead
    assert not frames[4080:].any()


@pytest.mark.parametrize("count", [2, 3, 5])
def test_every_sample_plays_before_any_repeats_and_never_twice_running(studio, count):
    track = studio.soundtrack(tap={"files": [studio.tone(1000 * (n + 1), 0.01) for n in range(count)]})
    heard = [round(studio.pitch(studio.play(track, 1, once=[Cue("tap")])) / 1000) for _ in range(20 * count)]
    rounds = np.reshape(heard, (20, count))
    assert (np.sort(rounds) == np.arange(1, count + 1)).all()
    assert all(first != second for first, second in itertools.pairwise(heard))
    assert count == 2 or len(np.unique(rounds, axis=0)) > 3


def test_a_sound_overlaps_itself(studio):
    track = studio.soundtrack(bell={"files": studio.tone(600, level=0.1)})  # whole cycles in a tick
    levels = [studio.level(studio.play(track, 3, once=[Cue("bell")])[800:], 600)[0] for _ in range(4)]
    assert levels == pytest.approx([0.1, 0.2, 0.3, 0.4], rel=0.01)


@pytest.mark.parametrize(("limit", "groups", "expected"), [(3, 1, 3), (64, 1, 64), (40, 2, 64)])
def test_voice_limits(studio, limit, groups, expected):
    settings = {"files": studio.tone(600, level=0.01), "voices": limit}
    track = studio.soundtrack(a=settings, b=settings)
    frames = studio.play(track, 6, once=[Cue(name) for name in "ab"[:groups]] * 100)
    assert studio.level(frames[800:], 600)[0] == pytest.approx(expected * 0.01, rel=0.005)


def test_stealing_makes_no_click(studio):
    t = np.arange(RATE) / RATE
    swell = studio.wav("swell.wav", 0.25 * np.minimum(t / 0.02, 1) * np.sin(2 * np.pi * 137 * t))
    track = studio.soundtrack(bell={"files": swell, "voices": 1})
    notes = [studio.play(track, 5, once=[Cue("bell")]) for _ in range(12)]
    assert notes[-1][800:] == pytest.approx(notes[0][800:], abs=1e-4)  # each did replace the last
    assert studio.click(np.concatenate(notes)) < 0.002


def test_priority_decides_who_keeps_a_voice(studio):
    track = studio.soundtrack(
        crowd={"files": studio.tone(600, level=0.01), "voices": 64},
        alarm={"files": studio.tone(3000), "priority": 90, "gain": -20},
        murmur={"files": studio.tone(1800), "priority": 10},
    )
    studio.play(track, 1, once=[Cue("crowd")] * 64)
    frames = studio.play(track, 6, once=[Cue("alarm"), Cue("murmur")])[800:]
    levels = [studio.level(frames, hz)[0] for hz in (600, 3000, 1800)]
    assert levels == pytest.approx([0.63, 0.025, 0], abs=0.002)


def test_a_faint_event_does_not_cut_off_a_loud_one(studio):
    track = studio.soundtrack(bell={"files": studio.tone(600), "voices": 1})
    studio.play(track, 2, once=[Cue("bell")])
    frames = studio.play(track, 4, once=[Cue("bell", strength=0.05)])
    assert studio.level(frames, 600)[0] == pytest.approx(0.25, rel=0.01)


def test_a_lasting_event_holds_one_loop_and_fades_when_it_stops(studio):
    track = studio.soundtrack(rub={"files": studio.tone(200, 0.1), "loop": True, "fade": [0.02, 0.1]})
    held = studio.play(track, 60, held=[Cue("rub"), Cue("rub", strength=0.2)])
    after = studio.play(track, 12)
    assert studio.level(held[-9600:], 200)[0] == pytest.approx(0.25, rel=0.01)
    assert np.abs(after[2000:2800]).max() > 0.1
    assert not after[5600:].any()
    assert studio.click(np.concatenate([held, after])) < 0.001


def test_a_loop_rides_out_missed_ticks(studio):
    track = studio.soundtrack(rub={"files": studio.tone(200), "loop": True, "random_start": True})
    frames = np.concatenate([studio.play(track, 1, held=[Cue("rub")] * (n % 3 == 0)) for n in range(60)])
    assert studio.level(frames[4800:], 200)[0] == pytest.approx(0.25, rel=0.08)


def test_a_loop_follows_strength_and_size(studio):
    settings = {"files": studio.tone(800), "loop": True, "size_pitch": 1, "strength_pitch": 24}
    track = studio.soundtrack(rub=settings)
    for strength, size, hz in ((1, 1, 800), (1, 2, 400), (0.5, 1, 400), (1, 0.4, 2000)):
        frames = studio.play(track, 30, held=[Cue("rub", strength=strength, size=size)])[-4800:]
        assert studio.pitch(frames) == pytest.approx(hz, abs=1)
        assert studio.level(frames, hz)[0] == pytest.approx(0.25 * strength, rel=0.01)


def test_the_loudest_loops_win_and_the_rest_return_when_there_is_room(studio):
    track = studio.soundtrack(hum={"files": studio.tone(600), "loop": True, "voices": 1, "size_pitch": 1})
    faint, loud = Cue("hum", strength=0.3, source=1), Cue("hum", size=2, source=2)
    for held, hz in (([faint], 600), ([faint, loud], 300), ([faint], 600)):
        assert studio.pitch(studio.play(track, 20, held=held)[-4800:]) == hz


def test_equal_loops_do_not_take_turns(studio):
    track = studio.soundtrack(hum={"files": studio.tone(200), "loop": True, "voices": 2})
    frames = studio.play(track, 30, held=[Cue("hum", source=n) for n in range(30)])
    assert studio.level(frames[4800:], 200)[0] == pytest.approx(0.5, rel=0.005)


def test_pitch_is_drawn_from_its_range(studio):
    track = studio.soundtrack(tap={"files": studio.tone(1000, 0.03), "pitch": [-12, 12]})
    pitches = [studio.pitch(studio.play(track, 4, once=[Cue("tap")])) for _ in range(30)]
    assert 495 < min(pitches) < 700
    assert 1400 < max(pitches) < 2010


def test_resampling_is_clean(studio):
    track = studio.soundtrack(a={"files": studio.tone(1000, rate=44_100), "loop": True})
    frames = studio.play(track, 30, held=[Cue("a")])[-9600:]
    spectrum = np.abs(np.fft.rfft(frames[:, 0])) ** 2
    assert np.delete(spectrum, 200).sum() < 1e-7 * spectrum[200]


def test_a_loop_cut_mid_cycle_is_joined_without_a_click(studio):
    track = studio.soundtrack(a={"files": studio.tone(102.5, 0.1), "loop": True})  # ends on a crest
    assert studio.click(studio.play(track, 30, held=[Cue("a")])) < 0.005


@pytest.mark.parametrize("frames", [1, 2, 5, 79])
def test_tiny_clips_at_the_highest_pitch_stay_within_their_samples(studio, frames):
    settings = {"files": studio.wav("tiny.wav", np.full(frames, 0.25)), "pitch": 24, "size_pitch": 2}
    track = studio.soundtrack(loop=settings | {"loop": True}, shot=settings)
    assert studio.play(track, 9, held=[Cue("loop", size=0.01)])[-800:] == pytest.approx(0.25, abs=1e-3)
    studio.play(track, 12)
    assert not studio.play(track, 2, once=[Cue("shot", size=0.01)])[100:].any()
