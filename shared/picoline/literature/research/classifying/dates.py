"""The period of publication that a message asks for."""

import re
from calendar import monthrange
from datetime import date, timedelta

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.literature.research.classifying.text import CUES, NUMBER, Text, number_of

Period = tuple[date, date]

EARLIEST = date(1800, 1, 1)
_PERIODS = {
    (120, 0): r"decades?|dekad\w+|desetileti|עשור",
    (24, 0): "שנתיים",
    (12, 0): r"years?|ro(?:k|ky|ku|ce|cich)|let(?:a|ech)?|שנה|שנים",
    (6, 0): r"pul ?ro(?:k|ku|ce)|half.year|חצי ה?שנה",
    (2, 0): "חודשיים",
    (1, 0): r"months?|mesic\w*|חודש(?:ים)?",
    (0, 7): r"weeks?|tyd(?:en|n\w+)|שבוע(?:ות)?",
    (0, 1): r"days?|dn(?:y|i|u|ech)|ימים",
}
"""By length in months and days."""
_MONTHS = tuple(CUES.each("months").values())
_OPEN = date.max
_DAY = timedelta(days=1)
_YEAR = r"(?:19|20)\d\d"
_DATE = rf"{_YEAR}-\d\d-\d\d|\d\d?\. ?\d\d?\. ?{_YEAR}|(?:(?:{'|'.join(_MONTHS)}) |\d\d?/)?{_YEAR}"
_CALLED = r"(?:(?:the )?years? |ro(?:ku|ce|kem|ky|k) |let(?:ech|y)? |r\. ?|ה?שנ(?:ת|ים) )?"
_NO_DOSE = rf"(?! ?(?:{CUES.any('units')})\b|[.,]\d)"
_WHEN = rf"[ -]?{_CALLED}(?P<when>{_DATE}){_NO_DOSE}"
_LENGTH = "|".join(_PERIODS.values())
_LAST = r"last|past|previous|posledn\w+|uplynul\w+|minul\w+"
# "The last year of life" is a topic.
_NO_TOPIC = (
    r"(?! (?:of (?!research|studies|publi|lit)|before|zivota|tehotenstvi|gravidity|pred "
    r"|לחי|של ה?(?:חיים|היריון|הריון)))"
)

_BETWEEN = (
    rf"(?:(?:between|from|in|mezi|od|v|z|בין|[מב])[ -]?)?{_CALLED}(?P<first>{_DATE})"
    rf"(?: ?- ?| (?:to|and|through|until|az|do|a|ו?עד|[לו])[ -]?){_WHEN}"
)
_ROLLING = (
    rf"(?:(?P<early>{NUMBER}) (?=posledn))?(?:{_LAST}) (?:(?P<n>{NUMBER})(?:-?ti)? )?"
    rf"(?P<unit>{_LENGTH}){_NO_TOPIC}",
    rf"{CUES.any('he')}-?(?:(?P<n>{NUMBER}) )?ה?(?P<unit>{_LENGTH}) האחרו(?:ן|נה|נות|נים){_NO_TOPIC}",
)
_LEAD = r"(?:(?:in|over|within|during|from|for|za|v|z|behem) )?(?:the )?"
_LATELY_YEARS = 5
_THIS_YEAR = (
    rf"{_LEAD}this year|letos(?:ni\w*(?: ro(?:ku|ce|k))?)?|(?:tento|tomto|tohoto) ro(?:ku|ce|k)|מ?השנה"
)
_SINCE = rf"(?:since|from|od|מאז|החל מ|מ){_WHEN}(?: onwards?| dale?| ואילך)?"
_AFTER = rf"(?:after|newer than|po|novejsi nez|אחרי|לאחר){_WHEN}"
_BEFORE = rf"(?:before|prior to|older than|pred|starsi nez|מ?לפני){_WHEN}"
_UNTIL = rf"(?:until|up to|through|do|עד){_WHEN}"
_IN = rf"(?:in|during|v|ve|z|ze|za|ב){_WHEN}"
_PAPERS = CUES.any("papers")
_BESIDE_PAPERS = rf"(?P<before>{_YEAR})(?= (?:{_PAPERS})\b)|(?:{_PAPERS}) \(?(?P<after>{_YEAR}){_NO_DOSE}"


def take_period(text: Text, today: date) -> Period | None:
    """Several limits narrow each other, as in "after 2018 and before 2022"."""
    periods = _relative(text, today)
    if re.search(_YEAR, text.folded):
        periods += _dated(text)
    if not periods:
        return None
    start, end = max(start for start, _ in periods), min(end for _, end in periods)
    if start > end:
        # "In 2019 or in 2021"
        start, end = min(start for start, _ in periods), max(end for _, end in periods)
    if end == _OPEN:
        end = today if start <= today else date(start.year, 12, 31)
    return start, end


def months_before(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    if year < EARLIEST.year:
        return EARLIEST
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _relative(text: Text, today: date) -> list[Period]:
    periods = [_year(today.year - 1) for _ in text.take(CUES.any("year_before"))]
    periods += [(months_before(today, 12 * _LATELY_YEARS), today) for _ in text.take(CUES.any("lately"))]
    for pattern in _ROLLING:
        for match in text.take(_LEAD + pattern):
            times = number_of(match["n"] or match.groupdict().get("early") or "1")
            months, days = next(k for k, names in _PERIODS.items() if re.fullmatch(names, match["unit"]))
            back = timedelta(days=min(days * times, (today - EARLIEST).days))
            periods.append((months_before(today, months * times) - back, today))
    return periods + [(date(today.year, 1, 1), today) for _ in text.take(_THIS_YEAR)]


def _dated(text: Text) -> list[Period]:
    periods: list[Period] = []
    for match in text.take(_BETWEEN):
        ends = (*_days(match["first"]), *_days(match["when"]))
        periods.append((min(ends), max(ends)))
    periods += [(_days(match["when"])[0], _OPEN) for match in text.take(_SINCE)]
    periods += [(_days(match["when"])[1] + _DAY, _OPEN) for match in text.take(_AFTER)]
    periods += [(EARLIEST, _days(match["when"])[0] - _DAY) for match in text.take(_BEFORE)]
    periods += [(EARLIEST, _days(match["when"])[1]) for match in text.take(_UNTIL)]
    periods += [_days(match["when"]) for match in text.take(_IN)]
    spans = [match.span("before" if match["before"] else "after") for match in text.find(_BESIDE_PAPERS)]
    periods += [_days(text.folded[start:end]) for start, end in spans]
    text.blank(spans)
    return periods


def _days(written: str) -> Period:
    """The first and last day of a year, a month or a day."""
    numbers = [int(number) for number in re.findall(r"\d+", written)]
    named = [n for n, names in enumerate(_MONTHS, 1) if re.fullmatch(names, written.split()[0])]
    year, *rest = numbers if "-" in written else [*reversed(numbers), *named]
    if not rest:
        return _year(year)
    try:
        first = date(year, rest[0], rest[1] if len(rest) > 1 else 1)
    except ValueError as error:
        raise InputError(_("There is no such date as {written}.", written=written)) from error
    return first, first if len(rest) > 1 else first.replace(day=monthrange(year, first.month)[1])


def _year(year: int) -> Period:
    return date(year, 1, 1), date(year, 12, 31)
