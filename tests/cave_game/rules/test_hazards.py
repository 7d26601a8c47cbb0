import numpy as np
import pytest
from support.cave_arena import (
    BOTTOM,
    HALL,
    LEFT,
    RIGHT,
    TOP,
    UP,
    Player,
    arena,
    hanging,
    standing,
    with_a_stalactite,
)

from balloon_app.cave import Asset, Kind
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.effects import Effects
from balloon_app.cave_game.rules.entities import Entities

SHORTEST_WARNING = 0.65  # s


def under_spider(start=(TOP + 8, 32)):
    beat = ((TOP, 39.9), (TOP, 40), (TOP, 40.1))
    return Player(arena(start, [hanging(Kind.SPIDER, 40, 9, 0.7, beat)], difficulty=1.0))


def stop_at(player, column, **keys):
    player.hold(5, lambda: player.place[1] > column - 1.8, steer=1, **keys)


def test_a_stalactite_glints_and_then_pops_the_balloon():
    player = with_a_stalactite(False, (TOP + 3, 30))
    assert player.frame.stalactites[0].glint == 0
    player.hold(3, lambda: player.frame.stalactites[0].glint > 0.3, steer=1)
    assert player.hold(3, "pop", steer=1) > SHORTEST_WARNING
    assert player.frame.pops == 1
    assert player.place[1] == pytest.approx(40 - 1.25, abs=0.35)  # when the skin got there, and not before


def test_a_near_miss_is_a_miss():
    player = with_a_stalactite(False, (TOP + 5, 34))
    player.hold(2.5, steer=1)
    assert player.place[1] > 44
    assert player.frame.pops == 0


@pytest.mark.parametrize(("bumps", "spikes", "pops"), [([0], [], 0), ([3], [], 1), ([], [0], 1)])
def test_only_a_bump_on_that_side_cushions_a_stalactite(bumps, spikes, pops):
    player = with_a_stalactite(False, (TOP + 3, 34))
    player.hold(1.5, "cushion", steer=1, bumps=bumps, spikes=spikes)
    player.hold(0.1)
    assert player.frame.pops == pops
    if not pops:
        assert player.velocity[0] < -0.4


@pytest.mark.parametrize(("keys", "pops"), [({}, 1), ({"bump": True}, 0), ({"bumps": [0, 3, 4]}, 1)])
def test_a_loose_stalactite_shakes_before_it_falls(keys, pops):
    player = with_a_stalactite(True, (TOP + 12, 32))
    stop_at(player, 40)
    player.hold(1.5, "stalactite_shatter", **keys)
    assert player.frame.pops == pops
    (crack,), (blow,) = player.times("stalactite_crack"), player.times("pop") or player.times("cushion")
    assert blow - crack > SHORTEST_WARNING + 0.3


def test_waiting_lets_a_stalactite_fall_and_it_grows_back():
    player = with_a_stalactite(True, (TOP + 12, 32))
    player.hold(3, "stalactite_crack", steer=1)
    player.hold(0.3, steer=1)  # a slow reaction
    player.hold(0.3, steer=-1)
    player.hold(3, "stalactite_shatter")
    assert player.frame.stalactites[0].length == 0
    player.hold(3.5, lambda: player.place[1] > 45, steer=1)
    player.hold(7, lambda: player.frame.stalactites[0].state == "idle")
    assert player.frame.pops == 0
    assert player.frame.stalactites[0].length == pytest.approx(0.36)


@pytest.mark.parametrize("screened", [False, True])
def test_a_spider_cannot_see_through_rock(screened):
    curtain = [(TOP, 37.5), (TOP + 14, 37.5), (TOP + 14, 38.5), (TOP, 38.5)] * screened
    beat = ((TOP, 39.9), (TOP, 40), (TOP, 40.1))
    spider = hanging(Kind.SPIDER, 40, 9, 0.7, beat)
    player = Player(arena((TOP + 6, 34), [spider], [HALL[0], *curtain, *HALL[1:]], difficulty=1.0))
    player.hold(3, lambda: player.place[1] > 36.3, steer=0.5)
    player.hold(1)
    assert bool(player.times("spider_hiss")) != screened


def test_a_spider_hisses_drops_and_bites():
    player = under_spider()
    stop_at(player, 40)
    player.hold(3, "pop")
    (hiss,), (drop,), (bite,) = (player.times(name) for name in ("spider_hiss", "spider_drop", "pop"))
    assert hiss + SHORTEST_WARNING < drop < bite
    assert player.frame.spiders[0].thread == pytest.approx((4.8, -0.48, 0), abs=0.02)


def test_a_spider_can_be_baited_and_passed():
    player = under_spider()
    player.hold(3, "spider_hiss", steer=1)
    player.hold(0.3, steer=1)
    player.hold(6, lambda: player.frame.spiders[0].state == "idle")
    player.hold(2.5, lambda: player.place[1] > 46, steer=1)
    assert player.place[1] > 46
    assert player.frame.pops == 0


@pytest.mark.parametrize(
    ("keys", "event"), [({"spike": True}, "spider_knocked"), ({"bump": True}, "cushion")]
)
def test_a_spike_knocks_a_spider_away_and_a_bump_turns_it_back(keys, event):
    player = under_spider()
    stop_at(player, 40, **keys)
    player.hold(2.5, event, **keys)
    player.hold(1.4, **keys)
    assert player.times(event)
    assert player.frame.pops == 0
    assert len(player.frame.spiders) == ("bump" in keys)


def test_a_spider_walks_its_beat():
    beat = ((TOP, 38), (TOP, 40), (TOP, 42))
    level = arena((TOP + 8, 25), [hanging(Kind.SPIDER, 40, 9, 0.7, beat)])
    (spider,), walk = Entities(Cavern(level), ()).spiders, []
    for _ in range(390):
        spider.tick(None)
        walk.append(spider.view(1).center[0] / 0.12)
    assert (min(walk), max(walk)) == pytest.approx((38, 42), abs=0.05)


def over_mud(column=40):
    """Its first bubble comes soon with this seed."""
    player = Player(arena((BOTTOM - 5, 40), [standing(Kind.MUD_BUBBLE, column, 10, 0.8)], seed=25))
    player.hold(1 / 60, steer=0.01)
    return player


def test_a_mud_bubble_swells_rises_and_weighs_the_balloon_down():
    player = over_mud()
    player.hold(8, "mud_splat")
    assert player.times("mud_splat")[0] - player.times("mud_swell")[0] > 1
    player.hold(1)
    assert player.velocity[1] < -0.15
    player.hold(1.5, steer=1, inflate=1)
    assert 0.2 < player.velocity[1] < 0.5
    player.hold(6, lambda: player.frame.mud == 0)
    assert (player.frame.mud, player.frame.pops) == (0, 0)


def test_a_spike_bursts_a_bubble_cleanly():
    player = over_mud()
    player.hold(8, "mud_burst", spike=True)
    assert player.frame.muds[0].center[1] < player.frame.position[1]
    assert player.frame.mud == 0


@pytest.mark.parametrize(("column", "burst"), [(41, True), (39, False)])
def test_a_spike_bursts_only_what_it_touches(column, burst):
    """The lower right spike. The bubble meets the skin within 90° of it both times."""
    player = over_mud(column)
    player.hold(8, "mud_burst", spikes=[5])
    assert (player.frame.mud == 0) == burst


@pytest.mark.parametrize("side", [-1, 1])
def test_mud_sticks_where_it_lands_and_drags_that_side_down(side):
    player = over_mud(40 + 1.5 * side)
    player.hold(8, "mud_splat")
    player.hold(0.6)
    balloon, ((place, _),) = player.frame.balloon, player.frame.splats
    assert side * (place[0] - balloon.center[0]) > 0.4 * balloon.radius
    assert side * balloon.rotation[1, 0] < -0.12


def test_the_face_watches_a_threat_and_fears_it():
    player = with_a_stalactite(False, (TOP + 3, 44))
    player.hold(0.3)
    expression = player.frame.balloon.expression
    assert expression.gaze_x < -0.7 and expression.wide > 0.5


def test_the_tear_starts_where_the_stalactite_met_the_skin(monkeypatch):
    torn = []
    monkeypatch.setattr(Effects, "burst", lambda _, view, vertex, drift: torn.append(view.positions[vertex]))
    player = with_a_stalactite(False, (TOP + 4, 36))
    player.hold(2, "pop", steer=1)
    assert torn[0] == pytest.approx((4.8, -0.12 * (TOP + 3), 0), abs=0.045)


def test_a_shove_shakes_the_mud_off():
    player = over_mud()
    player.hold(8, "mud_splat")
    player.hold(2, "shove", inflate=-1, bumps=[5])
    assert player.frame.mud == 0


def in_gusts(difficulty):
    """Well inside a gusty stretch, as the air begins to stir."""
    outline = [(19, LEFT), (19, RIGHT), (25, RIGHT), (25, LEFT)]
    route = np.column_stack([np.full(56, 22.0), np.arange(10.0, 66)])
    player = Player(arena((22, 10), (), outline, (22, 65), route, difficulty))
    mouth = player.frame.draughts[0].path[-1, 0] / 0.12
    player.hold(9, lambda: player.place[1] > mouth - 4, steer=1)
    player.hold(9, lambda: player.frame.draughts[0].state == "striking")
    player.hold(9, lambda: player.frame.draughts[0].state == "idle")
    player.hold(9, "gust_warning", steer=1)
    return player


def test_a_gust_gives_warning_and_cannot_be_flown_against():
    player = in_gusts(0.0)
    assert player.hold(3, lambda: player.frame.draughts[0].strength > 0.2) > 1
    player.hold(0.8, steer=1)
    assert player.velocity[0] < -0.25


def test_a_spike_holds_on_through_a_gust():
    player = in_gusts(1.0)
    for region in (1, 2, 4, 5):
        player.hold(1, "grip", spikes=[region])
        player.hold(0.6, spikes=[region])
        held = player.place
        player.hold(5, lambda: player.frame.draughts[0].state == "idle", steer=1, spikes=[region])
        assert player.place == pytest.approx(held, abs=0.4)
        player.hold(0.2, steer=1, spikes=[region])  # In calm air, steering lets go.
        assert player.frame.grip is None
        player.hold(0.4, inflate=1 if region == 1 else -1)
        player.hold(2, "gust_warning")


def test_a_crack_that_leads_upward_lifts_a_deflated_balloon():
    left = [(BOTTOM, LEFT), (28, LEFT), (28, 37), (25, 39.05), (19, 39.05), (19, LEFT), (TOP, LEFT)]
    right = [(TOP, RIGHT), (19, RIGHT), (19, 40.95), (25, 40.95), (28, 43), (28, RIGHT), (BOTTOM, RIGHT)]
    squeeze = Asset(Kind.SQUEEZE, (22, 40), (22, 39), UP, radius=0.95, path=((28, 40), (17, 40)))
    player = Player(arena((30, 40), [squeeze], left + right))
    player.hold(2, inflate=1)
    assert player.place[0] > 22
    player.hold(2, inflate=-1)
    assert player.place[0] < 19
