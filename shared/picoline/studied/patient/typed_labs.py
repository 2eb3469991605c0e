"""Reads a laboratory value as typed: "ALT=90 U/L (ULN 40)"."""

import re
from collections.abc import Iterable

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.studied.patient.records import Lab

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+"
_LAB = re.compile(
    rf"(?P<name>[^=<>]+)= ?(?P<value>{_NUMBER})(?![\d.,]| ?[-–]| \d{{3}}|e\d) ?(?P<unit>[^(),;]{{0,40}}?)"
    rf"(?:[ ,;(]+ULN[ =:]+(?P<uln>{_NUMBER})\)?)?",
    re.IGNORECASE,
)
_PRESSURE = re.compile(r"(?i)(?:BP|blood pressure) ?= ?(\d{2,3}) ?/ ?(\d{2,3})(?: ?mm ?Hg)?")
_CLASSES = ("I", "II", "III", "IV", "V")
_ROMAN = re.compile(rf"= ?({'|'.join(_CLASSES)})$")
_MAX_LENGTH = 200


def parse_labs(texts: Iterable[str]) -> list[Lab]:
    labs: list[Lab] = []
    for text in (" ".join(each.split()) for each in texts):
        if pressure := _PRESSURE.fullmatch(text):
            labs += [_lab(f"SBP={pressure[1]} mmHg"), _lab(f"DBP={pressure[2]} mmHg")]
        else:
            labs.append(_lab(_ROMAN.sub(lambda found: f"={_CLASSES.index(found[1]) + 1}", text)))
    return labs


def _lab(text: str) -> Lab:
    found = _LAB.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    # "1,125" is a thousand times more in one country than in another.
    if not found or "," in f"{found['value']}{found['uln']}" or (found["uln"] and not float(found["uln"])):
        advice = _(
            'Write a value as NAME=NUMBER UNIT, with no comma in the number: "eGFR=28.5 mL/min/1.73m2",'
            ' or "ALT=90 U/L (ULN 40)".'
        )
        name = re.match(r"[^\W\d][^=<>\d]{0,30}(?=[=<>])", text)
        raise InputError(f"{name[0].strip()}: {advice}" if name else advice)
    return Lab(
        name=found["name"],
        value=float(found["value"]),
        unit=found["unit"].strip() or None,
        uln=float(found["uln"]) if found["uln"] else None,
    )
