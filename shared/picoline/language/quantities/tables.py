"""The data of this package: cue words, number words and units."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from picoline.language.cues import Cues


@dataclass(frozen=True)
class UnitRow:
    """A row of units.toml, which says what the fields mean."""

    symbol: str
    group: str
    en: Sequence[str]
    cs: Sequence[str] = ()
    he: Sequence[str] = ()
    per: str = ""
    size: float = 1.0
    of: str | None = None
    ucum: str | None = None
    is_word: bool = False


CUES = Cues(__file__)
NUMBERS, _UNITS = (
    tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
    for name in ("numbers.toml", "units.toml")
)
UNITS = [UnitRow(symbol, group, **row) for group, rows in _UNITS.items() for symbol, row in rows.items()]
UNIT_BY_SYMBOL = {symbol: row for row in UNITS for symbol in (row.symbol, row.per) if symbol}
