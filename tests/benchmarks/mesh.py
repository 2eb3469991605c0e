"""MeSH look-up against a bare SQLite key read, and the memory it adds. Linux only.

.venv/bin/python -m tests.benchmarks.mesh
"""

import resource
import time
from pathlib import Path

from picoline.adapters.mesh import MeshIndex, layout

SENTENCE = "In older adults with {}, does metformin reduce mortality and hospital stay compared with placebo?"


def microseconds(function, inputs):
    start = time.process_time()
    for each in inputs:
        function(each)
    return (time.process_time() - start) / len(inputs) * 1e6


def main():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    mesh, bare = MeshIndex(Path(__file__).parent), layout.connect(layout.BUNDLED)
    names = [name for (name,) in bare.execute("SELECT heading FROM concepts WHERE number % 10 = 0")]
    peer = microseconds(lambda n: bare.execute("SELECT * FROM names WHERE key = ?", [n]).fetchall(), names)
    for function, inputs in [(mesh.lookup, names), (mesh.mentions, [*map(SENTENCE.format, names[:1000])])]:
        cost = microseconds(function, inputs)
        print(f"{function.__name__}: {cost:.0f} µs, {cost / peer:.0f} × a bare read")
    mesh.similar(SENTENCE, 5), list(mesh.one_word_names())
    added = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    print(f"added memory: {added:.0f} MB")
    if added >= 50:
        raise SystemExit("MeSH adds 50 MB or more.")


if __name__ == "__main__":
    main()
