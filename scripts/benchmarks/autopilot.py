"""Let the autopilot fly many cave levels, and count the escapes. Exits with 1 if a target is missed."""

import argparse
import statistics
import sys
import time
from collections import Counter
from dataclasses import replace

from tqdm import tqdm

from balloon_app.cave_game.rules.autopilot.pilot import LONGEST_HALT, fly, fly_out, longest_halt
from balloon_app.cave_game.rules.campaign import CAMPAIGN, single
from balloon_app.cave_game.rules.game import Flight
from balloon_app.cave_game.rules.records import par_seconds

LEAST_ESCAPES = 0.98
LEAST_SPEED = 10.0  # times real time
# A level's length is judged by its medal time. The pilot's own time would count better flying as a fault.
TYPICAL_SECONDS = (40.0, 300.0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100, help="how many levels (default: 100)")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--difficulty", type=float, default=0.5, help="0 to 1 (default: 0.5)")
    parser.add_argument("--campaign", action="store_true", help="fly the campaign's levels instead")
    options = parser.parse_args()
    if options.seeds < 1 or options.first < 0 or not 0 <= options.difficulty <= 1:
        parser.error("--seeds must be 1 or more, --first 0 or more, and --difficulty from 0 to 1")

    if options.campaign:
        missed = False
        for chapter in CAMPAIGN:
            outcome = fly_out(flight := Flight(chapter.generate(), spares=chapter.spares))
            print(f"{chapter.title:16} {outcome}; longest halt {longest_halt(flight):.1f} s")
            missed |= not outcome.escaped or longest_halt(flight) > LONGEST_HALT
        return int(missed)

    fly(CAMPAIGN[-1].generate())  # Compiling is not timed, and this has a use for every trial's kernels.
    outcomes, speeds, pars, halts, trials = [], [], [], [], Counter[str]()
    for seed in tqdm(range(options.first, options.first + options.seeds), disable=None):
        start = time.process_time()
        level = replace(single(seed), difficulty=options.difficulty).generate()
        outcome = fly_out(flight := Flight(level))
        trials.update(trial.kind.value for trial in level.trials)
        speeds.append(outcome.seconds / (time.process_time() - start))
        outcomes.append(outcome)
        pars.append(par_seconds(level))
        halts.append(longest_halt(flight))
        if outcome.pops or not outcome.escaped or halts[-1] > LONGEST_HALT:
            tqdm.write(f"Seed {seed}: {outcome}; longest halt {halts[-1]:.1f} s")

    seconds = [outcome.seconds for outcome in outcomes]
    escaped, median = sum(outcome.escaped for outcome in outcomes), statistics.median(seconds)
    par, (low, high) = statistics.median(pars), TYPICAL_SECONDS
    print(f"Escaped: {escaped} of {len(outcomes)}, with {sum(one.pops for one in outcomes)} pops in all")
    print(f"Trials set: {', '.join(f'{count} {kind}' for kind, count in trials.items())}")
    print(
        f"Squeezes: {sum(one.squeezes for one in outcomes)}; "
        f"fireflies: {sum(one.fireflies for one in outcomes)}"
    )
    print(f"Medal time: median {par:.0f} s, from {min(pars)} to {max(pars)} s")
    print(f"Game time: median {median:.0f} s, from {min(seconds):.0f} to {max(seconds):.0f} s")
    print(f"Longest halt: {max(halts):.1f} s")
    print(
        f"Speed, by CPU time and with generation: median {statistics.median(speeds):.0f}× real time, "
        f"slowest {min(speeds):.1f}×, at seed {options.first + speeds.index(min(speeds))}"
    )
    flies_well = escaped >= LEAST_ESCAPES * len(outcomes) and median <= par and max(halts) <= LONGEST_HALT
    return int(not (flies_well and min(speeds) >= LEAST_SPEED and low <= par <= high))


if __name__ == "__main__":
    sys.exit(main())
