"""A small finished batch, for testing what is made from one."""

from datetime import UTC, datetime

from picoline.criteria.records import Batch


def small_batch(**changes):
    def criterion(identifier, text, kind="inclusion", page=7, **fields):
        return {
            "id": identifier,
            "text": text,
            "criteria_type": kind,
            "page": page,
            "confidence": 0.9,
            **fields,
        }

    fields = {
        "batch_id": "batch",
        "protocol_id": "protocol",
        "title": "A Gout Trial",
        "nct": "NCT00000001",
        "protocol_summary": "To lower urate.",
        "extraction_model": "rules",
        "source": "gout.pdf",
        "source_kind": "pdf",
        "abbreviations": {},
        "created_at": datetime(2025, 1, 2, tzinfo=UTC),
        "warnings": ["Exclusion 1 is missing."],
        "criteria": [
            criterion(
                "i1", "Active gout, with one of:", label="1", logic="any", source_section="5.1 Inclusion"
            ),
            criterion(
                "i1a",
                "Urate ≥ 6.8 mg/dL within 2 weeks of screening",
                label="a",
                parent_id="i1",
                source_section="5.1 Inclusion",
                numeric_thresholds=[
                    {"variable": "urate", "comparator": ">=", "value": 6.8, "unit": "mg/dL", "quote": "≥ 6.8"}
                ],
                temporal_constraints=[
                    {
                        "duration": "2 weeks",
                        "relation": "within",
                        "reference_point": "screening",
                        "quote": "2 weeks",
                    }
                ],
                boxes=[{"page": page, "x0": 1, "y0": page, "x1": 3, "y1": 20} for page in (7, 8)],
            ),
            criterion("i1b", "Tophi", page=8, parent_id="i1", source_section="5.1 Inclusion"),
            criterion("e2", "-2 SD or less", "exclusion", page=8, label="2", flags=["numbering_gap: no 1"]),
        ],
    }
    return Batch(**fields | changes)
