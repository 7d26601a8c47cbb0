"""A pinch on the long part of the work bends it, since the other hand holds on."""

import numpy as np

from balloon_app.base.vectors import Ray, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.physics.ties import Grab
from balloon_app.scene.events import EventKind
from balloon_app.scene.rays import on_plane
from balloon_app.toy.features.twisting.rules.ties import tube_in
from balloon_app.toy.features.twisting.rules.workbench import Workbench
from balloon_app.toy.rules.room_plan import inside_room
from balloon_app.toy.rules.tool import ToolPress

BENDABLE = 0.12  # m of unstretched tube that is swollen, at least
HOLDS = (0.03, 0.45)  # of the way from the far end to the pinch


class Bend(ToolPress):
    """Anywhere else, the hands let go and the usual press takes over."""

    def __init__(self, bench: Workbench, usual: ToolPress) -> None:
        super().__init__(bench.room, usual.tool, usual.focus)
        self._bench, self._usual = bench, usual
        self._grabs: list[Grab] = []

    def act(self, ray: Ray) -> None:
        if self.ticks == 0 and not self._take_hold(ray):
            self._bench.let_go()
        if not self._grabs:
            self._usual.act(ray)
            self.pointer = self._usual.pointer
        elif (bubble := self._bench.bent) and bubble in self.room.balloons:
            target = inside_room(on_plane(ray, self._start, self._forward), 0.04)
            if (moved := norm(target - self._grabs[0].target)) > 0.002:
                self.room.events.append(bubble.event(EventKind.RUB, min(20 * moved, 0.5), target))
            self._grabs[0].target = target
            self._show(target, self._forward, 0.03)

    def lift(self) -> None:
        self._usual.end()
        self._bench.bent = None
        for grab in self._grabs:
            grab.release()

    def _take_hold(self, ray: Ray) -> bool:
        picked = self.room.balloons.pick(ray)
        if picked is None or picked[0] not in self._bench.bubbles.values():
            return False
        bubble, _, vertex = picked
        tube = tube_in(bubble)
        bulge, here = tube.bulge(bubble.physics.moles), tube.stations[tube.ring_of[vertex]]
        if bulge < BENDABLE:
            return False
        far = 0.0 if here > bulge / 2 else bulge
        rings = [tube.ring_at(far + share * (here - far)) for share in HOLDS]
        held = [int(ring[np.argmax(bubble.positions[ring, 2])]) for ring in rings]
        self._grabs = [bubble.physics.grab(one) for one in (vertex, *held)]
        self._start: Floats = bubble.positions[vertex]
        self._forward, self._bench.bent = np.array(ray.direction), bubble
        return True
