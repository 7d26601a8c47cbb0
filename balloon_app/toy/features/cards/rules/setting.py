"""Puts balloons into the playroom's banner, and moves them as it is laid out again."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.colours import Colour
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.features.cards.rules.banner import Banner, Piece
from balloon_app.toy.features.cards.rules.layout import MIDDLE, laid_out
from balloon_app.toy.rules.keeping.snapshot import keep
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.spatial import inside_room
from balloon_app.toy.rules.spec import BalloonSpec
from balloon_app.toy.rules.station import Station
from balloon_app.toy.rules.status import WordsStatus
from balloon_app.toy.rules.toy_balloon import ToyBalloon

HALF_THICKNESS = 0.6  # of a full foil balloon, in its radii
STEP_FORWARD = 0.01  # m at a time, until a new balloon is clear of the others


def found(room: Room, identities: Iterable[int]) -> list[ToyBalloon]:
    """Those that have not been popped."""
    return [balloon for identity in identities if (balloon := room.find(identity))]


def outline_points(balloon: ToyBalloon) -> Floats:
    """Where its skin is, or will be once it is at its station."""
    station = balloon.station
    if station is None:
        return balloon.positions
    shape = balloon.form.full_shape if balloon.form.sewn else balloon.kind.calm_shape()
    return shape @ station.rotation.T + station.position


def shift(balloon: ToyBalloon, by: Floats) -> None:
    if station := balloon.station:
        balloon.station = replace(station, position=as_vector(inside_room(station.position + by, 0.05)))


def jump_to_station(balloon: ToyBalloon) -> None:
    if station := balloon.station:
        points = (balloon.positions - balloon.center) @ balloon.rotation @ station.rotation.T
        balloon.body.set_state(points + station.position, np.zeros_like(points))
        balloon.observe(jumped=True)


def set_out(room: Room, banner: Banner) -> None:
    """Lay it out. A balloon that was moved by hand keeps its distance from its slot."""
    left = (one for one in banner.ornaments if not one.identities or found(room, one.identities))
    banner = replace(banner, ornaments=tuple(left))
    room.banner = after = laid_out(banner)
    for old, new in zip(banner.letters + banner.ornaments, after.letters + after.ornaments, strict=True):
        for balloon in found(room, old.identities):
            shift(balloon, np.array([*np.subtract(new.slot, old.slot), 0.0]))


def clear_stage(room: Room) -> None:
    """The opening ball makes way for what is made, unless something has been made of it."""
    if (hero := room.hero) and len(room.balloons) == 1:
        kept = keep(room, hero)
        if not (kept.form.model or kept.parts or kept.station or np.any(kept.regions)):
            room.remove(hero)


def adopt_ornaments(room: Room) -> None:
    """What hovers or is held in place, and is not in the banner yet, joins it as one piece."""
    banner = room.banner
    known = {identity for piece in banner.letters + banner.ornaments for identity in piece.identities}
    if (hero := room.hero) and room.hovers(hero):
        hero.station = Station(as_vector(hero.center))
        if hero.tied:  # A string to the floor would hold it back.
            hero.attach_string(None)
    joining = [one for one in room.balloons if one.station and one.identity not in known]
    if joining:
        points = np.vstack([outline_points(balloon) for balloon in joining])
        low, high = points.min(axis=0), points.max(axis=0)
        for balloon in joining:
            shift(balloon, np.array([0, 0, MIDDLE[2] - (low[2] + high[2]) / 2]))
        identities = tuple(balloon.identity for balloon in joining)
        piece = Piece(identities, as_vector(high - low)[:2], slot=as_vector(low)[:2])
        room.banner = replace(banner, ornaments=(*banner.ornaments, piece))


def clear_ahead(room: Room, points: Floats, depth: float) -> Floats:
    """The step forward after which a flat skin has this depth to fill. It is wider than it will be."""
    low, high = points.min(axis=0), points.max(axis=0)
    others = np.vstack([np.full((1, 3), np.inf), *(balloon.positions for balloon in room.balloons)])
    behind = others[((others > low) & (others < high))[:, :2].all(axis=1), 2]
    step = 0.0
    while np.any((behind > low[2] + step - depth) & (behind < high[2] + step + depth)):
        step += STEP_FORWARD
    return np.array([0.0, 0.0, step])


def inflate_foil(room: Room, form: Form, origin: Floats, colour: Colour) -> ToyBalloon:
    """Add a flat skin with its origin here, and hold it in place."""
    start = origin + clear_ahead(room, form.skin.vertices + origin, HALF_THICKNESS * form.radius)
    balloon = room.add(BalloonSpec(as_vector(inside_room(start, 0)), colour), LOOKS["foil"], form, Tuning())
    balloon.station = Station(as_vector(inside_room((*balloon.center[:2], origin[2]), 0.05)))
    balloon.kind.blow_up()
    room.events.append(replace(balloon.event(EventKind.CRINKLE), size=min(form.reach / 0.13, 2.0)))
    return balloon


def words_status(room: Room) -> WordsStatus:
    letters = found(room, room.banner.identities)
    return WordsStatus(
        room.banner.colours,
        free=any(balloon.station is None for balloon in letters),
        slack=any(balloon.kind.inflation < 1 for balloon in letters),
    )
