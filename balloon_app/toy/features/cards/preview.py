"""Plays the card over and over, while its tool is in hand."""

from PIL import Image

from balloon_app.render.camera import Camera
from balloon_app.shell.jobs import Jobs
from balloon_app.shell.sound import listener_at
from balloon_app.shell.speakers import Speakers
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.card_view import CardView
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.play_clock import PlayClock
from balloon_app.toy.rules.history import take_snapshot
from balloon_app.toy.rules.toy import Toy

_MOST_PIXELS = 1280 * 720


class CardPreview:
    def __init__(self, jobs: Jobs, speakers: Speakers) -> None:
        self.picture: Image.Image | None = None
        self._jobs, self._speakers = jobs, speakers
        self._play: CardPlay | None = None
        self._shown: object = None  # what the play is of, or is being made of
        self._making = self.resting = False
        self._drawn: object = None  # what `picture` shows
        self._card, self._clock = Card(), PlayClock()
        self._view: CardView | None = None

    @property
    def progress(self) -> float:
        if not self._play or self._making:
            return 0.0
        share = self._play.seconds / self._card.seconds
        return share % 1 if self._play.loops else min(share, 1.0)

    def update(self, toy: Toy, seconds: float, resting: bool = False) -> None:
        """When `resting`, it stops at its best moment, for a message to be typed or a card written."""
        self._card = card = toy.room.options[Card]
        snapshot = take_snapshot(toy.rules)
        choices = card.seconds, card.motion, card.confetti, card.backdrop == "room"
        wanted = snapshot.balloons, snapshot.parts.get(Banner.name), choices
        if not self._making and (self._shown != wanted or (self.progress == 1 and not resting)):
            self._shown, self._making = wanted, True
            self._jobs.run(lambda: CardPlay(toy.scene.name, snapshot, card), self._begin)
        playing = self._play and not self._making
        self.resting = bool(
            resting and playing and self._play and self._play.seconds > self._play.best_moment
        )
        for _ in range(self._clock.advance(seconds) if playing and not self.resting else 0):
            assert self._play
            self._speakers.hear(self._play.tick(), listener_at(self._view.camera if self._view else Camera()))

    def _begin(self, play: CardPlay) -> None:
        self._play, self._making = play, False

    def draw(self, renderer: Renderer, room: tuple[float, float]) -> None:
        """Make `picture`, to fit this many pixels."""
        if play := self._play:
            width, height = self._card.size()
            zoom = min(room[0] / width, room[1] / height, (_MOST_PIXELS / (width * height)) ** 0.5)
            size = max(round(width * zoom), 2), max(round(height * zoom), 2)
            drawn, self._drawn = self._drawn, (play, play.seconds, self._clock.blend, size, self._card)
            if drawn == self._drawn:
                return
            view = self._view
            if not view or (view.play, view.card, view.size) != (play, self._card, size):
                view = self._view = CardView(play, self._card, size)
            self.picture = view.picture(renderer, self._clock.blend).convert("RGBA")
