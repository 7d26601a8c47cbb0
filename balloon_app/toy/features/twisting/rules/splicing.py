"""A twist parts one bubble in two, and untwisting makes them one. Gas, place and ink carry over."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import as_vector, unit
from balloon_app.mesh.geometry import Floats
from balloon_app.mesh.icosphere import MAX_SUBDIVISIONS
from balloon_app.physics.layout import layout_of
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.decor.decoration import BARE, Decoration, Footprint, Mark, Stamp
from balloon_app.scene.decor.home import home_skin
from balloon_app.scene.form import Form
from balloon_app.scene.kinds.bubble import BURSTING_MOLES
from balloon_app.scene.knotting import knot_vertex
from balloon_app.scene.tube import point_along, tube_model, tube_of
from balloon_app.toy.features.twisting.rules.ties import tube_in
from balloon_app.toy.rules.room import Room

GAP = 0.0002  # m of unstretched tube by which a new tip stands back from the next
NEAR_ENOUGH = 0.001  # m of unstretched tube by which a twist may move, to use skins that are ready
LINGERING = 3  # ticks that the pointer must stay before skins are made for it
FITTING = 0.003  # of its size: a bubble that is further than this from fitting its gas is resized


def bubble_form(length: float, tail: bool) -> Form:
    return Form(MAX_SUBDIVISIONS, tube_model(length, tail))


class Parting:
    """The two skins that a twist here would make. Making them takes over a frame, so it starts early."""

    def __init__(self, bubble: LiveBalloon, station: float) -> None:
        self.bubble, self.station = bubble, station
        self._forms: list[Form] = []
        self._stages = self._make()

    def serves(self, bubble: LiveBalloon, station: float) -> bool:
        return bubble is self.bubble and abs(station - self.station) <= NEAR_ENOUGH

    def advance(self) -> None:
        """A few ms of the work."""
        next(self._stages, None)

    @property
    def forms(self) -> list[Form]:
        deque(self._stages, maxlen=0)
        return self._forms

    @property
    def gases(self) -> list[float]:
        """In mol. The first is just full, and the rest moves on, unless there is no room for it there."""
        ahead, behind = (tube_of(form.skin).full_moles for form in self.forms)
        moles = self.bubble.physics.moles
        kept = ahead * max(moles / (ahead + behind), 1)
        return [kept, moles - kept]

    @property
    def bursts(self) -> bool:
        fulls = [tube_of(form.skin).full_moles for form in self.forms]
        return bool(np.subtract(self.gases, fulls).max() >= BURSTING_MOLES)

    def _make(self) -> Iterator[object]:
        yield from range(LINGERING)
        tube = tube_in(self.bubble)
        for length, tail in ((self.station, False), (tube.length - self.station, tube.tail)):
            self._forms.append(form := bubble_form(length, tail))
            yield form
            yield tube_of(form.skin), form.radius, form.reach
            yield (layout := layout_of(tube_of(form.skin).skin))
            yield layout.patches, layout.even, knot_vertex(layout.skin)


def parted(room: Room, parting: Parting) -> list[LiveBalloon]:
    return _replace(room, [parting.bubble], parting.forms, parting.gases)


def merged(room: Room, front: LiveBalloon, back: LiveBalloon) -> LiveBalloon:
    form = bubble_form(tube_in(front).length + tube_in(back).length, tube_in(back).tail)
    return _replace(room, [front, back], [form], [front.physics.moles + back.physics.moles])[0]


def fit_to_gas(bubble: LiveBalloon) -> None:
    """One that was kept while its gas was flowing has it all when it comes back, and needs room for it."""
    scale = np.cbrt(bubble.physics.moles / (tube_in(bubble).moles_in(bubble.positions - bubble.center) or 1))
    if FITTING < abs(scale - 1) < 1:
        points = bubble.center + scale * (bubble.positions - bubble.center)
        bubble.place(points, bubble.physics.velocities)


def _replace(
    room: Room, old: Sequence[LiveBalloon], forms: Sequence[Form], gases: Sequence[float]
) -> list[LiveBalloon]:
    """New bubbles take the place of these. Their rubber lies where it lay, so it crosses nothing.

    Each starts with the gas that fits that shape, and the difference then flows in or out.
    """
    stations, sections = _sections(old)
    made, start, velocity = [], 0.0, old[0].velocity
    like = replace(old[0].definition, identity=0, decoration=BARE, held_at=None, ties=()).at(old[0].center)
    for bubble in old:
        room.balloons.remove(bubble)
    for form, moles in zip(forms, gases, strict=True):
        tube = tube_of(form.skin)
        along = start + np.clip(tube.stations, GAP, tube.length - GAP)
        maps = point_along(sections.reshape(-1, 9), stations, along).reshape(-1, 3, 3)[tube.ring_of]
        points = np.einsum("vi,vij->vj", tube.across, maps)
        fitting = max(tube.moles_in(points) / tube.full_moles, tube.empty)
        made.append(bubble := room.balloons.add(replace(like, form=form, inflation=fitting)))
        bubble.place(points, velocity)
        bubble.inflation = moles / tube.full_moles
        start += tube.length
    for bubble, start in zip(made, _starts(made), strict=True):
        for source, source_start in zip(old, _starts(old), strict=True):
            _take_ink(bubble, source, source_start - start)
    return made


def _sections(bubbles: Sequence[LiveBalloon]) -> tuple[Floats, Floats]:
    """The stations and sections of their rings, end to end, and turned so that the tube is not wrung."""
    stations, sections = [], []
    for bubble, start in zip(bubbles, _starts(bubbles), strict=True):
        tube = tube_in(bubble)
        stations.append(start + tube.stations)
        sections.append(ours := tube.sections(bubble.positions))
        if sections[1:]:
            (a, b), (c, d) = sections[-2][-1, 1:] @ ours[0, 1:].T
            cosine, sine = unit(np.array([a + d, b - c, 0]))[:2]
            ours[:, 1:] = np.array([(cosine, sine), (-sine, cosine)]) @ ours[:, 1:]
    return np.concatenate(stations), np.vstack(sections)


def _starts(bubbles: Sequence[LiveBalloon]) -> Floats:
    return np.cumsum([0.0, *(tube_in(bubble).length for bubble in bubbles[:-1])])


def _take_ink(bubble: LiveBalloon, source: LiveBalloon, offset: float) -> None:
    """`source` began this many m of unstretched tube after the start of `bubble`."""
    if not (source.decoration.marks or source.decoration.face):
        return
    ours, theirs = home_skin(bubble.physics.skin), home_skin(source.physics.skin)
    scale = theirs.radius / ours.radius
    shift = ours.points[0] + (offset / ours.radius, 0, 0) - scale * theirs.points[0]

    def moved(footprint: Footprint) -> Footprint:
        scaled = footprint.turned(scale * np.eye(3))
        return replace(scaled, center=as_vector(scaled.center + shift))

    def lies_here(x: np.ndarray | float, margin: float) -> bool:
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
