"""Where balloons come from: a scene's own, and one more like the last."""

from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import Vector, as_vector, norm
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import MIN_SUBDIVISIONS, Form
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.scene.looks import Look
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.rules.room import MAX_BALLOONS, Room
from balloon_app.toy.rules.scene import ToyScene
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.spec import BalloonSpec
from balloon_app.toy.rules.toy_balloon import ToyBalloon

CROWD = 4  # Past this many, plain balls are coarser.
FROM_ABOVE = (0.0, 1.2, 0.3)  # m, where a balloon appears in a scene that begins with none


class Spawner:
    def __init__(self, room: Room, scene: ToyScene, look: Look | None, form: Form) -> None:
        self.look, self.form = look, form  # as chosen by the player; no look means the scene's
        self._room, self._scene = room, scene
        self._coarse = Form(max(min(form.subdivisions, 5) - 1, MIN_SUBDIVISIONS))
        self._first = scene.balloons[0] if scene.balloons else BalloonSpec(FROM_ABOVE)
        self._spec, self._next_look, self._tuning = self._first, look or scene.look, Tuning()
        self._faced = False

    def set_out(self) -> None:
        room, scene = self._room, self._scene
        room.clear()
        for left, spec in zip(range(len(scene.balloons), 0, -1), scene.balloons, strict=True):
            featured = len(scene.balloons) <= CROWD or (self.form.model is not None and left == 1)
            look = self.look or spec.look or scene.look
            form = self.form if scene.takes_models else Form(self.form.subdivisions)
            balloon = room.add(spec, look, form if featured else self._coarse, Tuning())
            if left == 1:
                self.remember(balloon)
                if scene.view is None:
                    room.crown(balloon)

    def remember(self, balloon: ToyBalloon) -> None:
        """New balloons will be like this one."""
        kind = balloon.kind.name if balloon.kind.label and not balloon.form.sewn else "wobbly"
        self._spec = replace(
            self._first, colour=balloon.colour, helium=balloon.helium, anchor=None, kind=kind
        )
        self._next_look, self._tuning = balloon.look, balloon.tuning
        self._faced = balloon.decoration.face is not None

    def add(self, focus: Floats, view_radius: float) -> None:
        """In the middle if that is free; else beside the others, in another colour."""
        room = self._room
        for spent in [balloon for balloon in room.balloons if balloon.limp and not balloon.station]:
            room.remove(spent)
        if len(room.balloons) >= MAX_BALLOONS:
            return
        spec = replace(self._spec, inflation=INFLATION_RANGE[0])
        is_hero = self._scene.view is None and room.hero is None
        if room.balloons and not is_hero:
            colour = list(COLOURS.values())[room.balloons[-1].key * 3 % len(COLOURS)]
            spec = replace(spec, position=self._free_spot(focus, view_radius), colour=colour)
        few = len(room.world.balloons) < CROWD
        form = self.form if is_hero or self.form.model or few else self._coarse
        balloon = room.add(spec, self._next_look, form, self._tuning)
        balloon.kind.inflation = 1.0
        if self._faced:
            balloon.toggle_face()
        if is_hero:
            room.crown(balloon)
        room.events.append(balloon.event(EventKind.APPEAR))

    def change_model(self, model: Skin | None, focus: Floats, view_radius: float) -> None:
        self.form = Form(self.form.subdivisions, model)
        if self._room.selected:
            self._room.reshape(self._room.selected, self.form)
        else:
            self.add(focus, view_radius)

    def turn_upright(self) -> None:
        balloon = self._room.selected
        if balloon and balloon.form.model:
            self.form = balloon.form.turned()
            turned = self._room.reshape(balloon, self.form)
            turn = np.linalg.lstsq(balloon.form.skin.vertices, self.form.skin.vertices)[0].astype(np.float64)
            turned.painted = balloon.painted
            turned.decoration = replace(balloon.decoration.turned(turn), face=turned.decoration.face)

    def _free_spot(self, focus: Floats, view_radius: float) -> Vector:
        def room_at(spot: Floats) -> float:
            return min(norm(spot - balloon.center) - balloon.extent for balloon in self._room.balloons)

        offsets = self._room.random.uniform((-1, 0, -0.4), (1, 0.6, 0.2), (8, 3)) * max(
            0.8 * view_radius, 0.45
        )
        return as_vector(max(inside_room(offsets + focus, 1.5 * BALLOON_RADIUS), key=room_at))
