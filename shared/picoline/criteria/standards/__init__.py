"""A batch in the formats that other clinical systems read: FHIR R5 and CDISC USDM v4."""

import json
from typing import Literal

from picoline.criteria.records import Batch
from picoline.criteria.standards.fhir import to_fhir
from picoline.criteria.standards.usdm import to_usdm

__all__ = ["to_fhir", "to_standard", "to_usdm"]


def to_standard(batch: Batch, standard: Literal["fhir", "usdm"]) -> str:
    document = to_fhir(batch) if standard == "fhir" else to_usdm(batch)
    return json.dumps(document, ensure_ascii=False, indent=2)
