"""Replaces what a database cannot run with the nearest form that loses no record.

That form is broader, except on the excluded side of a NOT, where it is narrower.
"""

from dataclasses import replace
from datetime import date
from itertools import product
from math import prod

from picoline.core.messages import _
from picoline.search.syntax import names
from picoline.search.syntax.printers import EVERYTHING, NOTHING, Central, Embase, Ovid, Printer, PubMed
from picoline.search.syntax.tree import (
    RCT_FILTER,
    TIAB,
    And,
    DateField,
    DateRange,
    Field,
    Heading,
    Limit,
    Near,
    Node,
    Not,
    Or,
    PublicationType,
    Subheading,
    Term,
    all_of,
    any_of,
    children,
    walk,
    with_children,
)
from picoline.search.syntax.wildcards import spellings

_MAX_PAIRS = 64
_IN_TEXT = TIAB | {Field.HEADING_WORDS, Field.SUBSTANCE, Field.TEXT}
_NEAR_FIELDS = (frozenset({Field.TITLE}), TIAB, frozenset({Field.AFFILIATION}))
_TRIALS = ("randomized controlled trial", "controlled clinical trial")


def combine(node: And | Or | Not, parts: list[Node], *, broad: bool) -> Node:
    """The node over new parts, without those that came to mean every record or none."""
    if isinstance(node, Not):
        keep, drop = parts
        if keep == NOTHING or drop == EVERYTHING:
            return NOTHING
        return keep if drop == NOTHING or (broad and keep == EVERYTHING) else Not(keep, drop)
    neutral, decisive = (EVERYTHING, NOTHING) if isinstance(node, And) else (NOTHING, EVERYTHING)
    if decisive in parts:
        return decisive
    return with_children(node, [part for part in parts if part != neutral] or [neutral])


class Fitter:
    """Fits one line in one direction, and notes each change."""

    def __init__(self, printer: Printer, *, broad: bool, spell_out: bool) -> None:
        self._printer, self._broad, self._spell_out = printer, broad, spell_out
        self._direction = _("broader") if broad else _("narrower, as it is excluded")
        self.notes: list[str] = []

    def fit(self, node: Node) -> Node:
        """For anything but AND, OR, NOT and references."""
        match node:
            case Term():
                return self._term(node)
            case Near():
                return self._near(node)
            case DateRange():
                return self._dates(node)
            case Heading() | Subheading():
                return self._heading(node)
            case PublicationType():
                return self._publication_type(node)
            case Limit():
                return self._leave_out(f"“{node.text}”")
        return node

    def is_needless(self, node: Node) -> bool:
        is_trials = node == RCT_FILTER or (isinstance(node, PublicationType) and node.name.lower() in _TRIALS)
        if needless := is_trials and self._broad and isinstance(self._printer, Central):
            self.notes.append(_("the filter for trials was left out, as CENTRAL holds only trials"))
        return needless

    def _leave_out(self, what: str) -> Node:
        effect = (
            _("it and its alternatives no longer restrict the search")
            if self._broad
            else _("it excludes nothing")
        )
        self.notes.append(
            _(
                "{phrase} has no equal in {database}, so {reason}. Apply it there by hand",
                phrase=what,
                database=self._printer.title,
                reason=effect,
            )
        )
        return EVERYTHING if self._broad else NOTHING

    def _term(self, node: Term) -> Node:
        if node.mapped and not isinstance(self._printer, PubMed):
            self.notes.append(
                _("PubMed adds headings and synonyms to the untagged “{text}”. Add them here", text=node.text)
            )
            return all_of(Term((word,), node.fields) for word in node.words)
        groups = self._field_groups(node.fields)
        if not groups:
            return self._leave_out(_("“{text}” in {phrases}", text=node.text, phrases=_listed(node.fields)))
        texts = [node.text]
        if isinstance(self._printer, PubMed):
            texts, change = spellings(node, broad=self._broad, spell_out=self._spell_out)
            self.notes += [change] * bool(change)
        elif isinstance(self._printer, Central) and "#" in node.text:
            if not self._broad:
                return self._leave_out(node.text)
            self.notes.append(
                _("the # in {text} became ?, which also matches no character (broader)", text=node.text)
            )
        return any_of(Term(tuple(text.split()), group, node.mapped) for group in groups for text in texts)

    def _field_groups(self, fields: frozenset[Field]) -> list[frozenset[Field]]:
        tags = self._printer.tags
        if Field.ALL in fields:
            return [frozenset({Field.ALL})]
        if Field.TEXT in fields:
            fields = fields - _IN_TEXT | {Field.TEXT}
        groups = [group for group in tags if group <= fields]
        if missing := fields.difference(*groups):
            if Field.SUBSET in missing:
                return []
            if self._broad:
                wider = (TIAB, frozenset({Field.TEXT}), frozenset({Field.ALL}))
                groups.append(wider[0 if missing <= TIAB else 1 if missing <= _IN_TEXT else 2])
        covered = {frozenset({Field.TEXT}): _IN_TEXT, frozenset({Field.ALL}): frozenset(Field)}
        groups = [
            one
            for one in groups
            if not any(one < covered.get(other, other) for other in groups if other != one)
        ]
        if missing and groups:
            used = _listed(frozenset().union(*groups))
            self.notes.append(
                _(
                    "a search of {phrases} became one of {used_phrases} ({phrase})",
                    phrases=_listed(fields),
                    used_phrases=used,
                    phrase=self._direction,
                )
            )
        return groups if isinstance(self._printer, PubMed) or not groups else [frozenset().union(*groups)]

    def _near(self, node: Near) -> Node:
        terms = [part for part in walk(node) if isinstance(part, Term)]
        alike = len({part.fields for part in terms}) == 1
        nears = [part for part in walk(node) if isinstance(part, Near)]
        if alike and not isinstance(self._printer, PubMed) and all(map(self._has_operator, nears)):
            fitted = self._inside(node)
            if not any(isinstance(part, Limit | And) for part in walk(fitted)):
                return fitted
        choices = [children(part) if isinstance(part, Or) else (part,) for part in node.operands]
        flat = [[part for part in choice if isinstance(part, Term)] for choice in choices]
        if alike and len(nears) == 1 and all(flat) and prod(map(len, flat)) <= _MAX_PAIRS:
            rows = [tuple(word for part in row for word in part.words) for row in product(*flat)]
            if paired := self._paired(node, rows, terms):
                return paired
        if not self._broad:
            return self._leave_out(
                _("proximity of “{first}” and “{last}”", first=terms[0].text, last=terms[-1].text)
            )
        self.notes.append(
            _(
                "proximity of “{first}” and “{last}” became AND (broader), as {database} "
                "cannot run it with these wildcards, fields or operands",
                first=terms[0].text,
                last=terms[-1].text,
                database=self._printer.title,
            )
        )
        return combine(And(()), [self._inside(part, loose=True) for part in node.operands], broad=True)

    def _has_operator(self, node: Near) -> bool:
        in_order = node.ordered and node.gap > 0 and not isinstance(self._printer, Embase)
        return len(node.operands) == 2 and not in_order

    def _inside(self, node: Node, *, loose: bool = False) -> Node:
        if isinstance(node, Term) or (loose and isinstance(node, Near)):
            return self.fit(node)
        parts = [self._inside(part, loose=loose) for part in children(node)]
        return combine(node, parts, broad=self._broad) if isinstance(node, Or) else with_children(node, parts)

    def _paired(self, node: Near, rows: list[tuple[str, ...]], terms: list[Term]) -> Node | None:
        """Proximity as an OR over each choice of its operands."""
        fields, exact_phrase = terms[0].fields, node.ordered and node.gap == 0
        if not exact_phrase and isinstance(self._printer, PubMed) and not any(t.truncated for t in terms):
            groups = self._field_groups(fields)
            same = not node.ordered and all(len(part.words) == 1 for part in terms)
            if groups and all(group in _NEAR_FIELDS for group in groups) and (same or self._broad):
                self.notes += [_("in PubMed's proximity the words may come in any order (broader)")] * (
                    not same
                )
                return any_of(
                    Near(tuple(Term((word,), group) for word in row), node.gap)
                    for group in groups
                    for row in rows
                )
        if self._broad and not exact_phrase:
            return None
        self.notes += [_("proximity became a phrase ({phrase})", phrase=self._direction)] * (not exact_phrase)
        return combine(Or(()), [self._term(Term(row, fields)) for row in rows], broad=self._broad)

    def _dates(self, node: DateRange) -> Node:
        published = node.field is DateField.PUBLISHED
        if isinstance(self._printer, PubMed) or (isinstance(self._printer, Ovid) and not published):
            return node
        years = DateRange(date(node.start.year, 1, 1), date(node.end.year, 12, 31))
        if isinstance(self._printer, Central) or not published or (years != node and not self._broad):
            return self._leave_out(
                _(
                    "the {phrase} date {start} to {end}",
                    phrase=node.field.name.lower(),
                    start=node.start,
                    end=node.end,
                )
            )
        self.notes += [_("publication dates became whole years (broader)")] * (years != node)
        return years

    def _heading(self, node: Heading | Subheading) -> Node:
        if isinstance(self._printer, PubMed):
            return node
        if embase := isinstance(self._printer, Embase):
            self.notes.append(_("Embase is indexed with Emtree, not MeSH. Check each heading there"))
        if isinstance(node, Subheading):
            return node if node.name in names.SUBHEADING_CODES else self._leave_out(f"“{node.name}”")
        if node.subheadings and (embase or not set(node.subheadings) <= set(names.SUBHEADING_CODES)):
            if not self._broad:
                return self._leave_out(_("{name} with subheadings", name=node.name))
            self.notes.append(_("the subheadings of {name} were left out (broader)", name=node.name))
            return replace(node, subheadings=())
        for name in sorted(names.PARENT_SUBHEADINGS.intersection(node.subheadings)):
            self.notes.append(
                _("PubMed includes the subheadings below “{name}”. Add them here if you need them", name=name)
            )
        return node

    def _publication_type(self, node: PublicationType) -> Node:
        if isinstance(self._printer, Embase | Central):
            self.notes.append(
                _(
                    "{database} has its own publication types. Check “{name}” there",
                    database=self._printer.title,
                    name=node.name,
                )
            )
        return node


def _listed(fields: frozenset[Field]) -> str:
    return "/".join(field for field in Field if field in fields)
