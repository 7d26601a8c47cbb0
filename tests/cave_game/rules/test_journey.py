import numpy as np
import pytest
from support.cave_arena import BOTTOM, LEFT, RIGHT, TOP, UP, Player, arena

from balloon_app.cave import CAVES, Asset, Kind, generate_level
from balloon_app.cave_game.rules.autopilot.pilot import Autopilot, fly
from balloon_app.cave_game.rules.campaign import CAMPAIGN, endless, single
from balloon_app.cave_game.rules.game import Flight
from balloon_app.cave_game.rules.space import to_cells


def checkpoint(column):
    return Asset(Kind.CHECKPOINT, (22, column), (BOTTOM, column), UP, radius=4)


def test_a_checkpoint_lights_once_and_a_pop_returns_there_within_two_seconds():
    player = Player(arena((22, 20), [checkpoint(30)]))
    player.hold(3, "checkpoint", steer=1)
    assert len(player.frame.sparks) > 200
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


def test_the_first_prompts_wait_for_their_keys():
    player = Player(arena(), teaches=True)
    for control, keys in (("steer", {"steer": -1}), ("up", {"inflate": 1}), ("down", {"inflate": -1})):
        player.hold(3)
        assert (player.frame.prompt.controls, player.frame.prompt.done) == ((control,), False)
        player.hold(1, "lesson", **keys)
        assert player.frame.prompt.done
    assert Player(arena()).frame.prompt is None


def test_the_teaching_level_brings_up_every_hazard():
    flight = Flight(CAMPAIGN[0].generate(), teaches=True)
    pilot, prompts = Autopilot(flight), set()
    while flight.phase != "escaped" and flight.seconds < 150:
        for _ in range(20):
            flight.tick(pilot.command())
        prompts.add(flight.frame().prompt)
    assert flight.phase == "escaped"
    prompts.discard(None)
    said = " ".join(one.text.lower() for one in prompts)
    assert all(word in said for word in ("spider", "stalactite", "mud", "gust", "checkpoint"))


def test_the_campaign_gets_harder_through_every_cave():
    assert [one.teaches for one in CAMPAIGN] == [one.ending for one in CAMPAIGN][::-1]
    assert CAMPAIGN[0].teaches and {one.sample for one in CAMPAIGN} == set(CAVES)
    threats = [
        sum(asset.kind in (Kind.STALACTITE, Kind.SPIDER, Kind.MUD_BUBBLE) for asset in one.generate().assets)
        for one in CAMPAIGN
    ]
    assert threats == sorted(threats)


def test_a_shared_seed_is_the_same_level_and_endless_never_repeats():
    assert np.array_equal(single(5).generate().walls, generate_level(5).walls)
    run = [endless(2**64 - 1, depth) for depth in range(40)]
    assert len({one.seed for one in run}) == 40
    assert run[0].difficulty < run[-1].difficulty == 1
    assert run[-1].generate().walls.shape == run[-1].size


@pytest.mark.parametrize("seed", [4, 5, 6])
def test_the_autopilot_escapes(seed):
    outcome = fly(generate_level(seed), limit=300)
    assert outcome.escaped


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
