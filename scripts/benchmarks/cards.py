"""How the cost of a card grows with ten times the pixels or the characters, in processor time."""

import io
import time
from collections.abc import Callable

import numpy as np
from measuring import pin_to_one_core, print_heading, print_machine, print_row
from PIL import Image, ImageDraw

from balloon_app.making import letters
from balloon_app.making.pictures.printing import print_picture
from balloon_app.making.pictures.reading import read_picture
from balloon_app.making.text.plain_type import line_of
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.shell.launch import Launch
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.features.cards import backdrops
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.card_view import CardView, message_lines
from balloon_app.toy.features.cards.rules.card_play import CardPlay
from balloon_app.toy.files import make_toy
from balloon_app.toy.rules.history import take_snapshot

TEXT = "Many happy returns of the day, and best wishes from us all!!"
A5 = (1748, 2480)
ROUNDS = 2

Job = Callable[[], object]


def words(count: int) -> Job:
    def make() -> None:
        letters._unit_letter.cache_clear()
        make_toy(Launch(text=TEXT[:count], subdivisions=3))

    return make


def message(count: int) -> Job:
    def set_out() -> None:
        line_of.cache_clear()
        message_lines.__wrapped__((TEXT * 4)[:count], 1.0)

    return set_out


def drawing(share: float) -> Job:
    """A ring on ruled paper, in this share of 12 megapixels."""
    page = Image.new("RGB", (4000, 3000), (225, 220, 205))
    for y in range(50, 3000, 125):
        ImageDraw.Draw(page).line([(0, y), (4000, y)], (110, 130, 190), 7)
    ImageDraw.Draw(page).circle((2000, 1500), 900, outline="black", width=20)
    page.resize(scaled(page.size, share)).save(file := io.BytesIO(), "JPEG")
    return lambda: print_picture(read_picture(file.getvalue()), 2000, 0.7)


def still(renderer: Renderer, share: float) -> Job:
    toy, card = make_toy(Launch(text="HOORAY")), Card(backdrop="satin", motion="sway", message="With love")
    play = CardPlay("balloon", take_snapshot(toy.rules), card)

    def draw() -> None:
        backdrops.backdrop_picture.cache_clear()
        CardView(play, card, scaled(A5, share)).picture(renderer)

    return draw


def scaled(size: tuple[int, int], share: float) -> tuple[int, int]:
    width, height = np.rint(np.multiply(size, share**0.5)).astype(int).tolist()
    return width, height


def least_seconds(job: Job) -> float:
    times = []
    for _ in range(ROUNDS):
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    pin_to_one_core()
    print_machine()
    renderer = Renderer(headless_context(), Quality.HIGH)
    print_heading("Job", "A tenth, s", "The whole, s", "Ratio")
    for name, jobs in {
        "Cutting and setting 60 characters": (words(6), words(60)),
        "Setting a message of 200 characters": (message(20), message(200)),
        "Cutting out a drawing of 12 megapixels": (drawing(0.1), drawing(1)),
        "Drawing an A5 card": (still(renderer, 0.1), still(renderer, 1)),
    }.items():
        small, large = map(least_seconds, jobs)
        print_row(name, f"{small:.2g}", f"{large:.2g}", f"{large / small:.1f}")


if __name__ == "__main__":
    main()
