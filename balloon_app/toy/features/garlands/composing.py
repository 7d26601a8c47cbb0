"""Builds what the command line asks for."""

from dataclasses import replace

import numpy as np

from balloon_app.base.errors import UserError
from balloon_app.base.tick import TICKS_PER_SECOND
from balloon_app.shell.launch import Report
from balloon_app.shell.models import Tell, tell_terminal
from balloon_app.toy.features.garlands import starters
from balloon_app.toy.features.garlands.design import TALLEST, WIDEST, Piece
from balloon_app.toy.features.garlands.order import Order
from balloon_app.toy.features.garlands.rules import plans
from balloon_app.toy.features.garlands.rules.builder import Builder
from balloon_app.toy.features.garlands.rules.stage import corners_of
from balloon_app.toy.features.garlands.rules.weights import SAFETY, grams_of
from balloon_app.toy.rules.command import Command
from balloon_app.toy.rules.toy import Toy

LONGEST_SETTLING = 6 * TICKS_PER_SECOND  # after the last balloon has appeared
FITTINGS = 6
NEAR_ENOUGH, TOO_FAR_OUT = 0.03, 0.33  # of a garland's width or height


def decorate(toy: Toy, order: Order, tell: Tell = tell_terminal) -> None:
    """Its balloons appear as the toy plays on. With words and no measurements, it frames the words."""
    builder = Builder.of(toy.room)
    builder.change(replace(builder.design, metric=order.metric))
    like = starters.starter(order.kind, Piece())
    like = replace(like, **order.choices)
    try:
        if (words := builder.stage.words) is not None and not (order.width or order.height):
            builder.put(starters.round_words(order.kind, like, *words))
        elif order.kind == "garland" and (order.width or order.height):
            builder.put(_garland_that_measures(order, like))
        else:
            builder.put(starters.starter(order.kind, like, order.width, order.height))
    except UserError as error:
        raise UserError(f"cannot build that: {error}") from None
    piece = builder.design.pieces[-1]
    if piece.weight and SAFETY * piece.weight < (enough := grams_of(replace(piece, weight=None))):
        tell(f"a weight of {piece.weight:g} g may not hold it down: {enough:g} g is enough")
    builder.stage.frame(builder.design)
    toy.reframe()


def _garland_that_measures(order: Order, like: Piece) -> Piece:
    """How far its balloons reach beyond its line is known only once they are laid out, so it is fitted."""
    given = np.array([order.width or 0, order.height or 0])
    asked, best, least = given, like, np.inf
    for _ in range(FITTINGS):
        piece = starters.starter("garland", like, *(float(length) or None for length in asked))
        try:
            plans.check(piece, order.metric)
        except UserError:  # Its line has become too short.
            break
        low, high = corners_of(piece)
        misses = np.where(given, (high[0] - low[0], high[1]) - given, 0)
        if (miss := max(abs(misses) / np.where(given, given, 1))) < least:
            best, least = piece, miss
        if miss < NEAR_ENOUGH:
            break
        asked = np.clip(asked - 0.8 * misses, given / 2, (WIDEST, TALLEST))
    if least > TOO_FAR_OUT:
        raise UserError(f"{max(like.sizes)}-inch balloons are too large for a garland of that size")
    return best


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
