"""The one strategy that a project keeps: built from its fields, then edited or replaced by its owner."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import Field

from picoline.core.errors import ConflictError, InputError, NotFoundError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.vocabulary import Vocabulary
from picoline.core.projects import Project
from picoline.core.storage import Record, Records, now
from picoline.search.builder.builder import Built, QueryBuilder
from picoline.search.syntax.json_tree import dump_lines, load_lines
from picoline.search.syntax.parse import lint, parse_strategy
from picoline.search.syntax.render import Rendered, render
from picoline.search.syntax.tree import Line, Node, Strategy

_ID = "current"
_MOST_BYTES = 900_000
"""Firestore takes 1 MiB in a document."""


class SavedStrategy(Record):
    KIND = "strategy"

    id: str = _ID
    revision: int = 0
    lines: list[dict[str, Any]] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    edited: bool = False
    """It holds a person's work, which building from the fields would not bring back."""
    framework_type: str = ""
    framework_data: dict[str, str] = Field(default_factory=dict)
    """The project's framework and fields when it was built or pasted."""
    saved_at: datetime = Field(default_factory=now)

    @property
    def strategy(self) -> Strategy:
        return load_lines(self.lines)

    def fields_changed(self, project: Project) -> bool:
        return (self.framework_type, self.framework_data) != (project.framework_type, project.framework_data)

    def notes(self, project: Project) -> list[str]:
        changed = [_("The project's fields have changed since this strategy was made.")]
        return (changed if self.fields_changed(project) else []) + self.warnings


class Strategies:
    def __init__(self, records: Records, builder: QueryBuilder, vocabulary: Vocabulary) -> None:
        self._records = records
        self._builder = builder
        self._vocabulary = vocabulary

    def find(self, project: Project) -> SavedStrategy | None:
        return self._records.get(SavedStrategy, project.id, _ID)

    def get(self, project: Project) -> SavedStrategy:
        missing = _("This project has no search strategy yet. Build or paste one.")
        return self._records.require(SavedStrategy, project.id, _ID, missing)

    def draft(self, project: Project, *, rct_filter: bool = False) -> Built:
        """What the project's fields give now. Nothing is saved."""
        if not project.framework_data:
            raise InputError(_("The project has no fields yet. Define its question first."))
        return self._builder.build(project.framework_type, project.framework_data, rct_filter)

    def build(
        self, project: Project, *, rct_filter: bool = False, revision: int | None = None
    ) -> SavedStrategy:
        return self.keep(project, self.draft(project, rct_filter=rct_filter), edited=False, revision=revision)

    def paste(self, project: Project, text: str, *, revision: int | None = None) -> SavedStrategy:
        return self.keep(project, read_pasted(text, self._vocabulary), edited=True, revision=revision)

    def keep(self, project: Project, built: Built, *, edited: bool, revision: int | None) -> SavedStrategy:
        """Edits are replaced only by someone who names the revision that holds them."""
        saved = self.find(project) or SavedStrategy(space=project.id)
        if revision is not None:
            _check_revision(saved, revision)
        elif saved.edited:
            raise ConflictError(
                _(
                    "The saved strategy has edits. To replace them, give revision {current}.",
                    current=saved.revision,
                )
            )
        saved.framework_type, saved.framework_data = project.framework_type, project.framework_data
        saved.edited, saved.warnings = edited, built.warnings
        return self._commit(saved, built.strategy)

    def edit_line(
        self, project: Project, number: int, text: str, *, revision: int, label: str | None = None
    ) -> SavedStrategy:
        """The number after the last adds a line, which becomes the search."""
        saved = self.get(project)
        _check_revision(saved, revision)
        lines = saved.strategy.lines
        if not 1 <= number <= len(lines) + 1:
            raise NotFoundError(
                _(
                    "There is no line {number}. The next free one is {free}.",
                    number=number,
                    free=len(lines) + 1,
                )
            )
        node, warnings = read_line(text, number, self._vocabulary)
        old_label = lines[number - 1].label if number <= len(lines) else ""
        line = Line(number, node, old_label if label is None else label)
        strategy = Strategy((*lines[: number - 1], line, *lines[number:]))
        outdated = lint(saved.strategy, self._vocabulary)
        kept = [n for n in saved.warnings if n not in outdated and not n.startswith(f"Line {number}:")]
        saved.warnings = list(dict.fromkeys(kept + warnings + lint(strategy, self._vocabulary)))
        saved.edited = True
        return self._commit(saved, strategy)

    def _commit(self, saved: SavedStrategy, strategy: Strategy) -> SavedStrategy:
        render(strategy)  # Refuses a strategy that leaves nothing to run, before it replaces one that does.
        saved.lines, saved.revision, saved.saved_at = dump_lines(strategy), saved.revision + 1, now()
        if len(saved.model_dump_json().encode()) > _MOST_BYTES:
            raise TooLargeError(_("This strategy is too long to keep. It can still be converted."))
        self._records.commit(saved)
        return saved


def shown(strategy: Strategy, warnings: list[str], syntax: str) -> Rendered:
    """In one database's syntax, with the warnings of both making and printing it."""
    rendered = render(strategy, syntax)
    return replace(rendered, warnings=list(dict.fromkeys(warnings + rendered.warnings)))


def _check_revision(saved: SavedStrategy, revision: int) -> None:
    if revision != saved.revision:
        raise ConflictError(
            _(
                "The strategy is at revision {current}, not {revision}. Read it again.",
                current=saved.revision,
                revision=revision,
            )
        )


def read_pasted(text: str, vocabulary: Vocabulary) -> Built:
    parsed = parse_strategy(text, vocabulary)
    return Built(parsed.strategy, list(parsed.warnings))


def read_line(text: str, number: int, vocabulary: Vocabulary) -> tuple[Node, list[str]]:
    """One line and its warnings. It is read after stand-ins for the lines that it may refer to."""
    if len(text.strip().splitlines()) != 1:
        raise InputError(_("Give one line. To change several at once, paste the whole strategy."))
    earlier = "".join(f"{place}. placeholder\n" for place in range(1, number))
    read = read_pasted(f"{earlier}{number}. {text.strip()}", vocabulary)
    return read.strategy.lines[-1].node, [
        note for note in read.warnings if note.startswith(f"Line {number}:")
    ]
