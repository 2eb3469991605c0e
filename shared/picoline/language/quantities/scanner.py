"""Walks through a text and lists the quantities it states, leaving out names."""

from bisect import bisect_left
from dataclasses import replace

from picoline.language.cues import behind, pattern
from picoline.language.quantities import names
from picoline.language.quantities.comparators import OPPOSITE, comparator_after, comparator_before
from picoline.language.quantities.numbers import Number, find_numbers
from picoline.language.quantities.pairs import read_pairs
from picoline.language.quantities.quantity import Quantity, read_quantity
from picoline.language.quantities.ranges import join
from picoline.language.quantities.tables import CUES
from picoline.language.quantities.units import NORMAL_LIMIT, TIME_UNITS, limit_symbol

_MORE_OF_A_NAME = pattern(r"[a-c]?\s?(?:[-/.:,&]|,? ?(?:and|or|and/or|to|through))\s?")
_OR = pattern(r"(?: old| of age)? or ")
_LOGIC = pattern(rf"\s{CUES.words('logic_after')}")
_SCALE_NEARBY = pattern(CUES.words("scales"))
_SHARES_UNIT = pattern(r",? ?(?:and|or|but|to|and/or|&|-)? ?")
_TIGHT_LIST = pattern(r"[0-4],[1-5]")
_SMALL_SCALE = pattern(r"\b(?:ecog|asa|nyha|grades?|class|stages?|status)\b")


def read_quantities(text: str) -> list[Quantity]:
    """What an English text measures or counts, in order. Pass `Source.text`: the spans are in it."""
    return _share_units(text, read_pairs(text, _scan(text)))


def _share_units(text: str, quantities: list[Quantity]) -> list[Quantity]:
    """In "≥ 18 and ≤ 65 years" the first limit takes the unit of the second."""
    shared = list(quantities)
    for index in reversed(range(len(shared) - 1)):
        this, following = shared[index], shared[index + 1]
        alike = bool(this.comparator) == bool(following.comparator) or following.unit not in TIME_UNITS
        joined = _SHARES_UNIT.fullmatch(text, this.end, max(this.end, following.start))
        if (
            not this.unit
            and alike
            and (joined or this.name_follows)
            and not names.on_a_scale(text, this.start)
        ):
            shared[index] = replace(this, unit=following.unit)
    return shared


def _scan(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    name_end = -99
    for number in _numbers(text):
        last = found[-1] if found else None
        if last and number.start < last.end:
            continue
        quantity = read_quantity(text, number)
        if last and quantity.start < last.end:  # The words before it are already taken.
            quantity = replace(quantity, start=number.start, value=number.value, comparator=None)
        if last and last.denied:
            quantity = _under_the_same_denial(text, last, quantity)
        if last and (joined := join(text, last, quantity)):
            found[-1:] = joined
        elif _is_name(text, quantity, name_end, last):
            name_end = number.end
        else:
            found.append(quantity)
    found = [quantity for quantity in found if not _LOGIC.match(text, quantity.end)]
    return sorted([*found, *_bare_normal_limits(text, found)], key=lambda quantity: quantity.start)


def _under_the_same_denial(text: str, last: Quantity, quantity: Quantity) -> Quantity:
    """In "not younger than 18 or older than 65" the one "not" turns both comparators round."""
    sign = quantity.comparator
    if sign in (">", "<") and last.comparator == f"{sign}=" and _OR.fullmatch(text, last.end, quantity.start):
        return replace(quantity, comparator=OPPOSITE[sign], start=last.start)
    return quantity


def _numbers(text: str) -> list[Number]:
    numbers = []
    for number in find_numbers(text):
        tight = _TIGHT_LIST.fullmatch(text, number.start, number.end)
        if tight and behind(_SMALL_SCALE, text, number.start, 20):  # "ECOG 0,1" holds no decimal comma.
            numbers += [
                Number(at, at + 1, float(text[at]), "digits") for at in (number.start, number.end - 1)
            ]
        else:
            numbers.append(number)
    return numbers


def _is_name(text: str, quantity: Quantity, name_end: int, last: Quantity | None) -> bool:
    number = quantity.number
    if names.is_part_of_word(text, number) or (number.value == 1.73 and not quantity.comparator):
        return True
    if names.names_what_follows(text, number) and not (
        quantity.comparator and quantity.unit not in TIME_UNITS
    ):
        return True
    if names.is_substage(text, number) and not quantity.comparator:
        return True
    if number.spelling == "roman":
        listed = (
            last
            and last.number.spelling == "roman"
            and _MORE_OF_A_NAME.fullmatch(text, last.end, number.start)
        )
        compared = quantity.comparator and behind(_SCALE_NEARBY, text, number.start, 40)
        return not (listed or compared or names.on_a_scale(text, number.start))
    if quantity.unreadable or (quantity.comparator and quantity.start < number.start):
        return False
    if quantity.unit:
        return False
    if names.follows_a_name(text, number) or (
        name_end >= 0 and _MORE_OF_A_NAME.fullmatch(text, name_end, number.start)
    ):
        return True
    return (
        not quantity.comparator and names.is_label(text, number) and not names.on_a_scale(text, number.start)
    )


def _bare_normal_limits(text: str, taken: list[Quantity]) -> list[Quantity]:
    """A bare "≤ ULN" is a limit of one times the upper limit of normal."""
    starts = [quantity.start for quantity in taken]
    found = []
    for limit in NORMAL_LIMIT.finditer(text):
        previous = bisect_left(starts, limit.end()) - 1
        if previous >= 0 and taken[previous].end > limit.start() - 4:
            continue
        core = limit.start("upper" if limit["upper"] else "lower")
        cue = (
            comparator_before(text, limit.start())
            or comparator_before(text, core)
            or comparator_after(text, limit.end())
        )
        if cue:
            start, end = min(cue.start, limit.start()), max(cue.end, limit.end())
            number = Number(limit.start(), limit.end(), 1.0, "word")
            found.append(Quantity(start, end, number, 1.0, limit_symbol(limit), cue.comparator))
    return found
