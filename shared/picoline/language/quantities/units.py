"""Reads the unit after a number and gives it one spelling."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from picoline.language.cues import behind, either, pattern
from picoline.language.quantities.tables import CUES, UNIT_BY_SYMBOL, UNITS, UnitRow
from picoline.language.rendering import Language

TIME_UNITS = frozenset(row.symbol for row in UNITS if row.group == "time")
_END = r"(?![a-z0-9])"
_WHOSE = rf"(?:{CUES.any('whose_limit')}\s{{1,3}}){{0,4}}"
_UPPER, _LOWER = CUES.any("upper_limit"), CUES.any("lower_limit")
_LIMIT = rf"{_WHOSE}(?:(?P<upper>{_UPPER})|(?P<lower>{_LOWER})){_END}"
NORMAL_LIMIT = pattern(rf"(?<![a-z]){_LIMIT}(?: ?[(\[][UL]LN[)\]])?")
_TIMES = r"(?:[x×*]|times?|-?fold)"
_TIMES_LIMIT = pattern(rf"\s{{0,3}}(?:{_TIMES}\s{{0,3}}(?:\([x×]\) )?)?{_LIMIT}(?: ?[(\[][UL]LN[)\]])?")
_TIMES_NORMAL = pattern(rf"\s{{0,3}}{_TIMES}\s{{0,3}}{_WHOSE}normal\b")
_POWER = pattern(
    r"\s{0,3}[x×*·∙⋅]\s{0,3}10(?:\s?(?:\^|\*{1,2}|e\+?)\s?\(?(-?[0-9]{1,2})\)?|\s?(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})"
    r"|\s?\(?([2-9]|12)\)?(?![0-9.,]))"
)
_SIZE = pattern(
    r" ?(?:(?P<e3>k|thousand|tisíc\w*|אלף)|(?P<e6>mill?i[oó]n\w*|mil(?=\.)|מיליון)"
    r"|(?P<e9>billions?|miliard\w*|mld|מיליארד))\b"
)
_SHARE_OF_LIMIT = pattern(rf" (?!above|over|higher|greater){_LIMIT}")
_FROM_SUPERSCRIPT = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_PER_SURFACE = pattern(r"(?:[\s*×x·]{1,3}(?=1)| (?=s))(1[.,]73 ?m\^?[2²]|square met(?:er|re)\b)")
_ASIDE = pattern(r" ?[(\[]([^()\[\]0-9][^()\[\]]{0,24})[)\]]")
_EVERY = pattern(
    r" (?:(?P<day>daily|denně|ביום)|(?P<week>weekly|týdně|בשבוע)"
    r"|(?P<year>yearly|annually|ročně|בשנה))\b"
)


@dataclass(frozen=True)
class Unit:
    symbol: str | None
    end: int


def read_unit(text: str, position: int, language: Language = "en") -> Unit:
    """The unit that starts at a position; without one, no symbol and the same position."""
    unit = _unit_at(text, position, language)
    aside = _ASIDE.match(text, unit.end) if "/" in (unit.symbol or "") else None
    # "grams per litre (g/L)"
    if aside and _unit_at(aside[1], 0, language) == Unit(unit.symbol, len(aside[1])):
        return Unit(unit.symbol, aside.end())
    return unit


def _unit_at(text: str, position: int, language: Language) -> Unit:
    if limit := _TIMES_LIMIT.match(text, position):
        return Unit(limit_symbol(limit), limit.end())
    if normal := _TIMES_NORMAL.match(text, position):
        return Unit("×normal", normal.end())
    symbol = ""
    if power := _POWER.match(text, position):
        exponent = (power[1] or power[2] or power[3]).translate(_FROM_SUPERSCRIPT)
        symbol, position = f"×10^{exponent}", power.end()
    elif size := _SIZE.match(text, position):
        symbol, position = f"×10^{str(size.lastgroup)[1:]}", size.end()
    if first := _part(text, position, language, first=True):
        symbol, position = f"{symbol} {first[0].symbol}".strip(), first[1]
    if symbol == "%" and (share := _SHARE_OF_LIMIT.match(text, position)):
        return Unit(f"% of {limit_symbol(share)[1:]}", share.end())
    for _ in range(3):
        if part := _part(text, position, language, first=False):
            row, position = part
        elif surface := _PER_SURFACE.match(text, position):
            row, position = _row(surface[1], language), surface.end()
        else:
            break
        symbol = f"{symbol}/{row.per or row.symbol}"
    if symbol and not symbol.endswith(("/day", "/week", "/year")) and (rate := _EVERY.match(text, position)):
        symbol, position = f"{symbol}/{rate.lastgroup}", rate.end()
    return Unit(re.sub(r"^units(?=/.?L)", "U", symbol) or None, position)


def time_before(text: str, position: int, language: Language) -> str | None:
    """The unit in "week 12"."""
    word = behind(_time_word(language), text, position, 16)
    return _row(word[1], language).symbol if word else None


@cache
def _time_word(language: Language) -> re.Pattern[str]:
    return pattern(rf"(?:\b|ב)({_spellings([row for row in UNITS if row.per], language)}) $")


def limit_symbol(limit: re.Match[str]) -> str:
    return "×ULN" if limit["upper"] else "×LLN"


def _part(text: str, position: int, language: Language, *, first: bool) -> tuple[UnitRow, int] | None:
    """The first part of a unit, or one after a slash, and where it ends."""
    opening, slash, any_unit = _patterns(language)
    joint = (opening if first else slash).match(text, position)
    if not (written := joint and any_unit.match(text, joint.end())):
        return None
    row = _row(written[0], language)
    fits = row.group != "after_a_slash" if first else row.group != "time" or row.per
    return (row, written.end()) if fits else None


@cache
def _patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    # Czech writes an ordinal with a full stop: "ve 12. týdnu".
    ordinal = r"(?:\.(?= (?:týd|měs|d[en]|ro[ck]|hod|minut)))?" if language == "cs" else ""
    end = r'(?![^\W_]|"\w)' if language != "en" else _END
    return (
        pattern(rf"{ordinal} ?-? ?(?:{CUES.any('qualifiers')} )?"),
        pattern(rf"(?: \([a-zµ]{{1,5}}\))? ?{CUES.any('en.per', f'{language}.per')} ?"),
        pattern(rf"{_spellings(UNITS, language)}(?:(?<!\w)|(?<=\d)(?!\d)|{end}|(?=old))"),
    )


def _spellings(rows: list[UnitRow], language: Language) -> str:
    """A pattern for any of these units. Every language also uses the English symbols."""
    return either(word for row in rows for word in dict.fromkeys((*getattr(row, language), *row.en)))


@lru_cache(maxsize=1024)
def _row(written: str, language: Language) -> UnitRow:
    spelt = (row for row in UNITS if re.fullmatch(_spellings([row], language), written, re.IGNORECASE))
    return UNIT_BY_SYMBOL.get(written) or next(spelt, UnitRow(written, "measures", []))
