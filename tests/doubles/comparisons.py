"""A finished comparison, for testing what is made from one."""

from picoline.studied.records import Cell, Comparison, Row, TrialHeading


def comparison_of(rows, warnings=()):
    """`rows` maps a topic to its cells' fields. The first trial is a protocol, the rest registry records."""
    names = [f"NCT{number:08}" for number in range(1, len(next(iter(rows.values()))) + 1)]
    details = [
        TrialHeading(
            trial=name,
            title=f"Trial {place + 1}",
            nct=name,
            source=name,
            source_kind="registry" if place else "pdf",
            batch_id="batch",
            protocol_id="protocol",
            status="pending_review",
        )
        for place, name in enumerate(names)
    ]
    table = [
        Row(topic=topic, cells=[Cell(trial=name, **cell) for name, cell in zip(names, cells, strict=True)])
        for topic, cells in rows.items()
    ]
    return Comparison(trials=names, details=details, rows=table, warnings=list(warnings))


def limited(quote="Age ≥ 18", limit=None, page=None, unit="years", **span):
    return {
        "verdict": "restricted",
        "quote": quote,
        "limit": limit,
        "page": page,
        "range": {"unit": unit, **span},
    }


SILENT = {"verdict": "not_stated"}
