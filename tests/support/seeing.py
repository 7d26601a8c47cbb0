"""For the tests of balloon_app.view."""

import numpy as np

from balloon_app import Rubber, Skin

SIZE = (160, 90)
GREEN = (0.0, 1.0, 0.0)  # Nothing else in a picture is near it.
BALL = Skin.icosphere(2, 0.15)


def pixels(image):
    return np.asarray(image.convert("RGB")).astype(int)


def green(image):
    red, middle, blue = pixels(image).transpose(2, 0, 1)
    return middle > np.maximum(red, blue) + 60


def latex(world, contents="air", position=(0, 1, 0), moles=0.2):
    balloon = world.add(Skin.icosphere(2, 0.03), Rubber(contents=contents), position)
    balloon.moles = moles
    balloon.finish_easing()
    return balloon
