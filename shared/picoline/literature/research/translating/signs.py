"""Comparisons beside a number, as signs or as English, Czech or Hebrew words. The lists are model-written."""

import re
from typing import NamedTuple


class Sign(NamedTuple):
    symbol: str = ""
    firm: bool = False
    """False for a word that need not compare at all, as in "over 12 weeks"."""


_LESS = r"(?:less|fewer|lower|smaller|shorter|younger) than|(?:méně|menší|nižší|kratší|mladší)\w* než"
_LESS += r"|(?:פחות|(?:קט[ןנ]|נמו[ךכ]|קצר|צעיר)\w*) מ"
_MORE = r"(?:more|greater|higher|larger|longer|older) than|(?:více?|větší|vyšší|delší|starší)\w* než"
_MORE += r"|(?:יותר|למעלה|(?:גדול|גבוה|ארו[ךכ]|מבוגר)\w*) מ"
_NOT = r"(?:not? |ne ?|לא )"
_BEFORE = [
    (Sign(symbol, firm), re.compile(rf"(?:{words})[-־ ]{{0,2}}[$€£]?$", re.IGNORECASE))
    for symbol, firm, words in [
        ("≤", True, rf"≤|{_NOT}(?:{_MORE})|at most|(?:less|lower) than or equal to|nejvýše|nanejvýš"),
        ("≤", True, r"(?:menší|nižší)\w* (?:než )?nebo rov\w+|לכל היותר|(?:קטן|נמוך) או שווה ל"),
        ("≥", True, rf"≥|{_NOT}(?:{_LESS})|at least|(?:greater|more|higher) than or equal to|ale?spoň|aspoň"),
        ("≥", True, r"nejméně|přinejmenším|(?:větší|vyšší)\w* (?:než )?nebo rov\w+|לפחות|גדול או שווה ל"),
        ("<", True, rf"<|{_LESS}"),
        (">", True, rf">|{_MORE}"),
        ("±", True, r"±|plus (?:or )?m[ií]nus"),
        ("<", False, r"\b(?:under|below|up to|within|before|maximum(?: of)?|pod|do|až|maxim\w+|necel\w+)"),
        ("<", False, r"\b(?:mladší|kratší)\w*|מתחת ל(?:גיל)?|עד"),
        (">", False, r"\b(?:over|above|beyond|exceed\w*|in excess of|minimum(?: of)?|nad|přes|od|minim\w+)"),
        (">", False, r"\b(?:starší|delší|přesah|přesáh|překr[ao]č|převyš)\w*|מעל(?: ל| גיל| לגיל)?"),
    ]
]
_AFTER = [
    (Sign(symbol, False), re.compile(words, re.IGNORECASE))
    for symbol, words in [
        ("≥", r"\+| (?:of age )?(?:or|and) (?:more|older|over|above|greater|higher|longer)| ומעלה| או יותר"),
        ("≥", r" (?:a|nebo|či) (?:více?|starší|vyšší|větší|delší|déle|výše)| לפחות| ויותר"),
        ("≤", r" (?:of age )?(?:or|and) (?:less|fewer|younger|under|below|lower)| ומטה| או פחות| לכל היותר"),
        ("≤", r" (?:a|nebo|či) (?:méně|mladší|nižší|menší|kratší)"),
    ]
]
_DIRECTION = {"<": -1, "≤": -1, ">": 1, "≥": 1}


def sign_between(before: str, after: str) -> Sign:
    """From the words before a number and those after its unit."""
    ahead = next((sign for sign, words in _BEFORE if words.search(before)), Sign())
    if ahead.firm:
        return ahead
    return next((sign for sign, words in _AFTER if words.match(after)), ahead)


def agree(one: Sign, other: Sign) -> bool:
    if one.firm and other.firm:
        return one.symbol == other.symbol
    if not (one.symbol and other.symbol):
        return not (one.firm or other.firm)
    return _DIRECTION.get(one.symbol) == _DIRECTION.get(other.symbol)
