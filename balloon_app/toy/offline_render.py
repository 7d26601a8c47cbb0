"""A toy that plays by itself, or as a card, and the files that can be made of that."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from balloon_app.base.tick import TICK, TICKS_PER_SECOND
from balloon_app.render.camera import Camera
from balloon_app.render.quality import Quality
from balloon_app.shell.capture import clips
from balloon_app.shell.launch import Report
from balloon_app.shell.models import tell_terminal
from balloon_app.shell.settings import Settings
from balloon_app.shell.sound import joined, listener_at, make_soundtrack
from balloon_app.toy.features.cards.card import PAPERS, PRINT_DPI, Card
from balloon_app.toy.features.cards.card_view import CardView
from balloon_app.toy.features.cards.patterns import music_of
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.cards.rules.edits import FitWords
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
COVER_SECONDS, COVER_SHARE = 0.5, 0.1  # for which a clip shows its cover; the share of its length, at most
FADE_OUT = 0.7  # s, of a card's sound


def _looped(shots: Iterator[clips.Shot], seconds: float) -> Iterator[clips.Shot]:
    """The end dissolves into the beginning."""
    first = None
    for time, image in shots:
        first = first or image
        share = (time / seconds - 1) / DISSOLVE + 1
        yield time, _dissolved(image, first, share) if share > 0 else image


def _covered(shots: Iterator[clips.Shot], cover: Image.Image, seconds: float) -> Iterator[clips.Shot]:
    """A chat shows a clip's first frame, so that is the finished card. It dissolves into the beginning."""
    for time, image in shots:
        yield time, _dissolved(cover, image, max(2 * time / seconds - 1, 0)) if time < seconds else image


def _dissolved(image: Image.Image, into: Image.Image, share: float) -> Image.Image:
    mode = image.mode.replace("A", "a")  # premultiplied
    return Image.blend(image.convert(mode), into.convert(mode), share).convert(image.mode)


class OfflineRender:
    def __init__(self, toy: Toy, card: Card | None, size: tuple[int, int], quality: str) -> None:
        self._toy, self._size, self._quality = toy, size, Quality(quality)
        self._card, self._view = card, None
        self._camera = Camera()
        self._sound: Soundtrack | None = None
        self._blocks: list[Frames] = []
        if card and not toy.room.parts[Banner].suits(size[0] / size[1]):
            FitWords(size[0] / size[1]).apply(toy.rules)
        if any(balloon.form.sewn and balloon.physics.overpressure < 1 for balloon in toy.room.balloons):
            for _ in range(FILLING_TICKS):
                toy.tick(Command())
        toy.room.aspect = size[0] / size[1]
        if toy.room.features:  # Their view depends on the picture's shape.
            toy.tick(Command())
            toy.reframe()
        if toy.scene.showpiece and not card:
            toy.scene.showpiece.apply(toy.rules)
        self._play = CardPlay(toy.scene.name, take_snapshot(toy.rules), card) if card else None
        if card and self._play:
            self._view = CardView(self._play, card, size)
            self._camera = self._view.camera

    def write(self, path: Path, seconds: float | None, with_sound: bool, report: Report) -> None:
        """By `path`'s suffix. Without `seconds`, a picture is of a card's best moment, or of the start."""
        suffix = path.suffix.lower()
        if seconds is None:
            seconds = self._play.best_moment if self._play else 0.0
        ticks = max(round(seconds * TICKS_PER_SECOND), suffix != ".png")
        if suffix == ".wav" or (suffix == ".mp4" and with_sound):
            self._listen()
        share = 1 - ENCODING * (suffix in (".gif", ".webp"))
        cover = self._cover() if suffix in clips.FRAME_RATES and self._play and self._play.cheers else None
        held = round(min(COVER_SECONDS, COVER_SHARE * seconds) * TICKS_PER_SECOND) + 1 if cover else 0
        played = self._played(ticks, held, lambda done: report(share * done))
        if suffix == ".png":
            for _ in played:
                pass
            on_paper = self._card and self._card.resolution in PAPERS
            self._photograph().save(path, dpi=(PRINT_DPI, PRINT_DPI) if on_paper else None)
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
            if cover:
                shots = _covered(shots, cover, held * TICK)
            if self._play and not self._play.loops and suffix != ".mp4":
                shots = _looped(shots, seconds)
            clips.write_clip(path, shots, self._whole_sound, lambda done: report(share + ENCODING * done))
        report(1.0)

    def plan(self, seconds: float, report: Report) -> Callable[[Path], object]:
        """What writes the PDF of its decorations, as they are after so long."""
        from balloon_app.toy.features.garlands.saving import pdf_writer

        for _ in self._played(round(seconds * TICKS_PER_SECOND), 0, report):
            pass
        return pdf_writer(self._toy, self._renderer, self._size[0])

    def _listen(self) -> None:
        settings = Settings(actions=ACTIONS)
        self._sound = make_soundtrack(settings, live=False)
        self._sound.set_scene(music_of(self._card) if self._card else self._toy.scene.name, bool(self._card))
        for problem in (*settings.problems, *self._sound.problems):
            tell_terminal(problem)

    def _whole_sound(self) -> clips.Sound | None:
        if (sound := joined(self._blocks)) and self._card:
            samples, rate = sound
            fading = min(round(FADE_OUT * rate), len(samples) // 4)
            samples[len(samples) - fading :] *= np.linspace(1, 0, fading, dtype=np.float32)[:, None]
        return sound

    def _cover(self) -> Image.Image:
        """The card at its best moment, from a performance of its own."""
        assert self._card
        play = CardPlay(self._toy.scene.name, take_snapshot(self._toy.rules), self._card)
        while play.seconds < play.best_moment:
            play.tick()
        return CardView(play, self._card, self._size).picture(self._renderer)

    def _played(self, ticks: int, held: int, report: Report) -> Iterator[int]:
        """Yields each tick's number before it is played. For the first `held`, all stands still."""
        for tick in range(ticks):
            report(tick / ticks)
            yield tick
            events = [] if tick < held else self._play.tick() if self._play else self._toy.tick(Command())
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
        frame = self._view.frame() if self._view else self._toy.frame()
        self._camera.follow(frame)
        return frame

    @cached_property
    def _renderer(self) -> "Renderer":
        from balloon_app.render.context import headless_context
        from balloon_app.toy.draw.renderer import Renderer

        return Renderer(headless_context(), self._quality)

    def _photograph(self) -> Image.Image:
        if self._view:
            return self._view.picture(self._renderer)
        return self._renderer.capture(self._frame(), self._camera, self._size)
