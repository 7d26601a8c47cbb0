"""The toy in the window: input becomes commands, ticks become frames and sound."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import moderngl

from balloon_app.render.camera import Camera
from balloon_app.scene.definition import BalloonDef
from balloon_app.shell.mode import Activity, Mode, Size
from balloon_app.shell.panels.actions import ShellAction
from balloon_app.shell.services import Services
from balloon_app.shell.sound import listener_at
from balloon_app.toy.cave_door import CaveDoor
from balloon_app.toy.command_builder import CommandBuilder
from balloon_app.toy.draw.renderer import Overlay, Renderer
from balloon_app.toy.features.cards.studio import STUDIO_SUFFIXES, Studio
from balloon_app.toy.features.drafts.label import prepare_labelled
from balloon_app.toy.features.drafts.shelf import Shelf
from balloon_app.toy.features.keepy_uppy.best_scores import ScoreKeeper
from balloon_app.toy.features.slow_motion.draw import SlowMotionRenderer
from balloon_app.toy.features.slow_motion.replay import Replay
from balloon_app.toy.file_jobs import FileJobs
from balloon_app.toy.key_meanings import action_meant, announcement, tool_meant
from balloon_app.toy.keys import SCENE_ACTIONS
from balloon_app.toy.panels.actions import (
    EnterCave,
    Export,
    ExportReadings,
    HoldPump,
    OpenFile,
    PanelAction,
    ResetView,
    SaveList,
    SetOverlay,
    ShelfAction,
    StartScene,
    StudioAction,
)
from balloon_app.toy.panels.layout import PICKERS, ToyControls, hides_play
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.play_clock import PlayClock
from balloon_app.toy.pointing import Pointing
from balloon_app.toy.rules.command import (
    Puff,
    SetColour,
    SetHelium,
    SetLook,
    SetOption,
    SetSkin,
    SetTuning,
    SimpleAction,
    need_of,
)
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.stillness import Stillness
from balloon_app.toy.text_entry import pressed, typed
from balloon_app.toy.tools import TOOLS
from balloon_app.toy.view_control import ViewControl
from balloon_app.ui.canvas import Canvas
from balloon_app.ui.inputs import Drop, Focus, Input, Intent, TextKey, Typed, Wheel


class ToyMode:
    def __init__(
        self, services: Services, toy: Toy, renderer: Renderer | None = None, cave: CaveDoor | None = None
    ) -> None:
        self.services = services
        self.renderer = renderer or Renderer(services.ctx, services.quality)
        self.camera = Camera()
        self.clock = PlayClock()
        self.desk = FileJobs(services)
        self.studio = Studio(services, toy)
        self.shelf = Shelf(services, toy, self.renderer.last_picture)
        self.overlay = Overlay()
        self.lab_open = False
        self.after_first_frame: Callable[[], object] | None = None
        self.renderer.link_ahead()
        self._slow_motion = SlowMotionRenderer(services.ctx, self.renderer)
        self._view = ViewControl(self.camera)
        self._stillness = Stillness()
        self.pointing = Pointing(self._view, services.tried)
        self._controls = ToyControls()
        self._cave = cave
        self._successor: Mode = self
        self._frames = self._plays = 0
        self._simulation_seconds = self._drawing_seconds = 0.0  # spent on the last frame
        self._after_ticks: deque[Callable[[Toy], None]] = deque()
        services.pad_as_pointer = True
        services.wants_text = lambda: self._successor is self and bool(TOOLS[self.pointing.tool].text_option)
        self._start(toy)

    def _start(self, toy: Toy) -> None:
        self._scores = ScoreKeeper(self.services, toy)
        self.toy, self.status, self.frame = toy, toy.status(), toy.frame()
        self._commands = self.pointing.commands = CommandBuilder()
        self._plays += 1
        self.replay: Replay | None = None
        self.studio.start(toy)
        self.shelf.start(toy)
        self.pointing.start(toy)
        self.lab_open |= toy.scene.opens_lab
        self.clock.restart()
        self.camera.reset()
        self.camera.follow(self.frame)

    def start_scene(self, name: str) -> None:
        form = self.toy.spawner.form
        self.lab_open &= not self.toy.scene.opens_lab
        self.services.jobs.run(lambda: Toy(name, None, form.subdivisions, form.model), self._start)

    def _enter_cave(self, cave: CaveDoor) -> None:
        services, toy = self.services, self.toy
        services.toggle_popup("")
        balloon = toy.room.selected.definition if toy.room.selected else BalloonDef(form=toy.spawner.form)
        self._successor = cave(services, balloon, lambda: ToyMode(services, toy, cave=cave))

    @property
    def title(self) -> str:
        return "Balloon (paused)" if self.clock.paused else "Balloon"

    @property
    def activity(self) -> Activity:
        if self.replay or self.desk.loader or self.studio.busy or not self._stillness.still:
            return Activity.MOVING
        if self.clock.paused:
            return Activity.PAUSED
        return Activity.MOVING if self.lab_open else Activity.STILL  # The lab shows the frame rate.

    @property
    def cursor(self) -> str:
        return "" if self.replay else self.pointing.cursor(self.toy)

    # Input

    def handle(self, event: Input) -> None:
        if self.replay:
            self.replay.handle(event)
            return
        self.pointing.handle(event, self.toy)
        match event:
            case Wheel(notches, ctrl=False) if notches:
                self._commands.do((TOOLS[self.pointing.tool].on_wheel or Puff)(notches))
            case Intent("inflate" | "deflate"):
                self._commands.pump(1 if event.name == "inflate" else -1, event.down)
            case Intent(down=True):
                self._obey(event)
            case Typed(keys) if option := TOOLS[self.pointing.tool].text_option:
                entry, problem = typed(self.toy.room.options[option], keys)
                self.perform(SetOption(entry))
                if problem:
                    self.services.toasts.tell(problem, problem=True)
            case TextKey(name) if option := TOOLS[self.pointing.tool].text_option:
                entry = self.toy.room.options[option]
                if name in ("copy", "cut") and (selected := entry.text[slice(*entry.selection)]):
                    self.services.desktop.copy(selected)
                self.perform(SetOption(pressed(entry, event)))
            case Drop(path):
                self.perform(OpenFile(path))
            case Focus(gained=False):
                self._commands.let_go()

    def _obey(self, intent: Intent) -> None:
        clock = self.clock
        match intent.name:
            case _ if action := action_meant(intent, self.status.balloon, self.pointing.tool):
                self.perform(action)
                if (words := announcement(action)) and need_of(action) not in self.status.refusals:
                    self.services.toasts.tell(words)
            case _ if tool := tool_meant(intent, self.pointing.tool):
                self.pointing.tool = tool
            case name if name in SCENE_ACTIONS:
                self.start_scene(SCENE_ACTIONS[name].name)
            case "replay":
                self._start_replay()
            case "reset":
                self.perform(SimpleAction.RESET)
                self.camera.reset()
                clock.paused = False
            case "pause":
                clock.paused = not clock.paused
            case "slow":
                clock.slow = not clock.slow
            case "step":
                clock.step()
            case "lab":
                self.lab_open = not self.lab_open
            case "export":
                self._after_ticks.append(self.desk.export)
            case "save":
                self._after_ticks.append(self._save)
            case "open":
                self.services.toggle_popup("open")

    def _save(self, toy: Toy) -> None:
        self.desk.save(prepare_labelled(toy, self.renderer.last_picture), self.shelf.draft.saving())

    def _start_replay(self) -> None:
        if pop := self.toy.room.debris.last_pop:
            self.handle(Focus(gained=False))  # No key or button stays held.
            self.services.tried.add("replay")
            self.replay = Replay(pop, self.camera)
        else:
            self.services.toasts.tell("Pop a balloon first, and then see it again in slow motion")

    def perform(self, action: PanelAction) -> None:
        match action:
            case StartScene(name):
                self.start_scene(name)
            case OpenFile(path) if path.suffix.lower() in STUDIO_SUFFIXES:
                self.studio.open(path, TOOLS[self.pointing.tool])
            case _ if isinstance(action, StudioAction):
                self.studio.perform(action, self.camera, TOOLS[self.pointing.tool])
            case ShelfAction():
                self.shelf.perform(action, self._start)
            case OpenFile(path):
                self.desk.open(path, self._start)
            case Export(suffix, for_printing):
                self.desk.export(self.toy, suffix, for_printing)
            case ExportReadings(readings):
                table = readings.as_csv()
                self.services.output.write(readings.name, ".csv", lambda path: path.write_bytes(table))
            case SaveList(suffix):
                self.desk.save_list(self.toy, self.renderer, suffix)
            case SetOverlay(overlay):
                self.overlay = overlay
            case SetOption(value):  # At once, so that it shows during a pause too.
                self.toy.room.options.put(value)
            case ResetView():
                self.camera.reset()
            case HoldPump(rate):
                self._commands.pumping = rate
            case EnterCave():
                if self._cave:
                    self._enter_cave(self._cave)
            case SetLook() | SetColour() | SetHelium() | SetTuning():
                self._commands.do(action)
                balloon = self.status.balloon
                if balloon and need_of(action) not in self.status.refusals:  # It shows before the next tick.
                    self.status = replace(self.status, balloon=replace(balloon, **vars(action)))
                    if isinstance(action, SetLook | SetColour):
                        self.clock.show_change()
            case _ if isinstance(action, ShellAction):
                self.services.perform(action)
            case _:
                self._commands.do(action)

    # Time

    def update(self, seconds: float, size: Size) -> Mode:
        started = time.perf_counter()
        clock, speakers = self.clock, self.services.speakers
        self._frames += 1
        if self._frames == 2 and self.after_first_frame:
            self.after_first_frame()
        if skin := self.desk.take_model():
            self._commands.do(SetSkin(skin))
            clock.paused = False
        if self.replay and self.replay.over:
            self.replay = None
        if self.replay:  # Play waits, in silence.
            self.replay.update(seconds, size)
            speakers.hear([], listener_at(self.camera))
            return self
        self.shelf.update(seconds)
        tool = TOOLS[self.pointing.tool]
        if edits := self.studio.update(tool, seconds):
            self._commands.do(*edits)
            clock.paused = False
        self._view.update(seconds, size)
        self.toy.room.aspect = size[0] / size[1]
        ticks = clock.advance(seconds)
        if self.studio.preview and not self._commands.waiting:  # The scene rests while its card plays.
            ticks = 0
        if clock.paused and not ticks:
            self._commands.forget_finished()
        for sound in speakers.tracks():
            self.studio.choose_music(sound, self.status.scene)
            if sound.paused != clock.paused:
                sound.paused = clock.paused
        listener = listener_at(self.camera)
        for left in range(ticks, 0, -1):
            command = replace(self._commands.command(self._view.ray, left), in_hand=self.pointing.tool)
            speakers.hear(self.toy.tick(command), listener)
            if notice := self.toy.room.notice:
                self.services.toasts.tell(notice.text, icon="tick" if notice.plain else "alert")
        if ticks:
            self.status = self.toy.status()
        self.pointing.take_offered_tool(self.toy)
        self._scores.watch()
        self.frame = self.studio.framed(self.toy.frame(clock.blend), tool, size, seconds)
        self.camera.follow(self.frame)
        self._stillness.watch(self.frame, self.camera.eye, seconds, clock.paused)
        self._simulation_seconds = time.perf_counter() - started
        while self._after_ticks:
            self._after_ticks.popleft()(self.toy)
        return self._successor

    # Drawing

    def draw(self, target: moderngl.Framebuffer, size: Size) -> None:
        started = time.perf_counter()
        self.renderer.quality = self.services.quality
        if self.studio.preview:
            self.studio.draw(self.renderer, target, size, self._controls.preview_room)
            return
        if replay := self.replay:
            self._slow_motion.draw(replay.still, replay.camera, target, size)
            return
        overlay = self.overlay if self.lab_open else Overlay()
        self.renderer.draw(self.frame, self.camera, target, size, overlay)
        if self.lab_open:  # Wait for GL, so that the lab's timings include its work.
            self.services.ctx.finish()
        self._drawing_seconds = time.perf_counter() - started

    def panel_status(self) -> PanelStatus:
        services, loader, upload = self.services, self.desk.loader, self.renderer.timings.upload
        recording, tool = services.capture.recording, TOOLS[self.pointing.tool]
        return PanelStatus(
            toy=self.status,
            play=self._plays,
            tool=self.pointing.tool,
            paused=self.clock.paused,
            slow=self.clock.slow,
            lab_open=self.lab_open,
            overlay=self.overlay,
            inflating=(self.desk.model_name, loader.progress) if loader else None,
            timings=(
                self._simulation_seconds,
                upload,
                self._drawing_seconds - upload,
                services.controls_seconds,
            ),
            popup=services.popup,
            keymap=services.keymap,
            rebinding=services.keyboard.rebinding,
            own_keys=bool(services.settings.keys),
            hints=services.settings["window.hints"],
            tried=frozenset(services.tried),
            muted=services.speakers.muted,
            recorded=recording.seconds if recording else None,
            output=services.output.path,
            studio=self.studio.status(),
            toasting=bool(services.toasts.showing),
            toasts_bottom=services.toasts.bottom,
            shelf=self.shelf.items,
            medals=services.medals,
            of_tool=tool.status and tool.status(self.toy.room),
            view_moved=self.camera.moved,
        )

    def draw_controls(self, ui: Canvas) -> None:
        self._commands.pumping = 0
        if self.replay:
            self.replay.draw_controls(ui, self.services)
            return
        if self.services.popup == "help":
            self.services.tried.add("help")
        if self.services.popup in ("", *PICKERS) and not self.studio.preview:
            ui.would_hide = partial(hides_play, self.frame, self.camera, ui.window)
        for action in self._controls.draw(ui, self.panel_status()):
            self.perform(action)
        self.services.toasts.slot, self.toy.room.free_area = self._controls.slot, self._controls.free_area

    def release(self) -> None:
        self.desk.cancel()
        self.shelf.release()
        self.studio.release()
        self.renderer.release()
        self._slow_motion.release()
