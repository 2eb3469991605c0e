"""Importing made-up records, against rispy only parsing the same RIS file."""

import random
import sys
import tempfile
from pathlib import Path

from picoline.core.ports.articles import Article
from picoline.literature.library.formats.exporting import export
from tests.benchmarks.measuring import measure

PEER = "import rispy, sys; rispy.load(open(sys.argv[1], encoding='utf-8'))"


def articles(count):
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubcdlmnrst", k=chance.randint(3, 10))) for _ in range(5000)]
    for number in range(1, count + 1):
        yield Article(
            pmid=str(number),
            doi=f"10.1000/{number}",
            title=" ".join(chance.choices(words, k=12)),
            abstract=" ".join(chance.choices(words, k=200)),
            authors=[f"{word.title()}, A" for word in chance.choices(words, k=5)],
            mesh=[word.title() for word in chance.sample(words, k=10)],
            publication_date=str(1990 + number % 35),
        )


def main():
    print("| Records | Import | Peak memory | rispy, parsing only | Time, against rispy |")
    print("|---|---|---|---|---|")
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "records.ris"
            with path.open("wb") as file:
                file.writelines(export(articles(count), "ris"))
            ours = measure(sys.executable, "-m", "picoline", "library", "add", path)
            peer = measure(sys.executable, "-c", PEER, path)
        print(
            f"| {count:,} | {ours.seconds:.1f} s | {ours.megabytes:.0f} MB "
            f"| {peer.seconds:.1f} s, {peer.megabytes:.0f} MB | {ours.seconds / peer.seconds:.1f} |"
        )


if __name__ == "__main__":
    main()
