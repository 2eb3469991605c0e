"""Common measures as sources word them, and their values in other units."""

from picoline.studied.measures.catalogue import Measure, Organ, measure_of, measures_of, without_names
from picoline.studied.measures.units import convert

__all__ = ["Measure", "Organ", "convert", "measure_of", "measures_of", "without_names"]
