import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.toy_play import do, run

from balloon_app.base.errors import UserError
from balloon_app.mesh.shapes import load_shape
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.definition import TieDef, TieEnd
from balloon_app.scene.looks import LOOKS
from balloon_app.scene.tuning import Tuning
from balloon_app.toy.features.cards.card import Card
from balloon_app.toy.features.cards.rules.banner import Banner
from balloon_app.toy.files import open_scene
from balloon_app.toy.rules.command import (
    Puff,
    SetHelium,
    SetLook,
    SetRegion,
    SetSkin,
    SetTuning,
    SimpleAction,
)
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

FIXTURES = Path(__file__).parents[2] / "fixtures"


def furnished(model=None):
    toy = Toy("lab", subdivisions=3)
    do(toy, SetRegion(2, 0.5, 0.25), Puff(3), SetTuning(Tuning(0.2, 0.3, 0.4, 0.9)), SetLook(LOOKS["latex"]))
    toy.room.selected.set_string(TieDef())
    do(
        toy,
        SimpleAction.ADD_BALLOON,
        SetSkin(model),
        SetHelium(True),
        SetLook(LOOKS["orb"]),
        SimpleAction.TOGGLE_STRING,
    )
    run(toy, 200)
    return toy


def test_a_scene_comes_back_as_it_was():
    toy = furnished(load_shape("heart"))
    copy = from_data(json.loads(json.dumps(to_data(toy))))
    for old, new in zip(toy.room.balloons, copy.room.balloons, strict=True):
        for name in ("regions", "inflation", "helium", "tied", "look", "colour", "tuning"):
            assert getattr(new, name) == getattr(old, name)
        assert bool(new.form.model) == bool(old.form.model)
        assert np.abs(new.positions - old.positions).max() < 0.04
        assert new.string.length == approx(old.string.length)
    assert copy.room.balloons[1].physics.skin.colours == approx(
        toy.room.balloons[1].physics.skin.colours, abs=1e-4
    )
    assert (copy.room.hero, copy.room.selected) == tuple(copy.room.balloons)


def test_a_version_1_scene_opens_whole():
    toy = from_data(json.loads((FIXTURES / "scene-v1.json").read_text("utf-8")))
    ball, model = toy.room.balloons
    assert toy.status().scene == "lab"
    assert (ball.look, ball.regions[2], ball.tuning) == (
        LOOKS["latex"],
        (0.5, 0.25),
        Tuning(0.2, 0.3, 0.4, 0.9, 1.0),
    )
    assert ball.inflation == approx(1.2337, abs=1e-4)
    assert (model.look, bool(model.form.model), model.helium, model.tied) == (LOOKS["orb"], True, True, True)
    assert toy.frame().balloons[1].skin.colours.shape == (42, 3)


def test_a_version_2_scene_opens_whole():
    toy = open_scene(FIXTURES / "scene-v2.json")
    room = toy.room
    ball, latex, _, accented, photo = room.balloons
    assert (toy.scene.name, toy.rules.setup().places["stool"]) == ("playroom", (0.12, -0.62))
    assert [one.kind.name for one in room.balloons] == ["wobbly", "latex", "foil", "foil", "foil"]
    _, sticker, words, _ = ball.decoration.marks
    assert (sticker.art.name, words.art.text, len(ball.decoration.pulls)) == ("cake", "Zoë", 1)
    assert ball.decoration.face and latex.held_at is None
    assert room.parts[Banner].text == "I í" and accented.form.skin.filled is not None
    assert photo.form.skin.texture.pixels.shape == (16, 16, 4)
    assert room.options[Card] == Card("tall", (0.13, 0.14, 0.36), 4, "float")
    run(toy, 20)
    assert accented.center == approx((0.23, 1.0, -0.45), abs=0.02)


def test_a_version_2_playroom_keeps_its_ties_to_the_basket():
    toy = open_scene(FIXTURES / "scene-playroom-v2.json")
    assert [one.string for one in toy.room.balloons] == [
        TieDef("basket", 0.42),
        TieDef("basket", 0.3),
        TieDef(),
        None,
        None,
    ]
    assert toy.rules.fan_on and toy.rules.basket.body.position == approx((0.42, 0.05, 0.05), abs=0.01)


def test_a_version_2_drop_keeps_its_crowd_and_what_was_added():
    toy = open_scene(FIXTURES / "scene-drop-v2.json")
    *dropped, added = toy.room.balloons
    assert [one.colour for one in dropped] == [COLOURS["red"], COLOURS["blue"], (0.98, 0.96, 0.92)]
    assert np.array([one.center for one in dropped]) == approx(
        np.array([(x, 0.092, 0.5) for x in (-0.4, 0, 0.4)]), abs=0.005
    )
    assert dropped[0].radius == approx(0.092) and added is toy.room.selected and toy.rules.net.opened == 1


def test_a_version_2_experiment_keeps_its_control():
    readings = open_scene(FIXTURES / "scene-experiment-v2.json").status().of_scene
    assert (readings.name, readings.setting, readings.automatic) == ("vacuum-jar", 0.25, False)


def test_a_version_3_scene_opens_whole():
    toy = open_scene(FIXTURES / "scene-v3.json")
    ball, latex, _, accented, photo, first, second = toy.room.balloons
    assert [one.kind.name for one in (ball, latex, photo)] == ["wobbly", "latex", "foil"]
    assert (ball.decoration.marks[2].art.text, ball.string.far) == ("Zoë", "basket")
    assert toy.room.parts[Banner].text == "I í" and accented.held_at
    assert toy.room.options[Card] == Card("tall", (0.13, 0.14, 0.36), 4, "float")
    assert first.ties == (TieDef((0.5, 0.0, 0.2), 0.6),) and first.group == second.group != 0
    assert second.ties == (TieDef(TieEnd(first.identity, 3), 0.2, 5),) and not second.definition.tapers


def test_a_newer_version_is_named():
    with pytest.raises(UserError, match="newer"):
        from_data(to_data(Toy(subdivisions=3)) | {"version": 4})


SAVED = []
JUNK = st.sampled_from([None, "x", -1, 1e300, float("nan"), [], {}, [1, 2], [[0]], True, 10**400])


@given(st.data())
def test_damage_is_refused_or_harmless(data):
    if not SAVED:
        SAVED.append(json.dumps(to_data(furnished())))
    for _ in range(4):
        scene = json.loads(SAVED[0])
        holder = data.draw(st.sampled_from([scene, *scene["balloons"], scene["balloons"][1]["ties"][0]]))
        key = data.draw(st.sampled_from(sorted(holder)))
        holder[key] = data.draw(JUNK)
        if data.draw(st.booleans()) and holder[key] is None:
            del holder[key]
        try:
            toy = from_data(scene)
        except UserError:
            continue
        run(toy, 2)
        assert all(np.isfinite(view.positions).all() for view in toy.frame().balloons)


@pytest.mark.parametrize(("name", "memory"), [("dog", 0.75), ("star", 0.0)])
def test_a_model_reopens_as_full_as_it_was_and_stays_so(name, memory):
    toy = Toy(skin=load_shape(name))
    do(toy, SetTuning(Tuning(memory=memory)), Puff(3))
    run(toy, 120)
    copy = from_data(to_data(toy))
    for ticks in (0, 10):
        run(copy, ticks)
        assert copy.status().balloon.volume == approx(toy.status().balloon.volume, rel=0.01)
        assert np.abs(copy.frame(0).balloons[0].positions - toy.frame().balloons[0].positions).max() < 0.003


def test_names_are_read_in_any_letter_case():
    data = to_data(Toy("lab", "latex", 3))
    toy = from_data(json.loads(json.dumps(data).replace('"latex"', '"Latex"').replace('"lab"', '"LAB"')))
    assert (toy.status().scene, toy.status().balloon.look.name) == ("lab", "latex")
