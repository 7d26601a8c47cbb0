import math

import pytest

from balloon_app.cave_game.rules.command import FlightCommand
from balloon_app.cave_game.steering import SHORTEST_SHAPE, Steering, control_labels
from balloon_app.shell.input.keys import Chord, Keymap
from balloon_app.ui.inputs import Button, Intent, PadState


@pytest.fixture
def steering():
    return Steering(PadState())


def test_held_keys_act_on_every_tick_and_opposites_cancel(steering):
    for act in (Intent("left"), Intent("inflate"), Intent("region_2"), Intent("region_5", shift=True)):
        steering.act(act)
    assert {steering.command() for _ in range(40)} == {FlightCommand(-1, 1, frozenset({1}), frozenset({4}))}
    steering.act(Intent("right"))
    assert steering.command().steer == 0
    steering.let_go()
    assert steering.command() == FlightCommand()


def test_a_tap_between_two_ticks_counts(steering):
    for name in ("right", "reset", "region_1"):
        steering.act(Intent(name))
        steering.act(Intent(name, down=False))
    commands = [steering.command() for _ in range(30)]
    assert commands[0] == FlightCommand(steer=1, bumps=frozenset({0}), give_up=True)
    assert commands[1] == FlightCommand(bumps=frozenset({0}))
    assert sum(bool(command.bumps) for command in commands) == SHORTEST_SHAPE


@pytest.mark.parametrize("region", range(6))
def test_the_right_stick_points_at_a_region(steering, region):
    stick = (math.cos(math.radians(60 * region + 20)), -math.sin(math.radians(60 * region + 20)))
    steering.take_pad(PadState(right=stick))
    assert steering.command() == FlightCommand(bumps=frozenset({region}))
    steering.take_pad(PadState(frozenset({"rb"}), right=stick))
    assert steering.command() == FlightCommand(spikes=frozenset({region}))


@pytest.mark.parametrize(
    ("name", "key", "button", "pad"),
    [
        ("spike", "plain", Button.LEFT, "a"),
        ("bump", "bump", Button.RIGHT, "b"),
        ("dash", "let_go", Button.MIDDLE, "x"),
    ],
)
def test_one_button_on_each_device_and_only_the_mouse_aims(steering, name, key, button, pad):
    steering.pointer = 3 + 4j
    steering.click(button, True)
    assert steering.command() == FlightCommand(**{name: True}, aim=3 + 4j)
    steering.let_go()
    steering.act(Intent(key))
    assert steering.command() == FlightCommand(**{name: True})
    steering.let_go()
    steering.take_pad(PadState(frozenset({pad})))
    assert steering.command() == FlightCommand(**{name: True})


def test_the_left_stick_is_analogue_and_ignores_drift(steering):
    steering.take_pad(PadState(left=(0.1, -0.15)))
    assert steering.command() == FlightCommand()
    steering.take_pad(PadState(left=(-0.55, -1)))
    command = steering.command()
    assert (command.steer, command.inflate) == pytest.approx((-0.5, 1))


def test_a_button_that_was_already_down_is_not_a_press():
    held = PadState(frozenset({"a"}))
    steering = Steering(held)
    assert [steering.take_pad(pad) for pad in (held, PadState(), held)] == [[], [], ["confirm"]]


def test_prompts_name_the_keys_as_bound_or_the_pad_once_it_is_used(steering):
    keymap = Keymap({"left": [Chord.parse("J")]}, {})
    assert control_labels("steer", keymap, steering.on_pad) == ("J", "Right")
    assert control_labels("spike", keymap, steering.on_pad) == ("S",)
    steering.take_pad(PadState(left=(1, 0)))
    assert control_labels("steer", keymap, steering.on_pad) == ("Left stick",)


@pytest.mark.parametrize("stuck", [{"lt", "rt"}, {"lt"}, {"rt"}])
@pytest.mark.parametrize(("key", "inflate"), [("inflate", 1), ("deflate", -1)])
def test_triggers_that_read_as_held_neither_cancel_the_keys_nor_take_over_the_prompts(stuck, key, inflate):
    pad = PadState(frozenset(stuck))
    steering = Steering(pad)
    steering.act(Intent(key))
    steering.take_pad(pad)
    assert steering.command().inflate == inflate and not steering.on_pad
