"""Numbers as people spell them: 1,500 and 1,5 and 100 000, twenty-one, III."""

import re
import unicodedata
from dataclasses import dataclass

from picoline.criteria.rules.cues import either, pattern, table
from picoline.criteria.rules.source import Source
from picoline.criteria.rules.units import NORMAL_LIMIT

_WORDS: dict[str, int] = table("numbers")["words"] | table("numbers")["multiples"]
_ROMAN: dict[str, int] = table("numbers")["roman"]
_ROMAN_SIGNS = "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩ"
_FRACTIONS = "½¼¾⅓⅔"
_SMALL = either(word for word, value in table("numbers")["words"].items() if 0 < value < 10)
_TENS = either(word for word, value in _WORDS.items() if value >= 20)
_BELOW_HUNDRED = rf"(?:{_TENS}[- ]{_SMALL}|{either(_WORDS)})"
_NUMBER = pattern(
    # A raised digit after 10 is a power when it is high or a unit follows, else a footnote mark.
    r"(?P<power>(?<![0-9.,])10(?:\^[0-9]{1,2}(?![0-9])|[⁴⁵⁶⁷⁸⁹]|¹²|[²³](?= ?(?:/|cop|cell|cfu|iu))))"
    r"|(?P<digits>(?<![0-9])(?:"
    r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){1,4}|(?:'[0-9]{3}){1,4}|(?:,? [0-9]00){1,4})(?![0-9])(?:\.[0-9]{1,9})?"
    r"|[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,4}(?![0-9])"
    rf"|[0-9]{{0,3}}[{_FRACTIONS}]"
    r"|[0-9]{1,15}(?![0-9])(?:[.·][0-9]{1,9}|(?<![0-9],[0-9]),[0-9]{1,4}(?![0-9]|,[0-9]))?"
    r"|(?<![\w.)\]%])\.[0-9]{1,9}))"
    rf"|\b(?P<word>{_SMALL} hundred(?: (?:and )?{_BELOW_HUNDRED})?|{_BELOW_HUNDRED})\b"
    rf"|(?P<roman>(?-i:(?<![A-Za-z])(?:{either(_ROMAN)})(?=[A-Ca-c]?[0-9]?\b))|[{_ROMAN_SIGNS}])"
)
_SUPERSCRIPT_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_POWER = pattern(r"(?<![0-9])10(?:(?:\^|\*{1,2}|e)([0-9]{1,2})(?![0-9])|([⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}))")


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    value: float
    spelling: str
    """One of digits, word and roman."""
    other_reading: float | None = None
    """Set when a separator could mark either thousands or decimals."""


def find_numbers(text: str) -> list[Number]:
    """Every number in a plain text, without its sign."""
    found = []
    for match in _NUMBER.finditer(text):
        spelling, written = str(match.lastgroup), match.group()
        other = None
        if spelling == "digits":
            value, other = _read_digits(written)
        elif spelling == "power":
            spelling, value = "digits", 10.0 ** int(written[2:].lstrip("^").translate(_SUPERSCRIPT_DIGITS))
        elif spelling == "word":
            value = _read_words(written)
        else:
            value = _ROMAN.get(written) or unicodedata.numeric(written)
        found.append(Number(match.start(), match.end(), float(value), spelling, other))
    return found


def numbers_in(text: str) -> set[float]:
    """Every number the text can be read as stating. A number outside this set was invented."""
    text = Source(text).text
    stated: set[float] = set()
    for number in find_numbers(text):
        stated.add(number.value)
        if number.other_reading is not None:
            stated.add(number.other_reading)
        if re.search(r"(?:(?<![0-9])-|minus) ?$", text[max(0, number.start - 7) : number.start]):
            stated.add(-number.value)
        if re.fullmatch(r"[0-9],[0-9]", text[number.start : number.end]):  # "grade 3,4"
            stated |= {float(text[number.start]), float(text[number.end - 1])}
    for power in _POWER.finditer(text):
        stated |= {10.0, 10.0 ** int((power[1] or power[2]).translate(_SUPERSCRIPT_DIGITS))}
    implied = r"\b(?:an?|past|last|previous|preceding|prior|next) (?:year|month|week|day|hour)\b"
    if re.search(rf"{implied}|\bsingle\b", text, re.IGNORECASE) or NORMAL_LIMIT.search(text):
        stated.add(1.0)
    return stated


def _read_digits(written: str) -> tuple[float, float | None]:
    if written[-1] in _FRACTIONS:
        return int(written[:-1] or 0) + unicodedata.numeric(written[-1]), None
    if re.fullmatch(r"[1-9][0-9]{0,2}[,.][0-9]{3}", written):
        thousands, decimal = float(re.sub("[,.]", "", written)), float(written.replace(",", "."))
        return (thousands, decimal) if "," in written else (decimal, thousands)
    if written.count(".") > 1:
        return float(written.replace(".", "")), None
    if re.fullmatch(r"[0-9]+,[0-9]+", written):
        return float(written.replace(",", ".")), None
    return float(re.sub("[,' ]", "", written).replace("·", ".")), None


def _read_words(written: str) -> int:
    value = 0
    for word in re.findall("[a-z]+", written.lower()):
        value = value * 100 if word == "hundred" else value + _WORDS.get(word, 0)
    return value
