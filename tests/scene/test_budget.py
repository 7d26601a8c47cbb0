import numpy as np
import pytest
from support.posed import balloon, frame

from balloon_app.draw.painter import BalloonPainter
from balloon_app.mesh.skin import Skin
from balloon_app.render.camera import Camera
from balloon_app.render.quality import BUDGETS, Quality
from balloon_app.render.view import View


@pytest.mark.parametrize("budget", BUDGETS.values(), ids=list(BUDGETS))
@pytest.mark.parametrize("faces", [20, 80, 320, 1500, 1501, 5120, 6250, 20480, 81920])
def test_a_skin_is_subdivided_as_often_as_its_budget_allows(budget, faces):
    splits = budget.splits(faces)
    assert splits == 0 or faces * 4**splits <= budget.smoothed_faces
    assert faces * 4 ** (splits + 1) > budget.smoothed_faces


def test_a_crowd_shares_the_faces_of_a_frame_in_play_but_not_of_a_capture(ctx):
    budget, skin, size = BUDGETS[Quality.HIGH], Skin.icosphere(2), (3840, 2160)
    crowd, camera = [balloon(skin=skin) for _ in range(24)], Camera()
    camera.follow(frame(*crowd))
    up = np.array([0.0, 1.0, 0.0])
    view = View(camera.matrix(16 / 9), camera.eye, camera.axes, camera.half_view(16 / 9), size, 0.0, up)
    painter = BalloonPainter(ctx, "")

    def seen_faces(balloons, live):
        return [
            body.spans.body[1] for body in painter.upload(frame(*balloons).balloons, (), view, budget, live)
        ]

    (alone,) = seen_faces(crowd[:1], live=True)
    assert seen_faces(crowd, live=False) == [alone] * len(crowd)
    assert sum(seen_faces(crowd, live=True)) <= budget.frame_faces < alone * len(crowd)
    painter.release()
