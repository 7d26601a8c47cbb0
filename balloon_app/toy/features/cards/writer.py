"""Writes a card in a worker, as `balloon render` would, while play goes on."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from balloon_app.base.files import write_new
from balloon_app.base.worker import Job, Worker, report
from balloon_app.toy.features.cards.card import Card


def write_card(scene: Callable[[], Any], card: Card, folder: Path, suffix: str) -> Job[Path]:
    """`scene` gives the scene's data. That is slow, so a generator puts it off to a background thread."""
    worker = Worker("The card was not saved", lasting=True)
    return worker.submit_last(_write, card, folder, suffix, (make() for make in [scene]))


def _write(card: Card, folder: Path, suffix: str, scenes: Iterator[Any]) -> Path:
    from balloon_app.toy.offline_render import OfflineRender
    from balloon_app.toy.scene_file import from_data

    still = suffix == ".png"
    render = OfflineRender(from_data(next(scenes)), card, card.size(suffix), "high" if still else "medium")
    seconds = None if still else card.seconds
    return write_new(folder, "card", suffix, lambda path: render.write(path, seconds, True, report))
