"""The search log, by the 16 items of PRISMA-S. It says only what the records show."""

from dataclasses import dataclass
from datetime import datetime

from picoline.core.projects import Project
from picoline.core.storage import Records, now
from picoline.literature.library.service import Library
from picoline.literature.runs import citations, steps
from picoline.literature.runs.replies import (
    CitationSearchSummary,
    ImportSummary,
    LogEntry,
    LogItem,
    SearchLog,
    SearchStatus,
)
from picoline.literature.runs.service import FullSearches
from picoline.literature.runs.stored import CitationSearch

_ITEMS: dict[int, tuple[str, str | None]] = {
    1: ("Database name", "Any other database, with its platform, including those behind imported files."),
    2: ("Multi-database searching", "Any platform on which several databases were searched at once."),
    3: ("Study registries", "Any registry that was searched."),
    4: ("Online resources and browsing", "Any website, journal or proceedings searched or browsed."),
    5: ("Citation searching", "Any done elsewhere, and how the starting papers were chosen."),
    6: ("Contacts", "Whether authors, experts or makers were asked for studies."),
    7: ("Other methods", "Any other source or method."),
    8: ("Full search strategies", "The strategies run in other databases."),
    9: ("Limits and restrictions", "The reason for each limit, and any that is written as search words."),
    10: ("Search filters", "Any other published filter in the strategies, with its citation."),
    11: ("Prior work", "Whether a strategy was adapted from an earlier review."),
    12: ("Updates", "Any alerts, or updates made elsewhere."),
    13: ("Dates of searches", "The dates on which imported files were searched for."),
    14: ("Peer review", "Whether, how and by whom the search was peer reviewed."),
    15: ("Total records", None),
    16: ("Deduplication", "Any deduplication before import, or by hand."),
}
_LINKS = {"similar": "Articles similar to", "citing": "Articles citing", "cited": "References of"}


@dataclass(frozen=True)
class SearchLogs:
    records: Records
    searches: FullSearches
    library: Library

    def write(self, project: Project) -> SearchLog:
        searches = self.searches.all(project.id)[::-1]
        followed = [each.summary for each in self.records.all(CitationSearch, project.id)][::-1]
        imports = [
            ImportSummary.model_validate(each, from_attributes=True)
            for each in self.library.imports(project.id)
            if not each.source.startswith((steps.SOURCE_PREFIX, citations.SOURCE_PREFIX))
        ]
        entries = {
            1: [LogEntry(text="PubMed (US National Library of Medicine), through NCBI's E-utilities.")]
            * bool(searches),
            5: [LogEntry(text=_followed(each)) for each in followed],
            8: [entry for search in searches for entry in _strategy(search)],
            9: [_limits(search) for search in searches if not search.rerun_of],
            10: [_filters(search) for search in searches if not search.rerun_of],
            12: [_update(search) for search in searches if search.rerun_of],
            13: [_dates(search) for search in searches],
            15: _totals(searches, followed, imports),
            16: _deduplication(searches, followed, imports, self.library.count(project.id)),
        }
        return SearchLog(
            project=project.name,
            written_at=now(),
            items=[
                LogItem(number=number, name=name, entries=entries.get(number, []), to_supply=to_supply)
                for number, (name, to_supply) in _ITEMS.items()
            ],
            searches=searches,
            citation_searches=followed,
            imports=imports,
        )


def when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _name(search: SearchStatus) -> str:
    return f"Search {search.search_id}" + ("" if search.status == "done" else " (NOT FINISHED)")


def _followed(each: CitationSearchSummary) -> str:
    return (
        f"{_LINKS[each.link]} PMID {each.seed_pmid} (“{each.seed_title}”), from PubMed's links "
        f"on {when(each.at)}: {each.count:,} found, {each.added + each.duplicates:,} retrieved."
    )


def _strategy(search: SearchStatus) -> list[LogEntry]:
    name, strategy = _name(search), search.strategy
    if search.rerun_of:
        entries = [LogEntry(text=f"{name} repeated search {search.rerun_of} word for word.")]
    else:
        entries = [LogEntry(text=f"{name}, from {strategy.origin}, as sent:", verbatim=strategy.query)]
        if len(strategy.lines) > 1:
            lines = "\n".join(f"#{line.number} {line.query}" for line in strategy.lines)
            entries.append(LogEntry(text="The same, line by line:", verbatim=lines))
    if search.translation:
        entries.append(LogEntry(text="As PubMed understood it:", verbatim=search.translation))
    return entries + [LogEntry(text=f"Warning: {warning}") for warning in search.warnings]


def _limits(search: SearchStatus) -> LogEntry:
    if limits := search.strategy.limits:
        return LogEntry(text=f"{_name(search)} has these limiting terms:", verbatim="\n".join(limits))
    besides = ", besides its filter" if search.strategy.filters else ""
    kinds = "date, language, journal, subset, publication type, species or sex"
    return LogEntry(text=f"{_name(search)} has no term for {kinds}{besides}.")


def _filters(search: SearchStatus) -> LogEntry:
    named = "; ".join(search.strategy.filters) or "no published filter was recognised"
    return LogEntry(text=f"{_name(search)}: {named}.")


def _update(search: SearchStatus) -> LogEntry:
    text = f"{_name(search)} re-ran search {search.rerun_of} on {when(search.started_at)}"
    if change := search.difference:
        text += f": {change.new:,} new, {change.gone:,} gone, {change.newly_retracted:,} newly retracted"
    return LogEntry(text=f"{text}.")


def _dates(search: SearchStatus) -> LogEntry:
    end = f", finished {when(search.finished_at)}" if search.finished_at else ""
    return LogEntry(text=f"{_name(search)}: PubMed, started {when(search.started_at)}{end}.")


def _totals(
    searches: list[SearchStatus], followed: list[CitationSearchSummary], imports: list[ImportSummary]
) -> list[LogEntry]:
    texts = []
    for search in searches:
        tally = search.tally
        text = f"{_name(search)}: PubMed counted {tally.count:,} and listed {tally.listed:,}"
        if search.rerun_of and search.stage != "listing":
            text += f", of which {tally.listed - tally.to_fetch:,} had been retrieved before"
        text += f"; {tally.added + tally.duplicates:,} retrieved"
        texts.append(text + (f"; {tally.missing:,} could not be retrieved." if tally.missing else "."))
    if followed:
        texts.append(
            f"Citation searching: {sum(each.added + each.duplicates for each in followed):,} retrieved."
        )
    return [LogEntry(text=text) for text in [*texts, *map(_imported, imports)]]


def _imported(each: ImportSummary) -> str:
    return (
        f"Added from “{each.source}” on {when(each.at)}{'' if each.finished else ' (NOT FINISHED)'}: "
        f"{each.added + each.duplicates:,} read, {each.duplicates:,} of them duplicates."
    ) + (f" Another {each.skipped:,} could not be kept." if each.skipped else "")


def _deduplication(
    searches: list[SearchStatus],
    followed: list[CitationSearchSummary],
    imports: list[ImportSummary],
    held: int,
) -> list[LogEntry]:
    counts = [(search.tally.added, search.tally.duplicates) for search in searches]
    counts += [(each.added, each.duplicates) for each in followed]
    counts += [(each.added, each.duplicates) for each in imports]
    if not counts:
        return []
    added, duplicates = map(sum, zip(*counts, strict=True))
    text = (
        "Picoline merged records that share a PMID, a DOI, or a title and year. "
        f"Records: {added + duplicates:,}; duplicates: {duplicates:,}; kept: {added:,}."
    )
    if held != added:
        text += f" The library now holds {held:,}: records can be removed, or merged by a later arrival."
    return [LogEntry(text=text)]
