"""Balloons as a scene file holds them. A pose and a speed are kept; a soft skin's wobble is not."""

from collections.abc import Iterable
from dataclasses import asdict, astuple
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, structs
from numpy.typing import ArrayLike, NDArray

from balloon_app.base import codec
from balloon_app.base.codec import Count, between
from balloon_app.base.errors import checked_array, checked_integer, checked_number
from balloon_app.base.vectors import Bounds, Vector, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.mesh.skin import REGION_COUNT, Skin
from balloon_app.mesh.texture import SkinTexture
from balloon_app.physics.latex import SUBDIVISION_RANGE as PEAR_SUBDIVISIONS
from balloon_app.scene.colours import StoredColour
from balloon_app.scene.decor.art import art_pixels
from balloon_app.scene.decor.decoration import (
    MOST_MARKS,
    MOST_PULLS,
    Art,
    Decoration,
    Footprint,
    Lettering,
    Mark,
    PenLine,
    Photo,
    Pull,
    Stamp,
    Sticker,
)
from balloon_app.scene.definition import BalloonDef, Pose, Posture, TieDef, TieEnd
from balloon_app.scene.form import PEAR_SCALES, SCALE_RANGE, Form
from balloon_app.scene.kinds import KINDS
from balloon_app.scene.looks import look_named
from balloon_app.scene.tuning import Tuning

FURTHEST = 16.0  # m
LARGEST_MODEL = 2.0  # m from its origin
MOST_HOURS = 1000.0
MOST_TIES = 64  # on one balloon
SMALLEST_MARK = 1e-4  # radii
_AS_THEY_ARE = (
    "identity",
    "tuning",
    "helium",
    "tapers",
    "colour",
    "painted",
    "hole_area",
    "hole",
    "hovers",
    "group",
    "stem",
    "hours",
)

Identity = Annotated[int, between(1, 10**9)]
Share = Annotated[float, between(0, 1)]
Metres = Annotated[float, between(-FURTHEST, FURTHEST, "m")]
Point = tuple[Metres, Metres, Metres]
Speed = Annotated[float, between(-200, 200, "m/s")]
Radii = Annotated[float, between(-100, 100)]  # in home space
Place = tuple[Radii, Radii, Radii]
Width = Annotated[float, between(SMALLEST_MARK, 100)]
Cosine = Annotated[float, between(-1.001, 1.001)]
Axis = tuple[Cosine, Cosine, Cosine]
Rotation = tuple[Axis, Axis, Axis]


class StoredTexture(Struct):
    picture: Count
    uv: Count


class StoredModel(Struct):
    """Each number is that of an attachment."""

    vertices: Count
    faces: Count
    colours: Count | None
    texture: StoredTexture | None = None
    filled: Count | None = None


class StoredForm(Struct):
    subdivisions: Annotated[int, between(1, MAX_SUBDIVISIONS)]
    model: Count | None
    scale: Annotated[float, between(*SCALE_RANGE)]


class StoredSquare(Struct):
    center: Place
    right: Place
    up: Place


class StoredMark(Struct, omit_defaults=True):
    """A pen's line, or a sticker, words or a picture in a square."""

    path: list[tuple[Radii, Radii, Radii, Radii, Radii, Radii]] | None = None  # points and normals
    radius: Width | None = None
    colour: StoredColour | None = None
    sticker: str | None = None
    text: str | None = None
    picture: Count | None = None
    center: Place | None = None
    right: Place | None = None
    up: Place | None = None


class StoredPull(Struct):
    center: Place
    normal: Place
    offset: Place
    radius: Width


class StoredDecoration(Struct):
    marks: Annotated[list[StoredMark], Meta(max_length=MOST_MARKS)]
    face: StoredSquare | None
    pulls: Annotated[list[StoredPull], Meta(max_length=MOST_PULLS)]


class StoredPose(Struct):
    center: Point
    rotation: Rotation


class StoredTie(Struct, omit_defaults=True):
    """It ends at a point, at a prop, at another balloon, or nowhere."""

    length: Annotated[float, between(0.01, 1000, "m")]
    vertex: Count | None = None
    point: Point | None = None
    prop: str | None = None
    balloon: Identity | None = None
    far_vertex: Count | None = None


class StoredBalloon(StoredForm):
    identity: Identity
    kind: str
    tuning: Tuning
    helium: bool
    inflation: float
    regions: Annotated[list[tuple[Share, Share]], Meta(min_length=REGION_COUNT, max_length=REGION_COUNT)]
    tapers: bool
    look: str
    colour: StoredColour
    painted: bool
    decoration: StoredDecoration | None
    hole_area: Annotated[float, between(1e-6, 1e-2, "m²")] | None
    hole: Count | None
    hovers: bool
    held_at: StoredPose | None
    ties: Annotated[list[StoredTie], Meta(max_length=MOST_TIES)]
    group: Count
    center: Point
    velocity: tuple[Speed, Speed, Speed]
    rotation: Rotation
    points: Count | None
    pear: bool = False
    stem: Annotated[float, between(0, LARGEST_MODEL, "m")] = 0.0
    hours: Annotated[float, between(0, MOST_HOURS, "h")] = 0.0


class Writer:
    """Gathers the models, pictures and arrays that balloons refer to by number. Each is stored once."""

    def __init__(self) -> None:
        self.models: list[StoredModel] = []
        self._attachments: dict[bytes, int] = {}
        self._models: dict[Skin, int] = {}

    @property
    def attachments(self) -> list[bytes]:
        return list(self._attachments)

    def balloon(self, definition: BalloonDef) -> StoredBalloon:
        posture, held_at = definition.posture, definition.held_at
        assert posture.rotation is not None
        return StoredBalloon(
            **structs.asdict(self.form(definition.form)),
            **{name: getattr(definition, name) for name in _AS_THEY_ARE},
            pear=definition.form.pear,
            kind=definition.kind,
            inflation=float(definition.inflation),
            regions=list(definition.regions),
            look=definition.look.name,
            decoration=None
            if definition.decoration == Decoration()
            else self.decoration(definition.decoration),
            held_at=held_at and StoredPose(held_at.position, held_at.axes),  # type: ignore[arg-type]
            ties=[_stored_tie(tie) for tie in definition.ties],
            center=as_vector(np.asarray(posture.center)),
            velocity=as_vector(np.asarray(posture.velocity)),
            rotation=posture.rotation.tolist(),
            points=self._array(posture.points),
        )

    def form(self, form: Form) -> StoredForm:
        if (model := form.model) and model not in self._models:
            self._models[model] = len(self.models)
            self.models.append(self.model(model))
        return StoredForm(form.subdivisions, self._models[model] if model else None, float(form.scale))

    def model(self, skin: Skin) -> StoredModel:
        texture = None
        if skin.texture:
            texture = StoredTexture(self._attach(skin.texture.png), self._numbers(skin.texture.uv))
        vertices, faces = self._numbers(skin.vertices, "<f8"), self._numbers(skin.faces, "<i4")
        return StoredModel(vertices, faces, self._array(skin.colours), texture, self._array(skin.filled))

    def decoration(self, decoration: Decoration) -> StoredDecoration:
        return StoredDecoration(
            [self._mark(mark) for mark in decoration.marks],
            StoredSquare(*astuple(decoration.face)) if decoration.face else None,
            [StoredPull(*astuple(pull)) for pull in decoration.pulls],
        )

    def _mark(self, mark: Mark) -> StoredMark:
        if isinstance(mark, PenLine):
            path = mark.path.astype(float).round(5).reshape(-1, 6).tolist()
            return StoredMark(path, float(mark.radius), mark.colour)
        square = asdict(mark.footprint)
        match mark.art:
            case Sticker(name):
                return StoredMark(sticker=name, **square)
            case Lettering(text, colour):
                return StoredMark(text=text, colour=colour, **square)
            case Photo(data):
                return StoredMark(picture=self._attach(data), **square)

    def _attach(self, content: bytes) -> int:
        return self._attachments.setdefault(content, len(self._attachments))

    def _numbers(self, array: ArrayLike, dtype: str = "<f4") -> int:
        return self._attach(np.asarray(array, dtype).tobytes())

    def _array(self, array: ArrayLike | None) -> int | None:
        return None if array is None else self._numbers(array)


class Reader:
    """Raises ValueError for what is damaged. A point outside `bounds` is brought inside."""

    def __init__(self, models: Iterable[StoredModel], attachments: list[bytes], bounds: Bounds) -> None:
        self._attachments, self._bounds = attachments, bounds
        self._models = [self._model(model) for model in models]

    def balloon(self, stored: StoredBalloon) -> BalloonDef:
        kind, form = codec.choice(stored.kind, KINDS, "kind"), self.form(stored)
        if stored.pear:
            checked_integer("a pear's subdivisions", stored.subdivisions, *PEAR_SUBDIVISIONS)
            form = Form(
                stored.subdivisions,
                scale=checked_number("a pear's scale", stored.scale, *PEAR_SCALES),
                pear=True,
            )
        points = self._array(stored.points)
        if points is not None:
            points = checked_array("points", points, form.skin.vertices.shape, FURTHEST, "m")
        if stored.hole is not None:
            checked_integer("hole", stored.hole, 0, len(form.skin.vertices) - 1)
        return BalloonDef(
            **{name: getattr(stored, name) for name in _AS_THEY_ARE},
            form=form,
            kind=kind,
            inflation=checked_number("inflation", stored.inflation, *KINDS[kind].inflation_range),
            regions=tuple(stored.regions),
            look=look_named(stored.look),
            decoration=self.decoration(stored.decoration) if stored.decoration else Decoration(),
            held_at=self._pose(stored.held_at) if stored.held_at else None,
            ties=tuple(self._tie(tie) for tie in stored.ties),
            posture=Posture(self._inside(stored.center), _rotation(stored.rotation), stored.velocity, points),
        )

    def form(self, stored: StoredForm) -> Form:
        if stored.model is None:
            return Form(stored.subdivisions, scale=stored.scale)
        model = self._models[checked_integer("model", stored.model, 0, len(self._models) - 1)]
        return Form(stored.subdivisions, model, scale=stored.scale)

    def decoration(self, stored: StoredDecoration) -> Decoration:
        return Decoration(
            tuple(self._mark(mark) for mark in stored.marks),
            _footprint(stored.face) if stored.face else None,
            tuple(Pull(pull.center, pull.normal, pull.offset, pull.radius) for pull in stored.pulls),
        )

    def _mark(self, stored: StoredMark) -> Mark:
        if stored.path and stored.radius:
            return PenLine(np.array(stored.path, np.float32).reshape(-1, 2, 3), stored.radius, stored.colour)
        art: Art
        if stored.sticker is not None:
            art = Sticker(stored.sticker)
        elif stored.text is not None and stored.colour:
            art = Lettering(stored.text, stored.colour)
        elif stored.picture is not None:
            art = Photo(self._attached(stored.picture))
        else:
            raise ValueError("a mark needs a path and a radius, a sticker, text and a colour, or a picture")
        art_pixels(art)  # Refuse now what could not be drawn later.
        return Stamp(art, _footprint(stored))

    def _model(self, stored: StoredModel) -> Skin:
        vertices = self._numbers(stored.vertices, 3, "<f8")
        return Skin(
            checked_array("a model's vertices", vertices, (-1, 3), LARGEST_MODEL, "m"),
            self._numbers(stored.faces, 3, "<i4"),
            self._array(stored.colours),
            self._texture(stored.texture) if stored.texture else None,
            self._array(stored.filled),
        )

    def _pose(self, stored: StoredPose) -> Pose:
        return Pose.at(np.array(self._inside(stored.center)), _rotation(stored.rotation))

    def _texture(self, stored: StoredTexture) -> SkinTexture:
        uv = self._numbers(stored.uv, 6).reshape(-1, 3, 2).copy()
        return SkinTexture.of_png(self._attached(stored.picture), uv)

    def _tie(self, stored: StoredTie) -> TieDef:
        far = TieEnd(stored.balloon, stored.far_vertex) if stored.balloon else stored.prop
        return TieDef(self._inside(stored.point) if stored.point else far, stored.length, stored.vertex)

    def _inside(self, point: Vector) -> Vector:
        return as_vector(np.clip(point, self._bounds.low, self._bounds.high))

    def _attached(self, number: int) -> bytes:
        return self._attachments[
            checked_integer("an attachment's number", number, 0, len(self._attachments) - 1)
        ]

    def _numbers(self, number: int, columns: int, dtype: str = "<f4") -> NDArray[Any]:
        return np.frombuffer(self._attached(number), dtype).reshape(-1, columns)

    def _array(self, number: int | None) -> NDArray[Any] | None:
        return None if number is None else self._numbers(number, 3)


def _stored_tie(tie: TieDef) -> StoredTie:
    assert tie.length
    if isinstance(tie.far, TieEnd):
        return StoredTie(tie.length, tie.vertex, balloon=tie.far.balloon, far_vertex=tie.far.vertex)
    if isinstance(tie.far, str):
        return StoredTie(tie.length, tie.vertex, prop=tie.far)
    return StoredTie(tie.length, tie.vertex, tie.far)


def _rotation(rows: Rotation) -> Floats:
    """A file may hold one that is a little askew, which is squared up."""
    rotation = np.array(rows)
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=0.01) or np.linalg.det(rotation) < 0:
        raise ValueError("rotation must be a rotation matrix")
    if np.allclose(rotation @ rotation.T, np.eye(3), rtol=0, atol=1e-6):
        return rotation
    left, _, right = np.linalg.svd(rotation)
    return left @ right


def _footprint(stored: StoredSquare | StoredMark) -> Footprint:
    center, right, up = stored.center, stored.right, stored.up
    if not (center and right and up) or np.linalg.norm(np.cross(right, up)) < SMALLEST_MARK**2:
        raise ValueError("center, right and up must make a square")
    return Footprint(center, right, up)
