"""Draws the race's results."""

from pathlib import Path

from matplotlib.figure import Figure

from balloon_app.base.files import atomic_write
from balloon_app.base.tick import TICK

GREY, RED = "#667085", "#e02236"


def draw(results: dict[str, list[tuple[int, float, float]]], path: Path) -> None:
    """For each floor, rows of vertices, our ms per tick and Jolt's."""
    figure = Figure(figsize=(4.5 * len(results), 3.4), layout="constrained")
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for axes, (floor, rows) in zip(panels, results.items(), strict=True):
        vertices, ours, jolt = zip(*rows, strict=True)
        axes.loglog(vertices, jolt, "o-", color=GREY, label="Jolt")
        axes.loglog(vertices, ours, "o-", color=RED, label="Balloon")
        for count, fast, slow in rows:
            axes.annotate(f"{slow / fast:.1f}×", (count, (fast * slow) ** 0.5), ha="center", va="center")
        axes.set(xlabel="vertices", title=f"Both on a {floor}, one core", xmargin=0.08)
        axes.set_xticks(vertices, [f"{count:,}" for count in vertices])
        axes.yaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.axhline(1000 * TICK, color=GREY, linestyle=":", label="real time")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("ms per tick")
    panels[0].legend(frameon=False)
    with atomic_write(path) as scratch:
        figure.savefig(scratch, dpi=100)
