"""Common measures as sources word them."""

from picoline.language.measures.catalogue import (
    MEASURING_WORDS,
    Measure,
    Organ,
    charted,
    measure_of,
    measures_of,
    without_measuring,
    without_names,
)

__all__ = [
    "MEASURING_WORDS",
    "Measure",
    "Organ",
    "charted",
    "measure_of",
    "measures_of",
    "without_measuring",
    "without_names",
]
