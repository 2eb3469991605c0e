"""Pages written as text. A space of indent is 6 points and a blank line is half a line of space.

A line may start with settings in braces: b bold, i italic, s9 size, c2 column, t1.0 table row and cell,
and ^ to stand level with the line before. A tab is a wide gap.
"""

import re

from picoline.core.errors import InputError
from picoline.core.ports.pages import Cell, Line, Overview, Page, Word
from picoline.criteria.structure import cut_criteria


def page(number, source, ocr=False):
    lines, top = [], 100.0
    for raw in source.strip("\n").split("\n"):
        if not raw.strip():
            top += 7
            continue
        settings, text = re.fullmatch(r"(?:\{([^}]*)\})?(.*)", raw).groups("")
        found = {each[0]: each[1:] for each in settings.split()}
        top = float(found["y"]) if "y" in found else top - 14 * ("^" in found)
        left = 310 if found.get("c") == "2" else 72
        words = tuple(
            Word(m[0], left + 6 * m.start(), left + 6 * m.end(), "b" in found)
            for m in re.finditer(r"\S+", text.replace("\t", "   "))
        )
        cell = Cell(0, *map(int, found["t"].split("."))) if "t" in found else None
        size = float(found.get("s", 12))
        lines.append(
            Line(number, words, top, top + size, size, "i" in found, False, int(found.get("c", 0)), cell)
        )
        top += 14
    return Page(number, 612, 792, tuple(lines), ocr)


class Document:
    def __init__(self, *sources, scanned=(), has_ocr=True):
        self.pages = [page(n, source, n in scanned) for n, source in enumerate(sources, 1)]
        self.scanned, self.has_ocr, self.reads = tuple(scanned), has_ocr, []

    def overview(self):
        texts = ("" if each.ocr else "\n".join(line.text for line in each.lines) for each in self.pages)
        return Overview(tuple(texts), self.scanned)

    def read(self, number):
        if number in self.scanned and not self.has_ocr:
            raise InputError("This page is a scan: install Tesseract.")
        self.reads.append(number)
        return self.pages[number - 1]


def cut(*sources, **options):
    return cut_criteria(Document(*sources, **options))


def tree(result, criteria_type=None):
    """Each item as "label|text", indented by its depth."""
    depth, shown = {None: -1}, []
    for item in result.items:
        depth[item.id] = depth[item.parent_id] + 1
        if criteria_type in (None, item.criteria_type):
            shown.append(f"{'  ' * depth[item.id]}{item.label or ''}|{item.text}")
    return shown


def protocol(inclusion, exclusion="1. Pregnancy\n2. Prior surgery"):
    return (
        f"{{b}}5.1 Inclusion Criteria\n\n{inclusion.strip(chr(10))}\n\n"
        f"{{b}}5.2 Exclusion Criteria\n\n{exclusion.strip(chr(10))}\n\n"
        "{b}5.3 Meals\n\n1. No grapefruit"
    )


def included(source):
    return tree(cut(protocol(source)), "inclusion")
