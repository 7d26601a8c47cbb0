"""The cave's piece, "Lantern Light": sixteen slow bars in D Dorian, played twice."""

from numpy.random import Generator

from synthesis.dsp import Signal
from synthesis.instruments import celesta, felt_piano, marimba, pad, pitch, plucked
from synthesis.music import Performance, notes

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
    show = Performance(rng, 2 * BEATS, tempo=84)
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
