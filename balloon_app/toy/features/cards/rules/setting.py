"""Puts balloons into the room's banner, and moves them as it is laid out again."""

from dataclasses import replace

import numpy as np

from balloon_app.base.vectors import as_vector
from balloon_app.mesh.geometry import Floats
from balloon_app.scene.balloon import LiveBalloon
from balloon_app.scene.colours import Colour
from balloon_app.scene.decor.decoration import BARE
from balloon_app.scene.definition import BalloonDef, Pose, Posture, TieDef
from balloon_app.scene.events import EventKind
from balloon_app.scene.form import Form
from balloon_app.scene.looks import LOOKS
from balloon_app.toy.features.cards.rules.banner import Banner, Piece
from balloon_app.toy.features.cards.rules.layout import MIDDLE, laid_out
from balloon_app.toy.rules.room import Room
from balloon_app.toy.rules.room_plan import inside_room

HALF_THICKNESS = 0.6  # of a full foil balloon, in its radii
FURTHEST_DRIFT = 0.17  # m to a new place in the banner; balloons that must go further are put there
STEP_FORWARD = 0.01  # m at a time, until a new balloon is clear of the others


def outline_points(balloon: LiveBalloon) -> Floats:
    """Where its skin is, or will be once it is where it is held."""
    pose = balloon.held_at
    if pose is None:
        return balloon.positions
    shape = balloon.form.full_shape if balloon.form.sewn else balloon.kind.calm_shape()
    return shape @ pose.rotation.T + pose.position


def shift(room: Room, balloon: LiveBalloon, by: Floats) -> None:
    if pose := balloon.held_at:
        balloon.held_at = replace(pose, position=as_vector(room.inside(pose.position + by, 0.05)))


def jump_to_hold(balloon: LiveBalloon) -> None:
    if pose := balloon.held_at:
        balloon.jump_to(pose.position, pose.rotation)


def depth_of(room: Room) -> float:
    """The z of the banner's middle."""
    return MIDDLE[2] + room.parts[Banner].forward


def _fixture_balls(room: Room) -> Floats:
    """x, y, z and radius of each balloon of the decorations, where it belongs."""
    rows = room.balloons.rows
    centers = np.where(rows["hold"][:, None] > 0, rows["hold_position"], room.balloons.state.centers)
    return np.column_stack([centers, rows["usual_reach"]])[np.isin(rows["identity"], list(room.fixtures))]


def set_out(room: Room, banner: Banner) -> None:
    """Lay it out. A balloon that was moved by hand keeps its distance from its slot."""
    left = (one for one in banner.ornaments if not one.identities or room.balloons.found(one.identities))
    banner = replace(banner, ornaments=tuple(left))
    room.parts.put(after := laid_out(banner, _fixture_balls(room)))
    pairs = list(zip(banner.letters + banner.ornaments, after.letters + after.ornaments, strict=True))
    ways = []
    for old, new in pairs:
        for balloon in room.balloons.found(old.identities):
            way = np.subtract(new.slot, old.slot) + np.multiply(old.rest, new.scale - old.scale)
            ways.append(np.array([*way, after.forward - banner.forward]))
            shift(room, balloon, ways[-1])
            if new.scale != old.scale:
                resize(room, balloon, new.scale / old.scale)
    # Letters that grew where they were, or flew past one another and into new ones, would end in a tangle.
    resized = any(old.identities and old.scale != new.scale for old, new in pairs)
    if resized or (ways and np.abs(ways).max() > FURTHEST_DRIFT):
        for balloon in room.balloons.found([at for piece, _ in pairs for at in piece.identities]):
            jump_to_hold(balloon)


def resize(room: Room, balloon: LiveBalloon, factor: float) -> None:
    form, posture = balloon.form, balloon.described().posture
    scale = float(np.clip(form.scale * factor, *form.scale_range))
    points = None if posture.points is None else posture.points * (scale / form.scale)
    room.balloons.remake(balloon, form=replace(form, scale=scale), posture=posture._replace(points=points))


def clear_stage(room: Room) -> None:
    """The opening ball makes way for what is made, unless something has been made of it."""
    hero = room.hero if len(room.balloons) == 1 else None
    if hero and not (hero.form.model or hero.decoration != BARE or hero.held_at or np.any(hero.regions)):
        room.balloons.remove(hero)


def adopt_ornaments(room: Room) -> None:
    """What hovers or is held in place, and is not in the banner yet, joins it as one piece."""
    banner = room.parts[Banner]
    known = {identity for piece in banner.letters + banner.ornaments for identity in piece.identities}
    known |= room.fixtures
    if (hero := room.hero) and room.hovers(hero):
        hero.held_at = Pose(as_vector(hero.center))
        if hero.tied:  # A string to the floor would hold it back.
            hero.set_string(TieDef())
    joining = [one for one in room.balloons if one.held_at and one.identity not in known]
    if joining:
        points = np.vstack([outline_points(balloon) for balloon in joining])
        low, high = points.min(axis=0), points.max(axis=0)
        for balloon in joining:
            shift(room, balloon, np.array([0, 0, depth_of(room) - (low[2] + high[2]) / 2]))
        identities = tuple(balloon.identity for balloon in joining)
        piece = Piece(identities, as_vector(high - low)[:2], slot=as_vector(low)[:2])
        room.parts.put(replace(banner, ornaments=(*banner.ornaments, piece)))


def clear_ahead(room: Room, points: Floats, depth: float) -> Floats:
    """The step forward after which a flat skin has this depth to fill. It is wider than it will be."""
    low, high = points.min(axis=0), points.max(axis=0)
    others = np.vstack([np.full((1, 3), np.inf), *(balloon.positions for balloon in room.balloons)])
    behind = others[((others > low) & (others < high))[:, :2].all(axis=1), 2]
    step = 0.0
    while np.any((behind > low[2] + step - depth) & (behind < high[2] + step + depth)):
        step += STEP_FORWARD
    return np.array([0.0, 0.0, step])


def fits_in_room(points: Floats) -> bool:
    return np.array_equal(inside_room(points, 0.01), points)


def inflate_foil(room: Room, form: Form, origin: Floats, colour: Colour) -> LiveBalloon:
    """Add a flat skin with its origin here, and hold it in place."""
    start = origin + clear_ahead(room, form.skin.vertices + origin, HALF_THICKNESS * form.radius)
    definition = BalloonDef(form=form, look=LOOKS["foil"], colour=colour).at(inside_room(start, 0))
    if not fits_in_room(form.skin.vertices + start):  # Then it arrives full.
        center = start + form.skin.vertices.mean(axis=0)
        definition = replace(definition, posture=Posture(center, np.eye(3), points=form.full_shape))
    balloon = room.balloons.add(definition)
    balloon.held_at = Pose(as_vector(inside_room((*balloon.center[:2], origin[2]), 0.05)))
    balloon.blow_up()
    room.events.append(replace(balloon.event(EventKind.CRINKLE), size=min(form.reach / 0.13, 2.0)))
    return balloon
