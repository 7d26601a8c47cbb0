"""A toy as the plain data of a scene file, and back."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
import numpy as np

from balloon_app.base import codec
from balloon_app.base.codec import Count, Table
from balloon_app.scene.definition import MAX_BALLOONS, TieEnd
from balloon_app.scene.stored import Reader, StoredBalloon, StoredForm, StoredModel, Writer
from balloon_app.scene.table import BalloonTable
from balloon_app.toy import old_scenes
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.rules import room_plan
from balloon_app.toy.rules.history import PARTS, Snapshot, restore, take_snapshot
from balloon_app.toy.rules.toy import Toy

FORMAT, VERSION = "balloon-scene", 3
PUFFING_TICKS = (10, 240)  # at least and at most, for a model to swell from its rest shape
PUFFED = 2e-4  # of its volume a tick: it has all but stopped


class StoredScene(StoredForm):
    """Its own form and look are those that the player has chosen for new balloons."""

    scene: str
    look: str | None
    score: Count
    best: Count
    card: Card | None
    selected: Count | None
    balloons: Annotated[list[StoredBalloon], msgspec.Meta(max_length=MAX_BALLOONS)]
    models: Annotated[list[StoredModel], msgspec.Meta(max_length=MAX_BALLOONS + 1)]
    parts: Table
    attachments: list[bytes]


def to_data(toy: Toy) -> Table:
    return prepare_data(toy)()


def prepare_data(toy: Toy) -> Callable[[], Table]:
    """Takes the scene now, which is quick. The slow rest may be called on any thread, while play goes on."""
    snapshot, form, look = take_snapshot(toy.rules), toy.spawner.form, toy.spawner.look
    heading: Table = {"scene": toy.scene.name, "look": look and look.name, "card": toy.room.options.get(Card)}
    heading |= {"score": toy.rules.score, "best": toy.rules.best}

    def finish() -> Table:
        writer = Writer()
        stored = StoredScene(
            **msgspec.structs.asdict(writer.form(form)),
            **heading,
            selected=snapshot.selected,
            balloons=[writer.balloon(definition) for definition in snapshot.balloons.values()],
            models=writer.models,
            parts={name: part.to_data() for name, part in snapshot.parts.items() if name != Card.name},
            attachments=writer.attachments,
        )
        return {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(stored, enc_hook=np.generic.item)}

    return finish


def from_data(data: Any, called: object = "the scene") -> Toy:
    with codec.naming(called):
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        codec.check_version(data.get("version"), VERSION)
        return _toy_of(codec.convert(old_scenes.upgraded(data), StoredScene))


def _toy_of(stored: StoredScene) -> Toy:
    parts = {
        name: PARTS[codec.choice(name, PARTS, "a part")].from_data(part)
        for name, part in stored.parts.items()
    }
    bounds = max((room_plan.BOUNDS, *(part.bounds for part in parts.values())), key=lambda one: one.high)
    reader = Reader(stored.models, stored.attachments, bounds)
    form, balloons = reader.form(stored), {one.identity: reader.balloon(one) for one in stored.balloons}
    if len(balloons) < len(stored.balloons):
        raise ValueError("two balloons have one identity")
    for end in (tie.far for one in balloons.values() for tie in one.ties):
        if isinstance(end, TieEnd) and end.balloon not in balloons:
            raise ValueError(f"a tie names balloon {end.balloon}, and there is none")

    toy = Toy(stored.scene.lower(), stored.look, form.subdivisions, form.model)
    toy.rules.score, toy.rules.best = stored.score, stored.best
    toy.room.clear()
    restore(toy.rules, Snapshot(balloons, parts, stored.selected), afresh=True)
    _puff_up(toy.room.balloons)
    if stored.card:
        stored.card.check_photo()
        Card.put(toy.rules, stored.card)
    if toy.room.selected:
        toy.spawner.remember(toy.room.selected)
    toy.reframe()
    return toy


def _puff_up(balloons: BalloonTable) -> None:
    """A model is fuller than its rest shape. Let it swell now, with every balloon kept where it was saved."""
    models = [one.row for one in balloons if one.form.model and not one.kind.keeps_points]
    saved = balloons.state
    for tick in range(PUFFING_TICKS[1] if models else 0):
        volumes = balloons.state.volumes[models]
        balloons.world.step()
        done = tick >= PUFFING_TICKS[0] and np.allclose(balloons.state.volumes[models], volumes, PUFFED, 0)
        for row, balloon in enumerate(balloons):
            balloon.jump_to(saved.centers[row], saved.rotations[row], saved.velocities[row] * done)
        if done:
            break
