"""Finds the words that name what a limit measures."""

import re

from picoline.criteria.rules.vocabulary import CUES
from picoline.language.cues import behind, pattern
from picoline.language.quantities import names
from picoline.language.quantities.quantity import Quantity

_REACH = 160
_FILLER = pattern(CUES.any("fillers"))
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BOUNDARY = pattern(rf"[;:(\[)\]•]|\.\s|\s-\s|(?<!-){CUES.words('boundaries')}(?!-)")
_CONJUNCTION = pattern(r",\s(?:and |or )?|\s(?:and|or|and/or)\s")
_CIRCUMSTANCE = pattern(rf"[\s,]{CUES.words('circumstances')}")
_LAB_TEST = pattern(CUES.words("category.lab_values"))
_PHRASE = pattern(r"[\s-]{0,3}(?:(?:of|in|on)\s)?(?:the\s)?([a-z][\w/' -]{0,70})")
_COUNTED_END = pattern(rf"(?:^|\s){CUES.words('counted_ends')}(?!-)")
_SCALE_INSIDE = pattern(r"\b(?:(?:NYHA|ASA|ECOG) )?(?:grade|class|stage)\b|\b(?:NYHA|ASA|ECOG)\b")
_HEADING_END = pattern(
    r"[:,<>≤≥]|\b(?:as follows|as defined|defined|meeting|according|(?:any |one )?of the following)\b"
)
_OPEN_BRACKET = pattern(r"\([a-z ]{1,10}$")
_LAB_UNIT = pattern(r"[UL]LN|/.?L$")
_DESCRIBES_TEST = pattern(r" (?:in|for|of|by|as|that|which)\b(?:(?!\b(?:and|or)\b)[^,;.])*")
_TWO_ADJECTIVES = pattern(r"\w+(?:ous|al|ic|ive|ed|ble) (?:or|and) ")
_BARE_SCALE = pattern(r"(?:prior )?(?:grade|stage|class|score|dose)")
_ABBREVIATION = re.compile(r"[(\[][^\s,;]*[A-Z][^\s,;]*(?: [A-Z]+)?[)\]]")


def name_of(text: str, quantity: Quantity, floor: int) -> str | None:
    """What a limit measures, looking no further back than `floor`."""
    before, after = name_before(text, quantity.start, floor), name_after(text, quantity.end)
    if scale := _SCALE_INSIDE.search(text, quantity.start, quantity.number.start):  # "neuropathy ≥ Grade 2"
        subject = before or after
        return f"{subject} {scale.group().replace('Grade', 'grade')}" if subject else scale.group()
    if before and _BARE_SCALE.fullmatch(before):  # "Grade ≥ 2 neuropathy", "neuropathy (Grade ≥ 2)"
        bracket = behind(_OPEN_BRACKET, text, quantity.start, 12)
        subject = after or (name_before(text, bracket.start(), floor) if bracket else None)
        return f"{subject} {before.split()[-1].lower()}" if subject else before
    if quantity.unit == "%" and after and text[quantity.start - 1 : quantity.start] == "(":
        return after if text.startswith(after, quantity.end + 1) else before or after
    if _LAB_UNIT.search(quantity.unit or "") and not names_a_lab_test(before or ""):
        before = _distant_lab_test(text, quantity.start, floor) or before
    if before and before.lower() in ("systolic", "diastolic"):
        return f"{before} blood pressure"
    measured = quantity.unit or names.on_a_scale(text, quantity.start) or names_a_lab_test(before or "")
    return after if quantity.name_follows or (not measured and counted(text, quantity)) else before or after


def counted(text: str, quantity: Quantity) -> str | None:
    """The noun straight after a number that has no unit."""
    noun = None if quantity.unit else name_after(text, quantity.end)
    return noun if noun and text.startswith(noun, quantity.end + 1) else None


def name_before(text: str, start: int, floor: int) -> str | None:
    """The name that leads up to a limit, looking no further back than `floor`."""
    lead = text[max(floor, start - _REACH) : start]
    if start - _REACH > floor:
        lead = lead.partition(" ")[2]
    lead = _trim_end(lead)
    # Brackets are masked so that nothing inside them ends the name.
    masked = lead
    for _ in range(2):
        masked = _BRACKETS.sub(lambda match: "_" * len(match.group()), masked)
    begin = max((match.end() for match in _BOUNDARY.finditer(masked)), default=0)
    note = _CIRCUMSTANCE.search(masked, begin)
    end = note.start() if note and note.start() > begin else len(masked)
    begin = _first_of_list(lead, masked, begin, end)
    name = _BRACKETS.sub(
        lambda match: match.group() if _ABBREVIATION.fullmatch(match.group()) else "", lead[begin:end]
    )
    return _trim_start(_trim_end(" ".join(name.split()))) or None


def name_after(text: str, end: int) -> str | None:
    """The words that follow a limit, as in "10 mg of prednisone"."""
    phrase = _PHRASE.match(text, end)
    if not phrase:
        return None
    adjectives = _TWO_ADJECTIVES.match(phrase[1])
    stop = _COUNTED_END.search(phrase[1], adjectives.end() if adjectives else 0)
    return _trim_end(" ".join(phrase[1][: stop.start() if stop else None].split()[:7])) or None


def name_in_heading(heading: str) -> str | None:
    head = _HEADING_END.split(heading, maxsplit=1)[0]
    return name_before(head, len(head), 0)


def names_a_lab_test(text: str) -> bool:
    return bool(_LAB_TEST.search(text))


def _distant_lab_test(text: str, start: int, floor: int) -> str | None:
    """The test that opens a clause such as "bilirubin in patients with Gilbert's syndrome < 3 × ULN"."""
    tests = list(_LAB_TEST.finditer(text, max(floor, start - _REACH), start))
    if not tests or not _DESCRIBES_TEST.fullmatch(text, tests[-1].end(), start):
        return None
    return name_before(text, tests[-1].end(), floor)


def _first_of_list(lead: str, masked: str, begin: int, end: int) -> int:
    """Keeps "AST and ALT" together, but not "diabetes and HbA1c"."""
    joints = list(_CONJUNCTION.finditer(masked, begin, end))
    for index in reversed(range(len(joints))):
        left = lead[joints[index - 1].end() if index else begin : joints[index].start()]
        if not names_a_lab_test(left) and left.strip().lower() not in ("systolic", "diastolic"):
            return joints[index].end()
    return begin


def _trim_end(name: str) -> str:
    parts = name.split(" ")
    while parts:
        word = parts[-1].strip("([,;:.=-\\*")
        if word and not _FILLER.fullmatch(word):
            break
        parts.pop()
    return " ".join(parts).rstrip("([,;:.=-\\* ")


def _trim_start(name: str) -> str:
    parts = name.lstrip(",;:.-*/ ").split(" ")
    while parts and _FILLER.fullmatch(parts[0]):
        parts.pop(0)
    return " ".join(parts)
