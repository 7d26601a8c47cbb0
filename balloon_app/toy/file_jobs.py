"""Opening, saving and exporting from the window, without making it wait."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from balloon_app.base.codec import Table
from balloon_app.base.errors import UserError
from balloon_app.base.worker import Job, Worker, report
from balloon_app.mesh.skin import Skin
from balloon_app.shell.launch import Launch
from balloon_app.shell.models import load_model
from balloon_app.shell.services import Services
from balloon_app.toy import files
from balloon_app.toy.draw.renderer import Renderer
from balloon_app.toy.rules.toy import Toy


def _inflate(launch: Launch) -> tuple[Skin | None, list[str]]:
    """The skin, and notes for the user. It runs in a worker, because remeshing holds the GIL."""
    notes: list[str] = []
    return load_model(launch, report, notes.append), notes


class FileJobs:
    def __init__(self, services: Services) -> None:
        self.loader: Job[tuple[Skin | None, list[str]]] | None = None
        self.model_name = ""  # of the file that `loader` is inflating
        self._services = services

    def open(self, path: Path, start: Callable[[Toy], None]) -> None:
        """A saved scene goes to `start`. A model comes out of `take_model` when it is ready."""

        def opened(toy: Toy) -> None:
            start(toy)
            self._services.toasts.announce(f"Opened {path}")

        if path.suffix.lower() in (files.SCENE_SUFFIX, files.GUIDE_SUFFIX):
            self._services.jobs.run(lambda: files.open_scene(path), opened)
        else:
            self.cancel()
            launch, self.model_name = replace(self._services.launch, model=path.absolute()), path.name
            self.loader = Worker(f"cannot inflate {launch.model}").submit_last(_inflate, launch)

    def take_model(self) -> Skin | None:
        if not self.loader or not self.loader.done():
            return None
        loader, self.loader = self.loader, None
        try:
            skin, notes = loader.result()
        except UserError as error:
            self._services.toasts.complain(error)
            return None
        self._services.toasts.announce(f"Inflated {self.model_name}")
        for note in notes:
            self._services.toasts.complain(note)
        return skin

    def cancel(self) -> None:
        if self.loader:
            self.loader.cancel()
            self.loader = None

    def export(self, toy: Toy, suffix: str = ".obj", for_printing: bool = False) -> None:
        try:
            balloons = files.selected_balloons(toy)
        except UserError as error:
            self._services.toasts.tell(str(error), problem=True)
        else:
            stem, write = (
                ("print", files.write_for_printing) if for_printing else ("balloon", files.write_skin)
            )
            self._services.output.write(stem, suffix, lambda path: write(path, *balloons))

    def save_list(self, toy: Toy, renderer: Renderer, suffix: str) -> None:
        """What to buy for its decorations: a .csv, or a .pdf with the plan."""
        from balloon_app.toy.features.garlands import saving

        try:
            write = saving.pdf_writer(toy, renderer) if suffix == ".pdf" else saving.csv_writer(toy.room)
        except UserError as error:
            self._services.toasts.complain(error)
        else:
            self._services.output.write("plan" if suffix == ".pdf" else "list", suffix, write)

    def save(self, data: Callable[[], Table], then: Callable[[], None]) -> None:
        self._services.output.write(
            "scene", files.SCENE_SUFFIX, lambda path: files.write_scene(path, data()), then
        )
