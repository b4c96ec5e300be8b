"""A long run of faults: `python -m benchmarks.faults [embedded|team] [--faults 100] [--seed 1]`.

Six simulated annotators do every kind of assignment over HTTP, sending each request again until
it is answered, while a manager imports more documents. The faults come one after another, each
kind in turn in a seeded order. A worker is killed only once it is seen to be inside a job.
Afterwards, with nobody stepping in, the acknowledged saves, submissions and imports are compared
with the stored ones, the download with `nident merge` on the annotators' own records, and the
rest is checked by `nident doctor`. A hundred faults take several minutes for each way to run.
"""

import argparse
import random
import sys
import time
from collections import Counter

from tests.support import faults
from tests.support.audit import audit
from tests.support.services import running
from tests.support.simulation import Simulation


def run(way: str, count: int, seed: int) -> bool:
    with running(way, durable=True, **faults.VARIABLES) as server:
        simulation = Simulation(server, seed=seed)
        causes, chance = faults.Faults(simulation), random.Random(seed)
        plan: list[str] = []
        while len(plan) < count:
            plan += chance.sample(causes.names, len(causes.names))[: count - len(plan)]
        started = time.monotonic()
        with simulation:
            for number, name in enumerate(plan, start=1):
                print(f"{way} {number}/{count}: {name}", file=sys.stderr)
                causes.cause(name)
            ended = time.monotonic()
            simulation.wait_for_every_kind()
        server.wait_for_jobs(seconds=180)
        settled = time.monotonic()
        problems = audit(simulation)
        merged = len(simulation.manager.corpus("chains"))

    print(f"{way}: {count} faults in {ended - started:.0f} s, seed {seed}")
    print(f"  faults                      {dict(sorted(Counter(plan).items()))}")
    print(f"  acknowledged saves          {len(simulation.saves)}")
    print(f"  submissions                 {len(simulation.submitted)}")
    print(f"  imports                     {len(simulation.imports)}")
    print(f"  merges compared offline     {merged}")
    print(f"  requests sent again         {dict(simulation.retries)}")
    print(f"  last fault to last job      {settled - ended:.0f} s")
    print(f"  lost, doubled or wrong      {len(problems)} (target 0)")
    for problem in problems[:20]:
        print(f"    {problem}")
    return not problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", nargs="?", choices=["embedded", "team"], help="default: both")
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    ways = [options.way] if options.way else ["embedded", "team"]
    passed = [run(way, options.faults, options.seed) for way in ways]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
