"""Let the autopilot fly many cave levels, and count the escapes. Exits with 1 if a target is missed."""

import argparse
import statistics
import sys
import time
from collections import Counter
from dataclasses import replace

from tqdm import tqdm

from balloon_app.cave import generate_level
from balloon_app.cave_game.rules.autopilot.pilot import fly
from balloon_app.cave_game.rules.campaign import CAMPAIGN, single

LEAST_ESCAPES = 0.98
LEAST_SPEED = 10.0  # times real time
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

    fly(generate_level(0, (32, 32)), limit=1)  # Compiling is not timed.
    if options.campaign:
        outcomes = [fly(chapter.generate(), spares=chapter.spares) for chapter in CAMPAIGN]
        for chapter, outcome in zip(CAMPAIGN, outcomes, strict=True):
            print(f"{chapter.title:16} {outcome}")
        return int(not all(outcome.escaped for outcome in outcomes))

    outcomes, speeds, trials = [], [], Counter[str]()
    for seed in tqdm(range(options.first, options.first + options.seeds), disable=None):
        start = time.process_time()
        level = replace(single(seed), difficulty=options.difficulty).generate()
        outcome = fly(level)
        trials.update(trial.kind.value for trial in level.trials)
        speeds.append(outcome.seconds / (time.process_time() - start))
        outcomes.append(outcome)
        if outcome.pops or not outcome.escaped:
            tqdm.write(f"Seed {seed}: {outcome}")

    seconds = [outcome.seconds for outcome in outcomes]
    escaped, median = sum(outcome.escaped for outcome in outcomes), statistics.median(seconds)
    low, high = TYPICAL_SECONDS
    print(f"Escaped: {escaped} of {len(outcomes)}, with {sum(one.pops for one in outcomes)} pops in all")
    print(f"Trials set: {', '.join(f'{count} {kind}' for kind, count in trials.items())}")
    print(
        f"Squeezes: {sum(one.squeezes for one in outcomes)}; "
        f"fireflies: {sum(one.fireflies for one in outcomes)}"
    )
    print(
        f"Game time: median {median:.0f} s, from {min(seconds):.0f} to {max(seconds):.0f} s; "
        f"{sum(low <= each <= high for each in seconds)} took {low:.0f} to {high:.0f} s"
    )
    print(
        f"Speed, by CPU time and with generation: median {statistics.median(speeds):.0f}× real time, "
        f"slowest {min(speeds):.0f}×"
    )
    return int(
        escaped < LEAST_ESCAPES * len(outcomes) or min(speeds) < LEAST_SPEED or not low <= median <= high
    )


if __name__ == "__main__":
    sys.exit(main())
