"""Publication dates, which may be partial, seasonal or free text."""

import re
from xml.etree.ElementTree import Element

_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTHS = {key: n for n, name in enumerate(_NAMES, 1) for key in (name, str(n), f"{n:02d}")}
_DAYS = {key: n for n in range(1, 32) for key in (str(n), f"{n:02d}")}
_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")


def partial_date(date: Element | None) -> str | None:
    """Free text such as "1998 Dec-1999 Jan" gives only its first year."""
    if date is None:
        return None
    year = _YEAR.search(date.findtext("Year") or date.findtext("MedlineDate") or "")
    if not year:
        return None
    month = _MONTHS.get(date.findtext("Month", "").strip().lower()[:3])
    if not month:
        return year[0]
    day = _DAYS.get(date.findtext("Day", "").strip())
    return f"{year[0]}-{month:02d}-{day:02d}" if day else f"{year[0]}-{month:02d}"
