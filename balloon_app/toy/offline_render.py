"""A toy that plays by itself, or as a card, and the files that can be made of that."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from balloon_app.base.tick import TICK, TICKS_PER_SECOND
from balloon_app.render.camera import Camera
from balloon_app.render.quality import Quality
from balloon_app.shell.capture import clips
from balloon_app.shell.launch import Report
from balloon_app.shell.models import tell_terminal
from balloon_app.shell.settings import Settings
from balloon_app.shell.sound import joined, listener_at, make_soundtrack
from balloon_app.toy.features.cards.backdrops import card_picture
from balloon_app.toy.features.cards.card import CARD_FILL, Card
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.cards.rules.edits import FitWords
from balloon_app.toy.features.cards.stage_view import fitted, seen_with
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.frame import Frame
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy

if TYPE_CHECKING:
    from balloon_app.audio.soundtrack import Frames, Soundtrack
    from balloon_app.toy.draw.renderer import Renderer

MESH_RATE = 30  # frames a second
ENCODING = 0.15  # of the work of a GIF or a WebP, which comes after the last frame
FILLING_TICKS = 40
DISSOLVE = 0.08  # of a looping card, at its end


def _looped(shots: Iterator[clips.Shot], seconds: float) -> Iterator[clips.Shot]:
    """The end dissolves into the beginning."""
    first = None
    for time, image in shots:
        first = first or image
        if (share := (time / seconds - 1) / DISSOLVE + 1) > 0:
            mode = image.mode.replace("A", "a")  # premultiplied
            image = Image.blend(image.convert(mode), first.convert(mode), share).convert(image.mode)
        yield time, image


class OfflineRender:
    def __init__(self, toy: Toy, card: Card | None, size: tuple[int, int], quality: str) -> None:
        self._toy, self._size, self._quality = toy, size, Quality(quality)
        self._backdrop = card.backdrop if card else "room"
        self._camera = Camera()
        self._sound: Soundtrack | None = None
        self._blocks: list[Frames] = []
        if card and not toy.room.parts[Banner].suits(size[0] / size[1]):
            FitWords(size[0] / size[1]).apply(toy.rules)
        if any(balloon.form.sewn and balloon.physics.overpressure < 1 for balloon in toy.room.balloons):
            for _ in range(FILLING_TICKS):
                toy.tick(Command())
        toy.room.aspect = size[0] / size[1]
        if toy.scene.showpiece and not card:
            toy.scene.showpiece.apply(toy.rules)
        self._play = CardPlay(toy.scene.name, take_snapshot(toy.rules), card) if card else None

    def write(self, path: Path, seconds: float | None, with_sound: bool, report: Report) -> None:
        """By `path`'s suffix. Without `seconds`, a picture is of a card's best moment, or of the start."""
        suffix = path.suffix.lower()
        if seconds is None:
            seconds = self._play.best_moment if self._play else 0.0
        ticks = max(round(seconds * TICKS_PER_SECOND), suffix != ".png")
        if suffix == ".wav" or (suffix == ".mp4" and with_sound):
            self._listen()
        share = 1 - ENCODING * (suffix in (".gif", ".webp"))
        played = self._played(ticks, lambda done: report(share * done))
        if suffix == ".png":
            for _ in played:
                pass
            self._photograph().save(path)
        elif suffix == ".wav":
            from balloon_app.audio.soundtrack import write_wav

            write_wav(path, self._heard(played))
        elif suffix == ".glb":
            from balloon_app.toy.motion_file import write_frames

            step = TICKS_PER_SECOND // MESH_RATE
            write_frames(path, (self._frame() for tick in played if tick % step == 0), MESH_RATE)
        else:
            step = TICKS_PER_SECOND // clips.FRAME_RATES[suffix]
            shots: Iterator[clips.Shot] = (
                (tick * TICK, self._photograph()) for tick in played if tick % step == 0
            )
            if self._play and not self._play.loops and suffix != ".mp4":
                shots = _looped(shots, seconds)
            clips.write_clip(
                path, shots, lambda: joined(self._blocks), lambda done: report(share + ENCODING * done)
            )
        report(1.0)

    def _listen(self) -> None:
        settings = Settings(actions=ACTIONS)
        self._sound = make_soundtrack(settings, live=False)
        self._sound.set_scene("party" if self._play else self._toy.scene.name)
        for problem in (*settings.problems, *self._sound.problems):
            tell_terminal(problem)

    def _played(self, ticks: int, report: Report) -> Iterator[int]:
        """Yields each tick's number before it is played."""
        for tick in range(ticks):
            report(tick / ticks)
            yield tick
            events = self._play.tick() if self._play else self._toy.tick(Command())
            if self._sound:
                self._frame()
                self._sound.hear(events, listener_at(self._camera))
                self._blocks.append(self._sound.render())

    def _heard(self, played: Iterator[int]) -> Iterator["Frames"]:
        for _ in played:
            yield from self._blocks
            self._blocks.clear()
        yield from self._blocks

    def _frame(self) -> Frame:
        """The camera follows it."""
        if play := self._play:
            frame = seen_with(
                play.frame(), fitted(play.points, self._size[0] / self._size[1], fill=CARD_FILL)
            )
        else:
            frame = self._toy.frame()
        self._camera.follow(frame)
        return frame

    @cached_property
    def _renderer(self) -> "Renderer":
        from balloon_app.render.context import headless_context
        from balloon_app.toy.draw.renderer import Renderer

        return Renderer(headless_context(), self._quality)

    def _photograph(self) -> Image.Image:
        return card_picture(self._renderer, self._frame(), self._camera, self._size, self._backdrop)
