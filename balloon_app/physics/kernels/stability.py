"""Keeps every skin within what its substeps can follow.

Symplectic Euler with damping β·ω² is stable while ω²·(h² + 2βh) < 4. A law bounds its own stiffness. Substeps
rise to meet that bound as far as the law allows. Beyond that, the skin's deformation is given more inertia,
which changes no state of rest, and no rigid motion.
"""

import math

from balloon_app.base.jit import inline, stage
from balloon_app.base.records import Record
from balloon_app.base.simd.access import length, read
from balloon_app.base.tick import TICK

LOOK_AHEAD = 0.1  # substeps: β, the skin's damping over its stiffness
PRESSURE_STIFFNESS = 2.5  # Pressure turns with the faces, like a spring of this × pressure × edge.
PRESSURE_MARGIN = 1.3  # the overpressure that is allowed for, over the last tick's peak
INERTIA_MARGIN = 1.1  # Extra inertia comes in steps this large, so that a skin at rest keeps one value.
LIGHTENING = 0.85  # the factor by which extra inertia that is no longer needed falls each tick
SURPLUS = 4.0  # Extra inertia beyond this many times what is needed goes at once.
NEGLIGIBLE = 1.02  # times the true inertia: a skin that needs less is given none extra
YIELD = 0.06  # rest sizes that a load may drive a skin through in a tick, before the skin can answer
BACKLASH = 1.5  # Firmness ignores a fall by a smaller factor than this, or it would hunt.
SOFTENING = 0.1  # the share of a larger fall that firmness follows each tick, in logarithms


@inline
def _membrane_stiffness(membrane: Record, stepping: Record) -> float:
    """N/m: no mode's ω² exceeds this over the skin's inertia, up to `held_pressure`."""
    return membrane.stiffness * membrane.firmness * membrane.tangent * stepping.top_mode


@inline
def held_pressure(membrane: Record, gas: Record, pressure: Record) -> float:
    return pressure.limit * membrane.firmness * membrane.tangent / max(math.sqrt(gas.area), 1e-9)


@inline
def _inertia_for(stiffness: float, substeps: int) -> float:
    return stiffness * (TICK / substeps) ** 2 * (1 + 2 * LOOK_AHEAD) / 4


@inline
def _set_skin_inertia(frame: Record, wanted: float) -> None:
    frame.skin_inertia = wanted if wanted > NEGLIGIBLE * frame.inertia else frame.inertia
    frame.rigid_give = 1 / frame.inertia - 1 / frame.skin_inertia


@stage
def keep_stable(balloon: Record) -> None:
    """Before a substep's forces act."""
    frame, membrane, stepping = balloon.frame, balloon.membrane, balloon.stepping
    mesh = balloon.mesh
    extra = max(balloon.pressure.allowance - held_pressure(membrane, balloon.gas, balloon.pressure), 0.0)
    extra += length(read(balloon.air.head)) * frame.radius
    stiffness = (
        _membrane_stiffness(membrane, stepping)
        + PRESSURE_STIFFNESS * extra * mesh.spacing * mesh.vertex_count
    )
    stepping.peak_stiffness = max(stepping.peak_stiffness, stiffness)
    balloon.firming.peak_strain = max(balloon.firming.peak_strain, membrane.strain)
    needed = _inertia_for(stiffness, stepping.substeps)
    if needed > frame.skin_inertia:
        _set_skin_inertia(frame, needed * INERTIA_MARGIN)


@inline
def _rise(firming: Record, onset: float) -> float:
    return math.exp(min(max(firming.peak_strain - onset, 0.0) / firming.strain_per_e, 30.0))


@inline
def _firm(membrane: Record, firming: Record, least: float) -> None:
    """A skin is as soft as it can be while its strain stays small: see "Firmness" in docs/physics.md."""
    first_stage = min(_rise(firming, firming.soft_strain), firming.working_firmness)
    wanted = first_stage * _rise(firming, firming.hard_strain)
    wanted = min(max(wanted, least), firming.most_firmness)
    if wanted > membrane.firmness:
        membrane.firmness = wanted
    elif wanted == 1 or wanted * BACKLASH < membrane.firmness:
        membrane.firmness = max(
            membrane.firmness * (wanted / (math.e * membrane.firmness)) ** SOFTENING, wanted
        )


@stage
def plan_tick(balloon: Record, borne: float) -> None:
    """Choose firmness, substeps and the skin's inertia, from the last tick and the load in N."""
    membrane, stepping, gas = balloon.membrane, balloon.stepping, balloon.gas
    frame = balloon.frame
    stiffness = stepping.peak_stiffness / membrane.firmness
    _firm(membrane, balloon.firming, borne / (membrane.stiffness * balloon.mesh.rest_size))
    stiffness = max(stiffness * membrane.firmness, _membrane_stiffness(membrane, stepping))
    balloon.pressure.allowance = min(balloon.pressure.allowance, PRESSURE_MARGIN * gas.peak_overpressure)
    stepping.peak_stiffness = balloon.firming.peak_strain = gas.peak_overpressure = 0.0

    least = max(stepping.least_inertia, frame.inertia + stepping.sloshing * gas.mass)
    enough = math.ceil(min(math.sqrt(_inertia_for(stiffness, 1) * INERTIA_MARGIN / least), 1e6))
    if not enough <= stepping.substeps <= 1.25 * enough:
        stepping.substeps = enough
    stepping.substeps = min(max(stepping.substeps, stepping.fewest_substeps), stepping.most_substeps)
    membrane.look_ahead = LOOK_AHEAD * TICK / stepping.substeps

    least = max(least, borne * TICK**2 / (YIELD * balloon.mesh.rest_size))
    needed, kept = _inertia_for(stiffness, stepping.substeps), frame.skin_inertia
    kept = min(kept, SURPLUS * max(needed, least))
    if needed <= least and kept * LIGHTENING <= least:
        kept = least
    elif kept > needed * INERTIA_MARGIN**2:
        kept = max(kept * LIGHTENING, needed * INERTIA_MARGIN)
    _set_skin_inertia(frame, max(kept, least, needed))
