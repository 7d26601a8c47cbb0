import itertools
import math
from types import SimpleNamespace

import glfw
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balloon_app.base.vectors import Ray
from balloon_app.shell.input.gamepad import Gamepad, PadReader
from balloon_app.shell.input.wheel import WheelMeter
from balloon_app.shell.window import Window
from balloon_app.toy.command_builder import SHORTEST_PRESS, CommandBuilder
from balloon_app.toy.rules.command import SetRegion, SimpleAction
from balloon_app.ui.inputs import Button, Click, Intent, Move, PadState, Turn

SIZE = (800, 600)


def ray(at):
    return Ray((*at, 0.0), (0.0, 0.0, -1.0))


def frame(builder, ticks):
    return [builder.command(ray, left) for left in range(ticks, 0, -1)]


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 9)), max_size=8))
def test_every_instant_click_lands_where_it_was_made_whatever_the_frame_rate(clicks):
    builder, commands = CommandBuilder(), []
    for x, ticks in clicks:
        builder.press("poke", (x, 0))
        builder.release()
        builder.move((500, 500))
        commands += frame(builder, ticks)
    commands += frame(builder, 100)
    presses = [list(run) for tool, run in itertools.groupby(commands, lambda command: command.tool) if tool]
    assert [{command.pointer.origin[0] for command in run} for run in presses] == [{x} for x, _ in clicks]
    assert all(len(run) == SHORTEST_PRESS for run in presses)


def test_a_drag_is_spread_over_a_slow_frame_and_a_throw_does_not_stop_before_release():
    builder = CommandBuilder()
    builder.press("pinch", (0, 0))
    frame(builder, 10)
    builder.move((40, 0))
    builder.release()
    commands = frame(builder, 4) + frame(builder, 1)
    assert [command.pointer.origin[0] for command in commands[:4]] == [10, 20, 30, 40]
    assert [command.tool for command in commands] == ["pinch"] * 4 + [None]


def test_a_tapped_key_inflates_briefly_and_a_held_one_until_focus_goes():
    builder = CommandBuilder()
    builder.pump(1, True)
    builder.pump(1, False)
    assert sum(command.inflate for command in frame(builder, 30)) == SHORTEST_PRESS
    builder.pump(-1, True)
    assert sum(command.inflate for command in frame(builder, 30)) == -30
    builder.let_go()
    assert sum(command.inflate for command in frame(builder, 30)) == 0


def test_actions_wait_for_a_tick_and_happen_once():
    builder = CommandBuilder()
    builder.do(SetRegion(0, 0.1), SimpleAction.POP, SetRegion(1, 0.5), SetRegion(0, 0.9))
    first, second = frame(builder, 2)
    assert (first.actions, second.actions) == ((SimpleAction.POP, SetRegion(1, 0.5), SetRegion(0, 0.9)), ())


def test_a_drifting_stick_does_nothing():
    assert Gamepad().events(PadState(left=(0.1, -0.1), right=(0.15, 0)), 1, SIZE) == []


def test_the_pad_points_clicks_and_pumps():
    pad = Gamepad()
    assert pad.events(PadState(frozenset({"a", "rt"})), 0.1, SIZE) == [
        Move((400, 300)),
        Click((400, 300), Button.LEFT, True),
        Intent("inflate"),
    ]
    assert pad.events(PadState(frozenset({"a", "rt"}), left=(1, 0)), 9, SIZE) == [Move((799, 300))]
    unplugged = PadState()
    assert pad.events(unplugged, 0.1, SIZE) == [
        Click((799, 300), Button.LEFT, False),
        Intent("inflate", False),
    ]


@pytest.mark.parametrize("region", range(6))
def test_a_flick_with_a_bumper_picks_the_region_that_it_points_at_once(region):
    pad, stick = Gamepad(), (math.cos(region * math.pi / 3), -math.sin(region * math.pi / 3))
    assert [type(event) for event in pad.events(PadState(right=stick), 0.1, SIZE)] == [Turn]
    flick = PadState(frozenset({"rb"}), right=stick)
    assert pad.events(flick, 0.1, SIZE) == [Intent(f"region_{region + 1}", shift=True)]
    assert pad.events(flick, 0.1, SIZE) == pad.events(PadState(right=stick), 0.1, SIZE) == []


def test_glfw_s_buttons_and_axes_get_the_right_names(monkeypatch):
    state = glfw._GLFWgamepadstate()
    for button in (glfw.GAMEPAD_BUTTON_X, glfw.GAMEPAD_BUTTON_START, glfw.GAMEPAD_BUTTON_DPAD_LEFT):
        state.buttons[button] = glfw.PRESS
    state.axes[glfw.GAMEPAD_AXIS_LEFT_TRIGGER], state.axes[glfw.GAMEPAD_AXIS_RIGHT_TRIGGER] = -1, 0.5
    state.axes[glfw.GAMEPAD_AXIS_LEFT_Y], state.axes[glfw.GAMEPAD_AXIS_RIGHT_X] = 0.25, -1
    monkeypatch.setattr(glfw, "joystick_is_gamepad", lambda joystick: joystick == 2)
    monkeypatch.setattr(glfw, "get_gamepad_state", {2: state.unwrap()}.get)
    assert PadReader().read() == PadState(frozenset({"x", "start", "left", "rt"}), (0, 0.25), (-1, 0))


def test_a_trigger_that_the_pad_lacks_is_never_held_and_a_real_one_is_held_half_way(monkeypatch):
    reader, state = PadReader(), glfw._GLFWgamepadstate()
    monkeypatch.setattr(glfw, "joystick_is_gamepad", lambda joystick: True)
    monkeypatch.setattr(glfw, "get_gamepad_state", lambda joystick: state.unwrap())
    for axis, held in ((0, set()), (-1, set()), (0, {"rt"}), (1, {"rt"}), (-1, set())):
        state.axes[glfw.GAMEPAD_AXIS_RIGHT_TRIGGER] = axis
        assert reader.read().held == held


@pytest.mark.parametrize("rate", [60, 120])
def test_a_trackpad_s_swipe_is_a_few_notches_and_a_wheel_s_click_is_one(rate):
    meter = WheelMeter(smooth=True)
    swipe = sum(meter.notches(-30 / rate, step / rate) for step in range(rate))  # 300 points in a second
    assert swipe == pytest.approx(-5, abs=0.5)
    assert [meter.notches(1, time) for time in (5, 5.2, 5.4)] == [1, 1, 1]
    assert [WheelMeter(smooth=False).notches(offset, 0) for offset in (3, -0.5)] == [3, -0.5]


@pytest.mark.parametrize(("left", "wanted"), [(100, "near"), (1700, "far"), (1300, "near")])
def test_fullscreen_fills_the_monitor_that_the_window_is_on_and_comes_back(monkeypatch, left, wanted):
    mode, calls = SimpleNamespace(size=(1920, 1080), refresh_rate=60), []
    for name, stand_in in {
        "get_monitors": lambda: ["near", "far"],
        "get_monitor_pos": {"near": (0, 0), "far": (1920, 0)}.get,
        "get_video_mode": lambda monitor: mode,
        "get_window_pos": lambda window: (left, 50),
        "get_window_size": lambda window: (800, 600),
        "set_window_monitor": lambda window, *place: calls.append(place[:5]),
        "swap_interval": lambda frames: None,
    }.items():
        monkeypatch.setattr(glfw, name, stand_in)
    window = SimpleNamespace(_window=None, _windowed=None)
    Window.toggle_fullscreen(window)
    Window.toggle_fullscreen(window)
    assert calls == [(wanted, 0, 0, 1920, 1080), (None, left, 50, 800, 600)]
