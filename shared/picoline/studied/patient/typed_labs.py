"""Reads a laboratory value as typed: "ALT=90 U/L (ULN 40)"."""

import re

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.studied.patient.records import Lab

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+"
_LAB = re.compile(
    rf"(?P<name>[^=<>]+)= ?(?P<value>{_NUMBER})(?![\d.,]| ?[-–]| \d{{3}}|e\d) ?(?P<unit>[^(),;]{{0,40}}?)"
    rf"(?:[ ,;(]+ULN[ =:]+(?P<uln>{_NUMBER})\)?)?",
    re.IGNORECASE,
)
_MAX_LENGTH = 200


def parse_lab(text: str) -> Lab:
    found = _LAB.fullmatch(" ".join(text.split())) if len(text) <= _MAX_LENGTH else None
    # "1,125" is a thousand times more in one country than in another.
    if not found or "," in f"{found['value']}{found['uln']}" or (found["uln"] and not float(found["uln"])):
        raise InputError(
            _(
                'Write a value as NAME=NUMBER UNIT, with no comma in the number: "eGFR=28.5 mL/min/1.73m2",'
                ' or "ALT=90 U/L (ULN 40)".'
            )
        )
    return Lab(
        name=found["name"],
        value=float(found["value"]),
        unit=found["unit"].strip() or None,
        uln=float(found["uln"]) if found["uln"] else None,
    )
