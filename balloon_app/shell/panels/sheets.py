"""The settings, and the list of files to open."""

import os
from pathlib import Path

from balloon_app.audio.buses import DEFAULT_VOLUMES
from balloon_app.mesh import MODEL_SUFFIXES
from balloon_app.shell.outputs import SCENE_SUFFIX
from balloon_app.shell.services import Services, chosen_quality
from balloon_app.shell.settings import QUALITIES
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

# Label, setting, and its values by the words on their buttons.
_CHOICES: list[tuple[str, str, dict[str, object]]] = [
    ("Quality", "window.quality", {name.title(): name for name in QUALITIES}),
    ("Controls", "window.interface_size", {"Small": 0.85, "Normal": 1.0, "Large": 1.25}),
    ("Hints", "window.hints", {"On": True, "Off": False}),
    ("Clips", "files.clip_format", {"GIF": "gif", "WebP": "webp", "MP4": "mp4"}),
]
_MOST_FILES = 200


def _tail(ui: Canvas, text: str, width: float, size: float) -> str:
    """As much of the end of `text` as fits."""
    shown = text
    while text and ui.measure(shown, size)[0] > width:
        text = text[1 + len(text) // 16 :]
        shown = "…" + text
    return shown


def _path_row(ui: Canvas, row: Rect, path: Path) -> None:
    ui.text(_tail(ui, str(path), row.w, 15), (row.x, row.center[1]), theme.MUTED, 15)


def settings(ui: Canvas, services: Services) -> None:
    values = services.settings
    with widgets.sheet(ui, "settings sheet", 440, 470) as page:
        column = widgets.Column(page)
        if widgets.title_bar(ui, "Settings", column.row(30, 10)):
            services.toggle_popup("")
        widgets.heading(ui, "Sound", column.row(26))
        for bus in DEFAULT_VOLUMES:
            label = "Volume" if bus == "master" else bus.title()
            volume, press = widgets.slider(ui, label, column.row(30), values[f"sound.{bus}"])
            if press.held:
                values[f"sound.{bus}"] = volume
                for sound in services.soundtracks():
                    sound.set_volume(bus, volume)
            if press.ended:
                services.save_settings()
        column.row(8)
        widgets.heading(ui, "Window", column.row(26, 6))
        for label, name, options in _CHOICES:
            row = column.row(32, 8)
            ui.text(label, (row.x, row.center[1]), size=16)
            value = values[name]
            if name == "window.quality" and chosen_quality(services.ctx, value) != services.quality:
                value = services.quality  # The command line chose.
            chosen = next((word for word, option in options.items() if option == value), "")
            if word := widgets.choice(
                ui, label, Rect(row.x + 96, row.y, row.w - 96, row.h), list(options), chosen
            ):
                values[name] = options[word]
                services.save_settings()
                if name == "window.quality":
                    services.quality = chosen_quality(services.ctx, values[name])
        ui.text("These, and the keys, are kept in", (page.x, column.row(20).center[1] + 2), theme.MUTED, 15)
        _path_row(ui, column.row(18), values.path)


def _listing(folder: Path) -> list[tuple[Path, bool]]:
    """Scenes and models, newest first, then folders; each with whether it is a folder."""
    files, folders = [], []
    try:
        for entry in os.scandir(folder):
            if entry.name.startswith("."):
                continue
            if os.path.isdir(entry):
                folders.append(Path(entry))
            elif entry.name.lower().endswith((SCENE_SUFFIX, *MODEL_SUFFIXES)) and os.path.isfile(entry):
                files.append((entry.stat().st_mtime, Path(entry)))
    except OSError:
        pass  # A folder that is missing or closed to us shows as empty.
    newest = [(path, False) for _, path in sorted(files, reverse=True)]
    return newest[:_MOST_FILES] + [(path, True) for path in sorted(folders)[:_MOST_FILES]]


class Browser:
    """Starts in the output folder, where scenes are saved."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._entries: list[tuple[Path, bool]] = []
        self._stale_at = 0.0

    def draw(self, ui: Canvas, services: Services) -> Path | None:
        """Returns the file that was chosen."""
        folder = self._folder or services.output
        if ui.time >= self._stale_at:
            self._entries, self._stale_at = _listing(folder), ui.time + 0.5
        chosen = None
        with widgets.sheet(ui, "open sheet", 480, max(420, 200 + 32 * len(self._entries))) as page:
            column = widgets.Column(page)
            if widgets.title_bar(ui, "Open a scene or a model", column.row(30, 6)):
                services.toggle_popup("")
            _path_row(ui, column.row(20, 8), folder)
            if folder.parent != folder and widgets.menu_row(ui, "Up one folder", column.row(32), "up"):
                self._folder, self._stale_at = folder.parent, 0
            for index, (path, is_folder) in enumerate(self._entries):
                row = column.row(32)
                if -row.h < row.y < ui.window.h:
                    icon = "open" if is_folder else "balloon" if path.suffix == SCENE_SUFFIX else "export"
                    label = _tail(ui, path.name, row.w - 50, 17)
                    if widgets.menu_row(ui, label, row, icon, name=f"file {index}"):
                        self._folder, self._stale_at = path if is_folder else folder, 0
                        chosen = None if is_folder else path
            key = services.keymap.label("save")
            note = f"{key or 'The menu'} saves a scene. You can also drop a file on the window."
            ui.text(note, (page.center[0], page.bottom - 10), theme.MUTED, 15, 0.5)
        if chosen:
            services.toggle_popup("")
        return chosen
