"""How a comparison is put to a person, the same in every output."""

from picoline.studied.records import Cell, Evidence, TrialHeading

MEANINGS = {
    "required": "Only people with this may take part.",
    "excluded": "People with this may not take part.",
    "restricted": "People may take part within a limit.",
    "allowed": "The criteria say that this is no bar.",
    "not_stated": "No criterion was found on this. That does not mean it is allowed.",
}
REGISTRY_NOTE = "A registry entry often lists only the main criteria, so its silence says little."
_ORIGINS = {"pdf": "protocol", "text": "text file", "registry": "registry only"}


def verdict_phrase(verdict: str) -> str:
    return verdict.replace("_", " ")


def limit_phrase(cell: Cell) -> str | None:
    """Beside "excluded", the limit's own "not:" would read as the opposite."""
    return cell.limit.removeprefix("not: ") if cell.limit and cell.verdict == "excluded" else cell.limit


def cell_phrase(cell: Cell) -> str:
    return verdict_phrase(cell.verdict) + (f": {limit_phrase(cell)}" if cell.limit else "")


def origin_phrase(trial: TrialHeading) -> str:
    return _ORIGINS[trial.source_kind]


def status_phrase(trial: TrialHeading) -> str:
    return trial.status.replace("_", " ")


def quotes(cell: Cell) -> list[Evidence]:
    """The deciding quote first, then the others that bear on the topic."""
    if cell.quote is None:
        return cell.also
    return [Evidence(quote=cell.quote, page=cell.page, criterion_id=cell.criterion_id), *cell.also]
