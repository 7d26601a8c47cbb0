"""Keeps every skin within what its substeps can follow.

Symplectic Euler with damping β·ω² is stable while ω²·(h² + 2βh) < 4. A law bounds its own stiffness. Substeps
rise to meet that bound while a taut skin is struck or rings. One that is limp, or only rides along, takes
fewer, and its deformation is given more inertia, which changes no state of rest, and no rigid motion.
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
# Radii/s: a skin with more wobble than this rings. Contact and ties keep up a slight stir of their own.
RINGING, RINGING_IF_TOUCHED = 0.02, 0.15
BLOW = 0.4  # radii/s: things that meet more slowly only lean on each other
RINGING_TICKS = 3  # A tick may end just as a wobble turns.
RIDING, RIDING_IF_TOUCHED = 12.0, 4.0  # times fewer substeps, for a skin that does not ring
RIDING_TURN = 0.02  # rad a substep, at most
PINCHED = 8.0  # m/s², times its inertia: a harder pinch would toss the frame of a skin with extra inertia
PINCHED_TICKS = 10
WEDGED = 8.0  # m/s², times its inertia: a skin that its neighbours press harder, and is held in place, rides
WEDGED_SUBSTEPS = 1.0  # times √vertices: latex then wobbles at 15 Hz or more
LEANING = 0.125  # ticks: a blow that its neighbours' pushes would stop in this time does not shake it
SPLASH = 2.0  # times the substeps, for a liquid that rings: a blow multiplies its pressure within one tick
PRESSED_AREA = 0.1  # of a taut skin: a load that its overpressure bears on this much cannot drive it in
STEEPEST_STRAIN = 0.015  # A taut skin that is strained further is far from its balance, and firms quickly.
SPLAT = 1.3  # A soft skin tangles in a blow whose inertia × speed² is more than this × stiffness × area.
MOST_HASTE = 8.0
RELAXING = 0.03  # a tick, in logarithms, by which a taut foil goes back to its working firmness
BLOW_STRAIN = 0.03  # that a blow may add to a taut foil's. To firm it while it is stretched would add energy.
SOFTENING = 0.1  # the share of a larger fall that firmness follows each tick, in logarithms


@inline
def _membrane_stiffness(balloon: Record) -> float:
    """N/m: no mode's ω² exceeds this over the skin's inertia, up to `held_pressure`."""
    membrane = balloon.membrane
    slope = membrane.firmness * membrane.tangent + balloon.bending.crease_resistance
    return membrane.stiffness * slope * balloon.stepping.top_mode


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
    stiffness = _membrane_stiffness(balloon) + PRESSURE_STIFFNESS * extra * mesh.spacing * mesh.vertex_count
    stepping.peak_stiffness = max(stepping.peak_stiffness, stiffness)
    balloon.firming.peak_strain = max(balloon.firming.peak_strain, membrane.strain)
    needed = _inertia_for(stiffness, stepping.substeps)
    if needed > frame.skin_inertia:
        _set_skin_inertia(frame, needed * INERTIA_MARGIN)


@inline
def _firm(membrane: Record, firming: Record, least: float, taut: bool, ringing: bool) -> None:
    """A skin is as soft as it can be while its strain stays small: see "Firmness" in docs/physics.md.

    Firming a taut skin lowers its strain, and so what it wants, `gain` times as much. Unless it allowed for
    that it would overshoot, and firming at each peak of a wobble would drive the wobble. All in logarithms.
    """
    now, working = math.log(membrane.firmness), math.log(firming.working_firmness)
    first = max(firming.peak_strain - firming.soft_strain, 0.0) / firming.strain_per_e
    second = max(firming.peak_strain - firming.hard_strain, 0.0) / firming.strain_per_e
    gain = min(max(firming.peak_strain, 0.0), STEEPEST_STRAIN) / firming.strain_per_e if taut else 0.0
    least, most = math.log(max(least, 1.0)), math.log(firming.most_firmness)
    wanted = min(max(min(first, working) + second, least), most)
    if wanted > now:
        balanced = now + (max(first, working + second if second else 0.0) - now) / (1 + gain)
        membrane.firmness = math.exp(min(max(balanced, least, now), wanted))
    elif taut and now > working and firming.peak_strain < firming.hard_strain - 2 * firming.strain_per_e:
        # The load has gone. Its gas keeps it as stretched as before, so it would stay at a higher pressure.
        membrane.firmness = math.exp(max(now - RELAXING, working, least))
    elif wanted == 0 or wanted + math.log(BACKLASH) * (1 + gain) < now:
        floor = min(now, working) if ringing else 0.0
        membrane.firmness = math.exp(max(now + (wanted - now - 1) * SOFTENING, wanted, floor))


@inline
def _hasten(balloon: Record) -> None:
    """A soft skin meets too hard a blow as it would the hardest that it bears, only faster."""
    membrane, stepping, pacing = balloon.membrane, balloon.stepping, balloon.pacing
    pacing.bearable = balloon.mesh.rest_size * math.sqrt(SPLAT * membrane.stiffness / balloon.frame.inertia)
    needed = 1.0 if pacing.adapts else pacing.blow / pacing.bearable
    left = stepping.haste * math.exp(-stepping.damping * stepping.haste * TICK / 4)
    stepping.haste = min(max(needed, left, 1.0), MOST_HASTE)


@inline
def _is_taut(balloon: Record) -> bool:
    """Whether it is a real skin that had a wobble to speak of during the last tick."""
    gas, bending = balloon.gas, balloon.bending
    if not balloon.pacing.adapts or balloon.membrane.slackness > 0.5:
        return False
    if gas.pump > 0:  # Its wrinkles form at the pump's own pace, unless something strikes it.
        struck = balloon.pacing.blow > BLOW * balloon.frame.radius or balloon.stepping.ringing > 0
        return bool(struck and gas.peak_overpressure > gas.pump / 2)
    filled = bending.stiffness == 0 or gas.mass > gas.density * bending.taut_volume
    return bool(filled and gas.peak_overpressure > 2 * balloon.pressure.suction)


@inline
def _is_touched(balloon: Record) -> bool:
    return bool(balloon.pacing.touched or balloon.frame.pushed or balloon.identity.tie_count)


@inline
def _pressing(frame: Record, contact: Record, pacing: Record) -> float:
    """m/s², times its inertia, with which partitions have pressed it for two ticks; 0 if too little to count.

    A passing blow does not last that long. Once it is wedged, half as much keeps it so.
    """
    pressing = min(contact.wedging, contact.last_wedging) / (frame.inertia * TICK)
    contact.wedging, contact.last_wedging = 0.0, contact.wedging
    return float(pressing) if pressing > WEDGED / (1 + pacing.wedged) else 0.0


@inline
def _listen(balloon: Record, taut: bool) -> None:
    """Count down the ticks for which it rings and is pinched, or start them again."""
    frame, stepping, spin = balloon.frame, balloon.stepping, length(read(balloon.frame.spin))
    # Velocities lag half a substep, so a spin alone looks like a slight wobble.
    quiet = (RINGING_IF_TOUCHED if _is_touched(balloon) else RINGING) + spin * spin * TICK / stepping.substeps
    pressed = _pressing(balloon.frame, balloon.contact, balloon.pacing) * taut
    balloon.pacing.wedged = pressed > 0 and (balloon.holding.anchored or balloon.contact.support > 0)
    borne = LEANING * TICK * pressed * balloon.pacing.wedged
    rings = frame.wobble > quiet * frame.radius + borne and balloon.gas.pump == 0
    struck = balloon.pacing.blow > BLOW * frame.radius + borne
    shaken = taut and (rings or struck)
    stepping.ringing = max(stepping.ringing - 1, RINGING_TICKS * shaken) * balloon.pacing.adapts
    pinched = (
        balloon.contact.pinched > PINCHED * frame.inertia * TICK or pressed * (1 - balloon.pacing.wedged) > 0
    )
    pinched &= taut and not struck
    stepping.pinched, balloon.contact.pinched = max(stepping.pinched - 1, PINCHED_TICKS * pinched), 0.0


@inline
def _taut_substeps(balloon: Record, enough: float) -> tuple[float, int]:
    """The substeps that it wants and the most that it may take, where `enough` give it its true inertia."""
    frame, stepping, liquid = balloon.frame, balloon.stepping, balloon.gas.molar_volume > 0
    most = max(stepping.most_ringing_substeps, stepping.most_substeps)
    if stepping.ringing or stepping.pinched:
        return enough * (SPLASH if liquid else 1.0), most
    if liquid or balloon.settling.time_left > 0 or balloon.openings.count:
        return enough, stepping.most_substeps
    riding = min(enough, most) / RIDING
    if _is_touched(balloon):  # One whose substeps were capped is heavy enough already.
        riding = enough / (RIDING_IF_TOUCHED if most > stepping.most_substeps else 1.0)
    if balloon.pacing.wedged:
        return min(riding, WEDGED_SUBSTEPS * math.sqrt(balloon.mesh.vertex_count)), stepping.most_substeps
    riding = max(riding, length(read(frame.spin)) * TICK / RIDING_TURN)
    return min(riding, enough), stepping.most_substeps


@stage
def plan_tick(balloon: Record, borne: float) -> None:
    """Choose firmness, substeps and the skin's inertia, from the last tick and the load in N."""
    membrane, stepping, gas = balloon.membrane, balloon.stepping, balloon.gas
    frame = balloon.frame
    stiffness, taut = stepping.peak_stiffness / membrane.firmness, _is_taut(balloon)
    _listen(balloon, taut)
    taut |= stepping.ringing > 0  # A bounce may leave it slack for a moment.
    _hasten(balloon)
    loaded = max(borne / (membrane.stiffness * balloon.mesh.rest_size), stepping.haste**2)
    if stepping.ringing and frame.pushed and balloon.firming.hard_strain < balloon.firming.peak_strain:
        balloon.firming.peak_strain = max(
            balloon.firming.peak_strain - BLOW_STRAIN, balloon.firming.hard_strain
        )
    _firm(membrane, balloon.firming, loaded, taut and gas.pump == 0, stepping.ringing > 0)
    stiffness = max(stiffness * membrane.firmness, _membrane_stiffness(balloon))
    balloon.pressure.allowance = min(balloon.pressure.allowance, PRESSURE_MARGIN * gas.peak_overpressure)
    stepping.peak_stiffness = balloon.firming.peak_strain = gas.peak_overpressure = 0.0

    moved = 2 * gas.mass + membrane.mass - balloon.loads.apparent_mass  # contents and displaced air
    if stepping.pinched and gas.molar_volume == 0:  # With none extra, no push on one side disturbs the other.
        moved = 0.0
    least = max(stepping.least_inertia, frame.inertia + stepping.sloshing * moved)
    wanted = math.sqrt(_inertia_for(stiffness, 1) * INERTIA_MARGIN / least)
    most = math.ceil(stepping.most_substeps * stepping.haste)
    if taut:
        wanted, most = _taut_substeps(balloon, wanted)
        borne = max(borne - PRESSED_AREA * gas.area * gas.overpressure, 0.0)
    enough, before = math.ceil(min(wanted, 1e6)), stepping.substeps
    if balloon.pacing.wedged or not enough <= stepping.substeps <= 1.25 * enough:
        stepping.substeps = enough
    stepping.substeps = min(max(stepping.substeps, stepping.fewest_substeps), most)
    membrane.look_ahead = LOOK_AHEAD * TICK / stepping.substeps

    least = max(least, borne * TICK**2 / (YIELD * balloon.mesh.rest_size))
    needed, kept = _inertia_for(stiffness, stepping.substeps), frame.skin_inertia
    kept = min(kept, SURPLUS * max(needed, least))
    if taut and (stepping.ringing or stepping.pinched or stepping.substeps != before):
        kept = needed * INERTIA_MARGIN
    elif needed <= least and kept * LIGHTENING <= least:
        kept = least
    elif kept > needed * INERTIA_MARGIN**2:
        kept = max(kept * LIGHTENING, needed * INERTIA_MARGIN)
    _set_skin_inertia(frame, max(kept, least, needed))
