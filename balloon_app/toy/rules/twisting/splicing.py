"""A twist parts one bubble in two, and untwisting makes them one. Gas, place and ink carry over."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from balloon_app.balloon.arithmetic import as_vector
from balloon_app.balloon.decor.decoration import Decoration, Footprint, Mark, Stamp
from balloon_app.balloon.decor.home import home_skin
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.toy.rules.balloons.form import Form
from balloon_app.toy.rules.balloons.spec import BalloonSpec
from balloon_app.toy.rules.balloons.toy_balloon import ToyBalloon
from balloon_app.toy.rules.playroom import Playroom
from balloon_app.toy.rules.twisting.ties import tube_in
from balloon_app.toy.rules.twisting.tube import distances_along, laid_along, tube_model, tube_of

GAP = 0.002  # m between two new bubbles


def bubble_form(length: float, tail: bool) -> Form:
    return Form(MAX_SUBDIVISIONS, tube_model(length, tail))


def parted(playroom: Playroom, bubble: ToyBalloon, station: float) -> list[ToyBalloon]:
    """The first is just full, and the rest of the gas moves on, unless there is no room for it there."""
    tube, moles = tube_in(bubble), bubble.body.moles
    forms = [bubble_form(station, False), bubble_form(tube.length - station, tube.tail)]
    ahead, behind = (tube_of(form.skin).full_moles for form in forms)
    kept = ahead * max(moles / (ahead + behind), 1)
    return _replace(playroom, [bubble], forms, [kept, moles - kept])


def merged(playroom: Playroom, front: ToyBalloon, back: ToyBalloon) -> ToyBalloon:
    form = bubble_form(tube_in(front).length + tube_in(back).length, tube_in(back).tail)
    return _replace(playroom, [front, back], [form], [front.body.moles + back.body.moles])[0]


def _replace(
    playroom: Playroom, old: Sequence[ToyBalloon], forms: Sequence[Form], gases: Sequence[float]
) -> list[ToyBalloon]:
    """New bubbles take the place of these, end to end along their spine."""
    spine = np.vstack([tube_in(bubble).spine(bubble.positions) for bubble in old])
    last = tube_in(old[-1])  # Its thin tail may point anywhere.
    spine = spine[: len(spine) - np.count_nonzero(last.stations > last.bulge(old[-1].body.moles) + 1e-6)]
    shapes = [tube_of(form.skin).shape(moles) for form, moles in zip(forms, gases, strict=True)]
    lengths = np.array([shape[-1, 0] for shape in shapes]) + GAP
    starts = np.r_[0, lengths.cumsum()[:-1]]
    if not last.tail:  # Both ends are held.
        starts += (distances_along(spine)[-1] - lengths.sum()) / 2
    like, made = old[0], []
    for bubble in old:
        playroom.remove(bubble)
    for form, moles, shape, start in zip(forms, gases, shapes, starts, strict=True):
        inflation = moles / tube_of(form.skin).full_moles
        spec = BalloonSpec(as_vector(like.center), like.colour, like.helium, inflation, stuff="bubble")
        made.append(bubble := playroom.add(spec, like.look, form, like.tuning))
        points = laid_along(shape, spine, start)
        bubble.body.set_state(points, np.broadcast_to(like.velocity, points.shape))
        bubble.observe(jumped=True)
    for bubble, start in zip(made, _starts(made), strict=True):
        for source, source_start in zip(old, _starts(old), strict=True):
            _take_ink(bubble, source, source_start - start)
    return made


def _starts(bubbles: Sequence[ToyBalloon]) -> Floats:
    return np.cumsum([0.0, *(tube_in(bubble).length for bubble in bubbles[:-1])])


def _take_ink(bubble: ToyBalloon, source: ToyBalloon, offset: float) -> None:
    """`source` began this many m of unstretched tube after the start of `bubble`."""
    if not (source.decoration.marks or source.decoration.face):
        return
    ours, theirs = home_skin(bubble.body.skin), home_skin(source.body.skin)
    scale = theirs.radius / ours.radius
    shift = ours.points[0] + (offset / ours.radius, 0, 0) - scale * theirs.points[0]

    def moved(footprint: Footprint) -> Footprint:
        scaled = footprint.turned(scale * np.eye(3))
        return replace(scaled, center=as_vector(scaled.center + shift))

    def lies_here(x: Floats | float, margin: float) -> bool:
        return bool(np.any((ours.points[0, 0] - margin < x) & (x < ours.points[-1, 0] + margin)))

    marks: list[Mark] = []
    for mark in source.decoration.marks:
        if isinstance(mark, Stamp):
            place = moved(mark.footprint)
            marks += [Stamp(mark.art, place)] * lies_here(place.center[0], float(np.abs(place.right).sum()))
        else:
            path = mark.path.copy()
            path[:, 0] = path[:, 0] * scale + shift
            marks += [replace(mark, path=path, radius=mark.radius * scale)] * lies_here(path[:, 0, 0], 0)
    face = source.decoration.face and moved(source.decoration.face)
    face = face if face and lies_here(face.center[0], 0) else bubble.decoration.face
    bubble.decoration = Decoration((*bubble.decoration.marks, *marks), face)
