"""What survives OCR, on the criteria page with the most comparators in each protocol.

.venv/bin/python -m tests.benchmarks.ocr PROTOCOL.pdf…
"""

import re
import resource
import sys
from collections import Counter
from pathlib import Path

import pymupdf

from picoline.adapters.pdf import PyMuPdfReader
from picoline.criteria.structure import cut_criteria

DOTS_PER_INCH = 200
SKEW = 0.8


def text_of(document, number):
    return " ".join(line.text for line in document.read(number).lines)


def comparators(text):
    return Counter("".join(found) for found in re.findall(r"([<>≤≥]) ?(\d+(?:[.,]\d+)*)", text))


def words(text):
    return Counter(re.findall(r"\w+", text))


def densest_page(content):
    with PyMuPdfReader().open(content) as document:
        texts = {
            page: text_of(document, page) for page in {item.page for item in cut_criteria(document).items}
        }
    return max(sorted(texts.items()), key=lambda page: comparators(page[1]).total())


def scan_of(content, number, degrees):
    zoom = DOTS_PER_INCH / 72
    matrix = pymupdf.Matrix(zoom, zoom).prerotate(degrees)
    picture = pymupdf.open(stream=content)[number - 1].get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY)
    scan = pymupdf.open()
    page = scan.new_page(width=picture.width / zoom, height=picture.height / zoom)
    page.insert_image(page.rect, pixmap=picture)
    return scan.tobytes()


def processor_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main(paths):
    wanted, kept, seconds = Counter(), Counter(), 0
    for place, path in enumerate(paths):
        content = path.read_bytes()
        number, typed = densest_page(content)
        scan = scan_of(content, number, SKEW if place % 2 else 0)
        seconds -= processor_seconds()
        with PyMuPdfReader().open(scan) as document:
            read = text_of(document, 1)
        seconds += processor_seconds()
        for count in (comparators, words):
            wanted[count] += count(typed).total()
            kept[count] += (count(typed) & count(read)).total()
        lost, gained = comparators(typed) - comparators(read), comparators(read) - comparators(typed)
        print(f"{path.name}, page {number}: lost {[*lost.elements()]}, gained {[*gained.elements()]}")
    for count in (comparators, words):
        print(f"{kept[count]:,} of {wanted[count]:,} {count.__name__} survive")
    print(f"{seconds / len(paths):.1f} s of processor time a page")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
