"""Reading PubMed XML, beside Bio.Entrez.read: python -m tests.benchmarks.pubmed_xml"""

import gzip
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path
from statistics import median

from tests.benchmarks.measuring import measure

ROUNDS = 5
OURS = "from picoline.pubmed_xml import read_articles as r; sum(1 for _ in r(open({path!r}, 'rb')))"
THEIRS = "from Bio import Entrez; Entrez.read(open({path!r}, 'rb'), validate=False)"


def cpu_seconds(read, xml):
    start = time.process_time()
    read(BytesIO(xml))
    return time.process_time() - start


def speed(xml):
    from Bio import Entrez

    from picoline.pubmed_xml import read_articles

    readers = (lambda stream: list(read_articles(stream)), lambda stream: Entrez.read(stream, validate=False))
    rounds = [[cpu_seconds(read, xml) for read in readers] for _ in range(ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    print(f"Picoline {ours:.2f} s, Biopython {theirs:.2f} s: {theirs / ours:.1f} times as fast")


def memory(xml):
    start, end = xml.index(b"<PubmedArticle>"), xml.rindex(b"</PubmedArticleSet>")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.xml")
        for name, program, copies in (
            ("Picoline", OURS, 1),
            ("Picoline", OURS, 10),
            ("Biopython", THEIRS, 1),
        ):
            with path.open("wb") as file:
                file.writelines([xml[:start], *[memoryview(xml)[start:end]] * copies, xml[end:]])
            # A child's peak starts at its parent's size, so a small process stands between.
            measure(
                sys.executable,
                "-m",
                __spec__.name,
                f"{name}, {copies} x the records",
                program.format(path=str(path)),
            )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(
            f"{sys.argv[1]}: {measure(sys.executable, '-c', sys.argv[2]).megabytes:.0f} MB", file=sys.stderr
        )
    else:
        from tests.reference import DATA

        records = gzip.decompress((DATA / "pubmed/records.xml.gz").read_bytes())
        memory(records)
        speed(records)
