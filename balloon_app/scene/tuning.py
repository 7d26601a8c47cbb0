"""The lab's sliders: a material in plain terms."""

from dataclasses import dataclass, fields, replace

from balloon_app.base.errors import checked_number
from balloon_app.physics.laws.rubber import Rubber
from balloon_app.physics.material import MATERIALS, Material

LATEX = Rubber(shear_modulus=6e5, thickness=1.2e-4)  # 3.5 g and 1.1 kPa at the usual size


@dataclass(frozen=True)
class Tuning:
    """Each runs from 0 to 1, and 0.5 is party-balloon latex at room temperature."""

    softness: float = 0.5
    bounce: float = 0.5
    weight: float = 0.5
    temperature: float = 0.5
    memory: float = 0.75  # of a model's shape: 1 is exact, 0 is fully puffed

    def __post_init__(self) -> None:
        for field in fields(self):
            checked_number(field.name, getattr(self, field.name), 0, 1)

    def material(self, helium: bool = False) -> Material:
        """Every setting gives a material well within the solver's ranges."""
        middle = MATERIALS["helium" if helium else "latex"]
        mass = _slide(self.weight, 0.0004, middle.mass, 0.02)
        # A heavier skin is a thicker one, which also keeps it from sagging into a puddle.
        stiffness = middle.stiffness * (1 + (mass - middle.mass) / 0.02)
        return replace(
            middle,
            mass=mass,
            memory=round(self.memory, 3),
            stiffness=_slide(self.softness, 3 * stiffness, stiffness, 0.35 * stiffness),
            damping=_slide(self.bounce, 25, middle.damping, 1.2),
            bounce=_slide(self.bounce, 0.1, middle.bounce, 0.95),
            temperature=_slide(self.temperature, 268, middle.temperature, 400, digits=5),
        )

    def rubber(self, middle: Rubber) -> Rubber:
        return replace(
            middle,
            shear_modulus=_slide(
                self.softness, 2 * middle.shear_modulus, middle.shear_modulus, middle.shear_modulus / 4
            ),
            thickness=_slide(self.weight, middle.thickness / 3, middle.thickness, 5 * middle.thickness),
            bounce=_slide(self.bounce, 0.1, middle.bounce, 0.95),
            temperature=_slide(self.temperature, 268, middle.temperature, 400, digits=5),
        )


def _slide(position: float, low: float, middle: float, high: float, digits: int = 3) -> float:
    """Equal steps give equal ratios on each side of the middle. Rounded, to be pleasant to copy."""
    end = low if position < 0.5 else high
    return float(f"{middle * (end / middle) ** abs(2 * position - 1):.{digits}g}")


PRESETS = {
    "Party balloon": Tuning(),
    "Featherlight": Tuning(softness=1.0, bounce=0.9, weight=0.1),
    "Beach ball": Tuning(softness=0.1, bounce=0.85, weight=0.75),
    "Jelly": Tuning(softness=0.85, bounce=0.7, weight=1.0),
    "No bounce": Tuning(softness=0.9, bounce=0.0, weight=0.9),
    "Hot air": Tuning(weight=0.2, temperature=1.0),
}
