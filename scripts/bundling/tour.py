"""Uses all of Balloon, as a player would, so that every kernel is compiled for the types that it will meet.

It works from the toy's own lists of scenes, tools, materials and keys, so a new one is toured unasked. The
build takes it twice: from the source, to compile, and in the finished app, to see that nothing is missing.
"""

import io
import os
import pkgutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
import trimesh
from PIL import Image, ImageDraw

import balloon_app
from balloon_app import DistanceField, Skin
from balloon_app.base import optional
from balloon_app.base.jit import is_uncompiled_kernel, on_compile
from balloon_app.base.resources import ASSETS
from balloon_app.cave_game.entry import start_cave
from balloon_app.cave_game.journey import GameMode, Journey
from balloon_app.cave_game.rules.campaign import CAMPAIGN
from balloon_app.cli import main as balloon
from balloon_app.cli.modes import open_toy
from balloon_app.render.context import headless_context
from balloon_app.render.quality import Quality
from balloon_app.scene.kinds import OFFERED
from balloon_app.shell.input.keys import SHARED_ACTIONS
from balloon_app.shell.launch import Launch
from balloon_app.shell.loading import Loading
from balloon_app.shell.mode import Mode
from balloon_app.shell.services import NoDesktop, Services
from balloon_app.shell.settings import Settings
from balloon_app.shell.shell import Shell
from balloon_app.toy import precompile
from balloon_app.toy.keys import ACTIONS
from balloon_app.toy.mode import ToyMode
from balloon_app.toy.scenes import SCENES
from balloon_app.toy.tools import TOOLS
from balloon_app.ui.inputs import Button, Click, Drop, Input, Intent, Move, Typed

SIZE, DENSITY = (400, 280), 0.4  # pixels, and pixels a point: small, but with room for the controls
PATIENCE = 900  # s for background work, which may be compiling on a busy machine
# Actions that leave the scene or stop its clock are taken by name, where they are wanted.
ASIDE = {"quit", "fullscreen", "menu", "help", "open", "pause", "record", "replay", "slow", "make", "reset"}
KEYS = [name for name in ACTIONS if name not in ASIDE | {*TOOLS, "pop", "stuff"} and "scene_" not in name]
# Any other is in hand when its own scene begins.
OFFERED_TOOLS = {name: tool for name, tool in TOOLS.items() if tool.door in ("", "make")}
SMALL = ("--size", "64x64", "--seconds", "0.3")


class Player:
    """The window's shell, on a framebuffer."""

    def __init__(self, folder: Path) -> None:
        ctx = headless_context()
        self._target = ctx.simple_framebuffer(SIZE)
        launch = Launch(output=folder / "output", quality="low", subdivisions=3, mute=True)
        self.services = Services(ctx, NoDesktop(), Settings(actions=ACTIONS), launch)
        self.shell = Shell(self.services, open_toy(self.services))
        self.settle()

    def play(self, *events: Input, frames: int = 1) -> None:
        for frame in range(frames):
            self.shell.frame(() if frame else events, 1 / 20, self._target, SIZE, DENSITY)

    def press(self, action: str, shift: bool = False, frames: int = 1) -> None:
        self.play(Intent(action, True, shift), frames=frames)
        self.shell.handle(Intent(action, False, shift))

    def drag(self, button: Button = Button.LEFT) -> None:
        """Round a loop that starts in the middle of the window."""
        path = [
            (SIZE[0] / 2 + x, SIZE[1] / 2 + y) for x, y in ((0, 0), (30, -10), (20, 30), (-10, 20), (0, 2))
        ]
        self.play(Move(path[0]), Click(path[0], button, True))
        for point in path[1:]:
            self.play(Move(point))
        self.play(Click(path[-1], button, False))

    def click_all(self, controls: list[str]) -> None:
        """Those that are still shown when their turn comes."""
        for name in controls:
            if at := self.shell.ui.spots.get(name):
                self.play(Move(at), Click(at, Button.LEFT, True), Click(at, Button.LEFT, False), frames=3)
                self.services.popup = ""
                self.settle()
                self.drag()

    def settle(self) -> None:
        """Play on until no background work is awaited."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self.services.jobs.collect(patiently=True)
            self.play()
            mode = self.shell.mode
            if not (isinstance(mode, Loading) or (isinstance(mode, ToyMode) and _is_waiting(mode))):
                return
            if time.monotonic() > deadline:
                raise TimeoutError("the toy is still waiting for background work")
            time.sleep(0.1)

    def enter(self, mode: Mode) -> None:
        self.shell.mode.release()
        self.shell.mode = mode
        self.settle()

    def start_scene(self, name: str) -> None:
        assert isinstance(self.shell.mode, ToyMode)
        self.shell.mode.start_scene(name)
        self.settle()


def _is_waiting(mode: ToyMode) -> bool:
    return bool(mode.desk.loader or (mode.studio.busy and not mode.studio.preview))


def _use_every_key(player: Player) -> None:
    for action in KEYS:
        player.press(action, shift=action.endswith(("1", "3", "5")))


def _use_every_tool(player: Player, photo: Path) -> None:
    for name, tool in OFFERED_TOOLS.items():
        player.press(name)
        if tool.text_option:
            player.play(Typed("B"))
        if tool.picture_option:
            player.play(Drop(photo))
        player.settle()
        player.drag()
        if "pin" in name:  # What follows needs a balloon.
            player.press("undo")
    player.press("poke")
    player.drag(Button.RIGHT)


def _use_every_option(player: Player) -> None:
    """The controls that come with a tool, but for the card's, which save files and open folders."""
    seen = {*TOOLS, *ACTIONS, *player.shell.ui.spots}
    for name in OFFERED_TOOLS:
        player.start_scene("balloon")
        player.press(name, frames=3)
        controls = [
            control
            for control in player.shell.ui.spots
            if control not in seen and not TOOLS[name].covers_room
        ]
        seen.update(controls)
        player.click_all(controls)
    player.press("poke")


def _pop_and_replay(player: Player) -> None:
    player.press("pop", frames=4)
    player.press("replay", frames=4)
    player.press("replay")


def _at_every_quality(player: Player) -> None:
    for quality in (*Quality, Quality.LOW):
        player.services.quality = quality
        player.play()


def _play_the_toy(player: Player, files: list[Path], photo: Path) -> Iterator[str]:
    for steps, kind in enumerate(OFFERED):
        yield f"the material {kind.name}"
        for use in (_use_every_key, lambda player: _use_every_tool(player, photo), _pop_and_replay):
            player.start_scene("balloon")
            for _ in range(steps):
                player.press("stuff")
            use(player)
        _at_every_quality(player)
    yield "the tools' options"
    _use_every_option(player)
    for name in SCENES:
        yield f"the scene {name}"
        player.start_scene(name)
        player.play(frames=20)
        player.drag()
        for action in ("fan", "pinch", "pin"):
            player.press(action)
            player.drag()
        _use_every_key(player)
        _pop_and_replay(player)
    yield "dropped files, saving and a clip"
    player.start_scene("balloon")
    for file in (files[0], photo):
        player.play(Drop(file))
        player.settle()
        player.drag()
        _at_every_quality(player)
    player.press("save", frames=2)
    player.settle()
    player.play(Drop(max((photo.parent / "output").glob("*.json"))))
    player.settle()
    player.press("record", frames=3)
    player.press("record")


def _fly_the_caves(player: Player) -> Iterator[str]:
    journeys = [Journey(GameMode.CAMPAIGN, step) for step in range(len(CAMPAIGN))] + [
        Journey(GameMode.ENDLESS),
        Journey(GameMode.PUZZLE, 6),
    ]
    for journey in journeys:
        yield f"the cave: {journey.caption}"
        piloted = journey.step % 2 == 1
        player.enter(start_cave(player.services, journey, piloted, lambda: open_toy(player.services)))
        player.play(frames=30)
        for action in [] if piloted else [name for name in SHARED_ACTIONS if name not in ASIDE]:
            player.press(action, shift=action.endswith("1"), frames=2)
    _at_every_quality(player)


def _make_files(folder: Path) -> tuple[list[Path], Path]:
    """Files that take each way to a skin, and a photo."""
    photo = Image.new("RGB", (96, 96), "white")
    ImageDraw.Draw(photo).ellipse((10, 20, 86, 76), "teal")
    photo.save(folder / "photo.png")
    ball = trimesh.creation.icosphere(2)
    skin = trimesh.visual.TextureVisuals(uv=ball.vertices[:, :2] / 2 + 0.5, image=photo)
    ring = trimesh.creation.torus(1, 0.3)
    models = {
        "textured.glb": trimesh.Trimesh(ball.vertices, ball.faces, visual=skin),
        "open.obj": trimesh.Trimesh(ball.vertices, ball.faces[ball.triangles_center[:, 1] < 0.5]),
        "flat.off": trimesh.Trimesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]),
        "crossing.stl": ball + ring,
        "points.ply": trimesh.PointCloud(ring.vertices, np.full((len(ring.vertices), 3), 200)),
    }
    for name, model in models.items():
        model.export(folder / name)
    (folder / "drawn.svg").write_text('<svg viewBox="0 0 9 9"><circle cx="4" cy="4" r="3" fill="red"/></svg>')
    return [folder / name for name in (*models, "drawn.svg")], folder / "photo.png"


def _run_the_commands(folder: Path, files: list[Path], photo: Path) -> Iterator[str]:
    suffixes = [".gif", ".webp", ".wav", ".glb", *([] if optional.lack_of("av", "") else [".mp4"])]
    commands: list[tuple[object, ...]] = [
        *(("render", "-o", f"{file}.png", file, *SMALL) for file in (*files, photo)),
        *(
            ("render", "-o", folder / f"card{end}", "--text", "i", "--print", photo, *SMALL)
            for end in suffixes
        ),
        *(
            ("render", "-o", folder / f"{name}.png", "--template", name, "--text", "i🎂", *SMALL)
            for name in ("wedding", "anniversary")
        ),
        *(
            ("render", "-o", folder / name, "--decor", "bouquet", "--text", "i🎂", *SMALL)
            for name in ("list.csv", "plan.pdf")
        ),
        ("render", "-o", folder / "fine.png", "--subdivisions", 5, "--quality", "high", *SMALL),
        ("level", "-o", folder / "map.png", "--seed", 1, "--stages"),
        ("level", "-o", folder / "level.json", "--seed", 2, "--sample", ASSETS / "caves" / "classic.png"),
        ("cave", "--no-window", "--seed", 1),
        *(("cave", "--no-window", "--puzzle", room) for room in (10, 11)),
    ]
    for command in commands:
        words = list(map(str, command))
        yield "balloon " + " ".join(os.path.basename(word) for word in words)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as said:
            status = balloon(words)
        if status:
            raise RuntimeError(said.getvalue())


def every_module() -> Iterator[ModuleType]:
    for found in pkgutil.walk_packages(balloon_app.__path__, "balloon_app."):
        yield import_module(found.name)


def uncompiled_kernels(modules: Iterable[ModuleType]) -> list[str]:
    kernels = {id(thing): thing for module in modules for thing in vars(module).values()}.values()
    return sorted(f"{one.__module__}.{one.__name__}" for one in kernels if is_uncompiled_kernel(one))


@contextmanager
def _private_folder() -> Iterator[Path]:
    """The tour leaves the user's settings, progress and caches alone."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in ("BALLOON_CONFIG_DIR", "BALLOON_CACHE_DIR"):
            os.environ[name] = os.path.join(folder, name)
        yield Path(folder)


def _take(folder: Path, tell: Callable[[str], None]) -> None:
    files, photo = _make_files(folder)
    for task in (*precompile.FIRST, *precompile.LATER):
        task()
    ball = Skin.icosphere(2)
    DistanceField.from_mesh(ball.vertices, ball.faces, 0.2)  # Only programs that import the solver do this.
    for stop in _run_the_commands(folder, files, photo):
        tell(stop)
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as complaints:
        player = Player(folder)
        for part in (_play_the_toy(player, files, photo), _fly_the_caves(player)):
            for stop in part:
                tell(stop)
        player.shell.close()
    if "stopped early" in complaints.getvalue():  # A worker died, which the toy itself survives.
        raise RuntimeError(complaints.getvalue())


def _tell(news: str) -> None:
    print(f"  {news}", file=sys.__stderr__, flush=True)


def compile_everything() -> int:
    """Fill the kernel cache. Fails if any kernel in the package is then still missing from it."""
    with _private_folder() as folder:
        cores = precompile.count_cores()
        precompile.Precompiler((*precompile.first_tasks(cores), *precompile.LATER), cores).wait()
        _take(folder, _tell)
        missed = uncompiled_kernels(every_module())
    if missed:
        _tell(
            "Nothing in scripts/bundling/tour.py leads to these kernels. Tour them, or delete them if unused:"
        )
        _tell(", ".join(missed))
    return int(bool(missed))


def check() -> int:
    """Fails if anything has to be compiled, in this process or in a worker, or cannot be loaded."""
    stops = ["the start"]
    faults: dict[str, None] = {}

    def tell(stop: str) -> None:
        stops.append(stop)
        _tell(stop)

    with _private_folder() as folder, on_compile(lambda: faults.update({f"{stops[-1]} compiled": None})):

        def list_kernels() -> set[Path]:
            return {*Path(balloon_app.__path__[0]).rglob("*.kernel"), *folder.rglob("*.kernel")}

        before = list_kernels()
        faults |= dict.fromkeys(f"{name} is not carried" for name in uncompiled_kernels(every_module()))
        for module in optional.PACKAGES:
            if not optional.lack_of(module, ""):
                import_module(module)
        _take(folder, tell)
        faults |= dict.fromkeys(f"{path.name} is new" for path in list_kernels() - before)
    _tell("; ".join(faults) or "Everything ran, and nothing was compiled.")
    return int(bool(faults))


if __name__ == "__main__":
    os._exit(compile_everything())  # Abruptly, as the next cave may still be growing on a thread.
