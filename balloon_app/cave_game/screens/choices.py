"""What each screen's menu offers."""

from balloon_app.cave_game.journey import Journey, Way
from balloon_app.cave_game.progress import Progress, chapter_name
from balloon_app.cave_game.rules.campaign import CAMPAIGN
from balloon_app.cave_game.rules.medals import Medal
from balloon_app.cave_game.screens import style
from balloon_app.cave_game.screens.actions import Fly, FlyFreshSeed, MenuAction, ShowPopup, ShowScreen
from balloon_app.cave_game.screens.menu import Choice
from balloon_app.cave_game.screens.status import CaveStatus, Screen

ENDING_WAIT = 4.0  # s of sky before the ending's menu

_CONTROLS = Choice("Controls", ShowPopup("help"))
_SETTINGS = Choice("Settings", ShowPopup("settings"))
_TITLE = Choice("Title screen", MenuAction.TITLE)
_TOY = Choice("Back to the toy", MenuAction.LEAVE)


def choices_for(status: CaveStatus) -> list[Choice]:
    journey, progress = status.journey, status.progress
    share = [Choice("Copy the seed", MenuAction.COPY_SEED, str(journey.seed))] if journey.command else []
    record = f"best {progress.deepest}" if progress.deepest else ""
    endless = Choice("Endless", FlyFreshSeed(Way.ENDLESS), record)
    won = f"{progress.medal_count} of {len(Medal) * len(CAMPAIGN)} medals"
    match status.screen:
        case Screen.TITLE:
            step = progress.cleared if progress.cleared < len(CAMPAIGN) else 0
            start = Fly(Journey(Way.CAMPAIGN, step))
            return [
                Choice("Continue", start, CAMPAIGN[step].title) if step else Choice("Play", start),
                Choice("Choose a cave", ShowScreen(Screen.CAVES), won if progress.medal_count else ""),
                endless,
                Choice("Random cave", FlyFreshSeed(Way.SINGLE)),
                _CONTROLS,
                _SETTINGS,
                _TOY,
            ]
        case Screen.CAVES:
            chapters = [_chapter(step, progress) for step in range(len(CAMPAIGN))]
            return [*chapters, Choice("Back", ShowScreen(Screen.TITLE))]
        case Screen.PLAY if status.paused:
            resume, again = Choice("Resume", ShowPopup("")), Choice("Start again", Fly(journey))
            return [resume, again, *share, _CONTROLS, _SETTINGS, _TITLE, _TOY]
        case Screen.RESULTS:
            onward = Choice("Next cave" if journey.following else "Into the open", MenuAction.GO_ON)
            return [onward, Choice("Fly it again", Fly(journey)), *share, _TITLE]
        case Screen.ENDING if status.screen_time > ENDING_WAIT:
            return [endless, _TITLE, _TOY]
    return []


def _chapter(step: int, progress: Progress) -> Choice:
    best = progress.best.get(chapter_name(step))
    fly = Fly(Journey(Way.CAMPAIGN, step)) if step <= progress.cleared else None
    medals = progress.medals.get(chapter_name(step), frozenset()) if fly else None
    return Choice(CAMPAIGN[step].title, fly, style.clock(best.seconds) if best else "", medals)
