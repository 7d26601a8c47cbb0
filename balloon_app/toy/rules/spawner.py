"""Where balloons come from: a scene's own, and one more like the last."""

from dataclasses import replace

from balloon_app.balloon.arithmetic import as_vector, norm
from balloon_app.balloon.colours import COLOURS
from balloon_app.balloon.events import EventKind
from balloon_app.balloon.look import Look
from balloon_app.balloon.views import BALLOON_RADIUS
from balloon_app.base.vectors import Vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.skin import Skin
from balloon_app.physics.balloon import INFLATION_RANGE
from balloon_app.toy.rules.balloons.form import MIN_SUBDIVISIONS, Form
from balloon_app.toy.rules.balloons.toy_balloon import Piece
from balloon_app.toy.rules.balloons.tuning import Tuning
from balloon_app.toy.rules.playroom import MAX_BALLOONS, Stage
from balloon_app.toy.rules.scenes.scenes import Scene
from balloon_app.toy.rules.spatial import inside_room

CROWD = 4  # Past this many, balloons are coarser, plain balls.


class Supply:
    def __init__(self, stage: Stage, scene: Scene, look: Look | None, form: Form) -> None:
        self.look, self.form = look, form  # as chosen by the player; no look means the scene's
        self._stage, self._scene = stage, scene
        self._coarse = Form(max(min(form.subdivisions, 5) - 1, MIN_SUBDIVISIONS))

    def fill_stage(self) -> None:
        stage, scene = self._stage, self._scene
        stage.clear()
        for left, placement in zip(range(len(scene.placements), 0, -1), scene.placements, strict=True):
            featured = len(scene.placements) <= CROWD or (self.form.model is not None and left == 1)
            look = self.look or placement.look or scene.look
            piece = stage.add(placement, look, self.form if featured else self._coarse, Tuning())
        if scene.view is None:
            stage.crown(piece)
        self.remember(piece)

    def remember(self, piece: Piece) -> None:
        """New balloons will be like this one."""
        self._placement = replace(
            self._scene.placements[0], colour=piece.colour, helium=piece.helium, anchor=None
        )
        self._next_look, self._tuning = piece.look, piece.tuning

    def add(self, focus: Floats, view_radius: float) -> None:
        """In the middle if that is free; else beside the others, in another colour."""
        stage = self._stage
        for spent in [piece for piece in stage.pieces if piece.limp]:
            stage.remove(spent)
        if len(stage.pieces) >= MAX_BALLOONS:
            return
        placement = replace(self._placement, inflation=INFLATION_RANGE[0])
        is_hero = self._scene.view is None and stage.hero is None
        if stage.pieces and not is_hero:
            colour = list(COLOURS.values())[stage.pieces[-1].key * 3 % len(COLOURS)]
            placement = replace(placement, position=self._free_spot(focus, view_radius), colour=colour)
        form = self.form if is_hero or len(stage.pieces) < CROWD else self._coarse
        piece = stage.add(placement, self._next_look, form, self._tuning)
        piece.body.inflation = 1.0
        if is_hero:
            stage.crown(piece)
        stage.events.append(piece.event(EventKind.APPEAR))

    def change_model(self, model: Skin | None, focus: Floats, view_radius: float) -> None:
        self.form = Form(self.form.subdivisions, model)
        if self._stage.selected:
            self._stage.reshape(self._stage.selected, self.form)
        else:
            self.add(focus, view_radius)

    def turn_upright(self) -> None:
        piece = self._stage.selected
        if piece and piece.form.model:
            self.form = piece.form.turned()
            self._stage.reshape(piece, self.form).painted = piece.painted

    def _free_spot(self, focus: Floats, view_radius: float) -> Vector:
        def room_at(spot: Floats) -> float:
            return min(norm(spot - piece.center) - piece.extent for piece in self._stage.pieces)

        offsets = self._stage.random.uniform((-1, 0, -0.4), (1, 0.6, 0.2), (8, 3)) * max(
            0.8 * view_radius, 0.45
        )
        return as_vector(max(inside_room(offsets + focus, 1.5 * BALLOON_RADIUS), key=room_at))
