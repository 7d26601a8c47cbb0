"""A piece as the command line asks for it. Light to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from balloon_app.toy.features.garlands.design import Kind


@dataclass(frozen=True)
class Order:
    kind: Kind
    width: float | None = None  # m
    height: float | None = None
    metric: bool = False
    choices: Mapping[str, Any] = field(default_factory=dict)  # by the names of a Piece's fields
