"""Import and search, as ratios to one plain FTS5 table of the same made-up records.

.venv/bin/python -m tests.benchmarks.library [SIZE...]
"""

import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from statistics import median

from picoline.core.ports.articles import Article
from picoline.core.settings import Settings
from picoline.search.syntax.parse import parse_query
from picoline.wiring import App

SIZES = (10_000, 100_000)
WORDS = [f"word{number}x" for number in range(30_000)]
HEADINGS = ["Humans", "Gout", "Asthma", "Heart Failure", "Female", "Aged", "Allopurinol", "Stroke"]
QUERIES = {
    "narrow": (
        "(word300x[tiab] OR word301x*[tiab]) AND (word200x[tiab] OR word201x[tiab])",
        "(word300x OR word301x*) AND (word200x OR word201x)",
    ),
    "broad": ("word20x[tiab] AND heart failure[mh]", 'word20x AND mesh: "heart failure"'),
}


def articles(size):
    """Word frequencies follow Zipf's law, as in real text."""
    chance, weights = random.Random(0), list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

    def text(length):
        return " ".join(chance.choices(WORDS, cum_weights=weights, k=length))

    return [
        Article(pmid=str(number), title=text(12), abstract=text(200), mesh=chance.sample(HEADINGS, 3))
        for number in range(1, size + 1)
    ]


def timed(work, *arguments, repeats=1):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work(*arguments)
        seconds.append(time.perf_counter() - start)
    return median(seconds), result


def show(name, ours, peer):
    print(f"  {name}: {ours:.3f} s, plain FTS5 {peer:.3f} s, ratio {ours / peer:.1f}", flush=True)


def measure(size, folder, peer):
    records, app = articles(size), App(Settings(home=folder))
    project_id, search = app.projects.named("benchmark").id, app.library_search

    def peer_import():
        peer.execute("CREATE VIRTUAL TABLE plain USING fts5(title, abstract, mesh)")
        with peer:
            rows = ((each.title, each.abstract, "; ".join(each.mesh)) for each in records)
            peer.executemany("INSERT INTO plain VALUES (?, ?, ?)", rows)

    def ask(what, match, ending=""):
        return peer.execute(f"SELECT {what} FROM plain WHERE plain MATCH ? {ending}", (match,)).fetchall()

    print(f"{size:,} records")
    peer_seconds, _ = timed(peer_import)
    show("import", timed(lambda: app.library.add(project_id, records, source="made up"))[0], peer_seconds)
    show("indexing", timed(search.search, project_id, "absent[ti]", 0)[0], peer_seconds)
    for name, (query, match) in QUERIES.items():
        ours, count = timed(search.count, project_id, parse_query(query).strategy.resolved(), repeats=3)
        theirs, [(peer_count,)] = timed(ask, "count(*)", match, repeats=3)
        assert count == peer_count
        show(f"{name} count ({count:,} hits)", ours, theirs)
        ours, _ = timed(search.search, project_id, query, 20, repeats=3)
        show(f"{name} best 20", ours, timed(ask, "*", match, "ORDER BY rank LIMIT 20", repeats=3)[0])


if __name__ == "__main__":
    for size in [int(size) for size in sys.argv[1:]] or SIZES:
        with tempfile.TemporaryDirectory() as name, closing(sqlite3.connect(Path(name, "peer.db"))) as peer:
            measure(size, Path(name), peer)
