"""Where balloons come from: a scene's own, and one more like the last."""

from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.decor.decoration import BARE
from balloon_app.scene.definition import FLAT_REGIONS, BalloonDef, Posture, TieDef
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import MIN_SUBDIVISIONS, Form
from balloon_app.scene.frame import BALLOON_RADIUS
from balloon_app.scene.looks import Look
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scene import ToyScene

CROWD = 4  # Past this many, plain balls are coarser.
RESHAPED = 0.6  # the inflation from which a balloon of a new form grows


def with_usual_string(definition: BalloonDef) -> BalloonDef:
    """In some looks, a new helium balloon comes with a loose string."""
    trails = definition.look.trails_string and definition.helium and not (definition.ties or definition.group)
    return replace(definition, ties=(TieDef(),)) if trails else definition


class Spawner:
    def __init__(self, room: Room, scene: ToyScene, look: Look | None, form: Form) -> None:
        self.look, self.form = look, form  # as chosen by the player; no look means the scene's
        self._room, self._scene = room, scene
        self._plain = Form(max(min(form.subdivisions, 5) - 1, MIN_SUBDIVISIONS))
        self._next, self._faced = BalloonDef(), False

    def set_out(self) -> None:
        scene = self._scene
        self._room.clear()
        chosen = self.form if scene.takes_models else Form(self.form.subdivisions)
        for left, definition in zip(range(len(scene.balloons), 0, -1), scene.balloons, strict=True):
            featured = len(scene.balloons) <= CROWD or (chosen.model is not None and left == 1)
            form = (chosen if featured else self._plain) if definition.form == Form() else definition.form
            hovers = left == 1 and scene.view is None
            definition = replace(definition, form=form, look=self.look or definition.look, hovers=hovers)
            balloon = self._room.balloons.add(with_usual_string(definition))
        self.remember(balloon)

    def remember(self, balloon: LiveBalloon) -> None:
        """New balloons will be like this one."""
        kind = balloon.kind.name if balloon.kind.label and not balloon.form.sewn else "wobbly"
        alike = {name: getattr(balloon, name) for name in ("look", "colour", "helium", "tuning")}
        self._next, self._faced = BalloonDef(kind=kind, **alike), balloon.decoration.face is not None

    def add(self, focus: Floats, view_radius: float) -> None:
        """In the middle if that is free; else beside the others, in another colour."""
        room, balloons = self._room, self._room.balloons
        for spent in balloons.where(balloons.column("limp") & (balloons.column("hold") == 0)):
            balloons.remove(spent)
        if not balloons.has_room():
            return
        hovers = self._scene.view is None and room.hero is None
        form = self.form if hovers or self.form.model or len(balloons) < CROWD else self._plain
        new = replace(self._next, form=form, hovers=hovers, inflation=INFLATION_RANGE[0])
        new = new.at(self._scene.balloons[0].posture.center)
        if balloons and not hovers:
            colour = list(COLOURS.values())[balloons[-1].key * 3 % len(COLOURS)]
            new = replace(new, colour=colour).at(self._free_spot(focus, view_radius))
        self._grow(balloons.add(with_usual_string(new)), self._faced)

    def change_model(self, model: Skin | None, focus: Floats, view_radius: float) -> None:
        self.form = Form(self.form.subdivisions, model)
        if self._room.selected:
            self._reshape(self._room.selected)
        else:
            self.add(focus, view_radius)

    def turn_upright(self) -> None:
        balloon = self._room.selected
        if balloon and balloon.form.model:
            self.form = balloon.form.turned()
            turned = self._reshape(balloon)
            turn = np.linalg.lstsq(balloon.form.skin.vertices, self.form.skin.vertices)[0].astype(np.float64)
            decoration = replace(balloon.decoration.turned(turn), face=turned.decoration.face)
            turned.change(painted=balloon.painted, decoration=decoration)

    def _reshape(self, old: LiveBalloon) -> LiveBalloon:
        """Swap a balloon for one of the chosen form, which grows in its place."""
        new = self._room.balloons.remake(
            old,
            form=self.form,
            inflation=RESHAPED,
            regions=FLAT_REGIONS,
            painted=True,
            decoration=BARE,
            hole_area=None,
            hole=None,
            posture=Posture(self._room.inside(old.center, self.form.reach)),
        )
        self._grow(new, old.decoration.face is not None)
        return new

    def _grow(self, balloon: LiveBalloon, faced: bool) -> None:
        balloon.inflation = 1.0
        if faced:
            balloon.toggle_face()
        self._room.events.append(balloon.event(EventKind.APPEAR))

    def _free_spot(self, focus: Floats, view_radius: float) -> Vector:
        balloons, reach = self._room.balloons, max(0.8 * view_radius, 0.45)
        offsets = self._room.random.uniform((-1, 0, -0.4), (1, 0.6, 0.2), (8, 3)) * reach
        spots = self._room.inside(offsets + focus, 1.5 * BALLOON_RADIUS)
        gaps = np.linalg.norm(spots[:, None] - balloons.state.centers, axis=2) - balloons.extents
        return as_vector(spots[gaps.min(axis=1).argmax()])
