import itertools

import numpy as np
import pytest
from support.posed import Shot, balloon, frame, on_skin

from balloon_app.mesh.skin import Skin
from balloon_app.scene import face
from balloon_app.scene.decor.decoration import Decoration
from balloon_app.scene.decor.home import face_place
from balloon_app.scene.face import CONTENT, FACE, Expression, Feelings

BALL = Skin.icosphere(3)
FACED = Decoration(face=face_place(BALL))


def shot(renderer, expression=CONTENT, orbit=(0, 0), decoration=FACED, **more):
    one = balloon(skin=BALL, decoration=decoration, expression=expression, **more)
    return Shot(renderer, frame(one, focus_radius=0.16), orbit)


def expressions(feelings, ticks, rotation=np.eye(3)):  # noqa: B008
    faces, shown = np.zeros(1, FACE), []
    face.reset(faces[0], 3)
    faces["axes"] = np.eye(3)[:2]
    face.feel(faces, 0, feelings)
    for _ in range(ticks):
        face.advance(faces, np.array([0]), np.zeros((1, 3)), rotation[None])
        shown.append(Expression(*faces["expression"][0]))
    return shown


def test_the_eyes_follow_what_is_watched_however_the_balloon_is_turned():
    on_its_side = np.array([(0.0, -1, 0), (1, 0, 0), (0, 0, 1)])  # Its right is up.
    assert expressions(Feelings((0, 1, 1)), 30)[-1][:2] == pytest.approx((0, 1), abs=0.01)
    assert expressions(Feelings((0, 1, 1)), 30, on_its_side)[-1][:2] == pytest.approx((1, 0), abs=0.01)


def test_every_mood_looks_different(renderer):
    shots = [shot(renderer)]
    for mood in ("joy", "drowsiness", "fear", "strain", "wince"):
        shots.append(shot(renderer, expressions(Feelings(**{mood: 1}), 20)[-1]))
    assert min(a.changes(b, 60).sum() for a, b in itertools.combinations(shots, 2)) > 1000


def test_the_pupils_go_the_way_of_the_gaze(renderer):
    def pupils(x, y):
        pixels = shot(renderer, CONTENT._replace(gaze_x=x, gaze_y=y)).pixels[70:130, 160:]
        return np.argwhere(pixels.max(axis=2) < 70).mean(axis=0)

    assert (pupils(1, 0) - pupils(-1, 0))[1] > 20 and (pupils(0, 1) - pupils(0, -1))[0] < -10


def test_it_is_on_the_skin_so_it_moves_with_a_lump_and_is_not_on_the_back(renderer):
    eye = on_skin((0.255, 0.15, 0.95))
    assert shot(renderer).at(eye).max() < 90 < shot(renderer, lumps=[((0.3, 0.2, 1), 1.0)]).at(eye).max()
    back, bare = (shot(renderer, orbit=(np.pi, 0), decoration=one) for one in (FACED, Decoration()))
    assert not back.changes(bare, 2).any()


def test_it_blinks_briefly_every_few_seconds():
    shut = [expression.lids > 0.92 for expression in expressions(Feelings(), 3600)]
    assert 10 <= np.sum(np.diff(np.int8(shut)) == 1) <= 27 and np.mean(shut) < 0.04
