"""Builds what the command line asks for."""

from dataclasses import replace

from balloon_app.base.errors import UserError
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.shell.launch import Report
from balloon_app.toy.features.garlands import starters
from balloon_app.toy.features.garlands.design import Piece
from balloon_app.toy.features.garlands.order import Order
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.toy import Toy

LONGEST_SETTLING = 6 * TICKS_PER_SECOND  # after the last balloon has appeared


def decorate(toy: Toy, order: Order) -> None:
    """Its balloons appear as the toy plays on. With words and no measurements, it frames the words."""
    builder = Builder.of(toy.room)
    builder.change(replace(builder.design, metric=order.metric))
    like = starters.starter(order.kind, Piece())
    like = replace(like, **order.choices)
    piece = starters.starter(order.kind, like, order.width, order.height)
    if (words := builder.stage.words) is not None and not (order.width or order.height):
        piece = starters.round_words(order.kind, like, *words)
    try:
        builder.put(piece)
    except UserError as error:
        raise UserError(f"cannot build that: {error}") from None
    builder.stage.frame(builder.design)
    toy.reframe()


def settle(toy: Toy, report: Report = lambda done: None) -> None:
    """Play until every balloon of its decorations is there and at rest."""
    builder, balloons = toy.room.features.get(Builder), toy.room.balloons
    if not isinstance(builder, Builder):
        return
    whole = len(balloons) + sum(len(piece.due) for piece in builder.design.pieces)
    while builder.blowing:
        toy.tick(Command())
        report(0.5 * len(balloons) / whole)
    for tick in range(LONGEST_SETTLING):
        toy.tick(Command())
        report(0.5 + 0.5 * tick / LONGEST_SETTLING)
        if balloons.state.asleep.all():
            break
    toy.reframe()
