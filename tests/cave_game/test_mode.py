"""The cave game through the shell, off screen. Levels are made small, so that they are soon flown."""

import gc
import shutil
import threading
import time
import weakref
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from balloon_app.audio.soundtrack import Soundtrack
from balloon_app.cave import generate_level
from balloon_app.cave_game import prepared_level as stages
from balloon_app.cave_game.draw.renderer import CAVE_BUDGETS, on_screen
from balloon_app.cave_game.entry import enter_cave
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.mode import CaveMode
from balloon_app.cave_game.prepared_level import prepare_stage
from balloon_app.cave_game.progress import FILE_NAME, read_progress
from balloon_app.cave_game.rules.autopilot.pilot import Autopilot
from balloon_app.cave_game.rules.campaign import CAMPAIGN, Chapter
from balloon_app.cave_game.screens.status import Screen
from balloon_app.render.quality import Quality
from balloon_app.scene.colours import COLOURS
from balloon_app.scene.decor.decoration import Decoration, Footprint, Stamp, Sticker
from balloon_app.scene.definition import BalloonDef
from balloon_app.scene.looks import LOOKS
from balloon_app.shell.launch import Launch
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.toy.mode import ToyMode
from balloon_app.toy.rules.command import SetColour
from balloon_app.toy.rules.toy import Toy
from balloon_app.ui.inputs import Button, Click, Drop, Focus, Key, Move, PadState, Wheel

SIZE, DENSITY = (200, 150), 0.5  # px, and px to a point
FIRST = Journey(GameMode.CAMPAIGN)


class Player:
    def __init__(self, ctx, folder):
        self.services = Services(ctx, NoDesktop(), Settings(folder), Launch(quality="low"))
        self.target = ctx.simple_framebuffer(SIZE)

    def start(self, journey=FIRST, piloted=False, on_title=False):
        stage = prepare_stage(journey, BalloonDef(), piloted or on_title)
        self.shell = Shell(
            self.services, CaveMode(self.services, BalloonDef(), stage, lambda: None, on_title)
        )
        self.wait(0.6)
        return self.game

    @property
    def game(self):
        return self.shell.mode

    @property
    def said(self):
        return " ".join(toast.text for toast in self.services.toasts.showing)

    def frame(self, *events):
        self.shell.frame(events, 1 / 60, self.target, SIZE, DENSITY)

    def wait(self, seconds):
        for _ in range(round(10 * seconds)):
            self.game.update(0.1, SIZE)

    def until(self, condition):
        deadline = time.monotonic() + 300  # s, for cold kernels
        while not condition():
            assert time.monotonic() < deadline
            self.wait(0.1) if isinstance(self.game, CaveMode) else self.frame()
            time.sleep(0.005 * getattr(self.game, "loading", 0))

    def arrive(self):
        self.until(lambda: not self.game.destination and self.game.iris == 1)

    def press(self, *keys):
        for key in keys:
            self.frame(Key(key, True), Key(key, False))

    def push(self, *buttons):
        for button in buttons:
            for held in ({button}, ()):
                self.services.pad = PadState(frozenset(held))
                self.frame()

    def click(self, name):
        self.frame()
        at = self.shell.ui.spots[name]
        for event in (Move(at), Click(at, Button.LEFT, True), Click(at, Button.LEFT, False)):
            self.frame(event)
        self.frame()

    def fly_out(self):
        """With the autopilot's hands on the player's controls."""
        self.game.steering.command = Autopilot(self.game.stage.flight).command
        self.until(lambda: self.game.screen == Screen.RESULTS)
        del self.game.steering.command
        self.wait(0.5)
        self.services.jobs.collect(patiently=True)


@cache
def short_level(seed, sample):
    level = generate_level(seed, (32, 32), sample, difficulty=0)
    return replace(level, start=tuple(np.rint(level.route[-10]).astype(int).tolist()))


@pytest.fixture
def player(ctx, config, monkeypatch):
    monkeypatch.setattr(Chapter, "generate", lambda self: short_level(self.seed, self.sample))
    monkeypatch.setitem(CAVE_BUDGETS, Quality.LOW, replace(CAVE_BUDGETS[Quality.LOW], stone_texels=64))
    player = Player(ctx, config)
    yield player
    player.shell.close()


def test_from_the_title_through_a_level_to_the_next_and_the_time_is_kept(player, config):
    game = player.start(on_title=True)
    player.wait(1)
    assert game.frame.seconds > 0, "the autopilot flies behind the title"
    player.press("Enter")
    player.arrive()
    assert (game.title, game.frame.seconds) == (f"Balloon: {CAMPAIGN[0].title}", 0)
    assert game.frame.prompt
    player.frame()

    player.fly_out()
    saved = read_progress(config / FILE_NAME)
    assert saved.cleared == 1
    assert saved.best["campaign 1"].seconds == pytest.approx(game.frame.seconds, abs=0.01)
    assert "no_pops" in saved.medals["campaign 1"] and player.services.medals == saved.medal_count > 0
    player.wait(2)
    player.frame()
    player.click("Fly it again")
    player.arrive()
    assert game.stage.flight.rival == saved.ghosts["campaign 1"]
    player.frame()
    player.fly_out()
    player.press("Space")
    player.arrive()
    assert game.stage.journey == replace(FIRST, step=1)

    player.press("Escape")
    player.click("Title screen")
    player.arrive()
    player.click("Choose a cave")
    player.click(CAMPAIGN[2].title)
    assert not game.destination, "it is locked"
    player.press("Escape")
    assert "Continue" in player.shell.ui.spots


def test_the_title_s_menu_works_while_the_level_behind_it_changes(player):
    game = player.start(on_title=True)
    first = game.stage
    player.until(lambda: game.destination)
    player.press("Down", "Enter")
    player.arrive()
    assert game.stage is not first and game.stage.pilot and game.screen == Screen.CAVES


def test_the_last_level_ends_under_the_sky(player):
    game = player.start(replace(FIRST, step=len(CAMPAIGN) - 1))
    player.fly_out()
    player.press("Enter")
    player.arrive()
    player.wait(5)
    player.frame()
    assert game.screen == Screen.ENDING
    assert np.frombuffer(player.target.read(), np.uint8).mean() > 110
    player.press("Enter")
    player.arrive()
    assert game.stage.journey.way == GameMode.ENDLESS


def test_the_autopilot_goes_on_by_itself_and_sets_no_records(player, config):
    game = player.start(Journey(GameMode.ENDLESS, 0, 5), piloted=True)
    player.until(lambda: game.stage.journey.step == 1)
    player.services.jobs.collect(patiently=True)
    assert game.stage.pilot and not (config / FILE_NAME).exists()


def test_pausing_and_losing_focus_stop_the_clock_and_the_seed_can_be_copied(player):
    game = player.start(Journey(GameMode.SINGLE, 0, 41))
    player.frame(Key("Right", True))
    player.wait(0.3)
    player.frame(Focus(gained=False))
    stopped = game.frame
    player.wait(1)
    assert game.paused and game.frame.seconds == stopped.seconds > 0
    player.press("Down", "Down", "Enter", "H", "Enter", "Escape")
    assert player.services.desktop.clipboard == "balloon cave --seed 41"
    assert not game.paused and not any(vars(game.steering.command()).values())


def test_a_gamepad_reaches_everything(player):
    game = player.start(on_title=True)
    player.push("down", "down", "down", "a")
    player.arrive()
    assert game.stage.journey.way == GameMode.ENDLESS and not player.services.pad_as_pointer
    player.services.pad = PadState(frozenset({"rt", "rb"}), right=(1, 0))
    player.wait(0.4)
    assert game.frame.balloon.inflation > 1.05 and game.frame.regions[0][1] > 0.5
    player.push("y")
    assert game.frame.pops == 1
    player.push("start", "up", "up", "up", "a")
    assert player.services.popup == "settings" and player.services.pad_as_pointer
    player.push("b", "b")
    assert not game.paused and not player.services.pad_as_pointer


def test_from_the_title_through_a_puzzle_room_with_the_keys_and_it_is_kept(player, config):
    config.mkdir()
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "cave-progress-v2.json", config / FILE_NAME)
    before, game = read_progress(config / FILE_NAME), player.start(on_title=True)
    player.click("Puzzle rooms")
    player.press("Right", "Down", "Left", "Up", "Enter")
    player.arrive()
    player.press("Right")
    assert game.title == "Balloon: First Steps" and "Nothing steers" in player.said
    while game.screen != Screen.RESULTS:
        assert game.frame.seconds < 15
        player.press("Z")
        player.wait(0.6)
    player.services.jobs.collect(patiently=True)
    saved = read_progress(config / FILE_NAME)
    assert saved.best.pop("room first-steps").seconds == pytest.approx(game.frame.seconds, abs=0.01)
    assert saved == before
    player.wait(1)
    player.click("Play it again")
    assert (game.screen, game.frame.seconds, game.iris) == (Screen.PLAY, 0, 1), "at once"
    player.press("Escape")
    player.click("Puzzle rooms")
    player.arrive()
    player.press("Enter")
    player.arrive()
    assert game.title == "Balloon: The Leap", "the first that is unsolved was lit"


def test_the_mouse_and_the_pad_play_a_puzzle_room(player):
    game = player.start(Journey(GameMode.PUZZLE, 3))
    player.frame()
    x, y = on_screen(game.frame, game.frame.position, SIZE)
    for at, device in (((0, 0), "KEYS"), ((x, y + 20), "MOUSE")):
        player.frame(Move(at))
        assert game.status.device.name == device, "its buttons are explained before the first click"
    for at in ((x - 20, y), (x + 20, y)):
        player.frame(Move(at), Click(at, Button.LEFT, True))
        player.wait(0.8)
        player.frame(Click(at, Button.LEFT, False))
    player.wait(1.5)
    assert game.puzzle.attempt.doors[0].open
    player.frame(Wheel(-1))
    player.wait(0.1)
    assert game.status.puzzle.size == "limp"
    player.push("x")
    player.wait(0.5)
    assert game.status.puzzle.control == "waiting" and not game.puzzle.attempt.doors[0].open
    player.push("y")
    player.services.pad = PadState(frozenset({"lb"}), (-1, 0), (1, 0))
    player.wait(2)
    assert game.puzzle.attempt.doors[0].open
    player.services.pad = PadState()
    player.click("Hint")
    assert game.status.puzzle.control == "hint"
    player.press("H", "Enter", "Escape")


@pytest.mark.parametrize("size", [(200, 150), (150, 200), (400, 120)])
def test_all_of_a_room_is_in_view_whatever_the_window_s_shape(player, size):
    game = player.start(Journey(GameMode.PUZZLE, 10))
    game.update(0, size)
    room = game.puzzle.room
    for place in map(room.place, ((0, 0), room.view)):
        x, y = on_screen(game.frame, (place.real, place.imag, 0), size)
        assert -0.01 <= x <= size[0] + 0.01 and 0 < y < size[1]


def test_frames_go_on_while_a_level_is_made_and_quitting_does_not_wait_for_it(player, monkeypatch):
    game, gate, threads = player.start(), threading.Event(), []
    monkeypatch.setattr(
        stages, "prepare", lambda *_: (threads.append(threading.current_thread()), gate.wait())
    )
    game.go_on()
    player.wait(1)
    pictures = set()
    for _ in range(3):
        player.frame()
        pictures.add(player.target.read())
    assert len(pictures) == 3, "the loading sign moves"
    assert game.loading and game.iris == 0
    player.until(lambda: threads)
    player.frame(Key("Q", True, ctrl=True))
    game.release()
    assert player.services.desktop.closed and threads[0].is_alive() and threads[0].daemon
    gate.set()


def test_a_level_that_cannot_be_made_is_reported_and_can_be_tried_again(player, monkeypatch, tmp_path):
    game = player.start()
    stage = game.stage
    player.frame(Drop(tmp_path / "missing.png"))
    player.arrive()
    assert "missing.png does not exist" in player.said
    with monkeypatch.context() as broken:
        broken.setattr(Chapter, "generate", lambda self: 1 / 0)
        game.go_on()
        player.arrive()
    assert f"Cannot make {CAMPAIGN[1].title}: ZeroDivisionError" in player.said and game.stage is stage
    game.go_on()
    player.arrive()
    assert game.stage.journey.step == 1


def test_a_newer_progress_file_is_named_and_survives_a_win(player, config):
    config.mkdir()
    (config / FILE_NAME).write_text(newer := '{"format": "balloon-cave-progress", "version": 9}')
    game = player.start()
    assert "newer Balloon" in player.said
    player.fly_out()
    assert game.progress.cleared == 1 and (config / FILE_NAME).read_text() == newer


def test_one_click_from_the_toy_and_one_back_with_the_same_balloon_and_room(player):
    toy = Toy("balloon", LOOKS["foil"])
    sound = player.services.speakers.live = Soundtrack(live=False)
    player.shell = Shell(player.services, ToyMode(player.services, toy, cave=enter_cave))
    player.game.perform(SetColour(COLOURS["teal"]))
    star = Stamp(Sticker("star"), Footprint((0, 0, 1), (0.3, 0, 0), (0, 0.3, 0)))
    toy.room.selected.decoration = Decoration(marks=(star,))
    player.click("cave")
    player.until(lambda: isinstance(player.game, CaveMode) and player.game.iris == 1)
    assert player.game.frame.balloon.decoration.marks == (star,)
    assert (player.game.frame.balloon.look, player.game.frame.balloon.colour) == (
        LOOKS["foil"],
        COLOURS["teal"],
    )
    assert (sound._scene, sound._space) == ("cave-coral", "cave") and sound._emitters
    player.click("Back to the toy")
    player.frame()
    assert player.game.toy is toy and player.services.pad_as_pointer
    assert (sound._scene, sound._space, sound._emitters) == ("balloon", "room", [])


def test_trips_from_the_toy_and_back_do_not_pile_up_levels(player, monkeypatch):
    """With no collection but the game's own: in the window they are rare."""
    monkeypatch.setattr(ToyMode, "draw", lambda *_: None)  # Its room is dear to paint, and holds no level.
    player.shell = Shell(player.services, ToyMode(player.services, Toy(subdivisions=3), cave=enter_cave))
    flights = []
    gc.disable()
    try:
        for _ in range(3):
            player.click("cave")
            player.until(lambda: isinstance(player.game, CaveMode) and player.game.iris == 1)
            flights.append(weakref.ref(player.game.stage.flight))
            player.click("Back to the toy")
    finally:
        gc.enable()
    assert isinstance(player.game, ToyMode) and [flight() for flight in flights[:-1]] == [None, None]
