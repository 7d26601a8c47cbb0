"""The one control that an experiment has."""

from dataclasses import dataclass
from typing import Any

from balloon_app.toy.rules.command import Edit


@dataclass(frozen=True)
class TurnControl(Edit):
    setting: float | None  # 0..1; None lets the experiment run by itself

    def apply(self, rules: Any) -> None:
        rules.automatic = self.setting is None
        rules.wanted = rules.wanted if self.setting is None else self.setting

    @property
    def gesture(self) -> object:
        return TurnControl
