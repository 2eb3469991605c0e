"""Reads the unit after a number and gives it one spelling."""

import re
from dataclasses import dataclass
from functools import lru_cache

from picoline.criteria.rules.cues import either, pattern, table

_UNITS = table("units")
TIME_UNITS = frozenset(_UNITS["time"])
_END = r"(?![a-z0-9])"
_WHOSE = rf"(?:{either(_UNITS['whose_limit'])}\s{{1,3}}){{0,4}}"
_UPPER, _LOWER = either(_UNITS["upper_limit"]), either(_UNITS["lower_limit"])
_LIMIT = rf"{_WHOSE}(?:(?P<upper>{_UPPER})|(?P<lower>{_LOWER})){_END}"
NORMAL_LIMIT = pattern(rf"(?<![a-z]){_LIMIT}(?: ?[(\[][UL]LN[)\]])?")
_TIMES = r"(?:[x×*]|times?|-?fold)"
_TIMES_LIMIT = pattern(rf"\s{{0,3}}(?:{_TIMES}\s{{0,3}}(?:\([x×]\) )?)?{_LIMIT}(?: ?[(\[][UL]LN[)\]])?")
_TIMES_NORMAL = pattern(rf"\s{{0,3}}{_TIMES}\s{{0,3}}{_WHOSE}normal\b")
_POWER = pattern(
    r"\s{0,3}[x×*·∙⋅]\s{0,3}10(?:\s?(?:\^|\*{1,2}|e\+?)\s?\(?(-?[0-9]{1,2})\)?|\s?(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})"
    r"|\s?\(?([2-9]|12)\)?(?![0-9.,]))"
)
_SIZE = pattern(r" ?(?:k|thousand|(?P<million>million))\b")
_SHARE_OF_LIMIT = pattern(rf" (?!above|over|higher|greater){_LIMIT}")
_FROM_SUPERSCRIPT = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def _spellings(*groups: str) -> str:
    return either(cue for group in groups for cues in _UNITS[group].values() for cue in cues)


_FIRST = pattern(
    rf" ?-? ?(?:{either(_UNITS['qualifiers'])} )?({_spellings('time', 'measures')})"
    rf"(?:(?<![a-z])|{_END}|(?=old))"
)
_NEXT = pattern(
    r"(?: \([a-zµ]{1,5}\))? ?(?:/|per\b|(?:a|each|every)(?= (?:day|week|night|month)\b)) ?"
    rf"({_spellings('after_a_slash', 'measures')}){_END}"
)
_PER_SURFACE = pattern(r"(?:[\s*×x·]{1,3}(?=1)| (?=s))(1[.,]73 ?m\^?[2²]|square met(?:er|re)\b)")
_ASIDE = pattern(r" ?[(\[]([^()\[\]0-9][^()\[\]]{0,24})[)\]]")
_DAILY = pattern(r" (?:(?:(?P<day>daily)|weekly))\b")


@dataclass(frozen=True)
class Unit:
    symbol: str | None
    end: int


def read_unit(text: str, position: int) -> Unit:
    """The unit that starts at a position; without one, no symbol and the same position."""
    unit = _unit_at(text, position)
    aside = _ASIDE.match(text, unit.end) if "/" in (unit.symbol or "") else None
    if aside and _unit_at(aside[1], 0) == Unit(unit.symbol, len(aside[1])):  # "grams per litre (g/L)"
        return Unit(unit.symbol, aside.end())
    return unit


def _unit_at(text: str, position: int) -> Unit:
    if limit := _TIMES_LIMIT.match(text, position):
        return Unit(limit_symbol(limit), limit.end())
    if normal := _TIMES_NORMAL.match(text, position):
        return Unit("×normal", normal.end())
    symbol = ""
    if power := _POWER.match(text, position):
        exponent = (power[1] or power[2] or power[3]).translate(_FROM_SUPERSCRIPT)
        symbol, position = f"×10^{exponent}", power.end()
    elif size := _SIZE.match(text, position):
        symbol, position = "×10^6" if size["million"] else "×10^3", size.end()
    if first := _FIRST.match(text, position):
        symbol, position = f"{symbol} {_symbol(first[1], 'measures', 'time')}".strip(), first.end()
    if symbol == "%" and (share := _SHARE_OF_LIMIT.match(text, position)):
        return Unit(f"% of {limit_symbol(share)[1:]}", share.end())
    for _ in range(3):
        part = _NEXT.match(text, position) or _PER_SURFACE.match(text, position)
        if not part:
            break
        symbol, position = f"{symbol}/{_symbol(part[1], 'after_a_slash', 'measures')}", part.end()
    if symbol and "/" not in symbol and (rate := _DAILY.match(text, position)):
        symbol, position = f"{symbol}/{'day' if rate['day'] else 'week'}", rate.end()
    return Unit(re.sub(r"^units(?=/.?L)", "U", symbol) or None, position)


def limit_symbol(limit: re.Match[str]) -> str:
    return "×ULN" if limit["upper"] else "×LLN"


@lru_cache(maxsize=1024)
def _symbol(written: str, *groups: str) -> str:
    for group in groups:
        for symbol, cues in _UNITS[group].items():
            if re.fullmatch(either(cues), written, re.IGNORECASE):
                return str(symbol)
    return written
