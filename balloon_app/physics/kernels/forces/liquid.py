"""A liquid's mass rides at the centroid of its volume, wherever the skin round it has slid.

So what pushes the skin must pass to that centre through the liquid, as a pressure that grows towards the
push. Both halves come from one constraint, so together they do no work.
"""

import math

from balloon_app.base.jit import inline, lean_kernel
from balloon_app.base.records import Record
from balloon_app.base.simd.access import at_most, length, load, load3, read, store3, write
from balloon_app.base.simd.vectors import cross, dot, splat, total, vec3
from balloon_app.physics.kernels.state import FIELDS, GRADIENT, INVERSE_SHARE, POSITION, SHARE, VELOCITY

HARDEST_JOLT = 30_000.0  # m/s² that a liquid is taken to feel
# A puddle in a slack skin would flow rather than pass on a blow. It feels less, and over this many seconds.
PUDDLE_JOLT, PUDDLE_TIME = 200.0, 0.6
PLUMP = 0.05  # radii cubed: the centroid of a thinner volume is lost in its folds
FULL = 0.2  # the share by which the skin's volume may differ from the liquid's
SMOOTH_FLOW = 3.5  # times the speed of the skin's waves: the recoil from a faster blow churns the liquid
CHURNING = 25.0  # e-folds of the recoil in each radius that it outruns those waves; fitted


@inline
def _press(balloon: Record, h: float) -> None:
    """The substep's forces took the pushes to be those of the last one. Make up the difference."""
    liquid, gas, state = balloon.liquid, balloon.gas, balloon.mesh.state
    hardest, share = (HARDEST_JOLT, 1.0) if balloon.frame.on_centroid else (PUDDLE_JOLT, h / PUDDLE_TIME)
    jolt = at_most(read(balloon.contact.pushes) / (h * balloon.frame.inertia), hardest)
    change = at_most(read(liquid.head) * (1 - share) - jolt * (gas.density * share), hardest * gas.density)
    change -= read(liquid.head)
    write(liquid.head, read(liquid.head) + change)
    write(balloon.air.head, read(balloon.air.head) + change)
    kick = splat(change * (h / balloon.frame.skin_inertia))
    net = kick * gas.volume
    for row in range(0, balloon.mesh.block_count * FIELDS, FIELDS):
        pressed = dot(kick, load3(state, row + POSITION)) * load(state, row + INVERSE_SHARE)
        velocity = load3(state, row + VELOCITY) + load3(state, row + GRADIENT) * pressed - net
        store3(state, row + VELOCITY, velocity)


@inline
def _churned(balloon: Record, h: float) -> float:
    """The share of a fast recoil that goes into eddies. Without them, the dent would pierce the far side."""
    frame, radius = balloon.frame, (balloon.gas.volume * 3 / (4 * math.pi)) ** (1 / 3)
    stiffness = balloon.membrane.stiffness * balloon.firming.most_firmness
    waves = math.sqrt(stiffness / (balloon.gas.density * radius))
    if length(read(balloon.contact.arrival)) < SMOOTH_FLOW * waves:
        return 0.0
    excess = frame.speed - length(read(frame.turning)) * frame.radius - waves
    loss = CHURNING * max(excess, 0.0) * h / radius
    return float(loss / (1 + loss))


@lean_kernel
def carry_liquid(balloon: Record, h: float) -> None:
    """After a substep's contacts and ties, and before the skin moves. `h` is 0 as a tick begins."""
    frame, gas, state = balloon.frame, balloon.gas, balloon.mesh.state
    rows = range(0, balloon.mesh.block_count * FIELDS, FIELDS)
    if h > 0:
        _press(balloon, h)
    frame.on_centroid = (
        gas.volume > PLUMP * frame.radius**3
        and abs(gas.moles * gas.molar_volume - gas.volume) < FULL * gas.volume
        and gas.mass > balloon.membrane.mass
    )
    if not frame.on_centroid:
        return
    moments, rates, swelling, spreading = splat(vec3(0, 0, 0)), splat(vec3(0, 0, 0)), splat(0), splat(0)
    for row in rows:
        position, gradient = load3(state, row + POSITION), load3(state, row + GRADIENT)
        velocity = load3(state, row + VELOCITY)
        flux = dot(gradient, velocity)
        moments += position * dot(gradient, position)
        rates += position * flux
        swelling += flux
        spreading += dot(position, velocity) * load(state, row + SHARE)
    center = at_most(total(moments) / (4 * gas.volume), frame.radius)
    drift = (total(rates) - center * total(swelling)) / gas.volume
    lost, spin = _churned(balloon, h) * (total(spreading) < 0), splat(read(frame.turning))
    for row in rows:
        position, velocity = load3(state, row + POSITION) - center, load3(state, row + VELOCITY) - drift
        store3(state, row + POSITION, position)
        store3(state, row + VELOCITY, velocity - (velocity - cross(spin, position)) * lost)
    write(frame.origin, read(frame.origin) + center)
    write(frame.velocity, read(frame.velocity) + read(balloon.contact.lag))
    write(balloon.contact.lag, vec3(0, 0, 0))
    frame.radius += length(center)
    balloon.patches.drift += length(center)
