"""The list of files to open."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from balloon_app.audio.layout import SOUND_SUFFIXES
from balloon_app.mesh import MODEL_SUFFIXES, PICTURE_SUFFIXES
from balloon_app.shell.panels.actions import TogglePopup
from balloon_app.toy.files import GUIDE_SUFFIX, SCENE_SUFFIX
from balloon_app.toy.panels.actions import OpenFile, PanelAction
from balloon_app.toy.panels.status import PanelStatus
from balloon_app.toy.panels.thumbnails import Thumbnails
from balloon_app.toy.tools import TOOLS
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

_MOST_FILES = 200
_SUFFIXES = (SCENE_SUFFIX, GUIDE_SUFFIX, *MODEL_SUFFIXES, *PICTURE_SUFFIXES)

_TILE = 112.0  # points, of a thumbnail's height
_ACROSS, _MOST_SHOWN = 4, 80


def _listing(folder: Path, suffixes: tuple[str, ...]) -> list[tuple[Path, bool]]:
    """Scenes, models and pictures, newest first, then folders; each with whether it is a folder."""
    files, folders = [], []
    try:
        for entry in os.scandir(folder):
            if entry.name.startswith("."):
                continue
            if os.path.isdir(entry):
                folders.append(Path(entry))
            elif entry.name.lower().endswith(suffixes) and os.path.isfile(entry):
                files.append((entry.stat().st_mtime, Path(entry)))
    except OSError:
        pass  # A folder that is missing or closed to us shows as empty.
    newest = [(path, False) for _, path in sorted(files, reverse=True)]
    return newest[:_MOST_FILES] + [(path, True) for path in sorted(folders)[:_MOST_FILES]]


def _places(status: PanelStatus) -> dict[str, Path]:
    places = {
        "Saved": status.output,
        **(
            {"Music": platformdirs.user_music_path()}
            if TOOLS[status.tool].wants_sounds
            else {"Pictures": platformdirs.user_pictures_path()}
        ),
        "Downloads": platformdirs.user_downloads_path(),
        "Desktop": platformdirs.user_desktop_path(),
        "Home": Path(os.path.expanduser("~")),
    }
    return {name: path for name, path in places.items() if name == "Saved" or os.path.isdir(path)}


class Browser:
    def __init__(self) -> None:
        self._folders: dict[tuple[bool, bool], Path] = {}  # by whether a picture is wanted, and a sound
        self._entries: list[tuple[Path, bool]] = []
        self._places: dict[str, Path] = {}
        self._stale_at = 0.0
        self._thumbnails = Thumbnails()

    def draw(self, ui: Canvas, status: PanelStatus) -> Iterator[PanelAction]:
        pictures = TOOLS[status.tool].wants_pictures
        sounds = TOOLS[status.tool].wants_sounds
        if stale := ui.time >= self._stale_at:
            self._places, self._stale_at = _places(status), ui.time + 0.5
        first = self._places.get("Pictures", Path.cwd()) if pictures else status.output
        first = self._places.get("Music", Path.cwd()) if sounds else first
        folder = self._folders.get((pictures, sounds), first)
        if stale:
            self._entries = _listing(folder, SOUND_SUFFIXES if sounds else _SUFFIXES)
        tiles, rows = [], []
        for index, (path, is_folder) in enumerate(self._entries):
            if pictures and not is_folder and path.suffix.lower() in PICTURE_SUFFIXES:
                tiles.append((index, path))
            elif is_folder or not pictures:
                rows.append((index, path, is_folder))
        height = 240 + 32 * len(rows) + (_TILE + 6) * math.ceil(len(tiles) / _ACROSS)
        chosen = None
        with widgets.sheet(ui, "open sheet", 540, max(420, height)) as page:
            column = widgets.Column(page)
            title = "Choose a picture" if pictures else "Open a scene, a model or a picture"
            if widgets.title_bar(ui, "Choose some music" if sounds else title, column.row(30, 10)):
                yield TogglePopup()
            here = next((name for name, path in self._places.items() if path == folder), "")
            if place := widgets.choice(ui, "place", column.row(30, 8), [*self._places], here):
                chosen = self._places[place], True
            widgets.path_row(ui, column.row(20, 8), folder)
            if folder.parent != folder and widgets.menu_row(ui, "Up one folder", column.row(32), "up"):
                chosen = folder.parent, True
            for start in range(0, len(tiles), _ACROSS):
                cells = widgets.split(column.row(_TILE, 6), _ACROSS, 6)
                for (index, path), cell in zip(tiles[start : start + _ACROSS], cells, strict=False):
                    if -cell.h < cell.y < ui.window.h and self._tile(ui, index, path, cell):
                        chosen = path, False
            for index, path, is_folder in rows:
                row = column.row(32)
                if -row.h < row.y < ui.window.h and _row(ui, index, path, is_folder, row):
                    chosen = path, is_folder
            note = "You can also drop a file on the window."
            if not (pictures or sounds):
                note = f"{status.keymap.label('save') or 'The menu'} saves a scene. {note}"
            ui.text(note, (page.center[0], page.bottom - 10), theme.MUTED, 15, 0.5)
        if chosen:
            path, is_folder = chosen
            self._folders[pictures, sounds], self._stale_at = path if is_folder else folder, 0
            if not is_folder:
                yield from (TogglePopup(), OpenFile(path))

    def _tile(self, ui: Canvas, index: int, path: Path, cell: Rect) -> bool:
        press = ui.press(f"file {index}", cell)
        ui.rect(cell, theme.mixed(theme.WELL, theme.SUN, press.glow), 10)
        room = cell._replace(h=cell.h - 20).inset(6)
        if image := self._thumbnails.of(path):
            zoom = min(room.w / image.width, room.h / image.height)
            box = Rect.around(room.center, zoom * image.width, zoom * image.height)
            ui.image(f"thumbnail {index % _MOST_SHOWN}", image, box)
        else:
            ui.icon(TOOLS["picture"].icon, room.center, theme.MUTED, 32)
        label = widgets.fitting_end(ui, path.name, cell.w - 10, 14)
        ui.text(label, (cell.center[0], cell.bottom - 13), size=14, align=0.5)
        return press.clicked


def _row(ui: Canvas, index: int, path: Path, is_folder: bool, row: Rect) -> bool:
    icon = "open" if is_folder else "balloon" if path.suffix == SCENE_SUFFIX else "export"
    icon = TOOLS["picture"].icon if path.suffix.lower() in PICTURE_SUFFIXES else icon
    label = widgets.fitting_end(ui, path.name, row.w - 50, 17)
    return widgets.menu_row(ui, label, row, icon, name=f"file {index}")
