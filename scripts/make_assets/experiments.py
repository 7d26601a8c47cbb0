"""Plot three experiments over their theory, for docs/experiments.md. Needs the `benchmark` extra."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from balloon_app import Balloon, Rubber, Skin, World

PICTURE = Path(__file__).resolve().parents[2] / "docs" / "images" / "experiments.png"
RADIUS = 0.025  # m
THERMAL = 8.314462618 * 293.15  # J/mol
WATER_DENSITY = 998.2  # kg/m³


def floating(material: Rubber) -> tuple[World, Balloon]:
    world = World(gravity=(0, 0, 0), floor=None)
    return world, world.add(Skin.icosphere(3, RADIUS), material, (0, 0, 0))


def gent_pressure(stretch: Any) -> Any:
    rubber = Rubber()
    room = 1 - (2 * stretch**2 + stretch**-4 - 3) / rubber.limit
    return 2 * rubber.shear_modulus * rubber.thickness / RADIUS * (1 / stretch - stretch**-7) / room


def draw(axes: Any, theory: Any, measured: Any, **labels: str) -> None:
    axes.plot(*theory, color="#30343f", linewidth=1.2, label="theory")
    axes.plot(*np.transpose(measured), "o", color="#e4405f", markersize=5, label="measured")
    axes.set(ylim=(0, None), **labels)
    axes.spines[["top", "right"]].set_visible(False)


def rubber_curve(axes: Any) -> None:
    world, balloon = floating(Rubber())
    just_full, measured = balloon.moles, []
    for times in np.geomspace(1.15, 260, 22):
        balloon.moles = times * just_full
        world.step(60)
        measured.append((balloon.stretches.mean(), balloon.overpressure / 1000))
    stretches = np.linspace(1, 6.3, 300)
    theory = stretches, gent_pressure(stretches) / 1000
    draw(axes, theory, measured, title="Rubber (Gent)", xlabel="stretch", ylabel="overpressure, kPa")


def boyles_law(axes: Any) -> None:
    world, balloon = floating(Rubber())
    balloon.moles, measured = 0.05, []
    for outside in np.geomspace(200_000, 8000, 12):
        world.air_pressure = outside
        world.step(60)
        measured.append((1000 * balloon.volume, balloon.pressure / 1000))
    litres = np.linspace(0.57, 11, 300)
    draw(
        axes,
        (litres, 0.05 * THERMAL / litres),
        measured,
        title="Air (Boyle)",
        xlabel="litres",
        ylabel="pressure, kPa",
    )


def rayleighs_wobble(axes: Any) -> None:
    measured = []
    for stretch in np.linspace(1.5, 5, 8):
        world, balloon = floating(Rubber(contents="water"))
        balloon.moles *= stretch**3
        world.step(150)
        balloon.set_state(balloon.positions, balloon.positions * (-0.25, 0.5, -0.25))
        tallness = []
        for _ in range(180):
            world.step()
            tallness.append(np.mean(balloon.positions**2 @ (-0.5, 1, -0.5)))
        measured.append((100 * RADIUS * stretch, np.abs(np.fft.rfft(tallness, 6000)).argmax() / 100))
    radii = RADIUS * np.linspace(1.45, 5.1, 300)
    hertz = np.sqrt(4 * gent_pressure(radii / RADIUS) / (WATER_DENSITY * radii**2)) / (2 * np.pi)
    draw(
        axes,
        (100 * radii, hertz),
        measured,
        title="Water (Rayleigh)",
        xlabel="radius, cm",
        ylabel="wobble, Hz",
    )


def main() -> None:
    figure = Figure(figsize=(10, 3.1), layout="constrained")
    for experiment, axes in zip(
        (rubber_curve, boyles_law, rayleighs_wobble), figure.subplots(1, 3), strict=True
    ):
        experiment(axes)
    figure.axes[1].legend(frameon=False)
    figure.savefig(PICTURE, dpi=110)


if __name__ == "__main__":
    main()
