"""Does for the window what the Make door's panels ask, without making it wait."""

import webbrowser
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import moderngl
import numpy as np

from balloon_app.audio.layout import SOUND_SUFFIXES
from balloon_app.base.errors import UserError
from balloon_app.base.worker import Job, Worker
from balloon_app.making.pictures.fitting import Fit
from balloon_app.making.text.design import FONT_SUFFIXES
from balloon_app.mesh import PICTURE_SUFFIXES
from balloon_app.mesh.geometry import MeshArrays
from balloon_app.mesh.skin import Skin
from balloon_app.physics.laws.foil import Foil
from balloon_app.physics.world import World
from balloon_app.render.camera import Camera
from balloon_app.scene.rays import on_plane
from balloon_app.shell.capture.clips import require_encoder
from balloon_app.shell.jobs import Jobs
from balloon_app.shell.mode import Size
from balloon_app.shell.outputs import require_writable
from balloon_app.shell.services import Services
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.features.cards import patterns
from balloon_app.toy.features.cards.card import Card, ChangeCard, Message
from balloon_app.toy.features.cards.card_view import message_problems
from balloon_app.toy.features.cards.patterns import Cutting, Proof, music_of
from balloon_app.toy.features.cards.preview import CardPreview
from balloon_app.toy.features.cards.rules.banner import Banner, Words
from balloon_app.toy.features.cards.rules.edits import AddDrawing, AddPicture, FitWords, Spell
from balloon_app.toy.features.cards.rules.layout import MIDDLE
from balloon_app.toy.features.cards.rules.prints import BlankChoice, Source
from balloon_app.toy.features.cards.stage_view import StageView
from balloon_app.toy.features.cards.tools import adjustable_picture
from balloon_app.toy.features.cards.typesetter import Typesetter
from balloon_app.toy.features.cards.writer import write_card
from balloon_app.toy.panels.actions import (
    InflateDrawing,
    Refit,
    SaveCard,
    ShowFolder,
    StudioAction,
)
from balloon_app.toy.panels.status import StudioStatus
from balloon_app.toy.rules.command import Edit
from balloon_app.toy.rules.frame import Frame
from balloon_app.toy.rules.room_plan import inside_room
from balloon_app.toy.rules.tool import Tool
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.scene_file import prepare_data
from balloon_app.ui import theme

if TYPE_CHECKING:
    from balloon_app.audio.soundtrack import Soundtrack

STUDIO_SUFFIXES = (*PICTURE_SUFFIXES, *FONT_SUFFIXES, *SOUND_SUFFIXES)
MOST_PROOFS = 12
_TRIED: dict[type, str] = {Spell: "words", AddDrawing: "draw", AddPicture: "picture"}
READY_AFTER = 4.0  # s of play, when the cutter is started in case it is wanted


class Studio:
    def __init__(self, services: Services, toy: Toy) -> None:
        self.view = StageView()
        self.preview: CardPreview | None = None
        self._jobs = Jobs(services.toasts.complain)  # At a first start, the shell's wait for the compiler.
        self._services, self._toy = services, toy
        self._cutter: Worker | None = None
        self._typesetter = Typesetter(self._ready_cutter, services.launch.font, services.toasts.complain)
        self._edits: list[Edit] = []
        self._cutting: list[tuple[Future[Any], Callable[[Any], object]]] = []
        self._foil_loaded: Future[None] | None = None
        self._proofs: dict[tuple[bytes, Fit], Proof | None] = {}  # None while one is being made
        self._writers: list[Job[Path]] = []
        self._card_saved = False
        self._adjusted: Source | None = None  # while the tool for pictures is in hand
        self._seconds, self._aspect = 0.0, 1.0

    def start(self, toy: Toy) -> None:
        self._toy = toy

    @property
    def busy(self) -> bool:
        playing = self.preview and not self.preview.resting
        return bool(playing or self._cutting or self._typesetter.behind(self._toy))

    @property
    def _foil_is_ready(self) -> bool:
        return bool(self._foil_loaded and self._foil_loaded.done())

    def status(self) -> StudioStatus:
        preview, source = self.preview, self._adjusted
        return StudioStatus(
            cutting=bool(self._cutting),
            preparing=bool(self._cutting or self._typesetter.behind(self._toy)) and not self._foil_is_ready,
            preview=preview.picture if preview else None,
            previewed=preview.progress if preview else 0.0,
            saving=min((writer.progress for writer in self._writers), default=None),
            card_saved=self._card_saved,
            proof=self._proofs.get((source.picture, source.fit)) if source else None,
        )

    def update(self, tool: Tool, seconds: float) -> list[Edit]:
        """Returns what is ready to be done to the toy."""
        toy = self._toy
        self._seconds += seconds
        self._jobs.collect()
        self._card_saved |= any(one.done() and not one.exception() for one in self._writers)
        self._writers = [writer for writer in self._writers if not writer.done()]
        if not self._cutter and (tool.door == "make" or self._seconds > READY_AFTER):
            self._ready_cutter()
        self.preview = (
            (self.preview or CardPreview(self._jobs, self._services.speakers)) if tool.covers_room else None
        )
        if (message := toy.room.options[Message].text) != toy.room.options[Card].message:
            self._edits.append(ChangeCard({"message": message}))
        self._adjusted = adjustable_picture(toy.room) if tool.status is adjustable_picture else None
        if self._adjusted and (key := (self._adjusted.picture, self._adjusted.fit)) not in self._proofs:
            self._proofs[key] = None
            self._cut(self._keep_proof, patterns.cut_again, self._adjusted)
        if self.preview:
            width, height = toy.room.options[Card].size()
            if not toy.room.parts[Banner].suits(width / height):
                self._edits.append(FitWords(width / height))
            elif not self._edits:
                self.preview.update(toy, seconds, resting=bool(self._writers or tool.text_option))
        if self._foil_is_ready:
            self._collect()
            self._edits += filter(None, [self._typesetter.next_edit(toy, self._seconds, seconds)])
        edits, self._edits = self._edits, []
        self._services.tried.update(_TRIED[type(edit)] for edit in edits if type(edit) in _TRIED)
        return edits

    def framed(self, frame: Frame, tool: Tool, size: Size, seconds: float) -> Frame:
        self._aspect = size[0] / size[1]
        in_hand = tool if tool.door == "make" else None
        if self._toy.scene.opens_lab and self._toy.scene.view and not in_hand:
            return frame  # An experiment holds its balloons in place, but its view shows its apparatus too.
        if not tool.marks_selection:
            frame = replace(frame, balloons=frame.balloons.unselected())
        if frame.scenery.hall and (in_hand is None or tool.frames_itself):
            self.view.stand_aside()
            return frame
        seconds *= not self._toy.pressed  # A view that moved during a press would move the aim.
        return self.view.frame(frame, self._toy.room, in_hand, self._aspect, seconds)

    def draw(
        self, renderer: Renderer, target: moderngl.Framebuffer, size: Size, room: tuple[float, float]
    ) -> None:
        """The desk that a card's preview lies on. The controls show the picture, which fits `room` pixels."""
        assert self.preview
        self.preview.draw(renderer, room)
        target.use()
        target.clear(*theme.unpacked(theme.LINE), viewport=(0, 0, *size))

    def choose_music(self, sound: "Soundtrack", scene: str) -> None:
        """The card's while it plays, and otherwise the scene's."""
        music = music_of(self._toy.room.options[Card]) if self.preview else scene
        if sound.scene != music:
            sound.set_scene(music, at_once=bool(self.preview))

    def open(self, path: Path, tool: Tool) -> None:
        """A picture, a font or music."""
        options, path, toasts = self._toy.room.options, path.absolute(), self._services.toasts

        def inflate(cutting: Cutting) -> None:
            self._inflate_picture(cutting)
            toasts.announce(f"Inflated {path.name}")
            for note in cutting.notes:
                toasts.complain(note)

        def change_card(**changes: object) -> None:
            self._edits.append(ChangeCard(changes))
            toasts.announce(f"The card has {path.name}")

        if (suffix := path.suffix.lower()) in FONT_SUFFIXES:
            font = str(path)
            self._cut(
                lambda _: options.put(replace(options[Words], font=font)), patterns.spelling_of, "", font
            )
        elif suffix in SOUND_SUFFIXES:
            self._cut(lambda tune: change_card(music="own", tune=tune), patterns.read_tune, path)
        elif tool.covers_room:
            self._cut(lambda photo: change_card(backdrop="photo", photo=photo), patterns.read_backdrop, path)
        elif on_photo := tool.on_photo:
            self._cut(lambda photo: self._edits.append(on_photo(photo)), patterns.read_backdrop, path)
        elif option := tool.picture_option:
            self._cut(lambda image: options.put(option(image)), patterns.read_photo, path)
        else:
            self._cut(inflate, patterns.cut_picture, path, Fit(options[BlankChoice].shape))

    def _inflate_picture(self, cutting: Cutting) -> None:
        self._keep_proof(cutting)
        self._edits.append(AddPicture(Skin(*cutting.mesh), cutting.source))

    def _keep_proof(self, cutting: Cutting) -> None:
        latest = list(self._proofs.items())[-MOST_PROOFS:]
        self._proofs = dict(latest) | {(cutting.source.picture, cutting.source.fit): cutting.proof}

    def perform(self, action: StudioAction, camera: Camera, tool: Tool) -> None:
        match action:
            case InflateDrawing():
                self._inflate_drawing(action, camera)
            case Refit(source):
                self._cut(self._inflate_picture, patterns.cut_again, source)
            case SaveCard(suffix):
                self._save_card(suffix)
            case ShowFolder():
                self._services.jobs.run(lambda: _show(self._services.output.path))

    def release(self) -> None:
        self._jobs.close()
        if self._cutter:
            self._cutter.close()

    def _ready_cutter(self) -> Worker:
        """Cutting a letter, a drawing or a picture holds the GIL for a tenth of a second."""
        if self._cutter is None:
            self._cutter = Worker("That balloon was not made", urgent=True)
            self._cutter.submit(patterns.spelling_of, "I", "")  # Its imports take a second.
        self._foil_loaded = self._foil_loaded or self._jobs.run(_load_foil)
        return self._cutter

    def _cut(self, then: Callable[[Any], object], function: Callable[..., Any], *arguments: object) -> None:
        self._cutting.append((self._ready_cutter().submit(function, *arguments), then))

    def _collect(self) -> None:
        while self._cutting and self._cutting[0][0].done():
            job, then = self._cutting.pop(0)
            try:
                then(job.result())
            except UserError as error:
                self._services.toasts.complain(error)

    def _inflate_drawing(self, drawing: InflateDrawing, camera: Camera) -> None:
        front = Camera()  # However the view was turned, a drawing stands as it was seen.
        front.follow(camera)
        rays = (front.ray(x, y, self._aspect) for x, y in ((0.5, 0.5), *drawing.stroke))
        middle, *points = (on_plane(ray, np.array(MIDDLE), np.array([0, 0, -1.0])) for ray in rays)
        stroke = inside_room(points, 0.02)[:, :2]

        def inflate(mesh: MeshArrays) -> None:
            self._edits.append(AddDrawing(Skin(*mesh), drawing.colour))

        self._cut(inflate, patterns.cut_drawing, stroke, float(middle[0]) if drawing.mirrored else None)

    def _save_card(self, suffix: str) -> None:
        services, card = self._services, self._toy.room.options[Card]
        try:
            card.check(suffix)
            require_encoder(suffix)
            require_writable(services.output.path)
        except UserError as error:
            services.toasts.complain(error)
            return
        for problem in message_problems(card.message) if card.message else ():
            services.toasts.complain(problem)
        writer = write_card(prepare_data(self._toy), card, services.output.path, suffix)
        self._writers.append(writer)
        services.capture.wait_for(writer)


def _load_foil() -> None:
    """Its kernel, which the first screen does not need."""
    world = World()
    world.add(Skin.icosphere(1), Foil())
    world.step()


def _show(folder: Path) -> None:
    if not webbrowser.open(folder.as_uri()):
        raise UserError(f"There is no program to show {folder} with")
