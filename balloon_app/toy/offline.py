"""A scene or a card as a picture, a clip, a soundtrack, meshes or a list to buy from, with no display."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from balloon_app.base.errors import UserError
from balloon_app.base.files import atomic_write
from balloon_app.shell.capture import clips
from balloon_app.shell.launch import Launch, Report
from balloon_app.shell.models import tell_terminal
from balloon_app.shell.outputs import require_usable_name, require_writable
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.files import make_toy
from balloon_app.toy.scenes import SCENES

if TYPE_CHECKING:
    from balloon_app.toy.rules.toy import Toy

SIZES = {".png": (1280, 720), ".gif": (640, 360), ".webp": (640, 360), ".mp4": (1280, 720)}
SIZES |= dict.fromkeys((".wav", ".glb"), (1280, 720))  # for the listener's place alone
SIZES |= dict.fromkeys(
    (".csv", ".pdf"), (1800, 1200)
)  # A plan's picture takes the width, and prints at 250 dpi.


@contextmanager
def _progress(label: str, delay: float = 0) -> Iterator[Report]:
    """A bar that appears `delay` seconds after the first report."""
    bars: list[tqdm] = []

    def report(done: float) -> None:
        if not bars:
            interval = 0.1 if sys.stderr.isatty() else 2
            layout = "{l_bar}{bar}| {elapsed}<{remaining}"
            bars.append(tqdm(total=1000, desc=label, delay=delay, mininterval=interval, bar_format=layout))
        bars[0].update(max(round(1000 * done) - bars[0].n, 0))

    try:
        yield report
    finally:
        for bar in bars:
            bar.close()


def _made(launch: Launch, scene: str) -> "Toy":
    problems: list[str] = []
    with _progress("Inflating", delay=0.5) as report:
        toy = make_toy(launch, scene, report, problems.append)
    for problem in problems:
        tell_terminal(problem)
    return toy


def _load(launch: Launch, scene: str, settled: bool = False) -> "Toy":
    """Unless they are `settled`, its decorations are blown up as it plays."""
    from balloon_app.toy.rules.toy import warm_up

    with _progress("Compiling (first run only)", delay=2) as report:
        report(0)
        warm_up(report)
    toy = _made(launch, scene)
    if settled and toy.room.features:
        from balloon_app.toy.features.garlands.composing import settle

        with _progress("Settling", delay=0.5) as report:
            settle(toy, report)
    return toy


def _render_list(launch: Launch, path: Path, seconds: float) -> None:
    """What to buy. A CSV needs nothing played or drawn."""
    if not (launch.decor or launch.saved or launch.text or launch.template):
        raise UserError("there is nothing to buy: add --decor or --text, or name a saved scene")
    from balloon_app.toy.features.garlands import saving

    scene = launch.scene or "balloon"
    if path.suffix.lower() == ".csv":
        write = saving.csv_writer(_made(launch, scene).room)
    else:
        from balloon_app.toy.offline_render import OfflineRender

        toy, size = _load(launch, scene, settled=True), launch.size or SIZES[".pdf"]
        with _progress(f"Rendering {path.name}", delay=0.5) as report:
            write = OfflineRender(toy, None, size, launch.quality or "medium").plan(seconds, report)
    with atomic_write(path) as scratch:
        write(scratch)


def render(launch: Launch, path: Path, seconds: float | None, force: bool) -> None:
    """Words, a picture or any choice for a card make it one. Otherwise the scene plays by itself."""
    suffix = path.suffix.lower()
    if suffix not in SIZES:
        raise UserError(f"cannot write {path}: the name must end in {', '.join(SIZES)}")
    if os.path.isdir(path):
        raise UserError(f"cannot write {path}: it is a folder")
    if os.path.lexists(path) and not force:
        raise UserError(f"{path} already exists; choose another name, or add --force to replace it")
    require_writable(path.parent)
    require_usable_name(path)
    clips.require_encoder(suffix)
    if suffix in (".csv", ".pdf"):
        return _render_list(launch, path, seconds or 0.0)

    still = suffix == ".png"
    is_card = bool(launch.text or launch.picture or launch.template or launch.card)
    scene = launch.scene or ("balloon" if still or is_card or launch.saved or launch.decor else "demo")
    # Anything else is checked before it is made.
    settled = suffix in (".png", ".glb")
    toy = _load(launch, scene, settled) if launch.saved or is_card or launch.decor else None
    chosen = toy.room.options.get(Card) if toy else None
    is_card |= bool(chosen or (toy and toy.room.parts[Banner].identities))
    if toy and toy.room.features and suffix == ".glb" and seconds == 0:
        is_card = False  # A card would start with its letters flat, or out of sight.
    card = chosen or Card()
    shaped = (chosen and launch.saved) or launch.card.keys() & {"shape", "resolution"}
    size = launch.size or (card.size(suffix) if shaped else SIZES[suffix])
    if still and not (
        seconds or launch.template or (chosen and launch.saved) or launch.card.keys() & {"motion", "confetti"}
    ):
        card = replace(card, motion="sway")
    card = replace(card, resolution="chat") if launch.size else card
    card.check(suffix)
    if seconds is None and not still:
        seconds = card.seconds if is_card else SCENES[scene].seconds
    if suffix == ".gif" and size[0] * size[1] * (seconds or 0) * clips.FRAME_RATES[suffix] > clips.GIF_PIXELS:
        raise UserError("that GIF would be too large; lower --size or --seconds, or write .webp or .mp4")

    if card.message and is_card:
        from balloon_app.toy.features.cards.card_view import message_problems

        for problem in message_problems(card.message):
            tell_terminal(problem)
    from balloon_app.toy.offline_render import OfflineRender

    card = replace(card, seconds=card.seconds if still else max(seconds or 0, 0.1))
    performance = OfflineRender(
        toy or _load(launch, scene), card if is_card else None, size, launch.quality or "medium"
    )
    with atomic_write(path) as scratch, _progress(f"Rendering {path.name}") as report:
        performance.write(scratch, seconds, not launch.mute, report)
