"""`make simulate`: many seeded runs, or the chats of one."""

import argparse
import gc
import sys
import time
from collections import Counter

from bench.reliability.checks import KINDS
from bench.reliability.machine import CRASH_POINTS
from bench.reliability.run import STARTS, prepare, simulate
from bench.reliability.transcript import transcript
from fakes.telegram.faults import Fault

TROUBLES = [*(f"fault {fault.name}" for fault in Fault), *(f"crash {at}" for at in CRASH_POINTS)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seed", type=int, help="replay this run and print every call")
    parser.add_argument("--steps", type=int, help="of each storm; by default most are short")
    options = parser.parse_args()
    if options.seed is not None:
        return replay(options.seed, options.steps)
    for start in STARTS:
        prepare(start)
    gc.freeze()  # what is loaded by now stays, and need not be searched for garbage again
    counts, failed = Counter[str](), Counter[str]()
    for done, seed in enumerate(range(options.first, options.first + options.runs), 1):
        verdict = simulate(seed, steps=options.steps).verdict
        counts += verdict.counts
        for kind, what in verdict.findings:
            failed[kind] += 1
            print(f"seed {seed}: {kind}: {what}", flush=True)
        if done % 250 == 0:
            print(f"{done} runs, {failed.total()} findings", file=sys.stderr)
    print(f"{options.runs} runs in {time.process_time():.0f} s of CPU")
    report(counts, failed)
    if missing := [trouble for trouble in TROUBLES if not counts[trouble]]:
        print("Never happened:", ", ".join(missing))
    return 1 if failed or missing else 0


def report(counts: Counter[str], failed: Counter[str]) -> None:
    for name, count in [*sorted(counts.items()), *((kind, failed[kind]) for kind in KINDS)]:
        print(f"{count:>9,}  {name}")


def replay(seed: int, steps: int | None) -> int:
    result = simulate(seed, steps=steps)
    print(*transcript(result.cast.telegram.log), sep="\n")
    for kind, what in result.verdict.findings:
        print(f"{kind}: {what}")
    print("fingerprint", result.fingerprint)
    return 1 if result.verdict.findings else 0


if __name__ == "__main__":
    sys.exit(main())
