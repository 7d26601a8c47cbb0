from dataclasses import replace

import numpy as np
import pytest
from support.cave_arena import BOTTOM, LEFT, RIGHT, TOP, UP, Player, arena, to_cells

from balloon_app.cave import CAVES, Asset, Kind, generate_level
from balloon_app.cave_game.rules.autopilot.pilot import LONGEST_HALT, Autopilot, fly, fly_out, longest_halt
from balloon_app.cave_game.rules.campaign import CAMPAIGN, endless, single
from balloon_app.cave_game.rules.game import Flight
from balloon_app.cave_game.rules.records import Medal, medals_for, par_seconds


def checkpoint(column):
    return Asset(Kind.CHECKPOINT, (22, column), (BOTTOM, column), UP, radius=4)


def test_a_checkpoint_lights_once_and_a_pop_returns_there_within_two_seconds():
    player = Player(arena((22, 20), [checkpoint(30)]))
    player.hold(3, "checkpoint", steer=1)
    assert 20 < len(player.frame.particles.sparks) < 60
    player.hold(7, steer=1, spikes=[0])
    player.hold(1, "pop", give_up=True)
    assert player.frame.balloon is None
    assert player.frame.scraps
    assert player.hold(3, "appear") < 1.5
    player.hold(0.3)
    frame = player.frame
    assert player.place == pytest.approx((22, 30), abs=0.1)
    assert to_cells(frame.focus) == pytest.approx((22, 30), abs=0.5)
    assert (frame.gas, frame.pops, frame.checkpoints[0].current) == (1, 1, True)
    assert len(player.times("checkpoint")) == 1


def test_going_back_past_a_missed_checkpoint_loses_nothing():
    player = Player(arena((22, 40), [checkpoint(30), checkpoint(46)]))
    player.hold(2, "checkpoint", steer=1)
    player.hold(4, "checkpoint", steer=-1)
    assert [(one.lit_for is not None, one.current) for one in player.frame.checkpoints] == [
        (True, False),
        (True, True),
    ]


def test_holding_the_give_up_key_pops_once():
    player = Player(arena())
    player.hold(3, give_up=True)
    assert player.frame.pops == 1


def test_a_dead_end_sends_lights_back_along_the_way():
    path = tuple((22.0, float(column)) for column in range(10, 40))
    player = Player(arena((22, 20), [Asset(Kind.DEAD_END, (22, 10), (BOTTOM, 10), UP, 0, 5, path)]))
    assert len(player.frame.guides) == 0
    player.hold(3, "dead_end", steer=-1)
    leaders = []
    for _ in range(3):
        player.hold(1)
        leaders.append(player.frame.guides[:, 0].max())
    assert np.all(np.diff(leaders) > 0.5)
    assert to_cells(player.frame.guides[:, :2])[:, 0] == pytest.approx(22, abs=1)


def test_the_map_shows_what_was_in_sight_and_nothing_behind_rock():
    outline = [
        (TOP, LEFT),
        (TOP, 44),
        (34, 44),
        (34, 47),
        (TOP, 47),
        (TOP, RIGHT),
        (BOTTOM, RIGHT),
        (BOTTOM, LEFT),
    ]
    player = Player(arena((15, 40), outline=outline))
    first = player.frame.explored
    assert first[15, 30] and first[15, 44]
    assert not first[15, 48] and not first[15, 20]
    player.hold(0.2)
    assert player.frame.explored is first
    player.hold(2, steer=-1)
    assert player.frame.explored[15, 20] and not first[15, 20]
    assert player.frame.explored[first].all()


def test_the_exit_stops_the_clock():
    player = Player(arena((8, 80)))
    player.hold(3, "escape", steer=1)
    seconds = player.frame.seconds
    player.hold(1, give_up=True)
    assert (player.frame.phase, player.frame.seconds, player.frame.progress) == ("escaped", seconds, 1)


def test_the_campaign_gets_harder_through_every_cave():
    assert CAMPAIGN[-1].ending and {one.sample for one in CAMPAIGN} == set(CAVES)
    threats = [
        sum(asset.kind in (Kind.STALACTITE, Kind.SPIDER, Kind.MUD_BUBBLE) for asset in one.generate().assets)
        for one in CAMPAIGN
    ]
    assert threats == sorted(threats)


def test_fireflies_follow_the_balloon_scout_ahead_and_outlive_a_pop():
    player = Player(replace(arena((22, 20)), fireflies=((22, 26), (23, 27), (35, 26))))
    player.hold(3, steer=1)
    player.hold(2)
    assert (player.flight.fireflies, len(player.frame.fireflies)) == (2, 1)
    ahead = to_cells(player.frame.followers)[:, 1] - player.place[1]
    assert 4 < ahead.max() < 9 and ahead.min() > 0
    player.hold(4, give_up=True)
    assert len(player.frame.followers) == 2 and to_cells(player.frame.followers)[:, 1].max() < 30


def test_a_ghost_flies_where_its_flight_did_and_is_gone_while_that_was_popped():
    first, second, places = Player(arena()), Player(arena()), []
    first.hold(2, lambda: places.append(first.frame.position), steer=1, inflate=0.5)
    first.hold(3, give_up=True)
    second.flight.rival, seen = first.flight.ghost, []
    assert second.frame.ghost is None, "it waits for the clock"
    second.hold(2.8, lambda: seen.append(second.frame.ghost), steer=-1)
    assert np.abs(np.subtract([place for place, _ in seen[:110]], places[:110])).max() < 0.03
    assert seen[-1] is None


def test_each_medal_has_its_own_bar():
    level = CAMPAIGN[0].generate()
    par, fireflies = par_seconds(level), len(level.fireflies)
    assert medals_for(level, par, fireflies, 0) == set(Medal)
    assert medals_for(level, par + 0.01, fireflies, 1) == {Medal.FIREFLIES}
    assert medals_for(level, par, fireflies - 1, 0) == {Medal.TIME, Medal.NO_POPS}


def test_a_shared_seed_is_the_same_level_and_endless_never_repeats():
    assert np.array_equal(single(5).generate().walls, generate_level(5).walls)
    run = [endless(2**64 - 1, depth) for depth in range(40)]
    assert len({one.seed for one in run}) == 40
    assert run[0].difficulty < run[-1].difficulty == 1
    assert run[-1].generate().walls.shape == run[-1].size


@pytest.mark.parametrize("seed", [3, 8])
def test_the_autopilot_escapes_by_a_squeeze_and_with_fireflies(seed):
    outcome = fly(single(seed).generate(), limit=300)
    assert outcome.escaped and outcome.squeezes and outcome.fireflies


@pytest.mark.parametrize(
    ("chapter", "near"),
    [(CAMPAIGN[2], (51, 90)), (single(5), (12, 60)), (single(19), (30, 72))],
    ids=["a firefly round a corner", "one under a vent's plume", "and another"],
)
def test_the_autopilot_is_not_held_up_by_a_firefly_that_is_hard_to_reach(chapter, near):
    level = chapter.generate()
    places = np.argwhere(np.isfinite(level.to_finish))
    start = tuple(places[np.linalg.norm(places - near, axis=1).argmin()])
    flight = Flight(replace(level, start=start), spares=chapter.spares)
    fly_out(flight, limit=12)
    assert longest_halt(flight) < LONGEST_HALT / 2


def test_the_autopilot_backs_off_when_its_lantern_catches_under_a_ledge():
    flight = Flight(single(74).generate())
    fly_out(flight, limit=22)
    assert longest_halt(flight) < LONGEST_HALT and not flight.pops


def test_the_autopilot_wins_by_its_commands_alone():
    """Replayed into a fresh game that nothing looks at, they win at the same instant."""
    level = generate_level(11, (48, 48), difficulty=1)
    flight, replay = Flight(level), Flight(level)
    pilot, commands = Autopilot(flight), []
    while flight.phase != "escaped" and flight.seconds < 100:
        commands.append(pilot.command())
        flight.tick(commands[-1])
    for command in commands:
        replay.tick(command)
    assert (replay.phase, replay.seconds) == ("escaped", flight.seconds)
    assert np.array_equal(replay.frame().balloon.positions, flight.frame().balloon.positions)


def test_running_out_of_time_is_reported():
    outcome = fly(generate_level(0), limit=1)
    assert (outcome.escaped, outcome.seconds) == (False, 1)
