import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from balloon_app import Skin
from balloon_app.mesh.shapes import SHAPES, load_shape
from balloon_app.scene.broadside import broadside


def egg(sides, degrees=0):
    ball = Skin.icosphere(3, 0.05)
    return Skin(Rotation.from_euler("y", degrees, degrees=True).apply(ball.vertices * sides), ball.faces)


@pytest.mark.parametrize(
    ("sides", "degrees", "shown"),
    [
        ((1, 1, 3), 0, (3, 1, 1)),  # a sausage, end-on
        ((1, 1, 3), 25, (3, 1, 1)),
        ((0.3, 3, 2), 0, (2, 3, 0.3)),  # a sign, edge-on
        ((3, 0.3, 3), 0, (3, 3, 0.3)),  # a coin, lying down
        ((1.5, 0.3, 3), 0, (3, 1.5, 0.3)),  # a leaf
    ],
)
def test_a_long_or_flat_model_shows_its_broad_side(sides, degrees, shown):
    assert np.ptp(broadside(egg(sides, degrees)).vertices, axis=0) * 10 == pytest.approx(shown, rel=0.02)


def test_one_that_can_be_recognised_is_left_as_it_is():
    for skin in (egg((1, 1, 1)), egg((1, 3, 1.2)), egg((3, 1, 1), 30), *map(load_shape, SHAPES)):
        assert broadside(skin) is skin
