"""The tool in hand, and whether a press uses it or turns the view."""

from balloon_app.toy.command_builder import CommandBuilder
from balloon_app.toy.rules.toy import Toy
from balloon_app.toy.tools import TOOLS, tools_behind
from balloon_app.toy.view_control import ViewControl
from balloon_app.ui.inputs import Button, Click, Focus, Input, Move


class Pointing:
    def __init__(self, view: ViewControl, tried: set[str]) -> None:
        self.tool = tools_behind("")[0].name
        self.commands = CommandBuilder()
        self._view, self._tried = view, tried
        self._button: Button | None = None  # the one that is down

    def cursor(self, toy: Toy) -> str:
        pointer, pressed = self.commands.pointer, self.commands.tool
        tool = TOOLS[pressed or self.tool]
        if pressed or tool.always_cursor:
            return tool.icon
        over_balloon = pointer and not self._view.dragged_from and toy.hit(self._view.ray(pointer))
        return tool.icon if over_balloon else ""

    def start(self, toy: Toy) -> None:
        """A tool that belongs to one scene is left behind there."""
        kept = self.tool if TOOLS[self.tool].door in ("", "make") else tools_behind("")[0].name
        self.tool = toy.scene.tool or kept

    def take_offered_tool(self, toy: Toy) -> None:
        """Unless the player is busy behind the Make door."""
        offered, toy.room.offered_tool = toy.room.offered_tool, ""
        if offered and TOOLS[self.tool].door != "make":
            self.tool = offered

    def handle(self, event: Input, toy: Toy) -> None:
        self._view.handle(event)
        match event:
            case Move(at):
                self.commands.move(at)
            case Click(down=True):
                self._press(event, toy)
            case Click() if event.button == self._button:
                self._button = self._view.dragged_from = None
                self.commands.release()
            case Focus(gained=False):
                self._button = None

    def _press(self, click: Click, toy: Toy) -> None:
        tool = TOOLS["pinch" if click.button == Button.RIGHT else self.tool]
        aimed = not (tool.needs_balloon and toy.scene.misses_turn_view) or toy.hit(self._view.ray(click.at))
        self._button, self._view.dragged_from = click.button, None
        self.commands.release()
        if aimed and click.button != Button.MIDDLE:
            self.commands.press(tool.name, click.at)
            self._tried.add(tool.name)
        else:
            self._view.dragged_from = click.at
