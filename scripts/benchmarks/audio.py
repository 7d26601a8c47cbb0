"""What the mixer costs, and whether a busy interpreter can starve it.

python scripts/benchmarks/audio.py
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

import miniaudio
import numpy as np

from balloon_app.audio.bank import Bank
from balloon_app.audio.device import PERIOD_FRAMES, Device
from balloon_app.audio.director import Cue, Director
from balloon_app.audio.layout import RATE, VOICES
from balloon_app.audio.mixer import SPACES, Listener, Mixer
from balloon_app.audio.soundtrack import TICK_FRAMES
from balloon_app.base.tick import TICKS_PER_SECOND

HOLD_SECONDS = 0.5
CLOCKED = [miniaudio.Backend.NULL]  # asks for sound in real time, as a card does, and plays nothing
STARTUP = """
import time, numba
started = time.process_time()
from balloon_app.audio.soundtrack import Soundtrack
Soundtrack().close()
print(time.process_time() - started)
"""


class FullHouse:
    """Music and 63 moving loops, each resampled and filtered, in the cave reverb."""

    def __init__(self) -> None:
        self.bank, self.mixer = Bank(), Mixer()
        self.bank.sounds["rub"] = replace(self.bank.sounds["rub"], voices=VOICES)
        self.director = Director(self.bank, seed=0, blocking=True)
        self.director.set_music(self.bank.music["balloon"])
        self.mixer.set_listener(Listener())
        self.mixer.set_space(SPACES["cave"])
        self.mixer.set_gains(dict.fromkeys(("master", "music", "effects", "ambience"), 1.0))
        self.send(self.events(0))

    def events(self, tick: int) -> list[Cue]:
        return [Cue("rub", (float(np.sin(n + tick / 30)), 0.5, 0.0), 0.7, 1.2, n) for n in range(VOICES - 1)]

    def send(self, events: list[Cue]) -> None:
        self.mixer.send(self.director.tick(events, Listener(), lasting=True))


def shares_of_real_time(house: FullHouse, ticks: int = 300) -> tuple[float, float]:
    """Time taken over time played: in the mixer, and in the Python that feeds it."""
    mixing = feeding = 0.0
    for tick in range(ticks):
        events = house.events(tick)
        started = time.perf_counter()
        house.send(events)
        sent = time.perf_counter()
        house.mixer.render(TICK_FRAMES)
        feeding, mixing = feeding + sent - started, mixing + time.perf_counter() - sent
    if house.mixer.voices != VOICES:
        raise SystemExit(f"expected {VOICES} voices, but {house.mixer.voices} played")
    return mixing * TICKS_PER_SECOND / ticks, feeding * TICKS_PER_SECOND / ticks


def longest_gap(counter: Callable[[], int], *, hold_gil: bool) -> float:
    """The longest time in ms for which a count of callbacks stood still.

    This thread does the watching. With a huge switch interval, it never lets go of the GIL unless it sleeps.
    """
    usual = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        seen, longest = counter(), 0.0
        started = changed = now = time.perf_counter()
        while now - started < HOLD_SECONDS:
            if not hold_gil:
                time.sleep(0.0002)
            count, now = counter(), time.perf_counter()
            longest = max(longest, now - changed)
            if count != seen:
                seen, changed = count, now
    finally:
        sys.setswitchinterval(usual)
    return 1000 * longest


def gaps(counter: Callable[[], int], repeats: int) -> str:
    time.sleep(0.2)
    trials = [[longest_gap(counter, hold_gil=hold) for hold in (False, True)] for _ in range(repeats)]
    (idle, held), worst = np.median(trials, axis=0), np.max(trials, axis=0)
    return (
        f"{idle:.0f} ms idle, {held:.0f} ms with the GIL held: {held / idle:.2f} times"
        f" (worst {worst[0]:.0f} and {worst[1]:.0f} ms)"
    )


def python_callback_gaps(mixer: Mixer, repeats: int) -> str:
    """The peer: the same mixer, called from miniaudio's usual Python generator."""

    def stream() -> Generator[Any, int, None]:
        frames = yield b""
        while True:
            frames = yield mixer.render(frames).tobytes()

    source = stream()
    next(source)
    period = 1000 * PERIOD_FRAMES // RATE
    with miniaudio.PlaybackDevice(
        miniaudio.SampleFormat.FLOAT32, 2, RATE, period, backends=CLOCKED
    ) as device:
        device.start(source)
        return gaps(lambda: mixer.callbacks, repeats)


def startup_seconds() -> list[float]:
    """CPU time from numba being imported to a live soundtrack: with an empty cache, then a full one."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        return [
            float(subprocess.check_output([sys.executable, "-c", STARTUP], env=environment)) for _ in "12"
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the sound engine. Needs no sound device.")
    parser.add_argument("--repeats", type=int, default=7, choices=range(1, 100), metavar="N")
    repeats = parser.parse_args().repeats

    house = FullHouse()
    mixing, feeding = np.min([shares_of_real_time(house) for _ in range(repeats)], axis=0)
    print(f"Mixing {VOICES} voices   {mixing:.2%} of real time (best of {repeats}; target: under 3%)")
    print(f"Hearing {VOICES - 1} events  {1000 * feeding / TICKS_PER_SECOND:.2f} ms a tick")

    print(f"Longest gap between callbacks in {HOLD_SECONDS} s (median of {repeats}; target: at most 2 times)")
    device = Device(house.mixer, house.bank, CLOCKED)
    print(f"  C callback       {gaps(lambda: house.mixer.callbacks, repeats)}")
    device.close()
    print(f"  Python callback  {python_callback_gaps(house.mixer, repeats)}")
    print("Start-up           {:.1f} s cold, {:.2f} s warm".format(*startup_seconds()))


if __name__ == "__main__":
    main()
