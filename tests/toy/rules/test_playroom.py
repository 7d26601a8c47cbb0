"""The playroom's things, played with as a pointer would."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from support.toy_play import do, names, ray_to, run

from balloon_app.base.errors import UserError
from balloon_app.scene.debris.water import WATER
from balloon_app.toy.features.playroom.rules import PLACES
from balloon_app.toy.rules import prop_sizes, room_plan
from balloon_app.toy.rules.command import Command, SetKind, SimpleAction
from balloon_app.toy.rules.spills import WET_SECONDS
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import from_data, to_data

EYE = np.array([0.0, 1.2, 3.8])
VIOLET, GREEN, ORANGE, BLUE, RED = range(1, 6)


def playroom_with(*identities):
    toy = Toy("playroom", subdivisions=3)
    for balloon in list(toy.room.balloons):
        if balloon.identity not in identities:
            toy.room.balloons.remove(balloon)
    return toy, *map(toy.room.balloons.find, identities)


def put(balloon, center):
    points = balloon.positions - balloon.center + center
    balloon.place(points, 0 * points)


def drag(toy, tool, *path, ticks=20):
    points = np.vstack([np.linspace(start, end, ticks) for start, end in pairwise(path)])
    for point in points:
        toy.tick(Command(ray_to(point, EYE), tool))
    toy.tick(Command())


def test_the_fan_holds_a_balloon_up_until_it_is_clicked_off():
    toy, blue = playroom_with(BLUE)
    put(blue, np.add(PLACES["fan"], (0.12, 0.9, 0.1)))
    run(toy, 180)
    assert blue.center[1] > 0.65 and np.hypot(*(blue.center - PLACES["fan"])[[0, 2]]) < 0.06
    stem = np.add(PLACES["fan"], (0, 0.15, 0))
    drag(toy, "poke", stem, stem, ticks=3)
    run(toy, 130)
    assert blue.center[1] < 0.55


def test_two_helium_balloons_leave_the_bear_and_a_third_lifts_it():
    toy, *_, orange = playroom_with(VIOLET, GREEN, ORANGE)
    put(orange, (0.1, 0.8, 0.3))
    run(toy, 130)  # It hops as the strings come taut.
    assert toy.rules.basket.body.position[1] < 0.07
    drag(toy, "string", orange.center, orange.center, ticks=1)
    run(toy, 200)
    assert toy.rules.basket.aloft


def test_a_swipe_of_the_string_tool_cuts_the_bear_loose():
    toy, *_ = playroom_with(VIOLET, GREEN)
    run(toy, 2)
    drag(toy, "string", (0.1, 0.42, 0.05), (0.7, 0.42, 0.05), ticks=4)
    assert not toy.frame().strings.tied.any()


def test_the_cactus_pops_what_falls_on_it():
    toy, red = playroom_with(RED)
    put(red, np.add(PLACES["cactus"], (0, 0.78, 0)))
    assert "pop" in names(run(toy, 50))


def test_the_hoop_counts_what_falls_through_it_but_not_past_it():
    toy, red, blue = playroom_with(RED, BLUE)
    middle = PLACES["hoop"] + prop_sizes.HOOP_CENTER
    put(red, middle + (0, 0.15, 0))
    put(blue, middle + (-0.6, 0.15, 0))
    run(toy, 70)
    assert blue.center[1] < middle[1] and toy.rules.score == 1


def test_a_balloon_dragged_under_the_table_is_squashed():
    toy, red = playroom_with(RED)
    put(red, (0.0, 0.19, 0.0))
    under = np.add(PLACES["table"], (-0.15, 0.13, 0.1))
    drag(toy, "pinch", red.center, under, under, ticks=40)
    assert abs(red.center[0] - PLACES["table"][0]) < 0.25
    assert red.positions[:, 1].max() == approx(prop_sizes.TABLE[1] - prop_sizes.TOP, abs=0.01)


def test_a_rubbed_balloon_picks_up_confetti_and_clings_and_a_plain_one_falls():
    toy, red, blue = playroom_with(RED, BLUE)
    put(red, (0.1, 0.19, 0.2))
    drag(toy, "pinch", red.center, *[(0.0, 0.08, 0.3), (0.22, 0.08, 0.3)] * 3, ticks=13)
    assert np.count_nonzero(toy.rules.static.holders == RED) > 10
    for balloon, x in ((red, -0.4), (blue, 0.6)):
        put(balloon, (x, 1.3, 0.17 - room_plan.HALF_DEPTH))
    toy = from_data(to_data(toy))  # The charge is saved too.
    run(toy, 100)
    assert toy.room.balloons.find(RED).center[1] > 1.2 and toy.room.balloons.find(BLUE).center[1] < 0.9


def test_a_carried_balloon_comes_to_the_furnitures_lane():
    toy, red = playroom_with(RED)
    put(red, (-1.0, 1.4, -1.0))
    drag(toy, "pinch", red.center, (0.8, 1.4, 0), ticks=70)
    assert abs(red.center[2]) < 0.15


def test_moved_furniture_is_solid_there_is_saved_and_is_put_back_by_undo():
    (toy,) = playroom_with()
    top = np.add(PLACES["table"], (0, 0.29, 0.1))
    drag(toy, "poke", top, top + (0.5, 0, 0), top + (0.5, 0, 0))
    table = toy.rules.pieces["table"]
    assert table.position[0] == approx(PLACES["table"][0] + 0.5, abs=0.05)
    world = from_data(to_data(toy)).room.world
    assert world.raycast(table.position + (0.3, 1, 0), (0, -1, 0)).position[1] == approx(prop_sizes.TABLE[1])
    do(toy, SimpleAction.UNDO)
    assert table.position == approx(PLACES["table"])


def test_the_fan_tool_stirs_the_bunting_more_than_the_draught_does():
    (toy,) = playroom_with()
    run(toy, 30)
    calm = np.abs(toy.rules.cloth.leans).mean()
    drag(toy, "fan", (0, 0.9, 0), (0, 0.9, 0), ticks=30)
    assert np.abs(toy.rules.cloth.leans).mean() > 2 * calm > 0


@pytest.mark.parametrize(
    "setup", [{"places": {"table": [0, 0]}}, {"basket": [9, 9, 9]}, {"charges": [[1, 7]]}]
)
def test_a_damaged_room_is_refused(setup):
    data = to_data(playroom_with()[0])
    data["parts"]["furniture"] |= setup
    with pytest.raises(UserError, match="damaged"):
        from_data(data)


def burst_over(piece, kind):
    toy = Toy("playroom", subdivisions=3)
    do(toy, SetKind(kind))
    place = toy.rules.pieces[piece].position + (0, toy.rules.pieces[piece].height, 0)
    toy.room.selected.jump_to(place + (0, 0.25, 0))
    do(toy, SimpleAction.POP)
    return toy, place


def test_scraps_and_confetti_land_on_the_table_and_fall_when_it_is_taken_away():
    toy, top = burst_over("table", "latex")
    run(toy, 150)
    (scrap,), confetti = toy.frame().scraps, toy.frame().particles.confetti
    assert np.median(scrap.positions[:, 1]) == pytest.approx(top[1], abs=0.025)
    assert np.sum(abs(confetti[:, 1] - top[1]) < 0.005) > 10
    toy.rules.pieces["table"].goal = top * (1, 0, 1) - (0, 0, 0.9)
    run(toy, 100)
    assert toy.frame().scraps[0].positions[:, 1].max() < 0.06


@pytest.mark.parametrize("piece", ["table", "stool"])
def test_water_lands_on_furniture_wets_it_and_runs_off_its_edge(piece):
    def darkened():
        return {prop.model for prop in toy.frame().scenery.props if max(prop.tint) < 0.9}

    toy, top = burst_over(piece, "water")
    run(toy, 12)
    assert not darkened()
    run(toy, 150)
    below, above = (scrap.positions for scrap in toy.frame().scraps if scrap.look is WATER)
    assert np.median(above[:, 1]) == pytest.approx(top[1], abs=0.01) and below[:, 1].max() < 0.01
    assert np.abs(toy.rules.pieces[piece].ledge.beyond(above)).max() < 0.01
    assert piece in darkened() and "cactus" not in darkened()
    for _ in range(round(WET_SECONDS * 60)):
        toy.room.debris.water.tick()
    assert not darkened()
