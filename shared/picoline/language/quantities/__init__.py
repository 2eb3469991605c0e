"""The one reader of numbers, comparators, ranges and units."""

from picoline.language.quantities.numbers import numbers_in
from picoline.language.quantities.quantity import Quantity
from picoline.language.quantities.scanner import read_quantities

__all__ = ["Quantity", "numbers_in", "read_quantities"]
