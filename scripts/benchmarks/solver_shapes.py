"""Time the skins that are dearest to follow: spiked models and limp ones, in ticks of the default ball."""

import argparse
import copy
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import trimesh
from measuring import pin_to_one_core, print_heading, print_machine, print_row, tick_times

from balloon_app import Foil, Rubber, Skin, World
from balloon_app.mesh.shapes import load_shape

TICKS, ROUNDS = 90, 3
BALL = Skin.icosphere(4)


def dropped(skin: Skin, spiked: bool = False) -> World:
    world = World(threads=1)
    balloon = world.add(skin, position=(0, 0.4, 0))
    for region in range(6 * spiked):
        balloon.set_region(region, spike=1)
    balloon.finish_easing()
    return world


def thin_skins() -> dict[str, Skin]:
    pipe, blade = trimesh.creation.annulus(0.82, 1, 14), trimesh.creation.box((0.15, 1, 20))
    with tempfile.TemporaryDirectory() as folder:
        for name, mesh in (("pipe", pipe), ("blade", blade)):
            mesh.export(Path(folder, f"{name}.stl"))
        return {path.stem: Skin.load(path) for path in sorted(Path(folder).iterdir())}


def limp_rubber() -> World:
    world = World(threads=1)
    world.add(Skin.icosphere(3, 0.025), Rubber(), (0, 0.03, 0)).moles = 0
    return world


def limp_foil() -> World:
    world, turns = World(threads=1), np.linspace(0, 2 * np.pi, 100, endpoint=False)
    disc = Skin.from_outline([0.2 * np.c_[np.cos(turns), np.sin(turns)]], vertices=1000)
    balloon = world.add(disc, Foil(), (0, 0.22, 0))
    world.step(150)
    balloon.moles *= 0.1
    return world


def in_ball_ticks(*worlds: World) -> list[str]:
    makers: list[Callable[[], World]] = [partial(copy.deepcopy, world) for world in worlds]
    ball, *others = tick_times([partial(dropped, BALL), *makers], TICKS, ROUNDS)
    return [f"{spent / ball:.1f}" for spent in others]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="model files to time as well")
    skins = {"ball": BALL, "dog": load_shape("dog")} | thin_skins()
    skins |= {path.name: Skin.load(path) for path in parser.parse_args().models}
    pin_to_one_core()
    print_machine()
    print_heading("Dropped on the floor", "Plain", "With six spikes")
    for name, skin in skins.items():
        print_row(name, *in_ball_ticks(dropped(skin), dropped(skin, spiked=True)))
    print_heading("Limp, on the floor", "While it collapses", "After 5 s")
    for name, make in (("Rubber, 642 vertices", limp_rubber), ("Foil, 1,000 vertices", limp_foil)):
        later = make()
        later.step(300)
        print_row(name, *in_ball_ticks(make(), later))


if __name__ == "__main__":
    main()
