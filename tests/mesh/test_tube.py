import numpy as np
import pytest
from support.sewn import angles

from balloon_app import Skin
from balloon_app.mesh.geometry import edge_lengths, enclosed_volume


@pytest.mark.parametrize(
    ("length", "radius", "vertices"),
    [(0.2, 0.006, 1200), (0.2, 0.006, 5000), (0.03, 0.006, 200), (0.02, 0.01, 642), (0.5, 0.003, 1200)],
)
def test_a_tube_is_an_even_capsule_along_x(length, radius, vertices):
    skin = Skin.tube(length, radius, vertices)
    straight = length - 2 * radius
    axis = skin.vertices.clip((-straight / 2, 0, 0), (straight / 2, 0, 0))
    assert np.linalg.norm(skin.vertices - axis, axis=1) == pytest.approx(radius)
    assert skin.vertices[[0, -1], 0] == pytest.approx([-length / 2, length / 2])
    assert len(skin.vertices) == pytest.approx(vertices, rel=0.15)
    capsule = np.pi * radius**2 * (straight + 4 / 3 * radius)
    assert 0.85 < enclosed_volume(skin.vertices, skin.faces) / capsule < 1
    lengths = edge_lengths(skin.vertices, skin.edges)
    assert lengths.min() > 0.7 * lengths.mean()
    assert angles(skin).min() > 33


@pytest.mark.parametrize("arguments", [{"length": 0.01}, {"radius": 0}, {"vertices": 3}, {"length": 50}])
def test_an_impossible_tube_is_refused(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        Skin.tube(**arguments)
