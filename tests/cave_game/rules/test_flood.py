"""The water against hydrostatics, and the chase that ends the campaign."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.cave_arena import BOTTOM, LEFT, RIGHT, TOP, Player, arena, set_in_a_tunnel

from balloon_app.base.tick import TICK
from balloon_app.cave_game.rules.autopilot.pilot import Autopilot
from balloon_app.cave_game.rules.campaign import CAMPAIGN, endless
from balloon_app.cave_game.rules.cavern import Cavern
from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.rules.flood.basins import HEAD, Basins, Water
from balloon_app.cave_game.rules.flood.buoyancy import DENSITY, GRAVITY, immersion
from balloon_app.cave_game.rules.flood.flood import BREATH_SECONDS
from balloon_app.cave_game.rules.game import NO_INPUT, Flight
from balloon_app.cave_game.rules.hero.body import for_flying
from balloon_app.cave_game.rules.hero.flyer import Flyer
from balloon_app.cave_game.rules.space import CELL, in_plane, point_at
from balloon_app.scene.definition import PLAIN

HALL = arena(route=np.array([(40.0, 4.0), (4.0, 4.0)]))  # The route's current is far from the balloon.
FLOOR = -BOTTOM * CELL
STILL = Basins(HALL, point_at(HALL.finish), FLOOR)


def water(basins, tide):
    return Water(basins, tide, np.zeros(basins.places.shape[1]))


def grown(command=NO_INPUT):
    flyer = Flyer(Cavern(HALL), for_flying(PLAIN, 0.15), point_at(HALL.start))
    for _ in range(60):
        flyer.tick(command)
    return flyer


def cap(body, surface):
    """The volume below a height, of a ball as large as the balloon."""
    radius = (body.physics.volume * 3 / 4 / math.pi) ** (1 / 3)
    under = np.clip(surface - body.center.imag + radius, 0, 2 * radius)
    return math.pi * under**2 * (radius - under / 3)


@pytest.mark.parametrize("inflate", [-1, 0, 1])
def test_the_lift_is_the_weight_of_the_water_that_it_displaces(inflate):
    body = grown(FlightCommand(inflate=inflate)).body
    whole = DENSITY * GRAVITY * body.physics.volume
    for surface in body.center.imag + body.radius * np.linspace(-1.2, 4, 27):
        lift = immersion(water(STILL, surface - FLOOR), body).lift
        assert lift == pytest.approx(1j * DENSITY * GRAVITY * cap(body, surface), abs=0.01 * whole)


def test_it_is_the_skin_that_floats_and_not_a_ball():
    """A spike that points down and to the right is buoyed up before the ball would touch."""
    body = grown(FlightCommand(spikes=frozenset({5}))).body
    surface = body.center.imag - 1.05 * body.radius
    assert cap(body, surface) == 0 < immersion(water(STILL, surface - FLOOR), body).lift.imag


@pytest.mark.parametrize("load", [0.1, 0.4, 0.8])
def test_under_a_load_it_bobs_and_settles_at_archimedes_draught(load):
    flyer = grown()
    body, heights = flyer.body, []
    surface, weight = body.center.imag - 0.2, load * DENSITY * GRAVITY * body.physics.volume
    for _ in range(150):
        now = immersion(water(STILL, surface - FLOOR), body)
        flyer.tick(NO_INPUT, borne=(now.lift + now.drag - 1j * weight) / body.physics.inertia)
        heights.append(body.center.imag)
    assert cap(body, surface) / body.physics.volume == pytest.approx(load, abs=0.015)
    assert np.ptp(heights[-30:]) < 0.002 and min(heights) < heights[-1] - 0.002


# A wall, whose top is at row 20, parts the hall. The water wells up on its left.
PARTED = arena(
    (22, 20),
    outline=[
        (TOP, LEFT),
        (TOP, RIGHT),
        (BOTTOM, RIGHT),
        (BOTTOM, 60),
        (20, 60),
        (20, 50),
        (BOTTOM, 50),
        (BOTTOM, LEFT),
    ],
)
TWO_POOLS = Basins(PARTED, point_at((22, 20)), FLOOR)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.floats(0.1, 9), st.floats(0, 2))
def test_water_finds_its_level_spills_over_a_sill_and_never_ebbs(tide, more):
    sill, air = -20 * CELL, TWO_POOLS.places[TWO_POOLS.clearance > 0]
    now, later = (water(TWO_POOLS, one).at(air) for one in (tide, tide + more))
    assert (later.depths > 0)[now.depths > 0].all()
    surfaces, pooled = now.depths + air.imag, (now.depths > 0) & (now.white == 0)
    near, far = surfaces[pooled & (air.real < 48 * CELL)], surfaces[pooled & (air.real > 66 * CELL)]
    assert np.ptp(near) < 1e-9
    if len(far):
        assert np.ptp(far) < 1e-9
        assert near[0] == pytest.approx(max(far[0], sill + HEAD), abs=0.07)
    if near[0] < sill:
        assert (now.depths[air.real > 50 * CELL] < 0).all()


def test_only_the_last_cave_floods():
    assert [one.ending for one in CAMPAIGN] == [False] * 5 + [True]
    assert not endless(5, 0).generate().floods


def in_a_shaft():
    """The lantern hangs below the start, the brambles above it, and the exit above those."""
    return Player(replace(set_in_a_tunnel("bramble", (-1, 0)), floods=True))


def depth(frame, below=0.0):
    return frame.water.at(np.array([in_plane(frame.position) - 1j * below])).depths[0]


def test_the_water_waits_for_the_lantern_and_then_carries_the_balloon_out_with_no_key_held():
    player = in_a_shaft()
    player.hold(1, steer=0.01)
    assert player.frame.water is None
    player.hold(2, "flood_breaks", inflate=-1)
    assert player.frame.water and depth(player.frame) < -1
    player.hold(4, lambda: depth(player.frame, 0.15) > 0)
    assert "flood" in player.frame.prompt.text
    depths = []
    player.hold(6, lambda: depths.append(depth(player.frame)) or player.frame.phase == "escaped")
    assert player.times("bramble_wither") and player.times("escape") and player.frame.gas == 1
    assert -0.15 < np.median(depths) < -0.05, "it rides high, but in the water"


def test_a_pop_with_the_lantern_drains_the_cave_until_it_is_taken_again():
    player = in_a_shaft()
    player.hold(2, "flood_breaks", inflate=-1)
    player.hold(2)
    player.hold(2, "appear", give_up=True)
    player.hold(1)
    assert player.frame.water is None
    player.hold(2, "flood_breaks", inflate=-1)
    assert len(player.times("flood_breaks")) == 2


class Chase:
    """The Long Climb from its last checkpoint but one, beside the lantern."""

    LEVEL = replace(CAMPAIGN[-1].generate(), start=(58, 72))

    def __init__(self):
        self.flight = Flight(self.LEVEL)
        self.pilot, self.heard = Autopilot(self.flight), []

    def until(self, name, command=None, seconds=40):
        """The autopilot flies, unless there is a command to hold. Returns the seconds that it took."""
        for tick in range(round(seconds / TICK)):
            names = [event.name for event in self.flight.tick(command or self.pilot.command())]
            self.heard += names
            if name in names:
                return tick * TICK
        pytest.fail(f"no {name} in {seconds} s")


def test_the_autopilot_finishes_the_chase_after_a_pop_and_the_water_squeezes_it_through_the_crack():
    chase = Chase()
    chase.until("gate_open")
    chase.until("checkpoint")
    chase.until("appear", FlightCommand(give_up=True))
    frame = chase.flight.frame()
    assert -2.2 < depth(frame) < -1.4, "a new balloon has a start on the water"
    chase.until("squeezed", FlightCommand(steer=-1), 8)
    assert chase.flight.frame().balloon.inflation > 0.98, "too large to pass by itself"
    chase.until("escape")
    for _ in range(180):
        chase.flight.tick()
    frame = chase.flight.frame()
    assert frame.pops == 1
    deepest = point_at((58, 14))  # One waited at the foot of the last shaft, and has kept above the water.
    assert any(abs(point_at(one) - deepest) < 0.3 for one in Chase.LEVEL.fireflies)
    assert all(abs(in_plane(one) - deepest) > 4 for one in frame.fireflies)


def test_the_gate_leaves_time_and_a_balloon_that_is_held_under_is_warned_and_then_bursts():
    chase = Chase()
    chase.until("bramble_wither")
    assert chase.until("held_under", FlightCommand(steer=-0.01)) > 7
    chase.until("held_under", FlightCommand(steer=-0.01))
    chase.heard.clear()
    chase.until("pop", FlightCommand(steer=-0.01))
    assert chase.heard.count("held_under") * TICK > 0.9 * BREATH_SECONDS
    chase.until("flood_breaks", NO_INPUT, 2)
    assert depth(chase.flight.frame()) < -1.4
