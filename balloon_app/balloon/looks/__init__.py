"""Every file here defines one `LOOK`, and is found by being here."""

import importlib
import pkgutil

from balloon_app.balloon.look import Look

_FOUND = [importlib.import_module(f"{__name__}.{file.name}").LOOK for file in pkgutil.iter_modules(__path__)]
LOOKS: dict[str, Look] = {look.name: look for look in sorted(_FOUND, key=lambda look: look.order)}
DEFAULT_LOOK = next(iter(LOOKS.values()))


def look_named(name: str) -> Look:
    """In any letter case. Raises ValueError, naming the choices, if there is none."""
    try:
        return LOOKS[name.lower()]
    except (KeyError, AttributeError):
        raise ValueError(f"{name!r} is not a look; the looks are {', '.join(LOOKS)}") from None
