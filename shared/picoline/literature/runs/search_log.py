"""The search log, by the 16 items of PRISMA-S. It says only what the records show."""

import re
from dataclasses import dataclass
from datetime import datetime

from picoline.core.files.markdown import escaped
from picoline.core.projects import Project
from picoline.core.storage import Records, now
from picoline.language.cues import tables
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

_LINKS = {"similar": "Articles similar to", "citing": "Articles citing", "cited": "References of"}

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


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
                LogItem(number=number, name=name, entries=entries.get(number, []), to_supply=wanted or None)
                for number, (name, wanted) in enumerate(tables(__file__, "prisma_s.toml")["items"].items(), 1)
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


def as_markdown(log: SearchLog) -> str:
    """A title, a file's name or a query is only ever text in it."""
    blocks = [
        f"# Search log: {escaped(log.project)}",
        f"Written by Picoline on {when(log.written_at)}, by the items of PRISMA-S. "
        "It covers only what was done in this project. Complete each line marked **To supply**.",
        *(block for item in log.items for block in _item(item)),
    ]
    return _CONTROL.sub("\ufffd", "\n\n".join(blocks)) + "\n"


def _item(item: LogItem) -> list[str]:
    blocks = [f"## {item.number}. {item.name}"]
    for entry in item.entries:
        blocks.append(escaped(entry.text))
        if entry.verbatim is not None:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", entry.verbatim))])
            blocks.append(f"{fence}text\n{entry.verbatim}\n{fence}")
    if not item.entries:
        blocks.append("Nothing is recorded.")
    return blocks + ([f"**To supply:** {item.to_supply}"] if item.to_supply else [])
