"""Fills a film that does not stretch, whose volume cannot be known until it has wrinkled."""

from collections import deque

from balloon_app.physics.balloon_collider import BalloonCollider

SOFT_STRAIN = 0.002  # Below this a skin is at its softest.
WORKING_STRAIN = 0.011  # The full skin is made as firm as gives this. It is a store against new wrinkles.
HARD_STRAIN = 0.014  # Past this it firms again, up to its real stiffness.
# A long shape curls slowly as it fills. With more substeps and less damping it takes a second or two.
EXTRA_SUBSTEPS = 3  # times the usual number
DAMPING = 5.0  # 1/s
GAIN = 0.08  # per tick, of the logarithm of the strain's error
# Pumping ends once the volume has changed by less than STEADY, a share, over STEADY_TICKS.
STEADY, STEADY_TICKS = 1e-3, 20
LONGEST = 150  # ticks, after which it ends anyway


class Pump:
    def __init__(self, collider: BalloonCollider, overpressure: float) -> None:
        self._collider, self._ticks = collider, 0
        self._volumes: deque[float] = deque(maxlen=STEADY_TICKS)
        layout, stepping = collider.layout, collider.record["stepping"]
        self._found = {name: collider.record["membrane"][name] for name in ("firmness", "slackness")}
        # By the virial theorem, for a guess at the volume.
        squares = float(layout.lengths @ layout.lengths)
        stiffness = overpressure * 0.5 * layout.ball_volume / (WORKING_STRAIN * squares / 6)
        self._set_firmness(stiffness / collider.record["membrane"]["stiffness"])
        collider.set("firming", soft_strain=-1, hard_strain=1)
        # A slack film's strain is capped at `soft_strain`, and it would never firm.
        collider.set("membrane", slackness=0)
        self._usual = {"most_substeps": stepping["most_substeps"], "damping": stepping["damping"]}
        collider.set("stepping", most_substeps=EXTRA_SUBSTEPS * stepping["most_substeps"], damping=DAMPING)
        collider.set("gas", pump=overpressure)
        collider.ease = self._tick
        collider.wake()

    def stop(self) -> None:
        collider = self._collider
        if collider.ease == self._tick:
            collider.set("firming", soft_strain=SOFT_STRAIN, hard_strain=HARD_STRAIN)
            collider.set("stepping", **self._usual)
            collider.set("gas", pump=0)
            collider.ease = None
            if not self._ticks:  # A flat film that was left taut would spring open.
                collider.set("membrane", **self._found)

    def _set_firmness(self, firmness: float) -> None:
        membrane, firming = self._collider.record["membrane"], self._collider.record["firming"]
        membrane["firmness"] = firming["working_firmness"] = min(max(firmness, 1), firming["most_firmness"])

    def _tick(self) -> None:
        record = self._collider.record
        gas = record["gas"]
        if gas["overpressure"] > 0.9 * gas["pump"]:
            error = max(record["membrane"]["strain"] / WORKING_STRAIN, 0.2)
            self._set_firmness(record["firming"]["working_firmness"] * error**GAIN)
        self._ticks += 1
        self._volumes.append(gas["volume"])
        steady = self._ticks > STEADY_TICKS and max(self._volumes) < (1 + STEADY) * min(self._volumes)
        if steady or self._ticks > LONGEST:
            self.stop()
