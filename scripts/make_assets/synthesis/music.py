"""The toy's piece, "Updraught": a waltz in F of 32 bars, played slowly or at a skip."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, rfft

from balloon_app.audio.layout import RATE
from synthesis.dsp import Signal, add_at, clock, filtered, high_pass, low_pass, room_tail, struck
from synthesis.instruments import celesta, felt_piano, marimba, pad, pitch, plucked, shaker

Instrument = Callable[[Generator, float, float, float], Signal]

# A bass note, then the notes of the left hand from the bottom up.
CHORDS = {
    "F": "F2 C3 A3 C4 G4",
    "F/A": "A2 F3 C4 F4 G4",
    "F/C": "C3 F3 A3 C4 F4",
    "Gm": "G2 D3 Bb3 D4 F4",
    "Am": "A2 E3 G3 C4 E4",
    "Bb": "Bb2 F3 A3 D4 F4",
    "Bbm": "Bb2 F3 Bb3 Db4 F4",
    "Csus": "C3 G3 Bb3 D4 F4",
    "Dm": "D3 A3 C4 F4 A4",
}

# Each bar is its chord, then the tune as note:beats (one beat if not given), with - for a rest.
SCORE = """
F C5 F5 G5           | Am A5:2 E5         | Bb F5:1.5 D5:.5 F5 | F/A C5:3    |
Gm Bb4 D5 F5         | Dm A5:1.5 G5:.5 F5 | Bb D5:2 F5         | Csus G5:3   |
F C5 F5 G5           | Am A5:2 C6         | Bb D6:1.5 C6:.5 A5 | Dm F5:3     |
Gm G5 A5:.5 G5:.5 D5 | Csus F5:2 G5       | F F5:3             | F/A -:3     |
Dm - A4 D5           | Am E5:2 C5         | Bb - D5 A5         | F/A G5:2 F5 |
Gm - Bb4 F5          | Am E5:1.5 G5:.5 C6 | Bb A5:2 F5         | Csus G5:3   |
F C5 F5 G5           | Am A5:2 C6         | Bb D6:1.5 C6:.5 A5 | Bbm G5:2 F5 |
F/C A5:1.5 F5:.5 C5  | Csus D5 F5 G5      | F F5:3             | Csus -:3
"""
BARS = [bar.split() for bar in SCORE.split("|")]
BEATS = 3 * len(BARS)


class OfflineRender:
    """A stereo loop. Notes and echoes that run past its end sound at its start, so it has no seam."""

    def __init__(self, rng: Generator, beats: int, tempo: float) -> None:
        self.rng, self.beat = rng, 60 / tempo
        self.track = np.zeros((2, len(clock(beats * self.beat))))

    def play(
        self,
        instrument: Instrument,
        hz: float,
        at: float,
        beats: float,
        force: float,
        gain: float,
        pan: float,
    ) -> None:
        """Time and force vary a little, as a player's do."""
        note = gain * instrument(self.rng, hz, beats * self.beat, force * self.rng.uniform(0.92, 1.06))
        start = at * self.beat + 0.03 + self.rng.normal(0, 0.005)
        add_at(self.track[0], start, note * np.sqrt(1 - pan))
        add_at(self.track[1], start, note * np.sqrt(1 + pan))

    def in_hall(self, seconds: float, wet: float) -> Signal:
        """The finished loop, shape (frames, 2)."""
        t, frames = clock(1.2 * seconds), self.track.shape[1]
        middle = rfft(self.track.mean(axis=0))
        channels = []
        for dry in self.track:
            tail = filtered(room_tail(self.rng, t, seconds), high_pass(220), low_pass(4500))
            tail *= struck(t - 0.02, 0.03, 10)
            response = rfft(tail, frames)
            midrange = np.abs(response[400 * frames // RATE : 1200 * frames // RATE]).mean()
            echo = irfft(middle * response / midrange, frames)
            channels.append(filtered(dry + wet * echo, high_pass(35)))
        return np.stack(channels, axis=1)


def notes(bars: list[list[str]], beats_per_bar: int) -> Iterator[tuple[float, float, float]]:
    """Beat, Hz and length in beats of each note."""
    for number, (_, *tune) in enumerate(bars):
        beat = float(beats_per_bar * number)
        for written in tune:
            note, _, length = written.partition(":")
            if note != "-":
                yield beat, pitch(note), float(length or 1)
            beat += float(length or 1)


def _harmony() -> Iterator[tuple[int, list[float]]]:
    for number, (chord, *_) in enumerate(BARS):
        yield number, [pitch(note) for note in CHORDS[chord].split()]


def _phrasing(beat: float) -> float:
    """Each four bars swell and relax."""
    return 0.88 + 0.12 * np.sin(np.pi * (beat % 12) / 11)


def calm(rng: Generator, variant: int) -> Signal:
    """Felt piano alone at first. Reeds come in under it, and a celesta takes the middle and joins the end."""
    show = OfflineRender(rng, BEATS, tempo=80)
    for beat, hz, length in notes(BARS, 3):
        section, force = beat // 24, 0.62 * _phrasing(beat)
        if section == 2:
            show.play(celesta, hz, beat, length + 2, force, 0.55, 0.2)
            show.play(felt_piano, hz / 2, beat, length + 0.6, 0.7 * force, 0.45, -0.1)
        else:
            show.play(felt_piano, hz, beat, length + 0.7, force, 1.15, 0.12)
        if section == 3:
            show.play(celesta, 2 * hz, beat, 2.5, 0.6 * force, 0.16, 0.45)
    for bar, (bass, *hand) in _harmony():
        show.play(felt_piano, bass, 3 * bar, 3.4, 0.45, 0.75, -0.15)
        sparse = bar < 8 or bar == 31
        figure = (
            [(1, 1), (1.04, 2), (2, 3)]
            if sparse
            else [(0.5, 0), (1, 1), (1.5, 2), (2, 3), (2.5, 2 - bar % 2)]
        )
        for offset, finger in figure:
            force = (0.33 if offset % 1 < 0.1 else 0.27) * _phrasing(3 * bar + offset)
            show.play(
                felt_piano, hand[finger], 3 * bar + offset, 3.45 - offset, force, 0.8, 0.15 * finger - 0.4
            )
        for finger, pan in ((1, -0.6), (2, 0.6), (3, 0.0)):
            show.play(pad, hand[finger], 3 * bar - 0.4, 4.1, (0.35, 0.7, 1, 0.85)[bar // 8], 0.06, pan)
        if bar % 4 == 3:  # Where the tune rests, a few notes drift up.
            for step, finger in enumerate((1, 2, 3)):
                show.play(
                    celesta, 4 * hand[finger], 3 * bar + 1.5 + step / 2, 2.5, 0.4, 0.15, 0.5 * step - 0.5
                )
    return show.in_hall(2.6, 0.4)


def lively(rng: Generator, variant: int) -> Signal:
    """Marimba over plucked strings and a shaker."""
    show = OfflineRender(rng, BEATS, tempo=144)
    for beat, hz, length in notes(BARS, 3):
        section, force = beat // 24, 0.7 * _phrasing(beat)
        show.play(
            celesta if section == 2 else marimba,
            hz,
            beat,
            length + 1.5,
            force,
            0.7 if section == 2 else 1,
            0.15,
        )
        if section % 2:
            show.play(celesta, hz, beat, length + 1.5, force, 0.25, 0.45)
    for bar, (bass, *hand) in _harmony():
        show.play(plucked, bass, 3 * bar, 2.6, 0.7, 0.6, 0.0)
        for offset in (1.0, 2.0):
            for finger in (1, 2, 3):
                strum = 3 * bar + offset + 0.03 * (finger - 2)
                show.play(plucked, hand[finger], strum, 0.8, 0.55 - 0.08 * offset, 0.27, -0.45)
        for offset, force in ((0, 0.5), (1, 1), (1.58, 0.5), (2, 0.8), (2.58, 0.5)) if bar >= 4 else ():
            show.play(shaker, 5200, 3 * bar + offset - 0.04, 0.4, force, 0.1, 0.5)
        if bar % 4 == 3:
            for step, finger in enumerate((1, 2, 3)):
                show.play(marimba, 2 * hand[finger], 3 * bar + (1.58, 2, 2.58)[step], 1.5, 0.5, 0.55, -0.2)
    return show.in_hall(1.5, 0.25)
