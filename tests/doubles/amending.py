"""Seeded edits to the source text of registry records, and the changes that a diff must report for them."""

import json
import random
import re
import textwrap
from collections import Counter
from datetime import UTC, datetime

from picoline.core.errors import NoCriteriaError
from picoline.criteria.extraction import Reading, RulesExtractor
from picoline.criteria.intake.description import Description
from picoline.criteria.intake.text import TextDocument
from picoline.criteria.records import Batch
from picoline.studied.amendments.changes import Comparison
from tests.reference import DATA

EDITS = ("digit", "sign", "negation", "insertion", "deletion")
LAYOUTS = ("renumbering", "rewrapping")
_ITEM = re.compile(r"( *)(\*|\d+\.) (\S.*)")
_FLIPPED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_INSERTED = (
    "Keeps homing pigeons at home",
    "Scuba diving deeper than 30 metres within 2 weeks",
    "Known history of frostbite",
    "Patients who hold a pilot licence",
)


def extracted(text, kind="text"):
    reading = Reading(TextDocument(text), Description("Trial", None, "", ""), known_criteria=True)
    extraction = RulesExtractor().extract(reading)
    return Batch(
        batch_id="b",
        protocol_id="p",
        title="Trial",
        protocol_summary="",
        extraction_model="rules",
        source="trial.txt",
        source_kind=kind,
        abbreviations={},
        created_at=datetime(2025, 1, 1, tzinfo=UTC),
        warnings=extraction.warnings,
        criteria=extraction.criteria,
    )


def registry_texts():
    for path in sorted((DATA / "registry").glob("NCT*.json")):
        text = json.loads(path.read_text())["protocolSection"].get("eligibilityModule", {})
        if any(map(_ITEM.fullmatch, text.get("eligibilityCriteria", "").split("\n"))):
            yield path.stem, text["eligibilityCriteria"]


def trial(text, old, kinds, seed):
    """The changes expected and those reported, or None if the text has no place for these edits."""
    chance = random.Random(seed)
    lines, expected = text.split("\n"), Counter()
    places = _places(lines, old.criteria)
    parents = {criterion.parent_id for criterion in old.criteria}
    inserted = chance.sample(_INSERTED, len(_INSERTED))
    for kind in (kind for kind in kinds if kind in EDITS):
        for number in chance.sample(sorted(places), len(places)):
            criterion = places[number]
            indent, marker, words = _ITEM.fullmatch(lines[number]).groups()
            if kind in ("insertion", "deletion") and criterion.id in parents:
                continue
            if kind == "deletion":
                lines[number] = None
                expected["removed", criterion.id, None] += 1
            elif kind == "insertion":
                lines[number] += f"\n{indent}{marker} {inserted[-1]}"
                expected["added", None, _bare(inserted.pop())] += 1
            elif edited := _edited(words, kind, chance):
                lines[number] = f"{indent}{marker} {edited}"
                expected["changed", criterion.id, _bare(edited)] += 1
            else:
                continue
            del places[number]
            break
        else:
            return None
    lines = "\n".join(line for line in lines if line is not None).split("\n")
    if {"renumbering", "insertion", "deletion"} & set(kinds):
        lines = _renumbered(lines, swap="renumbering" in kinds)
    if "rewrapping" in kinds:
        lines = [_wrapped(line, 50 + seed % 40) for line in lines]
    try:
        changes = Comparison(old, extracted("\n".join(lines))).diff().changes
    except NoCriteriaError:
        return expected, Counter({("refused", None, None): 1})
    return expected, Counter((c.kind, c.old and c.old.id, c.new and _bare(c.new.text)) for c in changes)


def _bare(text):
    return re.sub(r"[^a-z0-9<>≤≥]", "", text.lower())


def _places(lines, criteria):
    """The lines that are one whole criterion. Repeated lines are matched to criteria in order."""
    numbers, found = {}, {}
    for number, line in enumerate(lines):
        if item := _ITEM.fullmatch(line):
            numbers.setdefault(_bare(item[3]), []).append(number)
    for criterion in criteria:
        found.setdefault(_bare(criterion.text), []).append(criterion)
    return {
        number: criterion
        for words, same in numbers.items()
        if len(same) == len(found.get(words, ()))
        for number, criterion in zip(same, found[words], strict=True)
    }


def _edited(words, kind, chance):
    pattern = {"digit": r"\d", "sign": "[<>≤≥]", "negation": r"(?i)\b(?:no|not) |\b(?:must|is|are|has|have) "}
    found = list(re.finditer(pattern[kind], words))
    if not found:
        return f"No {words}" if kind == "negation" else None
    at = chance.choice(found)
    if kind == "negation":
        new = "" if at[0].lower().startswith("no") else f"{at[0]}not "
    else:
        new = _FLIPPED.get(at[0]) or str(int(at[0]) % 9 + 1)
    return words[: at.start()] + new + words[at.end() :]


def _renumbered(lines, *, swap):
    """Counts each list afresh. With `swap`, top-level bullets become numbers, and numbers start at 11."""
    counts, result = {}, []
    for line in lines:
        if item := _ITEM.fullmatch(line):
            depth = len(item[1])
            counts = {key: count for key, count in counts.items() if key <= depth}
            first = int(item[2][:-1] or 1) + (10 if swap and not depth and item[2] != "*" else 0)
            counts[depth] = counts[depth] + 1 if depth in counts else first
            if item[2] != "*" or (swap and not depth):
                line = f"{item[1]}{counts[depth]}. {item[3]}"
        elif line[:1].strip():
            counts = {}
        result.append(f"  {line}" if swap and line.startswith(" ") else line)
    return result


def _wrapped(line, width):
    item = _ITEM.fullmatch(line)
    if not item:
        return line
    return textwrap.fill(line, width, subsequent_indent=" " * item.start(3), break_long_words=False)
