"""miniaudio's null backend stands in for a card: it calls back in real time from its own thread."""

import subprocess
import sys
import time

import numpy as np
import pytest
from miniaudio import Backend, lib

from balloon_app.audio import device
from balloon_app.audio.soundtrack import Cue, Soundtrack


def eventually(condition):
    deadline = time.monotonic() + 10
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.002)
    return result


@pytest.fixture
def live(built_in, monkeypatch):
    monkeypatch.setattr(device, "REAL_BACKENDS", [Backend.NULL])
    track = Soundtrack(built_in)
    yield track
    track.close()


def test_a_device_plays_events_and_music(live):
    live.set_scene("party")
    assert eventually(lambda: live.hear([Cue("rub")]) or live._mixer.voices == 2)
    assert eventually(lambda: np.abs(live._mixer._state["output"]).max() > 0.01)
    assert live.notice() is None
    with pytest.raises(ValueError, match="offline"):
        live.render()


def test_the_device_is_fed_while_python_holds_the_gil(live):
    usual = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        wanted, deadline = live._mixer.callbacks + 5, time.monotonic() + 10
        while (reached := live._mixer.callbacks) < wanted and time.monotonic() < deadline:
            pass
    finally:
        sys.setswitchinterval(usual)
    assert reached >= wanted


def test_a_device_that_goes_away_is_reported_once_and_may_come_back(live, monkeypatch):
    monkeypatch.setattr(device, "STALL_SECONDS", 0.05)
    lib.ma_device_stop(live._device._device)
    assert "went away" in eventually(live.notice)
    for _ in range(50):
        live.hear([Cue("pop")])
        assert live.notice() is None
    lib.ma_device_start(live._device._device)
    assert eventually(lambda: live.hear([Cue("rub")]) or live._mixer.voices == 1)


@pytest.mark.parametrize("at_start", [True, False], ids=["unplugged", "never there"])
def test_a_device_that_is_plugged_in_is_picked_up(built_in, monkeypatch, at_start):
    monkeypatch.setattr(device, "STALL_SECONDS", 0.05)
    monkeypatch.setattr(device, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(device, "REAL_BACKENDS", [Backend.NULL] if at_start else [])
    track = Soundtrack(built_in)
    track.set_scene("party")
    track.set_volume("master", 0.5)
    device.REAL_BACKENDS = []
    if at_start:
        lib.ma_device_stop(track._device._device)
    assert "without sound" in eventually(track.notice)
    deaf = track._mixer
    for _ in range(20):
        time.sleep(0.005)
        assert track.notice() is None and track._mixer is deaf

    device.REAL_BACKENDS = [Backend.NULL]
    assert eventually(
        lambda: track.hear([Cue("rub")]) or (track._mixer is not deaf and track._mixer.voices == 2)
    )
    assert eventually(lambda: track.hear([Cue("rub")]) or np.abs(track._mixer._state["output"]).max() > 0.003)
    assert track._mixer._state["master_gain"] == 0.25
    track.close()


def test_closing_stops_the_callbacks_and_later_calls_are_harmless(live):
    live.close()
    callbacks = live._mixer.callbacks
    live.hear([Cue("pop")])
    live.set_scene("lab")
    time.sleep(0.05)
    assert (live._mixer.callbacks, live.notice()) == (callbacks, None)


def test_with_no_device_it_says_so_once_and_still_records(built_in, monkeypatch, studio):
    monkeypatch.setattr(device, "REAL_BACKENDS", [])
    track = Soundtrack(built_in)
    track.hear([Cue("pop")])
    assert "No sound device" in track.notice()
    assert track.notice() is None

    track.set_scene("party")
    track.set_volume("effects", 0.5)
    track.muted = True
    reference = Soundtrack(built_in, live=False)
    reference.set_scene("party")
    reference.set_volume("effects", 0.5)
    recorded, expected = (studio.play(each, 30, once=[Cue("pop")]) for each in (track.offline(), reference))
    assert expected.any()
    assert np.array_equal(recorded, expected)


def test_a_process_prints_nothing_and_exits_cleanly_without_closing(live):
    program = """
from balloon_app.audio import device, soundtrack
real = soundtrack.Soundtrack()
device.REAL_BACKENDS = [device.Backend.NULL]
forgotten = soundtrack.Soundtrack(real._bank)
forgotten.set_scene("party")
forgotten.hear([soundtrack.Cue("rub")])
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
