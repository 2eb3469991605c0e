"""Seeded edits to every registry record, and the diff's time beside the extraction's.

python -m tests.benchmarks.diff
"""

import random
import time
from collections import Counter

from picoline.studied.amendments.changes import Comparison
from tests.doubles.amending import EDITS, LAYOUTS, extracted, registry_texts, trial

PLANS = {kind: (kind,) for kind in (*EDITS, *LAYOUTS)} | {"five edits": EDITS, "all seven": EDITS + LAYOUTS}


def seeded_edits():
    runs, exact, edits, found, extra = (Counter() for _ in range(5))
    for seed, (nct, text) in enumerate(registry_texts()):
        old = extracted(text)
        for name, kinds in PLANS.items():
            if result := trial(text, old, kinds, seed):
                expected, reported = result
                runs[name] += 1
                exact[name] += expected == reported
                edits[name] += expected.total()
                found[name] += (expected & reported).total()
                extra[name] += (reported - expected).total()
                if expected != reported:
                    print(nct, name, "missed", list(expected - reported), "extra", list(reported - expected))
    for name in PLANS:
        print(
            f"{name}: {exact[name]}/{runs[name]} exact, "
            f"{found[name]}/{edits[name]} edits, {extra[name]} extra"
        )


def speed():
    chance = random.Random(0)
    words = ["".join(chance.choices("bdgklmnprst", k=6)) for _ in range(200)]
    for size in (100, 1000):
        names = [" ".join(chance.sample(words, 6)) for _ in range(size)]
        start = time.process_time()
        old, new = (
            extracted(
                "Inclusion Criteria:\n" + "".join(f"* Serum {name} ≥ {limit} mg/dL\n" for name in names)
            )
            for limit in (5, 6)
        )
        middle = time.process_time()
        count = len(Comparison(old, new).diff().changes)
        took = time.process_time() - middle
        print(
            f"{size} a side, {count} changed: {took:.2f} s, {took / (middle - start):.2f} × extracting both"
        )


if __name__ == "__main__":
    seeded_edits()
    speed()
