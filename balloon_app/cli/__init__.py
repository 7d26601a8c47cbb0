"""Arguments in, exit status out: one file for each command."""

from balloon_app.cli.dispatch import main

__all__ = ["main"]
