"""The list of files to open."""

import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from balloon_app.mesh import MODEL_SUFFIXES, PICTURE_SUFFIXES
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.files import GUIDE_SUFFIX, SCENE_SUFFIX
from balloon_app.toy.panels.actions import OpenFile, PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.rules.tools import TOOLS
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas

_MOST_FILES = 200
_SUFFIXES = (SCENE_SUFFIX, GUIDE_SUFFIX, *MODEL_SUFFIXES, *PICTURE_SUFFIXES)


def _listing(folder: Path) -> list[tuple[Path, bool]]:
    """Scenes, models and pictures, newest first, then folders; each with whether it is a folder."""
    files, folders = [], []
    try:
        for entry in os.scandir(folder):
            if entry.name.startswith("."):
                continue
            if os.path.isdir(entry):
                folders.append(Path(entry))
            elif entry.name.lower().endswith(_SUFFIXES) and os.path.isfile(entry):
                files.append((entry.stat().st_mtime, Path(entry)))
    except OSError:
        pass  # A folder that is missing or closed to us shows as empty.
    newest = [(path, False) for _, path in sorted(files, reverse=True)]
    return newest[:_MOST_FILES] + [(path, True) for path in sorted(folders)[:_MOST_FILES]]


def _first_folder(status: PanelStatus) -> Path:
    """The output folder, where scenes are saved, unless it is a picture that is wanted."""
    if status.tool != "picture" and not TOOLS[status.tool].picture_option:
        return status.output
    pictures = platformdirs.user_pictures_path()
    return pictures if os.path.isdir(pictures) else Path.cwd()


class Browser:
    def __init__(self) -> None:
        self._folder: Path | None = None
        self._entries: list[tuple[Path, bool]] = []
        self._stale_at = 0.0

    def draw(self, ui: Canvas, status: PanelStatus) -> Iterator[PanelAction]:
        folder = self._folder or _first_folder(status)
        if ui.time >= self._stale_at:
            self._entries, self._stale_at = _listing(folder), ui.time + 0.5
        with widgets.sheet(ui, "open sheet", 480, max(420, 200 + 32 * len(self._entries))) as page:
            column = widgets.Column(page)
            if widgets.title_bar(ui, "Open a scene, a model or a picture", column.row(30, 6)):
                yield TogglePopup()
            widgets.path_row(ui, column.row(20, 8), folder)
            if folder.parent != folder and widgets.menu_row(ui, "Up one folder", column.row(32), "up"):
                self._folder, self._stale_at = folder.parent, 0
            for index, (path, is_folder) in enumerate(self._entries):
                row = column.row(32)
                if -row.h < row.y < ui.window.h:
                    icon = "open" if is_folder else "balloon" if path.suffix == SCENE_SUFFIX else "export"
                    icon = TOOLS["picture"].icon if path.suffix.lower() in PICTURE_SUFFIXES else icon
                    label = widgets.fitting_end(ui, path.name, row.w - 50, 17)
                    if widgets.menu_row(ui, label, row, icon, name=f"file {index}"):
                        self._folder, self._stale_at = path if is_folder else folder, 0
                        if not is_folder:
                            yield from (TogglePopup(), OpenFile(path))
            key = status.keymap.label("save")
            note = f"{key or 'The menu'} saves a scene. You can also drop a file on the window."
            ui.text(note, (page.center[0], page.bottom - 10), theme.MUTED, 15, 0.5)
