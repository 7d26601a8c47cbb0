"""Pictures and arrays inside a saved scene. Each is stored once, and named by its number."""

import base64
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from balloon_app.base.errors import checked_integer


class Attachments:
    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._contents = [base64.b64decode(text, validate=True) for text in texts]
        self._numbers: dict[bytes, int] = {}

    def add(self, content: bytes) -> int:
        if content not in self._numbers:
            self._numbers[content] = len(self._contents)
            self._contents.append(content)
        return self._numbers[content]

    def add_array(self, array: ArrayLike, dtype: str = "<f4") -> int:
        return self.add(np.asarray(array, dtype).tobytes())

    def content(self, number: object) -> bytes:
        return self._contents[checked_integer("an attachment's number", number, 0, len(self._contents) - 1)]

    def array(self, number: object, columns: int, dtype: str = "<f4") -> NDArray[np.generic]:
        return np.frombuffer(self.content(number), dtype).reshape(-1, columns)

    def texts(self) -> list[str]:
        return [base64.b64encode(content).decode() for content in self._contents]
