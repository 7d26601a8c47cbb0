"""What goes along with the balloon: fireflies, a lantern, mud, and the ghost of the best flight."""

import numpy as np

from balloon_app.cave_game.draw.cast import Cast
from balloon_app.cave_game.draw.sprites import Shape, angle_of, glows, sprites
from balloon_app.cave_game.draw.themes import AMBER, GOLD, LIME
from balloon_app.cave_game.rules.trials.bramble import LANTERN_RADIUS
from balloon_app.render import strokes

_CORD = (0.95, 0.88, 0.75, 0.9)


def add_companions(cast: Cast) -> None:
    frame = cast.frame
    waiting = [place for place in frame.fireflies if cast.shows(place, 0.3)]
    for shape, places, size, colour in (
        (Shape.FIREFLY, waiting, 0.125, LIME),
        (Shape.FOLLOWER, frame.followers, 0.042, AMBER),
    ):
        seeds = np.arange(len(places)) * 0.618 % 1
        cast.sprites[shape].append(sprites(places, 1, 1, 1, size=size, colour=colour, seed=seeds))
    cast.sprites[Shape.HALO].append(glows(waiting, 0.3, 0.12 * LIME))
    if count := len(frame.followers):
        cast.lamp(tuple(np.mean(frame.followers, axis=0)), 0.55 + 0.05 * count, (0.5 + 0.08 * count) * AMBER)

    for lantern in frame.lanterns:
        cord, hang = lantern.cord, 0.5 * angle_of(lantern.cord[0] - lantern.center)
        cast.strokes.append(strokes.segments(cord[:-1], cord[1:], 0.003, 0.003, _CORD))
        cast.sprites[Shape.LAMP].append(
            sprites(lantern.center, 1.2, 1.3, 2, angle=hang, size=1.15 * LANTERN_RADIUS)
        )
        cast.sprites[Shape.GLOW].append(glows(lantern.center, 0.3, 0.25 * GOLD))
        cast.lamp(lantern.center, 0.9, 3.2 * GOLD)

    for index, (place, load) in enumerate(frame.splats):
        middle = np.add(place, 0.3 * np.subtract(frame.position, place))
        size = 0.025 + 0.085 * load**0.5
        cast.sprites[Shape.MUD].append(
            sprites(middle, 1.2, 1.2, 2, size=size, seed=0.618 * index % 1, state=(1,))
        )

    if frame.ghost:
        place, radius = frame.ghost
        cast.sprites[Shape.GHOST].append(sprites(place, 1.1, 1.1, 1.8, size=radius))
