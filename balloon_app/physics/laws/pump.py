"""Fills a film that does not stretch, whose volume cannot be known until it has wrinkled."""

from collections import deque

from balloon_app.physics.soft_body import SoftBody

SOFT_STRAIN = 0.002  # Below this a skin is at its softest.
WORKING_STRAIN = 0.011  # The full skin is made as firm as gives this. It is a store against new wrinkles.
HARD_STRAIN = 0.014
# A long shape curls slowly as it fills. With more substeps and less damping it takes a second or two.
HURRY, DAMPING = 3, 5.0  # times the substeps; 1/s
GAIN = 0.08  # per tick, of the logarithm of the strain's error
STEADY = 1e-3  # The neck is tied once the volume has changed by less than this share...
STEADY_TICKS = 20  # ...over this many ticks...
LONGEST = 150  # ...or after this many.


class Pump:
    def __init__(self, body: SoftBody, overpressure: float) -> None:
        self._body, self._ticks = body, 0
        self._volumes: deque[float] = deque(maxlen=STEADY_TICKS)
        film, layout = body.record["film"], body.layout
        # By the virial theorem, for a guess at the volume.
        stiffness = (
            overpressure
            * 0.5
            * layout.ball_volume
            / (WORKING_STRAIN * float(layout.lengths @ layout.lengths) / 6)
        )
        self._hold(stiffness / film["stiffness"])
        film["soft_strain"], film["hard_strain"] = -1, 1
        film["slackness"] = 0  # A slack film's strain is capped at `soft_strain`, and it would never firm.
        self._usual = film["most_substeps"], film["damping"]
        film["most_substeps"], film["damping"] = HURRY * film["most_substeps"], DAMPING
        body.record["gas"]["pump"], body.ease = overpressure, self._tick
        body.wake()

    def stop(self) -> None:
        body = self._body
        if body.ease == self._tick:
            film = body.record["film"]
            film["soft_strain"], film["hard_strain"] = SOFT_STRAIN, HARD_STRAIN
            film["most_substeps"], film["damping"] = self._usual
            body.record["gas"]["pump"], body.ease = 0, None

    def _hold(self, firmness: float) -> None:
        film = self._body.record["film"]
        film["firmness"] = film["working_firmness"] = min(max(firmness, 1), film["most_firmness"])

    def _tick(self) -> None:
        film, gas = self._body.record["film"], self._body.record["gas"]
        if gas["overpressure"] > 0.9 * gas["pump"]:
            self._hold(film["working_firmness"] * max(film["strain"] / WORKING_STRAIN, 0.2) ** GAIN)
        self._ticks += 1
        self._volumes.append(gas["volume"])
        steady = self._ticks > STEADY_TICKS and max(self._volumes) < (1 + STEADY) * min(self._volumes)
        if steady or self._ticks > LONGEST:
            self.stop()
