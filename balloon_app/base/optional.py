"""The libraries that each serve one file format. Balloon runs without any of them."""

import sys
from importlib.util import find_spec

from balloon_app.base import resources
from balloon_app.base.errors import UserError

# What pip calls each module. pyproject.toml's `tool.balloon.optional` lists the same packages.
PACKAGES = {
    "DracoPy": "dracopy",
    "assimp_py": "assimp-py",
    "av": "av",
    "lib3mf": "lib3mf",
    "pillow_heif": "pillow-heif",
    "ufbx": "ufbx",
}


def lack_of(module: str, job: str) -> str:
    """One line on why `job` cannot be done and what to do about it, or "" if the module is there."""
    if find_spec(module) is not None:
        return ""
    package = PACKAGES[module]
    if resources.IS_APP:
        return f"{job} needs {package}, which this app was built without"
    return f'{job} needs {package}, which is not installed: "{sys.executable}" -m pip install {package}'


def require(module: str, job: str) -> None:
    if lack := lack_of(module, job):
        raise UserError(lack)
