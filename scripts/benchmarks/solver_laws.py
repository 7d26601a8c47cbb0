"""What each material costs, in ticks of the default ball. One core, the wall clock."""

import argparse
import copy
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from measuring import pin_to_one_core, print_heading, print_machine, print_row, tick_times

from balloon_app import MATERIALS, Foil, Rubber, Skin, World

SETTLING = 240  # ticks
PARTY_MOLES = 0.25
TURNS = np.arange(10) * np.pi / 5
STAR = np.column_stack([np.sin(TURNS), np.cos(TURNS)]) * np.tile([0.22, 0.11], 5)[:, None]


class Awake:
    """A copy of a world whose balloon is never let sleep."""

    def __init__(self, world: World) -> None:
        self._world, self._breeze = copy.deepcopy(world), 1e-3

    def step(self) -> None:
        self._breeze *= -1
        self._world.wind = (self._breeze, 0, 0)
        self._world.step()


def settled(
    skin: Skin, material: Any = MATERIALS["latex"], moles: float | None = None, left: float = 1.0
) -> World:
    """On the floor, with a share of its gas `left`."""
    world = World(threads=1)
    balloon = world.add(skin, material, position=(0, 0.2, 0))
    if moles is not None:
        balloon.moles = moles
    world.step(SETTLING)
    if left < 1:
        balloon.moles *= left
        world.step(SETTLING)
    return world


def materials() -> Iterator[tuple[str, World]]:
    for skin in (Skin.icosphere(4, 0.025), Skin.icosphere(3, 0.025)):
        yield "Rubber, full", settled(skin, Rubber(), moles=PARTY_MOLES)
    yield "Rubber, empty", settled(skin, Rubber(), left=0)
    yield "Rubber, a litre of water", settled(skin, Rubber(contents="water"), moles=55)
    for name, left in (("full", 1.0), ("limp", 0.3)):
        yield f"A foil star, {name}", settled(Skin.from_outline([STAR]), Foil(), left=left)
        yield f"A foil B, {name}", settled(Skin.letter("B"), Foil(), left=left)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print_machine()
    pin_to_one_core()
    ball = settled(Skin.icosphere())
    print_heading("On the floor, awake", "Vertices", "Substeps", "ms per tick", "Over the default ball")
    for name, world in materials():
        ours, unit = tick_times([partial(Awake, world), partial(Awake, ball)], ticks=15, rounds=3)
        balloon = world.balloons[0]
        vertices = f"{len(balloon.skin.vertices):,}"
        print_row(name, vertices, balloon.substeps, f"{ours:.2f}", f"{ours / unit:.1f}×")


if __name__ == "__main__":
    main()
