"""Each trial is shut to plain flying, and opens to its own move, made with whole keys as a person would."""

import numpy as np
import pytest
from support.cave_arena import Player, set_in_a_tunnel

from balloon_app.cave.level import TrialKind
from balloon_app.cave_game.rules.autopilot.pilot import fly
from balloon_app.mesh.shapes import load_shape
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.form import Form


def before(kind, heading=(0, 1), **options):
    return Player(set_in_a_tunnel(kind, heading), **options)


@pytest.mark.parametrize("kind", TrialKind)
def test_plain_flying_does_not_pass_and_a_prompt_says_what_will(kind):
    player = before(kind)
    player.hold(3, steer=1)
    assert player.place[1] < 41 and player.frame.prompt.subject


@pytest.mark.parametrize("kind", [kind for kind in TrialKind if kind not in ("web", "squeeze")])
def test_a_dash_is_no_way_past(kind):
    player = before(kind)
    for _ in range(2):
        player.hold(0.5, steer=1, dash=True)
        player.hold(0.4, steer=1)
    assert player.place[1] < 41


def test_a_squeeze_is_counted_once_it_is_behind():
    player = before("squeeze")
    player.hold(1.2, steer=1)
    assert player.flight.squeezes == 0
    player.hold(2, "squeezed", steer=1, inflate=-1)
    assert player.flight.squeezes == 1 and player.place[1] > 41


def test_a_geyser_builds_pressure_only_while_it_is_plugged():
    player = before("geyser")
    player.hold(2, steer=1)
    assert player.frame.trials[0].strain == 0
    player.hold(0.5, inflate=1)
    assert 0.1 < player.frame.trials[0].strain < 1
    player.hold(0.7)
    assert player.frame.trials[0].strain == 0
    player.hold(2, "geyser_blast", inflate=1)
    player.hold(0.25, inflate=1)
    assert player.velocity[0] > 2 and player.place[1] > 43


@pytest.mark.parametrize("model", [None, "dog"])
def test_a_gate_rises_only_when_the_balloon_swells_under_its_shelf(model):
    player = before("gate", outfit=BalloonDef(form=Form(model=model and load_shape(model))))
    player.hold(0.3, steer=1)
    player.hold(2, steer=1, inflate=-1)
    assert player.frame.trials[0].strain < 0.02
    assert player.hold(3, "gate_open", inflate=1) > 0.3
    player.hold(1.5, steer=1)
    assert player.place[1] > 43


def test_a_bump_off_the_drum_crosses_a_headwind():
    player = before("headwind")
    player.hold(1, steer=1)
    player.hold(2)
    player.hold(0.6, "shove", bump=True)
    player.hold(0.25)  # a slow reaction
    player.hold(1.5, steer=1)
    assert player.place[1] > 44


def test_the_lantern_hangs_on_the_string_weighs_the_balloon_down_and_goes_home_after_a_pop():
    player = before("bramble")
    player.hold(2, "lantern_taken", steer=-1)
    player.hold(0.8)
    assert player.velocity[1] < -0.05
    player.hold(0.5, inflate=0.8)
    balloon, (lantern,) = player.frame.balloon, player.frame.lanterns
    assert np.linalg.norm(lantern.center - balloon.positions[balloon.neck]) < 0.23
    assert lantern.carried and lantern.center[1] < balloon.center[1] - 0.2
    player.hold(2.5, give_up=True)
    assert player.frame.lanterns[0].waiting
    player.hold(2, "lantern_taken", steer=-1)
    player.hold(5, lambda: player.place[1] > 43, steer=1, inflate=0.3)
    assert player.place[1] > 43


def test_a_web_throws_back_what_flies_into_it_and_tears_under_a_dash():
    player, speeds = before("web"), []
    player.hold(2, lambda: speeds.append(player.velocity[0]), steer=1)
    assert min(speeds) < -0.1
    player.hold(1, "web_tear", steer=1, dash=True)
    player.hold(0.6, steer=1)
    assert player.place[1] > 42


@pytest.mark.parametrize(
    ("kind", "heading"), [("geyser", (1, 1)), ("gate", (0, -1)), ("headwind", (-1, 0)), ("web", (-1, -1))]
)
def test_the_autopilot_passes_each_whichever_way_it_faces(kind, heading):
    assert fly(set_in_a_tunnel(kind, heading), limit=15).escaped
