"""Keepy-uppy: count the hits until a balloon lands."""

from balloon_app.balloon.events import EventKind
from balloon_app.toy.rules.playroom import Stage

CENTRING = 3.0  # 1/s²: keeps the game in one plane, where it is easy to aim


class Rally:
    def __init__(self) -> None:
        self.score = self.best = 0

    def tick(self, stage: Stage) -> None:
        grounded = {contact.balloon for contact in stage.contacts if contact.other is stage.floor}
        for piece in stage.pieces:
            piece.force[2] -= piece.body.inertia * CENTRING * (piece.center[2] + piece.velocity[2])
            if piece in stage.batted:
                self.score += 1
                self.best = max(self.best, self.score)
                stage.events.append(piece.event(EventKind.SCORE, self.score / 20))
            elif self.score and piece.body in grounded and piece.velocity[1] < 0:
                self.score = 0
                stage.events.append(piece.event(EventKind.DROP))
        if not stage.pieces:
            self.score = 0
