"""Lays out the cave's screens, and says what each one's menu offers."""

import math
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING

from balloon_app.cave_game.draw.actors import main_colour
from balloon_app.cave_game.journey import Journey, Way, fresh_seed
from balloon_app.cave_game.progress import chapter_name
from balloon_app.cave_game.rules.campaign import CAMPAIGN
from balloon_app.cave_game.rules.frame import Phase
from balloon_app.cave_game.screens import hud, style
from balloon_app.cave_game.screens.explored_map import ExploredMap
from balloon_app.cave_game.screens.menu import ROW, Choice, Menu
from balloon_app.cave_game.steering import key_labels, pad_labels
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect
from balloon_app.ui.theme import MARGIN

if TYPE_CHECKING:
    from balloon_app.cave_game.mode import CaveMode

ENDING_WAIT = 4.0  # s of sky before the ending's menu
RESULTS_WAIT = 0.4  # s in which the results ignore keys that were meant for flying
_MENU_WIDTH = 330.0  # points
_CONTROLS = (
    ("steer", "Steer"),
    ("up", "Swell and rise; uses gas"),
    ("down", "Shrink, sink and squeeze"),
    ("bump", "Bump: shove off, or cushion"),
    ("spike", "Spike: burst, knock or grip"),
    ("give_up", "Back to the checkpoint"),
    ("pause", "Pause and map"),
)


class Screen(StrEnum):
    TITLE = "title"
    CAVES = "caves"  # the campaign's levels, to choose from
    PLAY = "play"
    RESULTS = "results"
    ENDING = "ending"


class Screens:
    def __init__(self, game: "CaveMode") -> None:
        self._game, self._services = game, game.services
        self._menu = Menu(game.hearing.click)
        self._chart = ExploredMap()
        self._colour = theme.ACCENT

    # What can be chosen

    def act(self, name: str) -> None:
        game, services = self._game, self._services
        if services.popup in ("help", "settings"):
            if name == "cancel" or (name == "confirm" and services.popup == "help"):
                services.toggle_popup("menu" if game.screen == Screen.PLAY else "")
        elif name == "cancel":
            if game.screen == Screen.CAVES:
                game.show(Screen.TITLE)
            services.toggle_popup("")
        elif (choices := self._choices()) and (
            game.screen != Screen.RESULTS or game.screen_time > RESULTS_WAIT
        ):
            self._menu.act(name, choices)

    def _choices(self) -> list[Choice]:
        game, services = self._game, self._services
        journey, progress = game.stage.journey, game.progress
        self._menu.open("" if game.screen == Screen.PLAY and not game.paused else game.screen)
        again = Choice(
            "Fly it again" if game.screen == Screen.RESULTS else "Start again", partial(game.play, journey)
        )
        share = [Choice("Copy the seed", self._share, str(journey.seed))] if journey.command else []
        controls = Choice("Controls", partial(services.toggle_popup, "help"))
        settings = Choice("Settings", partial(services.toggle_popup, "settings"))
        title, toy = Choice("Title screen", game.go_to_title), Choice("Back to the toy", game.leave)
        record = f"best {progress.deepest}" if progress.deepest else ""
        endless = Choice("Endless", lambda: game.play(Journey(Way.ENDLESS, 0, fresh_seed())), record)
        match game.screen:
            case Screen.TITLE:
                step = progress.cleared if progress.cleared < len(CAMPAIGN) else 0
                start = partial(game.play, Journey(Way.CAMPAIGN, step))
                return [
                    Choice("Continue", start, CAMPAIGN[step].title) if step else Choice("Play", start),
                    Choice("Choose a cave", partial(game.show, Screen.CAVES)),
                    endless,
                    Choice("Random cave", lambda: game.play(Journey(Way.SINGLE, 0, fresh_seed()))),
                    controls,
                    settings,
                    toy,
                ]
            case Screen.CAVES:
                return [
                    *map(self._chapter, range(len(CAMPAIGN))),
                    Choice("Back", partial(game.show, Screen.TITLE)),
                ]
            case Screen.PLAY if game.paused:
                resume = Choice("Resume", partial(services.toggle_popup, ""))
                return [resume, again, *share, controls, settings, title, toy]
            case Screen.RESULTS:
                onward = Choice("Next cave" if journey.following else "Into the open", game.go_on)
                return [onward, again, *share, title]
            case Screen.ENDING if game.screen_time > ENDING_WAIT:
                return [endless, title, toy]
        return []

    def _chapter(self, step: int) -> Choice:
        game = self._game
        best = game.progress.best.get(chapter_name(step))
        play = partial(game.play, Journey(Way.CAMPAIGN, step)) if step <= game.progress.cleared else None
        return Choice(CAMPAIGN[step].title, play, style.clock(best.seconds) if best else "")

    def _share(self) -> None:
        command = self._game.stage.journey.command
        self._services.desktop.copy(command)
        self._services.toasts.announce(f"Copied: {command}")

    # Drawing

    def draw(self, ui: Canvas) -> None:
        game, services = self._game, self._services
        if game.frame.balloon:
            self._colour = theme.packed(main_colour(game.frame.balloon))
        services.toasts.clearance = 90 if game.screen == Screen.PLAY else MARGIN
        choices = self._choices()
        if (game.destination or game.iris < 0.5) and not game.on_title:
            if game.destination:
                style.loading_sign(ui, ui.window.center, 44, theme.faded(self._colour, 1 - 3 * game.iris))
        elif services.popup == "settings":
            pass  # The shell draws that sheet.
        elif services.popup == "help":
            self._controls(ui)
        elif game.on_title:
            self._title(ui, choices)
        elif game.screen == Screen.RESULTS:
            self._results(ui, choices)
        elif game.screen == Screen.ENDING:
            self._ending(ui, choices)
        elif game.paused:
            self._pause(ui, choices)
        else:
            self._flying(ui)

    def _title(self, ui: Canvas, choices: list[Choice]) -> None:
        left, size = max(MARGIN, 0.06 * ui.window.w), min(96.0, (ui.window.h - ROW * len(choices)) / 2.7)
        top = (ui.window.h - ROW * len(choices) - 1.95 * size) / 2
        for line, (word, colour) in enumerate((("Cave", style.PALE), ("Escape", style.GOLD))):
            x = left + 16
            for index, letter in enumerate(word):
                bob = 0.025 * size * math.sin(1.7 * ui.time - 0.7 * index - 2 * line)
                x += style.headline(ui, letter, (x, top + (0.3 + 0.8 * line) * size + bob), size, colour, 0)
        self._menu.draw(ui, left, top + 1.95 * size, _MENU_WIDTH, choices)

    def _flying(self, ui: Canvas) -> None:
        game, services, frame = self._game, self._services, self._game.frame
        button = Rect(MARGIN, MARGIN, hud.BAR, hud.BAR)
        with ui.panel("pause", button, None):
            press = ui.press("pause", button)
            style.pill(ui, button, theme.mixed(style.GLASS, theme.INK, press.glow))
            for side in (-4.5, 4.5):
                ui.rect(Rect.around((button.center[0] + side, button.center[1]), 4.5, 15), style.PALE, 2)
            if press.clicked:
                services.toggle_popup("menu")
        hud.gas(ui, button.right + 8, frame)
        hud.timer(ui, frame)
        corner = Rect(ui.window.w - MARGIN - 180, MARGIN, 180, 160)
        self._chart.draw(ui, corner, game.stage.flight.level, frame, self._colour, (1, 0))
        hud.regions(ui, frame, self._colour, None if game.steering.on_pad else services.keymap)
        hud.announcements(ui, game.stage.journey, frame, game.screen_time)
        if (lesson := frame.prompt) and frame.phase != Phase.ESCAPED and not game.stage.pilot:
            labels = (game.steering.labels(name, services.keymap, lesson.region) for name in lesson.controls)
            hud.prompt(ui, lesson, [key for keys in labels for key in keys])
        status = "Recording" if services.capture.recording else "Autopilot" if game.stage.pilot else ""
        style.headline(ui, status, (MARGIN + 6, ui.window.h - MARGIN - 12), 19, style.DIM, 0)

    def _pause(self, ui: Canvas, choices: list[Choice]) -> None:
        game, window = self._game, ui.window
        side = min(window.w - _MENU_WIDTH - 90, window.h - 80, 480)
        width = _MENU_WIDTH + (side + 40) * (side > 150)
        left, top = (window.w - width) / 2, (window.h - ROW * len(choices) - 96) / 2
        style.headline(ui, game.stage.journey.chapter.title, (left + 18, top + 22), 42, align=0)
        caption = f"{game.stage.journey.caption}  ·  {style.clock(game.frame.seconds)}"
        ui.text(caption, (left + 20, top + 60), style.DIM, 18)
        if side > 150:
            room = Rect(left + width - side, (window.h - side) / 2, side, side)
            self._chart.draw(ui, room, game.stage.flight.level, game.frame, self._colour, (0.5, 0.5))
        self._menu.draw(ui, left, top + 96, _MENU_WIDTH, choices)

    def _results(self, ui: Canvas, choices: list[Choice]) -> None:
        game, flight = self._game, self._game.stage.flight
        left = max(MARGIN, 0.06 * ui.window.w) - 400 * math.exp(-9 * game.screen_time)
        x, top = left + 18, (ui.window.h - 230 - ROW * len(choices)) / 2
        ui.text(game.stage.journey.chapter.title, (x + 2, top + 10), style.DIM, 21)
        style.headline(ui, "Escaped!", (x, top + 58), 80, style.GOLD, 0)
        style.headline(
            ui, style.clock(flight.seconds * min(game.screen_time / 0.8, 1)), (x, top + 132), 54, align=0
        )
        best, verdict, colour = game.earlier_best, style.count(flight.pops, "pop").capitalize(), style.DIM
        if best and not game.stage.pilot and round(flight.seconds, 2) < best.seconds:
            verdict, colour = f"{verdict}  ·  a new best, by {best.seconds - flight.seconds:.1f} s", style.GAS
        elif best:
            verdict += f"  ·  best {style.clock(best.seconds)}"
        ui.text(verdict, (x + 2, top + 178), colour, 21)
        self._menu.draw(ui, left, top + 230, _MENU_WIDTH, choices)
        if game.loading:
            style.loading_sign(ui, (left + _MENU_WIDTH + 36, top + 230 + ROW / 2), 19, self._colour)

    def _ending(self, ui: Canvas, choices: list[Choice]) -> None:
        game = self._game
        x, y = min(0.72 * ui.window.w, ui.window.w - MARGIN - _MENU_WIDTH / 2 - 12), 0.24 * ui.window.h
        style.headline(ui, "Open sky", (x, y), 78, theme.faded(style.PALE, game.screen_time - 1.5))
        times = [game.progress.best.get(chapter_name(step)) for step in range(len(CAMPAIGN))]
        total = (
            f"\nBest times: {style.clock(sum(t.seconds for t in times if t))} in all." if all(times) else ""
        )
        words = theme.faded(theme.INK, game.screen_time - 2.5)
        ui.text(f"Every cave is behind you.{total}", (x, y + 70), words, 22, 0.5, True, _MENU_WIDTH + 60)
        if choices:
            top = ui.window.h - 3 * MARGIN - ROW * len(choices)
            ui.rect(
                Rect(x - _MENU_WIDTH / 2, top, _MENU_WIDTH, ROW * len(choices)).inset(-12), style.GLASS, 28
            )
            self._menu.draw(ui, x - _MENU_WIDTH / 2, top, _MENU_WIDTH, choices)

    def _controls(self, ui: Canvas) -> None:
        keymap = self._services.keymap
        box = Rect.around(ui.window.center, min(660, ui.window.w - 2 * MARGIN), 150 + 36 * len(_CONTROLS))
        with ui.panel("cave controls", box, None):
            ui.rect(box, style.DEEP, 28)
            column = widgets.Column(box.inset(26))
            top = column.row(36, 14)
            style.headline(ui, "Controls", (top.x, top.center[1]), 34, style.GOLD, 0)
            if widgets.button(ui, "Done", Rect(top.right - 76, top.y + 2, 76, 32)):
                self.act("cancel")
            for control, meaning in _CONTROLS:
                row = column.row(36)
                y = row.center[1]
                ui.text(meaning, (row.x, y), style.PALE, 18)
                style.keycaps(ui, key_labels(control, keymap), (row.x + 232, y))
                if row.w > 590:
                    ui.text(" + ".join(pad_labels(control)), (row.right, y), style.DIM, 17, 1)
            note = "Hold a region's key to keep its bump or spike up. The toy's help changes the keys."
            ui.text(note, (top.x, column.y + 26), style.DIM, 16, wrap=top.w)
