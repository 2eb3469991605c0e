"""English order inside noun phrases."""

from dataclasses import replace

from picoline.language.hebrew.lexicon import NOUNS, TERMS, Unit
from picoline.language.hebrew.prepositions import choose_prepositions, join_modifiers

_NAMES = NOUNS | {"foreign"}
_LONGEST_PHRASE = 8
_OF_PEOPLE = frozenset({"hospitalized", "young", "ventilated", "obese"})


def english_phrases(units: list[Unit]) -> list[Unit]:
    units = join_modifiers(units)
    choose_prepositions(units)
    ordered: list[Unit] = []
    position = 0
    while position < len(units):
        phrase, end = _phrase(units, position)
        if position and units[position - 1].role == "asker" and phrase[0].role == "verb" and end < len(units):
            # "איך משפיע X על Y": English puts the subject first.
            subject, end = _phrase(units, end)
            if phrase[0].english == "affect" and end < len(units) and units[end].english == "on":
                units[end].english = ""
            phrase = [*subject, *phrase]
        ordered += phrase
        position = end
    return ordered


def _phrase(units: list[Unit], start: int, depth: int = 0) -> tuple[list[Unit], int]:
    """The phrase that begins here, in English order, and where the next begins."""
    head, position = units[start], start + 1
    if head.role == "sufferers" and depth < _LONGEST_PHRASE:
        return _sufferers(units, start, depth)
    if head.english in _OF_PEOPLE and start and units[start - 1].english == "in":
        return [head, replace(head, english="patients", role="group")], position
    if head.role not in _NAMES:
        return [head], position
    if head.plural and head.role in ("noun", "head"):
        head.english = _plural(head.english or "")
    phrase = [head]
    while position < len(units) and len(phrase) < _LONGEST_PHRASE and _describes(units, position, head):
        phrase.insert(0, units[position])
        position += 1
    if position < len(units) and len(phrase) == 1 and depth < _LONGEST_PHRASE:
        phrase, position = _construct(units, start, depth)
    if head.role in ("noun", "head") and head.definite:
        phrase.insert(0, replace(head, english="the", role="word"))
    return phrase, position


def _describes(units: list[Unit], position: int, head: Unit) -> bool:
    unit = units[position]
    if unit.role == "predicate":  # "הטיפול היעיל" describes; "הטיפול יעיל" says something of it.
        return unit.definite and " " not in (unit.english or "").removeprefix("most ")
    return unit.role == "adjective" and (head.role != "foreign" or unit.start > head.end)


def _construct(units: list[Unit], start: int, depth: int) -> tuple[list[Unit], int]:
    """Two nouns side by side: "מניעת שבץ" is prevention of stroke, "כאב ברך" is knee pain."""
    head, second = units[start], units[start + 1]
    if head.role == "group" and second.role == "group" and head.english == "patients":
        phrase, position = _phrase(units, start + 1, depth + 1)
        return [*phrase, replace(head, english="")], position
    if head.role == "foreign" or head.definite or second.role not in _NAMES:
        return [head], start + 1
    if head.role in TERMS and second.role != "part":
        return [head], start + 1
    phrase, position = _phrase(units, start + 1, depth + 1)
    if head.role == "noun" or second.role == "noun":
        if head.english in ("type", "stage", "grade", "group", "vitamin") and second.role == "foreign":
            return [head, *phrase], position
        return [head, replace(head, english="of", role="word"), *phrase], position
    return [*phrase, head], position


def _sufferers(units: list[Unit], start: int, depth: int) -> tuple[list[Unit], int]:
    """ "חולי סוכרת מבוגרים" is adults with diabetes: the group named last takes the place of "patients"."""
    head, position = units[start], start + 1
    fillers = []
    while position < len(units) and units[position].english == "":
        fillers.append(units[position])
        position += 1
    if position == len(units) or units[position].role not in _NAMES:
        return [replace(head, english="patients", role="group"), *fillers], position
    illness, position = _phrase(units, position, depth + 1)
    if illness[-1].role == "part":  # "חולי לב"
        illness.append(replace(head, english="disease", role="word"))
    link = [replace(head, english="with", role="word"), *fillers]
    if start and units[start - 1].role == "group":
        return [*link, *illness], position
    if position < len(units) and units[position].role == "group":
        group, position = _phrase(units, position, depth + 1)
        return [*group, *link, *illness], position
    people = [unit for unit in illness if unit.role == "adjective" and unit.english in _OF_PEOPLE]
    illness = [unit for unit in illness if unit not in people]
    return [*people, replace(head, english="patients", role="group"), *link, *illness], position


def _plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2] not in "aeou":
        return noun[:-1] + "ies"
    if noun.endswith("is"):
        return noun[:-2] + "es"
    return noun if noun.endswith("s") or noun == "evidence" else noun + "s"
