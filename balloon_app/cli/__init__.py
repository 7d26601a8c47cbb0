"""Arguments in, exit status out: one file for each command."""

from collections.abc import Sequence

from balloon_app.cli.interruption import interruptible


def main(argv: Sequence[str] | None = None) -> int:
    def run() -> int:
        from balloon_app.base.worker import serve_if_asked  # Late, so that Ctrl+C is already taken care of.

        serve_if_asked()
        from balloon_app.cli.dispatch import dispatch

        return dispatch(argv)

    return interruptible(run)
