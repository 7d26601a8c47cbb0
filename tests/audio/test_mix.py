import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balloon_app.audio.soundtrack import RATE, Cue, Listener, Soundtrack
from balloon_app.scene.events import Event, EventKind


@pytest.fixture
def jukebox(studio):
    low, high = ({"files": studio.tone(hz, 0.5), "fade": 1} for hz in (200, 300))
    return studio.soundtrack(
        music={"one": low, "same": low, "two": high},
        rub={"files": studio.tone(500), "loop": True},
        wind={"files": studio.tone(700), "loop": True, "bus": "ambience"},
    )


def test_music_loops_without_a_seam(studio, jukebox):
    jukebox.set_scene("one")
    frames = studio.play(jukebox, 180)[RATE + 80 :, 0]
    assert frames == pytest.approx(0.25 * np.sin(2 * np.pi * 200 * np.arange(len(frames)) / RATE), abs=2e-4)


def test_scenes_crossfade_at_constant_power(studio, jukebox):
    jukebox.set_scene("one")
    studio.play(jukebox, 70)
    jukebox.set_scene("two")
    frames = studio.play(jukebox, 72)
    old, new = (np.array([studio.level(part, hz)[0] for part in np.split(frames, 12)]) for hz in (200, 300))
    assert np.hypot(old, new) == pytest.approx(0.25, rel=0.01)
    assert np.all(np.diff(old[:11]) < 0)
    assert old[-1] < 1e-4
    assert studio.click(frames) < 0.001


def test_scenes_that_share_a_piece_let_it_play_on(studio, jukebox):
    jukebox.set_scene("one")
    studio.play(jukebox, 71)
    steady = studio.play(jukebox, 30)
    jukebox.set_scene("same")
    assert studio.play(jukebox, 30) == pytest.approx(steady, abs=1e-5)


@pytest.mark.parametrize("scene", [None, "unknown"])
def test_a_scene_with_no_music_fades_to_silence(studio, jukebox, scene):
    jukebox.set_scene("one")
    assert studio.play(jukebox, 30).any()
    jukebox.set_scene(scene)
    assert not studio.play(jukebox, 40)[-800:].any()


@pytest.mark.parametrize(
    ("bus", "gains"),
    [("music", (1, 4, 4)), ("effects", (4, 1, 4)), ("ambience", (4, 4, 1)), ("master", (1, 1, 1))],
)
def test_each_volume_acts_on_its_own_bus(studio, jukebox, bus, gains):
    jukebox.set_scene("one")
    jukebox.set_volume(bus, 0.5)
    frames = studio.play(jukebox, 72, held=[Cue("rub"), Cue("wind")])[-4800:]
    assert [16 * studio.level(frames, hz)[0] for hz in (200, 500, 700)] == pytest.approx(gains, rel=0.01)
    assert jukebox.volumes[bus] == 0.5


def test_mute_is_total_smooth_and_undone(studio, jukebox):
    jukebox.set_scene("one")
    jukebox.set_space("cave")
    parts = []
    for muted in (True, False, True, False):
        jukebox.muted = muted
        parts.append(studio.play(jukebox, 31, held=[Cue("rub")]))
    assert not parts[0].any()
    assert not parts[2][2400:].any()
    assert parts[3].std() > 0.15
    assert studio.click(np.concatenate(parts)) < 0.004


def test_pausing_stops_lasting_sounds_even_if_ticks_stop_too(studio, jukebox):
    jukebox.set_scene("one")
    jukebox.set_emitters([Cue("wind")])
    studio.play(jukebox, 70, held=[Cue("rub")])
    jukebox.paused = True
    paused = jukebox.render(20)[-4800:]
    jukebox.paused = False
    resumed = studio.play(jukebox, 20, held=[Cue("rub")])[-4800:]
    assert [studio.level(paused, hz)[0] for hz in (200, 500, 700)] == pytest.approx([0.25, 0, 0], abs=0.002)
    assert [studio.level(resumed, hz)[0] for hz in (200, 500, 700)] == pytest.approx([0.25] * 3, abs=0.002)


def test_the_limiter_turns_down_rather_than_clipping_and_then_recovers(studio):
    track = studio.soundtrack(
        horn={"files": studio.tone(600, 0.5), "gain": 24}, soft={"files": studio.tone(600)}
    )
    loud = studio.play(track, 90, once=[Cue("horn")] * 8)
    assert 0.85 < np.abs(loud).max() <= 0.8901
    assert studio.level(loud[4800:19200], 1800)[0] < 1e-3  # clipping would put a third of the tone here
    assert studio.level(studio.play(track, 12, once=[Cue("soft")]), 600)[0] == pytest.approx(0.25, rel=0.01)


@pytest.mark.parametrize(("space", "seconds"), [("room", 0.42), ("cave", 2.8)])
def test_reverberation_time(studio, space, seconds):
    burst = np.convolve(np.random.default_rng(0).normal(0, 0.01, 960), np.hanning(60))
    track = studio.soundtrack(clap={"files": studio.wav("clap.wav", burst)})
    track.set_space(space)
    track.render(12)
    tail = studio.play(track, 200, once=[Cue("clap")])[2400:].astype(float)
    remaining = 10 * np.log10(np.cumsum((tail**2).sum(axis=1)[::-1])[::-1] + 1e-30)  # Schroeder's integral
    start, end = (np.argmax(remaining < remaining[0] - fall) for fall in (5, 35))
    assert 2 * (end - start) / RATE == pytest.approx(seconds, rel=0.15)
    assert abs(np.corrcoef(tail.T)[0, 1]) < 0.5


def test_changing_space_makes_no_click(studio):
    track = studio.soundtrack(a={"files": studio.tone(200), "loop": True})
    parts = []
    for space in ("cave", "room", "dry", "cave"):
        track.set_space(space)
        parts.append(studio.play(track, 31, held=[Cue("a")]))
    assert studio.click(np.concatenate(parts)) < 0.0005


number = st.one_of(st.floats(-3, 3), st.floats())
event = st.builds(
    Event, st.sampled_from(EventKind), st.tuples(*[number] * 3), number, number, st.integers(0, 3)
)


@given(st.lists(st.lists(event, max_size=8), max_size=8), st.sampled_from([1, 400]))
def test_any_events_give_bounded_sound_and_leave_the_mixer_working(built_in, ticks, copies):
    track = Soundtrack(built_in, live=False)
    for events in ticks:
        track.hear(events * copies)
        assert np.abs(track.render()).max() <= 0.8901
    track.hear([])
    assert np.abs(track.render(420)[-800:]).max() < 1e-5
    track.hear([Event(EventKind.TAP, (0, 0.4, 0))])
    assert np.abs(track.render(3)).max() > 0.2


def test_a_reader_that_stalls_leaves_no_loop_stuck(studio, jukebox):
    for _ in range(100):
        jukebox.hear([Cue("rub", source=n) for n in range(50)])
    assert jukebox.render(3).any()
    assert not studio.play(jukebox, 20)[-800:].any()


def test_the_seed_decides_the_sound_however_it_is_sliced(built_in):
    def record(seed, slices):
        track = Soundtrack(built_in, live=False, seed=seed)
        blocks = []
        for _ in range(10):
            track.hear([Cue("tap"), Cue("rub")])
            blocks += [track._mixer.render(frames) for frames in slices]
        return np.concatenate(blocks)

    assert np.array_equal(record(1, [800]), record(1, [1, 0, 441, 358]))
    assert not np.allclose(record(1, [800]), record(2, [800]), atol=0.01)


def test_bad_arguments_are_named(jukebox):
    with pytest.raises(ValueError, match=r"music volume .* 0 to 1, not 2"):
        jukebox.set_volume("music", 2)
    with pytest.raises(ValueError, match="master, music, effects, ambience, not 'voice'"):
        jukebox.set_volume("voice", 1)
    with pytest.raises(ValueError, match="not 'hall'"):
        jukebox.set_space("hall")
    with pytest.raises(ValueError, match="ticks"):
        jukebox.render(-1)
    with pytest.raises(ValueError, match=r"position .* not nan"):
        Listener((0, float("nan"), 0))
