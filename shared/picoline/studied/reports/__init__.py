"""A comparison as a file."""

from typing import Literal

from picoline.studied.records import Comparison

Format = Literal["json", "csv", "xlsx", "html"]
MEDIA_TYPES: dict[Format, str] = {
    "json": "application/json",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html; charset=utf-8",
}


def export(comparison: Comparison, form: Format) -> bytes:
    from picoline.studied.reports.sheets import to_csv, to_xlsx

    match form:
        case "json":
            return comparison.model_dump_json(indent=2).encode()
        case "csv":
            return to_csv(comparison)
        case "xlsx":
            return to_xlsx(comparison)
        case "html":
            from picoline.studied.reports.page import to_html

            return to_html(comparison).encode(errors="replace")
