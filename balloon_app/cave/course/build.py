"""Makes a level into a course for the game: sets its trials, and hides its fireflies."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from balloon_app.cave.cells import Floats, Mask, Point
from balloon_app.cave.course.sites import Site, SiteFinder, joined, sample_at
from balloon_app.cave.course.stonework import (
    THROATS,
    Places,
    as_places,
    as_points,
    local,
    sample_places,
    stone_distance,
    with_stone,
)
from balloon_app.cave.level import Asset, Kind, Level, Trial, TrialKind
from balloon_app.cave.search import distances, walking_cost

HAZARDS = (Kind.STALACTITE, Kind.SPIDER, Kind.MUD_BUBBLE)
SAFE_GAP = 4.5  # cells from a trial's run to anything that strikes
_PLUME_GAP = 2.0  # cells from a trial's run to a vent's plume
_LESSON_GAP = 7.5  # cells from any hazard to the start, and to the route through the first trial
_SPACING = 5  # route points between one trial and the next
_LEAD_IN = 16  # route points before the first
_CLEARANCE = 0.2  # cells that new stone leaves beside the balloon
_TRIES = 25  # sites for each trial
_MOST_NESTS, _NEST_SIZE = 3, 3  # dead ends with a nest of fireflies, and fireflies in each
_NEST_GAP = 10.0  # cells between two nests
_STRAYS = 4  # fireflies beside the route
_STRAY_DEPTH = (3.0, 7.0)  # cells of flight from it


def make_course(
    level: Level, kinds: Sequence[TrialKind], without: Collection[Kind] = (), any_of: int | None = None
) -> Level:
    """The level with these trials, as far as they fit, and with no assets of the kinds in `without`.

    The first trial comes first on the route, in a safe place where it can be taught; or else `any_of` says
    how many to take, in any order.
    Their stone is in `distance` alone: `walls` stays as it is.
    """
    level = replace(level, assets=tuple(asset for asset in level.assets if asset.kind not in without))
    finder, chosen = SiteFinder(level), list[Site]()
    sites_for = cache(finder.sites)
    for kind in kinds:
        if len(chosen) == any_of:
            break
        earliest = chosen[0].last if chosen and any_of is None else _LEAD_IN
        free = [site for site in sites_for(kind) if site.first >= earliest and _has_room(site, chosen)]
        ranked = sorted(free, key=lambda site: _cost(level, site, chosen))
        for site in ranked[:_TRIES]:
            if built := _built(level, site.trial):
                level = built
                chosen.append(site)
                break
    if chosen and any_of is None:
        level = _made_safe(level, chosen[0])
    trials = tuple(site.trial for site in sorted(chosen, key=lambda site: site.first))
    return replace(level, trials=trials, fireflies=_fireflies(level))


def run_of(trial: Trial) -> Places:
    """Points along the straight run through a trial, and a little past it."""
    throat = THROATS[trial.kind]
    along = np.arange(-throat.before - 1, throat.after + 3)
    return as_places(trial.position) + as_places(trial.heading) * along


def _has_room(site: Site, chosen: list[Site]) -> bool:
    return all(
        (site.first > other.last + _SPACING or site.last < other.first - _SPACING)
        and np.abs(run_of(site.trial)[:, None] - run_of(other.trial)).min() > 4
        for other in chosen
    )


def _cost(level: Level, site: Site, chosen: list[Site]) -> float:
    """The first comes early, and the rest spread out. Each had better bar the way, in a roomy place."""
    taken = [0, len(level.route) + 15, *(other.first for other in chosen)]
    place = -min(min(abs(site.first - other) for other in taken), 45) if chosen else 1.2 * site.first
    vents = [asset for asset in level.assets if asset.kind == Kind.GAS_VENT]
    place += 25 * (_gaps(as_places([vent.position for vent in vents]), run_of(site.trial)).min() < 4)
    return (
        place
        + (60 if chosen else 300) * (not site.bars)
        - 8 * min(site.room, 2.4)
        + 2 * sum(site.trial.sides)
    )


def _sweep(asset: Asset) -> Places:
    tops = as_places(asset.path or (asset.anchor,))
    return (tops[:, None] + as_places(asset.facing) * np.linspace(0, asset.reach, 6)).ravel()


def _in_the_way(asset: Asset, trial: Trial) -> bool:
    if asset.kind in (Kind.CHECKPOINT, Kind.EXIT, Kind.SQUEEZE, Kind.DEAD_END):
        return False
    gap = SAFE_GAP if asset.kind in HAZARDS else _PLUME_GAP if asset.kind == Kind.GAS_VENT else 0.0
    places = _sweep(asset) if gap else as_places([asset.position])
    return bool(
        np.abs(places[:, None] - run_of(trial)).min() < gap or stone_distance(trial, places).min() < 0.6
    )


def _made_safe(level: Level, site: Site) -> Level:
    calm = as_places([level.start, *level.route[site.first : site.last]])
    near = [a for a in level.assets if a.kind in HAZARDS and _gaps(_sweep(a), calm).min() < _LESSON_GAP]
    return replace(level, assets=tuple(asset for asset in level.assets if asset not in near))


def _reachable(level: Level, trials: Sequence[Trial]) -> Mask:
    """Where the balloon's centre can go, once it has passed these trials."""
    free, places = level.distance.values > level.balloon_radius + _CLEARANCE, sample_places(level.distance)
    for trial in trials:
        here, throat = local(trial, places), THROATS[trial.kind]
        free |= (np.abs(here.imag) < 0.4) & (here.real > -throat.before) & (here.real < throat.after)
    return joined(free, level)


def _built(level: Level, trial: Trial) -> Level | None:
    """None if its stone would shut off the exit, a checkpoint, a dead end or its own approach."""
    built = replace(level, distance=with_stone(level.distance, trial), trials=(*level.trials, trial))
    lost = _reachable(level, level.trials) & ~_reachable(built, built.trials)
    entrance = as_points(as_places(trial.position) - THROATS[trial.kind].before * as_places(trial.heading))
    wanted = (Kind.EXIT, Kind.CHECKPOINT, Kind.DEAD_END)
    stops = [entrance, *(np.array(asset.position) for asset in level.assets if asset.kind in wanted)]
    if any(lost[sample_at(level.distance, stop)] for stop in stops):
        return None
    assets = tuple(asset for asset in level.assets if not _in_the_way(asset, trial))
    return replace(built, assets=assets) if any(a.kind == Kind.GAS_VENT for a in assets) else None


def _fireflies(level: Level) -> tuple[Point, ...]:
    """A nest in each of the nearest dead ends, one in each other, and strays in nooks beside the route."""
    fine, places = level.distance.samples_per_cell, sample_places(level.distance)
    reachable = _reachable(level, level.trials)
    route = np.rint(fine * level.route).astype(np.int64)
    depth = distances(walking_cost(reachable), route[reachable[tuple(route.T)]]) / fine
    dead_ends = [asset.position for asset in level.assets if asset.kind == Kind.DEAD_END]
    depths = sorted((depth[sample_at(level.distance, end)], end) for end in dead_ends)
    ring = 0.8 * np.exp(2j * np.pi * np.arange(_NEST_SIZE) / _NEST_SIZE)
    nests: list[complex] = []
    for far, end in depths:
        if far < np.inf and all(abs(as_places(end) - other) > _NEST_GAP for other in nests):
            nests.append(complex(as_places(end)))
    found = [place for nest in nests[:_MOST_NESTS] for place in nest + ring] + nests[_MOST_NESTS:]

    nooks = (depth > _STRAY_DEPTH[0]) & (depth < _STRAY_DEPTH[1])
    spots, depths_of = places[nooks], depth[nooks]
    sharp = [_sweep(asset) for asset in level.assets if asset.kind in HAZARDS]
    avoided = np.concatenate([as_places([level.start, level.finish]), *sharp, *map(run_of, level.trials)])
    for stretch in np.array_split(as_places(level.route), _STRAYS):
        near = np.flatnonzero(_gaps(spots, stretch[len(stretch) // 4 : -len(stretch) // 4 : 2]) < 7)
        near = near[_gaps(spots[near], np.concatenate([avoided, found])) > 4]
        if len(near):
            found.append(spots[near[np.argmax(depths_of[near])]])
    return tuple((row, column) for row, column in as_points(np.array(found, complex)).tolist())


def _gaps(places: Places, others: Places) -> Floats:
    return np.abs(places[:, None] - others).min(axis=1, initial=np.inf)
