"""Synthesise assets/sounds. Needs the `sounds` extra.

python scripts/make_assets/sounds.py [NAME ...] [--output DIR]
"""

import argparse
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from synthesis import cave, cave_flood, cave_music, cave_trials, loops, materials, music, one_shots, voice
from synthesis.dsp import Signal, ended, peaked

from balloon_app.audio.layout import RATE
from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write
from balloon_app.base.resources import ASSETS

Recipe = Callable[[np.random.Generator, int], Signal]

PEAK = 0.8  # leaves room for the codec's overshoot
LOOP_RMS = 0.1  # so that a loop's variants are equally loud

# How many variants of each. One-shots are lossless, as a codec would smear their attack.
ONE_SHOTS: dict[Recipe, int] = {
    one_shots.tap: 6,
    one_shots.pop: 4,
    one_shots.bump: 3,
    one_shots.spike: 3,
    one_shots.flatten: 3,
    one_shots.appear: 3,
    one_shots.tie: 3,
    one_shots.snip: 3,
    one_shots.score: 5,
    one_shots.drop: 3,
    voice.giggle: 4,
    materials.ping: 4,
    materials.crinkle: 4,
    materials.slosh: 3,
    materials.splash: 3,
    cave.shove: 3,
    cave.grip: 3,
    cave.stalactite_crack: 3,
    cave.stalactite_shatter: 3,
    cave.drip: 4,
    cave.mud_swell: 2,
    cave.mud_burst: 3,
    cave.mud_splat: 2,
    cave.spider_hiss: 2,
    cave.spider_drop: 2,
    cave.spider_knocked: 2,
    cave.menu: 1,
    cave_trials.squeezed: 1,
    cave_trials.geyser_blast: 1,
    cave_trials.gate_click: 2,
    cave_trials.web_twang: 1,
    cave_trials.web_tear: 1,
}
# One-shots that are long and have a soft attack, and so are compressed.
CHIMES: dict[Recipe, int] = {
    cave.checkpoint: 2,
    cave.escape: 1,
    cave.dead_end: 2,
    cave.lesson: 1,
    cave.gas_low: 1,
    cave.gas_full: 1,
    cave.glint: 6,
    cave.gust_warning: 2,
    cave_trials.firefly: 3,
    cave_trials.gate_open: 1,
    cave_trials.lantern_taken: 1,
    cave_trials.bramble_wither: 1,
    cave_flood.flood_breaks: 1,
}
LOOPS: dict[Recipe, int] = {
    loops.rub: 3,
    loops.inflate: 3,
    loops.deflate: 3,
    loops.creak: 3,
    loops.flutter: 3,
    loops.hum: 3,
    loops.fan: 3,
    materials.hiss: 3,
    materials.pour: 3,
    music.calm: 1,
    music.lively: 1,
    cave.vent: 1,
    cave.refill: 1,
    cave.draught: 1,
    cave.spider_walk: 1,
    cave.mud_simmer: 1,
    cave.fairy: 1,
    cave.crystal: 1,
    cave.cave_air: 1,
    cave.daylight: 1,
    cave_music.lantern: 1,
    cave_music.tide: 1,
    cave_music.caravan: 1,
    cave_music.frost: 1,
    cave_music.tiptoe: 1,
    cave_music.daybreak: 1,
    cave_flood.flood: 1,
    cave_flood.held_under: 1,
    cave_flood.torrent: 1,
}
VARIANTS = ONE_SHOTS | CHIMES | LOOPS
RECIPES = {recipe.__name__: recipe for recipe in VARIANTS}


def save(path: Path, sound: Signal) -> None:
    import soundfile

    channels = sound.shape[1] if sound.ndim == 2 else 1
    compression = 1.0 if path.suffix == ".flac" else 0.5
    with (
        atomic_write(path) as scratch,
        soundfile.SoundFile(scratch, "w", RATE, channels, compression_level=compression) as file,
    ):
        for start in range(0, len(sound), RATE):  # The Vorbis encoder overflows its stack on long blocks.
            file.write(sound[start : start + RATE])


def synthesise(name: str, variant: int) -> Signal:
    recipe = RECIPES[name]
    sound = recipe(np.random.default_rng([zlib.crc32(name.encode()), variant]), variant)
    if recipe not in LOOPS:
        return PEAK * peaked(ended(sound, 0.08))
    sound -= sound.mean(axis=0)
    return sound * min(LOOP_RMS / sound.std(), PEAK / np.abs(sound).max())


def make(name: str, folder: Path) -> None:
    recipe = RECIPES[name]
    for variant in range(VARIANTS[recipe]):
        sound = synthesise(name, variant)
        path = folder / f"{name}-{variant + 1}.{'flac' if recipe in ONE_SHOTS else 'ogg'}"
        save(path, sound)
        peak, rms = 20 * np.log10([np.abs(sound).max(), sound.std()])
        print(f"{path.name:16} {len(sound) / RATE:5.1f} s  peak {peak:5.1f} dB  RMS {rms:5.1f} dB")


def main() -> None:
    parser = argparse.ArgumentParser(description="Synthesise the product's sounds.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(RECIPES)}")
    parser.add_argument("--output", type=Path, default=ASSETS / "sounds", metavar="DIR")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in RECIPES]:
        parser.error(f"no sound is called {unknown[0]}; choose from {', '.join(RECIPES)}")
    try:
        for name in arguments.names or RECIPES:
            make(name, arguments.output)
    except ModuleNotFoundError as error:
        parser.exit(1, f'{error.name} is missing: run pip install ".[sounds]"\n')
    except UserError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
