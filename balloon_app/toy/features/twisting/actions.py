"""What the buttons of the twisting card do. Light to import."""

from dataclasses import dataclass
from typing import Any

from balloon_app.scene.needs import Need
from balloon_app.toy.features.twisting.guide import Guide
from balloon_app.toy.rules.command import Edit


@dataclass(frozen=True)
class TwistStatus:
    guide: Guide | None = None
    showing: bool = False
    wanted: str = ""  # the button that the guide is waiting for
    can_pump: bool = False


class PumpUp(Edit):
    def apply(self, rules: Any) -> None:
        rules.bench.pick_up()
        rules.bench.pump.start()


class AddLongBalloon(Edit):
    need = Need.SPACE

    def apply(self, rules: Any) -> None:
        rules.add_balloon()


class LetGoOfTheWork(Edit):
    """A balloon with no twist in it loses its air. Anything else is dropped."""

    need = Need.BALLOON

    def apply(self, rules: Any) -> None:
        bench = rules.bench
        bench.pump.open_neck() if bench.holding and bench.pump.balloon else bench.let_go()


class PickUp(Edit):
    def apply(self, rules: Any) -> None:
        rules.bench.pick_up()


class StandUp(Edit):
    def apply(self, rules: Any) -> None:
        rules.present()


class ShowMe(Edit):
    def apply(self, rules: Any) -> None:
        rules.toggle_showing()


class ShowIfUntouched(Edit):
    """A clip is of the making, unless something has been made already."""

    def apply(self, rules: Any) -> None:
        if rules.bench.pump.balloon:
            rules.toggle_showing()


@dataclass(frozen=True)
class ChooseGuide(Edit):
    guide: Guide | None

    def apply(self, rules: Any) -> None:
        rules.choose(self.guide)
