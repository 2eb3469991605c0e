"""The tools `extract`, `compare` and `diff`."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from picoline.core.errors import InputError, TooLargeError
from picoline.core.projects import DEFAULT_PROJECT
from picoline.criteria.records import Batch
from picoline.mcp_server.arguments import Offset, ProjectName
from picoline.mcp_server.paging import page_of
from picoline.mcp_server.protocol_replies import (
    Amendment,
    AnnotatedCriterion,
    ChangedCriterion,
    Extraction,
    WhoWasStudied,
)
from picoline.studied.amendments.changes import Comparison
from picoline.studied.comparison.service import check_topics
from picoline.wiring import App
from picoline.wiring.local_sources import extract_source, source_name

_MOST_TRIALS = 20
_SOURCE = (
    "The absolute path of a PDF, text or ClinicalTrials.gov JSON file, an NCT number, "
    "or the criteria themselves as text of several lines."
)
Source = Annotated[str, Field(description=_SOURCE)]


@dataclass(frozen=True)
class ProtocolTools:
    app: App

    def extract(
        self, source: Source, offset: Offset = 0, project: ProjectName = DEFAULT_PROJECT
    ) -> Extraction:
        """Extract a trial's inclusion and exclusion criteria, word for word, and keep them in the project.

        Each has its page, numeric limits and time windows. `parent_id` and `logic` give the nesting, and
        `flags` mark doubt. A limit is as written, never flipped for an exclusion. The list is complete only
        when `paging.next_offset` is null.
        """
        batch = self._extracted(self.app.projects.named(project).id, source)
        criteria, paging = page_of([AnnotatedCriterion(**dict(each)) for each in batch.criteria], offset)
        return Extraction(**dict(batch) | {"criteria": criteria, "paging": paging})

    def compare(
        self,
        sources: Annotated[list[str] | None, Field(max_length=_MOST_TRIALS, description=_SOURCE)] = None,
        about: Annotated[list[str] | None, Field(description='More topics, such as ["dialysis"].')] = None,
        offset: Offset = 0,
        project: ProjectName = DEFAULT_PROJECT,
    ) -> WhoWasStudied:
        """Compare who may take part in trials: a row for each topic, such as age, and a cell for each trial.

        A cell has a verdict with its quote and page. `not_stated` means that no criterion was found on the
        topic, not that such people took part. Without `sources`, the project's protocols are compared.
        """
        check_topics(about or [])
        project_id = self.app.projects.named(project).id
        warnings: list[str] = []
        if sources:
            batches = [self._extracted(project_id, source) for source in dict.fromkeys(sources)]
            trials = self.app.trials.of_batches(project_id, batches)
        else:
            trials, warnings = self.app.trials.of_project(project_id)
        if not trials:
            raise InputError(" ".join(["The project has no extracted protocol. Give sources.", *warnings]))
        if len(trials) > _MOST_TRIALS:
            raise TooLargeError(
                f"The project has {len(trials)} protocols. Give up to {_MOST_TRIALS} sources."
            )
        table = self.app.comparer.compare(trials, about or [], warnings)
        rows, paging = page_of(table.rows, offset)
        return WhoWasStudied(
            warnings=table.warnings, trials=table.details, engine=table.engine, paging=paging, rows=rows
        )

    def diff(
        self, old: Source, new: Source, offset: Offset = 0, project: ProjectName = DEFAULT_PROJECT
    ) -> Amendment:
        """Show which criteria were added, removed or changed, with the words and limits that moved.

        Give two versions of a protocol, or a protocol and its registry record. Renumbering is no change.
        """
        project_id = self.app.projects.named(project).id
        found = Comparison(self._unreviewed(project_id, old), self._unreviewed(project_id, new)).diff()
        changes, paging = page_of([ChangedCriterion(**each.model_dump()) for each in found.changes], offset)
        return Amendment(**dict(found) | {"changes": changes, "paging": paging})

    def _extracted(self, project_id: str, source: str) -> Batch:
        try:
            return extract_source(self.app, project_id, source.strip())
        except InputError as error:
            raise InputError(f"{source_name(source.strip())[:200]}: {error}") from error

    def _unreviewed(self, project_id: str, source: str) -> Batch:
        batch = self._extracted(project_id, source)
        stored = self.app.reviews.extracted_batch(project_id, batch.batch_id)
        return stored.model_copy(update={"source": batch.source})
