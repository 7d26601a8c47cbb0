"""What the player has chosen for the tools. Each feature defines frozen dataclasses of its own."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from PIL.Image import Image

Value = TypeVar("Value")


class TypedStore:
    """One value of each class. Until another is put there, it is the class's default."""

    def __init__(self) -> None:
        self._values: dict[type, Any] = {}

    def __getitem__(self, kind: type[Value]) -> Value:
        return self._values.get(kind) or kind()

    def get(self, kind: type[Value]) -> Value | None:
        """None if none has been put there."""
        return self._values.get(kind)

    def put(self, value: object) -> None:
        self._values[type(value)] = value

    def forget_temporary(self) -> None:
        self._values = {
            kind: one for kind, one in self._values.items() if not getattr(one, "temporary", False)
        }


@dataclass(frozen=True)
class TextOption:
    """What typing edits while some tool is in hand."""

    temporary: ClassVar[bool] = False  # whether it goes when the room is cleared
    most_characters: ClassVar[int] = 60
    text: str = ""
    cursor: int | None = field(default=None, compare=False)  # an index into the text; None is its end
    anchor: int | None = field(default=None, compare=False)  # the other end of a selection

    @property
    def caret(self) -> int:
        return len(self.text) if self.cursor is None else min(self.cursor, len(self.text))

    @property
    def selection(self) -> tuple[int, int]:
        other = self.caret if self.anchor is None else min(self.anchor, len(self.text))
        return min(self.caret, other), max(self.caret, other)

    @property
    def line(self) -> int:
        """The one that the cursor is in, from 0."""
        return self.text.count("\n", 0, self.caret)


@dataclass(frozen=True, eq=False)
class PictureOption:
    """Where an opened picture goes while some tool is in hand."""

    image: Image | None = None
