"""The settings."""

from collections.abc import Iterator

from balloon_app.audio.layout import DEFAULT_VOLUMES
from balloon_app.shell.panels.actions import SetSetting, ShellAction, TogglePopup
from balloon_app.shell.settings import QUALITIES, Settings
from balloon_app.ui import theme, widgets
from balloon_app.ui.canvas import Canvas, Rect

# Label, setting, and its values by the words on their buttons.
_CHOICES: list[tuple[str, str, dict[str, object]]] = [
    ("Quality", "window.quality", {name.title(): name for name in QUALITIES}),
    ("Controls", "window.interface_size", {"Small": 0.85, "Normal": 1.0, "Large": 1.25}),
    ("Hints", "window.hints", {"On": True, "Off": False}),
    ("Clips", "files.clip_format", {"GIF": "gif", "WebP": "webp", "MP4": "mp4"}),
]


def settings_sheet(ui: Canvas, values: Settings, quality: str) -> Iterator[ShellAction]:
    with widgets.sheet(ui, "settings sheet", 440, 470) as page:
        column = widgets.Column(page)
        if widgets.title_bar(ui, "Settings", column.row(30, 10)):
            yield TogglePopup()
        widgets.heading(ui, "Sound", column.row(26))
        for bus in DEFAULT_VOLUMES:
            label = "Volume" if bus == "master" else bus.title()
            volume, press = widgets.slider(ui, label, column.row(30), values[f"sound.{bus}"])
            if press.held:
                yield SetSetting(f"sound.{bus}", volume, save=press.ended)
        column.row(8)
        widgets.heading(ui, "Window", column.row(26, 6))
        for label, name, options in _CHOICES:
            row = column.row(32, 8)
            ui.text(label, (row.x, row.center[1]), size=16)
            value = quality if name == "window.quality" else values[name]
            chosen = next((word for word, option in options.items() if option == value), "")
            if word := widgets.choice(
                ui, label, Rect(row.x + 96, row.y, row.w - 96, row.h), list(options), chosen
            ):
                yield SetSetting(name, options[word])
        ui.text("These, and the keys, are kept in", (page.x, column.row(20).center[1] + 2), theme.MUTED, 15)
        widgets.path_row(ui, column.row(18), values.path)
