"""Counting patients against a 40-criterion trial, as a ratio to reading the same file with `csv`.

.venv/bin/python -m tests.benchmarks.feasibility
"""

import csv
import io
import time
from collections import deque

from picoline.studied.feasibility.counts import count_patients
from picoline.studied.feasibility.table import read_table
from tests.doubles.cohorts import as_csv, made_up_patients, trial_of
from tests.doubles.trials import clinical_terms

SHAPES = {
    "underscores": lambda size: "Asthma " + "_" * size,
    "a list": lambda size: "History of " + "asthma, stroke, ALT > 3 × ULN, gout, " * (size // 37) + "or acne",
    "deep brackets": lambda size: "Asthma " + "(or gout " * (size // 10) + ")" * (size // 10),
    "sentences": lambda size: "Stroke within 6 months. " * (size // 24),
}


def seconds(*works, repeats=3):
    """The least processor time of each. They take turns, so that a busy moment slows them alike."""
    least = [float("inf")] * len(works)
    for _ in range(repeats):
        for place, work in enumerate(works):
            start = time.process_time()
            work()
            least[place] = min(least[place], time.process_time() - start)
    return least


def by_rows(trial, rows):
    content = as_csv(made_up_patients(rows))

    def reader():
        return csv.reader(io.StringIO(content.decode(), newline=""))

    ours, listed, streamed = seconds(
        lambda: count_patients(read_table(content), [trial], clinical_terms()),
        lambda: list(reader()),
        lambda: deque(reader(), 0),
    )
    print(
        f"{rows:>7,} rows: {ours:.2f} s, {ours / rows * 1e6:.1f} µs a row; {ours / listed:.1f} times csv "
        f"into a list ({listed:.3f} s), {ours / streamed:.1f} times csv keeping nothing ({streamed:.3f} s)"
    )


def by_length(table, text):
    """From the criterion's words to the counts."""
    return seconds(lambda: count_patients(table, [trial_of([], [text])], clinical_terms()), repeats=2)[0]


def main():
    for rows in (50_000, 100_000, 200_000):
        by_rows(trial_of(), rows)
    table = read_table(b"age,conditions\n" + b"60,stroke\n" * 1000)
    for name, shape in SHAPES.items():
        short, long = (by_length(table, shape(size)) for size in (4_000, 16_000))
        print(f"{name}: 4,000 characters {short:.3f} s, 16,000 {long:.3f} s, ratio {long / short:.1f}")


if __name__ == "__main__":
    main()
