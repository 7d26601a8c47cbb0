"""A card as it is seen: its balloons framed, the message beneath them, and the backdrop behind."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageFilter, ImageStat

from balloon_app.mesh.geometry import Floats
from balloon_app.render.camera import FIELD_OF_VIEW, Camera
from balloon_app.toy.features.cards.backdrops import Size, backed, mean_colour
from balloon_app.toy.features.cards.card import CARD_FILL, Card
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.features.cards.stage_view import fitted, seen_with
from balloon_app.toy.rules.frame import Frame

if TYPE_CHECKING:
    from balloon_app.making.text.plain_type import Line
    from balloon_app.toy.draw.renderer import Renderer

MESSAGE_FONT = "SourceSerifPro-It"
# In shares of the picture's shorter side.
_CAPITAL = 0.036  # of the message, unless it is long
_MESSAGE_GAP = 0.05  # between the balloons and the message
_CONFETTI_GAP = 0.025  # within which confetti near a word dwindles
_SMALLEST_WHOLE = 0.7  # of that height: it shrinks so far to keep typed lines whole
_USUAL_LETTER = 0.2  # in height: smaller ones hang nearer to the backdrop
_BENEATH_LETTERS = 0.33  # of their height: the message is kept that much smaller
_LEADING = 2.15  # capitals from one line to the next
_MESSAGE_ROOM = (0.78, 0.3)  # of the width and the height, at most
_PALE_INK, _DARK_INK = (255, 246, 228), (66, 50, 44)
_CLEARING = 0.5  # s over which confetti clears from the words, ending this long before the best moment


@lru_cache(maxsize=4)
def message_lines(message: str, aspect: float) -> tuple[list["Line"], float]:
    """And the height of their capitals, in shares of the shorter side."""
    from balloon_app.making.text import fonts, plain_type

    width, height = np.multiply(_MESSAGE_ROOM, (max(aspect, 1), max(1 / aspect, 1)))
    typed, font = message.strip().split("\n"), fonts.built_in(MESSAGE_FONT)
    for capital in _CAPITAL * 0.9 ** np.arange(12):
        lines = plain_type.wrapped(message.strip(), font, width / capital)
        fitting = min(width / max(*(used for _, used in lines), 1), height / (_LEADING * len(lines)))
        whole = len(lines) == len(typed) or len(typed) == 1 or capital < _SMALLEST_WHOLE * _CAPITAL
        if capital <= fitting and whole:
            break
    return [plain_type.Line(text, font) for text, _ in lines], float(min(capital, fitting))


def message_problems(message: str) -> list[str]:
    from balloon_app.making.text.shaping import named

    lacking = (one.text for line in message_lines(message, 1.0)[0] for one in line.clusters if one.lacking)
    return [
        f"{named(one)} is left out of the message: no font here can draw it" for one in dict.fromkeys(lacking)
    ]


class CardView:
    """Places on the picture are in shares of its shorter side, from its middle, with y up."""

    def __init__(self, play: CardPlay, card: Card, size: Size) -> None:
        self.play, self.card, self.size = play, card, size
        self.camera, self._aspect = Camera(), size[0] / size[1]
        self._half = np.array(size) / min(size) / 2
        self._lines, self._capital = (
            message_lines(card.message, self._aspect) if card.message.strip() else ([], 0.0)
        )
        self._sphere = self._framing(0.0)
        heights = [np.ptp(self._seen(points)[:, 1]) for points in play.word_points]
        letter = float(np.quantile(heights, 0.75)) if heights else 1.0
        self._shadow = min(max(letter / _USUAL_LETTER, 0.35), 1.0)
        self._capital = min(self._capital, max(_BENEATH_LETTERS * letter, _SMALLEST_WHOLE * _CAPITAL))
        if text_height := self._capital * _LEADING * len(self._lines):
            self._sphere = self._framing(text_height + _MESSAGE_GAP)
        self._message_top = self._seen(play.points)[:, 1].min() - _MESSAGE_GAP if self._lines else 0.0
        boxes = [(seen.min(axis=0), seen.max(axis=0)) for seen in map(self._seen, play.word_points)]
        if self._lines:
            half_width = self._capital * max(line.width for line in self._lines) / 2
            boxes.append(((-half_width, self._message_top - text_height), (half_width, self._message_top)))
        self._boxes = np.array(boxes).reshape(-1, 2, 2)
        self._message: Image.Image | None = None

    def _seen(self, points: Floats) -> Floats:
        right, up, backward = self.camera.axes @ (points - self.camera.eye).T
        return (
            np.column_stack([right, up])
            / (2 * np.tan(FIELD_OF_VIEW / 2) * np.maximum(-backward, 1e-3))[:, None]
        )

    def _framing(self, band: float) -> Floats:
        """The view that centres the balloons, as they look in perspective, over a band this tall."""
        points, room = self.play.points, 2 * CARD_FILL * self._half - (0, band)
        sphere = fitted(points, self._aspect, fill=CARD_FILL)
        for _ in range(6):
            self.camera.follow(seen_with(Frame(0, (0, 0, 0), 0), sphere))
            seen = self._seen(points)
            low, high = seen.min(axis=0), seen.max(axis=0)
            across = 2 * sphere[3] / np.cos(FIELD_OF_VIEW / 2)  # m, of the shorter side at the focus
            sphere[:3] += ((low + high) / 2 - (0, band / 2)) * across @ self.camera.axes[:2]
            sphere[3] *= ((high - low) / room).max() ** 0.8 if np.ptp(points) else 1
        self.camera.follow(seen_with(Frame(0, (0, 0, 0), 0), sphere))
        return sphere

    def frame(self, blend: float = 1.0) -> Frame:
        frame, play = seen_with(self.play.frame(blend), self._sphere), self.play
        cleared = min(max((play.seconds - play.best_moment) / _CLEARING + 2, 0), 1) * play.cheers
        if cleared and len(confetti := frame.particles.confetti.copy()) and len(self._boxes):
            seen = self._seen(confetti[:, :3].astype(float))[:, None]
            gaps = np.maximum(self._boxes[:, 0] - seen, seen - self._boxes[:, 1]).max(axis=2).min(axis=1)
            confetti[:, 6] *= 1 - cleared * (1.5 - gaps / _CONFETTI_GAP).clip(0, 1)
            frame = replace(frame, particles=frame.particles._replace(confetti=confetti))
        return frame

    def picture(self, renderer: "Renderer", blend: float = 1.0) -> Image.Image:
        """RGBA if the backdrop is clear, and otherwise RGB."""
        frame, backdrop = self.frame(blend), self.card.backdrop
        if backdrop == "room":
            picture = renderer.capture(frame, self.camera, self.size)
        elif backdrop == "clear":
            picture = renderer.cut_out(frame, self.camera, self.size)
        else:
            behind = mean_colour(backdrop, self.card.photo, self.size)
            picture = backed(
                renderer.cut_out(frame, self.camera, self.size, behind),
                backdrop,
                self.card.photo,
                self._shadow,
            )
        if self._lines and (shown := self.play.message_shown):
            self._write_message(picture, shown)
        return picture

    def _write_message(self, picture: Image.Image, shown: float) -> None:
        unit = min(self.size)
        top = max(round((self._half[1] - self._message_top - self._capital) * unit), 0)
        if self._message is None:
            height = round(self._capital * (_LEADING * len(self._lines) + 2) * unit) + 1
            self._message = self._typeset(
                picture.crop((0, top, self.size[0], min(top + height, self.size[1])))
            )
        message = self._message
        if shown < 1:
            message = message.copy()
            message.putalpha(message.getchannel("A").point(lambda level: level * shown))
        if picture.mode == "RGBA":
            picture.alpha_composite(message, (0, top))
        else:
            picture.paste(message, (0, top), message)

    def _typeset(self, behind: Image.Image) -> Image.Image:
        """RGBA, to lie over this strip of the picture. On a photo or in the room, a glow lifts it off."""
        width, card, capital = behind.width, self.card, self._capital * min(self.size)
        grey = ImageStat.Stat(behind.crop((width // 5, 0, width * 4 // 5, behind.height)).convert("L"))
        ink = _DARK_INK if grey.mean[0] > 150 or card.backdrop == "clear" else _PALE_INK
        ink = tuple(round(255 * level) for level in card.ink) if card.ink else ink  # type: ignore[assignment]
        words = Image.new("RGBA", behind.size, (*ink, 0))
        for row, line in enumerate(self._lines):
            image, _ = line.picture(capital, ink, boxes=False)
            words.alpha_composite(
                image, ((width - image.width) // 2, round(capital * (0.75 + _LEADING * row)))
            )
        if card.backdrop not in ("photo", "room"):
            return words
        glow = Image.new("RGBA", behind.size, "black" if sum(ink) > 380 else "white")
        spread = words.getchannel("A").filter(ImageFilter.GaussianBlur(0.4 * capital))
        glow.putalpha(spread.point(lambda level: 170 * (1 - np.exp(-level / 35))))
        return Image.alpha_composite(glow, words)
