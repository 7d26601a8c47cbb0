"""Takes balloons and whole scenes as values, and puts them back. Taking one copies no array."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from balloon_app.base.vectors import Vector, as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.colours import Colour
from balloon_app.scene.form import Form
from balloon_app.scene.looks import Look
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.rules.keeping.parts import BALLOON_PARTS, SCENE_PARTS
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.scene import SceneRules
from balloon_app.toy.rules.spec import BalloonSpec
from balloon_app.toy.rules.station import Station
from balloon_app.toy.rules.toy_balloon import ToyBalloon


@dataclass(frozen=True)
class Posture:
    center: Floats
    rotation: Floats
    velocity: Floats
    points: Floats | None = None  # about the centre; without them it takes its calm shape


@dataclass(frozen=True)
class KeptBalloon:
    """Two are equal if they are made alike, however they happen to lie."""

    identity: int | None  # None gets a new one
    form: Form
    kind: str
    look: Look
    colour: Colour
    painted: bool
    helium: bool
    tuning: Tuning
    inflation: float
    regions: tuple[tuple[float, float], ...]
    string: tuple[Vector | None, float] | None  # its anchor and its length
    jet: float | None
    limp: bool
    hovers: bool
    station: Station | None
    parts: dict[str, Any]
    posture: Posture = field(compare=False)


@dataclass(frozen=True)
class Snapshot:
    balloons: dict[int | None, KeptBalloon]  # by identity
    parts: dict[str, Any]
    selected: int | None = field(compare=False)


def keep(room: Room, balloon: ToyBalloon) -> KeptBalloon:
    string, kind = balloon.string, balloon.kind
    anchor = as_vector(np.asarray(string.anchor)) if string and balloon.tied else None
    points = balloon.positions - balloon.center if kind.keeps_points else None
    return KeptBalloon(
        identity=balloon.identity,
        form=balloon.form,
        kind=kind.name,
        look=balloon.look,
        colour=balloon.colour,
        painted=balloon.painted,
        helium=balloon.helium,
        tuning=balloon.tuning,
        inflation=kind.inflation,
        regions=balloon.body.regions,
        string=(anchor, string.length) if string else None,
        jet=balloon.jet,
        limp=kind.limp,
        hovers=balloon is room.hero,
        station=balloon.station,
        parts={
            name: value for name, part in BALLOON_PARTS.items() if (value := part.take(balloon)) is not None
        },
        posture=Posture(balloon.center, balloon.rotation, balloon.velocity, points),
    )


def bring_back(room: Room, kept: KeptBalloon) -> ToyBalloon:
    """Add a balloon as it was kept."""
    posture = kept.posture
    spec = BalloonSpec(as_vector(posture.center), kept.colour, kept.helium, kept.inflation, kind=kept.kind)
    balloon = room.add(spec, kept.look, kept.form, kept.tuning)
    balloon.identity = room.claim(kept.identity) if kept.identity else balloon.identity
    body, kind = balloon.body, balloon.kind
    if kind.has_regions:
        for region, (bump, spike) in enumerate(kept.regions):
            body.set_region(region, bump, spike)
    _redress(balloon, kept)
    body.finish_easing()
    points = kind.calm_shape() @ posture.rotation.T if posture.points is None else posture.points
    body.set_state(points + posture.center, np.broadcast_to(posture.velocity, points.shape))
    kind.inflation, kind.limp, balloon.jet = kept.inflation, kept.limp, kept.jet
    balloon.drop_string()
    if kept.string:
        balloon.attach_string(*kept.string)
    if kept.hovers:
        room.hero = balloon
    balloon.observe(jumped=True)
    return balloon


def remake(room: Room, balloon: ToyBalloon, **changes: Any) -> ToyBalloon:
    """Swap a balloon for one that differs in these fields of KeptBalloon. The rest comes along."""
    kept, selected = replace(keep(room, balloon), **changes), room.selected
    room.remove(balloon)
    made = bring_back(room, kept)
    room.selected = made if selected is balloon else selected
    return made


def take_snapshot(rules: SceneRules) -> Snapshot:
    room = rules.room
    return Snapshot(
        {balloon.identity: keep(room, balloon) for balloon in room.balloons},
        {name: value for name, part in SCENE_PARTS.items() if (value := part.take(rules)) is not None},
        room.selected.identity if room.selected else None,
    )


def restore(rules: SceneRules, snapshot: Snapshot, afresh: bool = False) -> None:
    """Unless `afresh`, what is still made as it was plays on undisturbed."""
    room, now = rules.room, take_snapshot(rules)
    changed = [part for name, part in SCENE_PARTS.items() if now.parts.get(name) != snapshot.parts.get(name)]
    afresh |= any(part.binds_balloons for part in changed)
    for balloon in list(room.balloons):
        kept = snapshot.balloons.get(balloon.identity)
        if kept and not afresh and _differs_only_in_dress(now.balloons[balloon.identity], kept):
            _redress(balloon, kept)
        else:
            room.remove(balloon)
    staying = {balloon.identity for balloon in room.balloons}
    for identity, kept in snapshot.balloons.items():
        if identity not in staying:
            bring_back(room, kept)
    for name, part in SCENE_PARTS.items():
        if part.take(rules) != snapshot.parts.get(name) or afresh:
            part.put(rules, snapshot.parts.get(name))
    room.selected = room.find(snapshot.selected) or room.selected


def _differs_only_in_dress(now: KeptBalloon, then: KeptBalloon) -> bool:
    dress = {name: getattr(then, name) for name in ("colour", "painted", "station", "parts")}
    return replace(now, **dress) == then


def _redress(balloon: ToyBalloon, kept: KeptBalloon) -> None:
    balloon.colour, balloon.station = kept.colour, kept.station
    balloon.painted = kept.painted and kept.form.painted
    for name, part in BALLOON_PARTS.items():
        if part.take(balloon) != kept.parts.get(name):
            part.put(balloon, kept.parts.get(name))
