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
PRESSURE_STIFFNESS = (
    2.5  # Pressure turns with the faces, as stiffly as a spring of this times pressure × edge.
)
PRESSURE_MARGIN = 1.3  # over the last tick's peak
INERTIA_MARGIN = 1.1  # Extra inertia comes in steps this large, so that a skin at rest keeps one value...
LIGHTENING = 0.85  # ...and goes by this factor a tick...
SURPLUS = 4.0  # ...or at once, beyond this many times what is needed.
NEGLIGIBLE = 1.02  # of the inertia
YIELD = 0.06  # rest sizes that a load may drive a skin through in a tick, before the skin can answer
BACKLASH = 1.5  # Firmness ignores a fall that is smaller than this, or it would hunt...
SOFTENING = 0.1  # ...and follows a larger one by this share of its logarithm, and of 1, each tick.


@inline
def _film_stiffness(film: Record) -> float:
    """N/m: no mode's ω² exceeds this over the skin's inertia, up to `held_pressure`."""
    return film.stiffness * film.firmness * film.tangent * film.top_mode


@inline
def held_pressure(balloon: Record) -> float:
    film = balloon.film
    return balloon.gas.pressure_limit * film.firmness * film.tangent / max(math.sqrt(balloon.gas.area), 1e-9)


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
    film, mesh = balloon.film, balloon.mesh
    extra = max(balloon.gas.allowance - held_pressure(balloon), 0.0)
    extra += length(read(balloon.load.head)) * balloon.frame.radius
    stiffness = _film_stiffness(film) + PRESSURE_STIFFNESS * extra * mesh.spacing * mesh.vertex_count
    film.peak_stiffness, film.peak_strain = (
        max(film.peak_stiffness, stiffness),
        max(film.peak_strain, film.strain),
    )
    needed = _inertia_for(stiffness, film.substeps)
    if needed > balloon.frame.skin_inertia:
        _set_skin_inertia(balloon.frame, needed * INERTIA_MARGIN)


@inline
def _rise(film: Record, onset: float) -> float:
    return math.exp(min(max(film.peak_strain - onset, 0.0) / film.firming_strain, 30.0))


@inline
def _firm(film: Record, least: float) -> None:
    """A skin is as soft as it can be while its strain stays small: see "Firmness" in docs/physics.md."""
    wanted = min(_rise(film, film.soft_strain), film.working_firmness) * _rise(film, film.hard_strain)
    wanted = min(max(wanted, least), film.most_firmness)
    if wanted > film.firmness:
        film.firmness = wanted
    elif wanted == 1 or wanted * BACKLASH < film.firmness:
        film.firmness = max(film.firmness * (wanted / (math.e * film.firmness)) ** SOFTENING, wanted)


@stage
def plan_tick(balloon: Record, borne: float) -> None:
    """Choose firmness, substeps and the skin's inertia, from the last tick and the load in N."""
    film, frame, gas = balloon.film, balloon.frame, balloon.gas
    stiffness = film.peak_stiffness / film.firmness
    _firm(film, borne / (film.stiffness * balloon.mesh.rest_size))
    stiffness = max(stiffness * film.firmness, _film_stiffness(film))
    gas.allowance = min(gas.allowance, PRESSURE_MARGIN * gas.peak_overpressure)
    film.peak_stiffness = film.peak_strain = gas.peak_overpressure = 0.0

    least = max(film.least_inertia, frame.inertia + film.sloshing * gas.mass)
    enough = math.ceil(min(math.sqrt(_inertia_for(stiffness, 1) * INERTIA_MARGIN / least), 1e6))
    if not enough <= film.substeps <= 1.25 * enough:
        film.substeps = enough
    film.substeps = min(max(film.substeps, film.fewest_substeps), film.most_substeps)
    film.look_ahead = LOOK_AHEAD * TICK / film.substeps

    least = max(least, borne * TICK**2 / (YIELD * balloon.mesh.rest_size))
    needed, kept = _inertia_for(stiffness, film.substeps), frame.skin_inertia
    kept = min(kept, SURPLUS * max(needed, least))
    if needed <= least and kept * LIGHTENING <= least:
        kept = least
    elif kept > needed * INERTIA_MARGIN**2:
        kept = max(kept * LIGHTENING, needed * INERTIA_MARGIN)
    _set_skin_inertia(frame, max(kept, least, needed))
