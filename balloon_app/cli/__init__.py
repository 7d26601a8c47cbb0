"""Arguments in, exit status out: one file for each command."""

from balloon_app.cli.arguments import main

__all__ = ["main"]
