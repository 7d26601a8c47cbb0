"""The lab's sliders: a material in plain terms."""

from dataclasses import dataclass, fields

from balloon_app.base.errors import checked_number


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


def slide(position: float, low: float, middle: float, high: float, digits: int = 3) -> float:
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
