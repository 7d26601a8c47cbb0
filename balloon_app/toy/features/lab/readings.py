"""An experiment's results, as the lab shows and exports them, and its one control."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from balloon_app.base.spreadsheet import csv_bytes
from balloon_app.mesh.geometry import Floats
from balloon_app.toy.rules.command import Edit

Reading = tuple[float, int, float, float]  # s, which balloon, x and y


@dataclass(frozen=True)
class Readings:
    name: str
    sentence: str
    axes: tuple[str, str]  # with units
    theory: Floats  # (n, 2), by rising x
    taken: tuple[Reading, ...]
    colours: tuple[tuple[float, float, float], ...]  # of the balloons
    control: str
    setting: float  # 0..1
    shown_setting: str
    automatic: bool
    points_to: tuple[float, float] | None = None  # where the theory's low end leads

    def as_csv(self) -> bytes:
        """The theory is left blank where it has not been worked out."""
        rows: list[list[object]] = [["Time (s)", "Balloon", *self.axes, f"{self.axes[1]} in theory"]]
        known, expected = self.theory.T
        for seconds, balloon, x, y in self.taken:
            theory = f"{np.interp(x, known, expected):.5g}" if known[0] <= x <= known[-1] else ""
            rows.append([f"{seconds:.2f}", balloon + 1, f"{x:.5g}", f"{y:.5g}", theory])
        return csv_bytes(rows)


@dataclass(frozen=True)
class TurnControl(Edit):
    setting: float | None  # 0..1; None lets the experiment run by itself

    def apply(self, rules: Any) -> None:
        rules.automatic = self.setting is None
        rules.wanted = rules.wanted if self.setting is None else self.setting

    @property
    def gesture(self) -> object:
        return TurnControl
