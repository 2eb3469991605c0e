"""Reads each number of a text with its sign and unit, whichever way the language prints them."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from picoline.language.rendering import Language
from picoline.literature.research.translating.signs import Sign, agree, sign_between
from picoline.literature.research.translating.units import TIMES, time_before, unit_at

_REACH = 32
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u00ad]", ""),
        (r"[^\S\n]+", " "),
        (r"[‐‑‒–−]", "-"),
        (r"״|''|”", '"'),
        (r"(?<=\d)[·∙](?=\d)", "."),
        (r"\+ ?/ ?-|\+-", "±"),
        (r"< ?(?:or ?|/ ?)?=|=<|[⩽≦]", "≤"),
        (r"> ?(?:or ?|/ ?)?=|[⩾≧]", "≥"),
    ]
]
_DIGITS = re.compile(r"(?:(?<![\w.,)\]%])[.,](?=\d))?(?:\d{1,3}(?: \d{3}(?!\d))+|\d+)(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_MINUS = re.compile(r"(?:(?<![\w%)\]+])(?<![\d%] )-|(?<!plus )(?<!or )\bm[ií]nus |מינוס )$")
_JOINT = re.compile(r" ?(?:[-±,;/]|to|and|or|vs\.?|versus|až|do|na|a|nebo|oproti|עד|לעומת|[ול][-־]) ?-?")
_NAMING = re.compile(r"(?:[A-Za-z]-?|\b(?i:type|phase|stage|grade|class|day|week|month|year)s? )$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONE_SIGN = re.compile(r"[<>≤≥±](?![-− $€£]{0,3}[.,]?\d)|(?<=[A-Za-z])\d{0,3}\+")


@dataclass(frozen=True)
class Quantity:
    value: str
    """With a decimal point, and with no grouping or idle zero."""
    negative: bool
    sign: Sign
    unit: tuple[str, ...]
    implied_unit: tuple[str, ...]
    """From "week 12", or from the other end of a range."""
    is_name: bool
    """As in "type 2", "HbA1c" or a year: grammar may move it."""
    printed: str

    def matches(self, other: "Quantity") -> bool:
        """Whether `other` is a faithful rendering of this, the English."""
        return (
            (self.value, self.negative) == (other.value, other.negative)
            and agree(self.sign, other.sign)
            and self._has_unit_of(other)
        )

    def _has_unit_of(self, other: "Quantity") -> bool:
        if self.unit:
            return self.unit == (other.unit or other.implied_unit)
        # Czech says "65 let" where English leaves the years unsaid, and its "s" is also "with".
        is_time = bool(other.unit) and other.unit[0] in TIMES and not self.implied_unit
        return not other.unit or other.unit == self.implied_unit or other.unit == ("s",) or is_time


def read_quantities(text: str, language: Language, expected: Collection[str] = ()) -> list[Quantity]:
    """`expected` values settle whether "12 150" or "1,2" is one number or two."""
    text = _plain(text)
    found: list[Quantity] = []
    joined: list[bool] = []
    last_end = 0
    for start, end, value in _numbers(text, language, expected):
        before = text[max(0, start - _REACH) : start]
        minus = _MINUS.search(before)
        unit, unit_end = unit_at(text, end)
        sign = sign_between(before[: minus.start()] if minus else before, text[unit_end : unit_end + _REACH])
        time = None if unit else time_before(before)
        is_name = bool(_NAMING.search(before) or _YEAR.fullmatch(value)) and not unit
        printed = f"{sign.symbol if sign.firm else ''}{'-' if minus else ''}{text[start:unit_end]}"
        found.append(Quantity(value, bool(minus), sign, unit, (time,) if time else (), is_name, printed))
        joined.append(bool(_JOINT.fullmatch(text, last_end, max(start, last_end))))
        last_end = unit_end
    for index in range(len(found) - 1, 0, -1):
        if joined[index] and (shared := found[index].unit or found[index].implied_unit):
            found[index - 1] = replace(found[index - 1], implied_unit=shared)
    return found


def lone_signs(text: str) -> list[str]:
    """Those that stand before no number, as in "A > B" and "CD4+"."""
    return [sign[-1] for sign in _LONE_SIGN.findall(_plain(text))]


def _plain(text: str) -> str:
    # A raised digit must not join the number before it: 10⁶ is not 106.
    text = re.sub(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹])", "^", html.unescape(text))
    text = unicodedata.normalize("NFKC", text)
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return text


def _numbers(text: str, language: Language, expected: Collection[str]) -> Iterator[tuple[int, int, str]]:
    for run in _DIGITS.finditer(text):
        whole = _value(run[0], language)
        parts = list(re.finditer(r"[^ ]+" if " " in run[0] else r"[^,]+", run[0]))
        values = [_value(part[0], language) or part[0] for part in parts]
        if whole and (whole in expected or " " not in run[0] or not set(values) <= set(expected)):
            yield run.start(), run.end(), whole
        else:
            for part, value in zip(parts, values, strict=True):
                yield run.start() + part.start(), run.start() + part.end(), value


def _value(printed: str, language: Language) -> str | None:
    """None for a list such as "1,2,3"."""
    digits = printed.replace(" ", "")
    is_decimal_comma = digits.count(",") == 1 and "." not in digits
    # To a Czech reader 1,234 is a little over one.
    if _THOUSANDS.fullmatch(digits) and not (language == "cs" and is_decimal_comma):
        digits = digits.replace(",", "")
    elif is_decimal_comma:
        digits = digits.replace(",", ".")
    if "," in digits:
        return None
    whole, _, fraction = digits.partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip(".")
