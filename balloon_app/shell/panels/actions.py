"""What any mode's panels may ask of the shell. `Services.perform` does it."""

from dataclasses import dataclass

from balloon_app.ui.inputs import Intent


@dataclass(frozen=True)
class TogglePopup:
    name: str = ""  # "" closes whatever is open


@dataclass(frozen=True)
class SetSetting:
    name: str
    value: object
    save: bool = True  # False in the middle of a drag


@dataclass(frozen=True)
class Rebind:
    action: str  # which the next key press is bound to; "" for none


@dataclass(frozen=True)
class ResetKeys:
    pass


@dataclass(frozen=True)
class CopyText:
    text: str


ShellAction = Intent | TogglePopup | SetSetting | Rebind | ResetKeys | CopyText
