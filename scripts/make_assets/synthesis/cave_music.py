"""A piece for each cave. The first, "Lantern Light", is sixteen slow bars in D Dorian, played twice."""

from collections.abc import Iterator

from numpy.random import Generator

from synthesis.dsp import Signal
from synthesis.instruments import celesta, felt_piano, marimba, pad, pitch, plucked, shaker
from synthesis.music import OfflineRender, notes

# A bass note, then the notes that ripple above it, from the bottom up.
CHORDS = {
    "Dm": "D2 A3 D4 E4 F4",
    "G/D": "D2 G3 B3 D4 A4",
    "F": "F2 A3 C4 E4 G4",
    "C": "C2 G3 C4 D4 E4",
    "Am": "A2 A3 C4 E4 G4",
    "Bb": "Bb2 F3 A3 D4 F4",
    "G": "G2 G3 B3 D4 A4",
    "Asus": "A2 A3 D4 E4 G4",
}
SCORE = """
Dm - A4 D5 E5         | G/D A5:3 G5     | Dm F5:1.5 E5:.5 D5 A4 | G/D B4:4    |
F - C5 E5 G5          | C A5:1.5 G5:.5 E5:2 | Bb F5 D5 A5:1.5 F5:.5 | Asus E5:4 |
Bb - F5 A5 D6         | F C6:3 A5       | G B5:1.5 A5:.5 G5 D5  | Am E5:3 G5  |
Bb A5:2 F5 D5         | C G5:2 E5 C5    | Dm D5:4               | Asus -:4
"""
BARS = [bar.split() for bar in SCORE.split("|")]
BEATS = 4 * len(BARS)
RIPPLE = ((0, 0), (0.5, 1), (1, 3), (1.5, 2), (2.5, 1), (3, 3), (3.5, 2))  # beat and finger


def lantern(rng: Generator, variant: int) -> Signal:
    """A celesta over a drone and drops of marimba. The second time, piano and a harp's ripple join it."""
    show = OfflineRender(rng, 2 * BEATS, tempo=84)
    for beat, hz, length in notes(BARS, 4):
        show.play(celesta, hz, beat, length + 2.5, 0.6, 0.55, 0.15)
        show.play(celesta, hz, beat + 1.5, 2.5, 0.4, 0.16, -0.7)  # the cave answers
        show.play(felt_piano, hz, BEATS + beat, length + 0.8, 0.58, 1.0, 0.1)
        if beat >= BEATS / 2:
            show.play(celesta, 2 * hz, BEATS + beat, 2.5, 0.4, 0.14, 0.5)
    for bar, (chord, *_) in enumerate(2 * BARS):
        bass, *hand = map(pitch, CHORDS[chord].split())
        again = bar >= len(BARS)
        show.play(felt_piano, bass, 4 * bar, 4.5, 0.45, 0.7, -0.1)
        for hz, pan in ((2 * bass, 0.0), (hand[0], -0.6), (hand[2], 0.6)):
            show.play(pad, hz, 4 * bar - 0.8, 5.8, 0.8 + 0.2 * again, 0.075, pan)
        for offset, finger in RIPPLE if again else RIPPLE[:: 3 - bar // 8]:
            instrument, gain = (plucked, 0.34) if again else (marimba, 0.5)
            show.play(instrument, hand[finger], 4 * bar + offset, 2, 0.42, gain, 0.3 * finger - 0.5)
    return show.in_hall(4.2, 0.6)


# The other five caves have eight bars each, played twice: the second time an octave up, or by another.


def twice(score: str, beats_per_bar: int) -> list[list[str]]:
    bars = [bar.split() for bar in score.split("|")]
    assert all(sum(float(note.partition(":")[2] or 1) for note in bar[1:]) == beats_per_bar for bar in bars)
    return 2 * bars


def harmony(bars: list[list[str]], beats_per_bar: int) -> Iterator[tuple[int, float, list[float]]]:
    """For each bar, its first beat, its bass, and the notes above that."""
    for bar, (chord, *_) in enumerate(bars):
        bass, *hand = map(pitch, CHORDS[chord].split())
        yield beats_per_bar * bar, bass, hand


def tide(rng: Generator, variant: int) -> Signal:
    """The Grotto: a barcarolle. A harp rocks up and down under a slow marimba."""
    bars = twice(
        "F A4:2 C5 G5:3 | Am E5:2 G5 C5:3 | Bb D5:2 F5 A5:2 G5 | C G5:3 E5:3 |"
        "F A5:2 G5 F5:2 C5 | Dm D5:2 F5 A4:3 | Bb D5:2 F5 G5:2 F5 | C E5:2 D5 C5:3",
        6,
    )
    show = OfflineRender(rng, 96, tempo=168)
    for beat, hz, length in notes(bars, 6):
        show.play(
            marimba if beat < 48 else celesta, hz, beat, length + 3, 0.6, 0.8 if beat < 48 else 0.55, 0.1
        )
    for beat, bass, hand in harmony(bars, 6):
        show.play(plucked, bass, beat, 7, 0.55, 0.7, -0.1)
        show.play(pad, hand[1], beat - 1, 8.5, 0.8, 0.08, 0.4)
        for step, finger in enumerate((0, 1, 3, 2, 1), 1):
            show.play(plucked, hand[finger], beat + step, 3.5, 0.42, 0.38, 0.3 * finger - 0.5)
    return show.in_hall(3.6, 0.6)


def caravan(rng: Generator, variant: int) -> Signal:
    """The Galleries: a walking tune on a nylon string, over a wooden bass and a shaker."""
    bars = twice(
        "Dm D4:.5 F4:.5 A4 G4:.5 A4:.5 C5 | Dm A4:1.5 G4:.5 F4 D4 | C E4:.5 G4:.5 C5 D5:.5 C5:.5 G4 |"
        "Dm A4:4 | Bb D5:.5 C5:.5 D5 F5 D5 | C C5:1.5 A4:.5 G4:2 | Am A4:.5 G4:.5 E4 G4 E4 | Dm D4:4",
        4,
    )
    show = OfflineRender(rng, 64, tempo=104)
    for beat, hz, length in notes(bars, 4):
        show.play(plucked, hz, beat, length + 1, 0.75, 0.9, 0.15)
        if beat >= 32:
            show.play(marimba, 2 * hz, beat, length + 1, 0.5, 0.35, -0.4)
    for beat, bass, hand in harmony(bars, 4):
        for offset, hz in ((0, 2 * bass), (1.5, 2 * bass), (2, 3 * bass), (3, hand[0])):
            show.play(marimba, hz, beat + offset, 1.5, 0.55, 0.6, -0.2)
        for eighth in range(8):
            show.play(shaker, 5200, beat + eighth / 2, 0.3, 0.3 + 0.3 * (eighth % 2), 0.05, 0.5)
    return show.in_hall(2.0, 0.35)


def frost(rng: Generator, variant: int) -> Signal:
    """The Chasms: a music box, very high and far apart, over cold fifths."""
    bars = twice(
        "Am E6:2 A6 | F G6:2 C6 | C D6 E6 G6 | G D6:3 | Am C6:2 E6 | F A6 G6 E6 | G D6:2 G5 | Am A5:3", 3
    )
    show = OfflineRender(rng, 48, tempo=76)
    for beat, hz, length in notes(bars, 3):
        show.play(celesta, hz, beat, length + 2, 0.6, 0.5, 0.2)
        show.play(celesta, hz / (1 if beat < 24 else 2), beat + 0.5, 2.5, 0.4, 0.2, -0.7)
    for beat, bass, hand in harmony(bars, 3):
        for hz, pan in ((2 * bass, -0.5), (3 * bass, 0.5), (2 * hand[2], 0.0)):
            show.play(pad, hz, beat - 0.8, 4.8, 0.8, 0.08, pan)
    return show.in_hall(5.5, 0.8)


def tiptoe(rng: Generator, variant: int) -> Signal:
    """The Warren: a low creeping bass, and a piano that stops to listen."""
    bars = twice(
        "Dm D4:.5 -:.5 F4:.5 -:.5 G#4:.5 A4:1.5 | Dm -:2 F4:.5 E4:.5 D4 |"
        "Bb D4:.5 -:.5 F4:.5 -:.5 A4:.5 Bb4:1.5 |"
        "Asus -:2 A4:.5 G4:.5 E4 | Dm D5:.5 -:.5 A4:.5 -:.5 G#4:.5 A4:1.5 | Bb -:2 F4:.5 G4:.5 F4 |"
        "Asus E4 - G4:.5 E4:.5 C#4 | Dm D4:2 -:2",
        4,
    )
    show = OfflineRender(rng, 64, tempo=96)
    for beat, hz, length in notes(bars, 4):
        show.play(
            felt_piano if beat < 32 else marimba, hz * (1 + (beat >= 32)), beat, length + 0.4, 0.55, 0.9, 0.2
        )
    for beat, bass, _ in harmony(bars, 4):
        show.play(pad, 2 * bass, beat - 0.8, 5.6, 0.9, 0.09, 0.0)
        for step, ratio in enumerate((2, 1.5, 2, 3)):
            show.play(plucked, ratio * bass, beat + step, 0.55, 0.6, 0.7, -0.3)
    return show.in_hall(3.0, 0.5)


def daybreak(rng: Generator, variant: int) -> Signal:
    """The Long Climb: a piano that keeps rising, over running quavers."""
    bars = twice(
        "Bb F4 A4 D5:2 | C G4 C5 E5:2 | Dm A4 D5 F5:1.5 E5:.5 | F F5:2 C5:2 |"
        "Bb D5 F5 A5:2 | C G5:1.5 A5:.5 C6:2 | Dm D6:1.5 C6:.5 A5 F5 | C G5:4",
        4,
    )
    show = OfflineRender(rng, 64, tempo=112)
    for beat, hz, length in notes(bars, 4):
        show.play(felt_piano, hz, beat, length + 0.8, 0.68, 1.0, 0.1)
        if beat >= 32:
            show.play(celesta, 2 * hz, beat, length + 2, 0.45, 0.22, 0.5)
    for beat, bass, hand in harmony(bars, 4):
        show.play(felt_piano, bass, beat, 4.4, 0.55, 0.7, -0.1)
        show.play(pad, hand[2], beat - 0.6, 5.4, 0.9, 0.09, 0.5)
        for eighth, finger in enumerate((0, 1, 2, 3, 1, 2, 3, 2)):
            show.play(plucked, hand[finger], beat + eighth / 2, 1.5, 0.45, 0.34, 0.3 * finger - 0.6)
    return show.in_hall(3.2, 0.5)
