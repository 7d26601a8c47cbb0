"""The lab's sliders: a material in plain terms."""

from dataclasses import dataclass, fields

from balloon_app.errors import checked_number


@dataclass(frozen=True)
class Tuning:
    """Each runs from 0 to 1, and 0.5 is party-balloon latex at room temperature."""

    softness: float = 0.5
    bounce: float = 0.5
    weight: float = 0.5
    temperature: float = 0.5

    def __post_init__(self) -> None:
        for field in fields(self):
            checked_number(field.name, getattr(self, field.name), 0, 1)


PRESETS = {
    "Party balloon": Tuning(),
    "Soap bubble": Tuning(softness=1.0, bounce=0.9, weight=0.1),
    "Beach ball": Tuning(softness=0.1, bounce=0.85, weight=0.75),
    "Jelly": Tuning(softness=0.85, bounce=0.7, weight=1.0),
    "Dough": Tuning(softness=0.9, bounce=0.0, weight=0.9),
    "Hot air": Tuning(weight=0.2, temperature=1.0),
}
