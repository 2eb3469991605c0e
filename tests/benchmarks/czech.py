"""Scores Czech translation on the CLEF eHealth queries: python -m tests.benchmarks.czech"""

import json
import re
import sys
import time

from picoline.language.czech.detection import looks_czech
from picoline.language.czech.lexicon import Lexicon
from picoline.language.czech.translator import CzechTranslator
from picoline.wiring import App
from tests.reference import DATA


def rows(year):
    return [
        json.loads(line) for line in (DATA / "czech" / f"clef{year}_queries.jsonl").read_text().splitlines()
    ]


def score(queries, vocabulary):
    def concepts(text):
        return {mention.concept.id for mention in vocabulary.mentions(text)}

    translator = CzechTranslator(vocabulary)
    words = unknown = wanted = found = offered = 0
    for query in queries:
        rendering = translator.translate(query["cs"])
        words += len(re.findall(r"\w+", query["cs"]))
        unknown += sum(piece.english is None for piece in rendering.pieces)
        original, ours = concepts(query["en"]), concepts(rendering.english)
        wanted, found, offered = wanted + len(original), found + len(original & ours), offered + len(ours)
    started = time.process_time()
    for query in queries:
        translator.translate(query["cs"])
    each = (time.process_time() - started) / len(queries)
    return (
        f"{len(queries)} queries: words translated {1 - unknown / words:.0%}, "
        f"concepts recovered {found / wanted:.0%}, "
        f"concepts not in the original {1 - found / offered:.0%}, "
        f"Czech recognised {sum(looks_czech(query['cs'], vocabulary) for query in queries)}, "
        f"English taken for Czech {sum(looks_czech(query['en'], vocabulary) for query in queries)}, "
        f"{each * 1000:.2f} ms a query"
    )


def main():
    vocabulary = App().vocabulary
    started = time.process_time()
    Lexicon()
    sys.stdout.write(f"glossary loads in {(time.process_time() - started) * 1000:.0f} ms\n")
    parts = {"2016, first half": rows(2016)[:150], "2016, second half": rows(2016)[150:], "2015": rows(2015)}
    for name, queries in parts.items():
        sys.stdout.write(f"{name}: {score(queries, vocabulary)}\n")


if __name__ == "__main__":
    main()
