"""Finds a model's quotes in their source. A match is exact, and never part of a word or a number."""

import re

Span = tuple[int, int]

_LETTER = r"[^\W\d_⁰¹²³⁴-⁹]"
_DIGIT = r"[\d⁰¹²³⁴-⁹]"


def find_all(quote: str, text: str, *, any_case: bool = False) -> list[Span]:
    """So "male" is not in "female", "g/dL" is not in "mg/dL", and "≥ 1" is not in "≥ 1.5"."""
    quote = quote.strip()
    if not quote or len(quote) > len(text):
        return []
    before = after = ""
    if quote[0].isalpha():
        before = f"(?<!{_LETTER})"
    elif quote[0].isdigit():
        before = r"(?<![\d.])(?<!\d,)"
    elif quote[0] == "=":
        before = "(?<![<>/])"
    if quote[-1].isalpha():
        after = f"(?!{_LETTER})"
    elif quote[-1].isdigit():
        after = rf"(?!{_DIGIT}|[.,]\d)"
    pattern = re.compile(before + re.escape(quote) + after, re.IGNORECASE if any_case else 0)
    return [match.span() for match in pattern.finditer(text)]


def as_printed(words: str, text: str) -> str | None:
    """The source's own spelling of the words, which may differ in case only."""
    spans = find_all(words, text) or find_all(words, text, any_case=True)
    return text[spans[0][0] : spans[0][1]] if spans else None


def meet(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def overlap(first: str, second: str, text: str) -> bool:
    """Whether two quotes can stand for the same place in the text."""
    starts = [match.start() for match in re.finditer(re.escape(second), text)]
    return any(
        start < other + len(second) and other < end
        for start, end in find_all(first, text)
        for other in starts
    )
