"""A table's rows as the evaluator's people."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from picoline.core.errors import InputError, TooLargeError
from picoline.core.files.sheets import Cell
from picoline.core.messages import _
from picoline.criteria.logic.tree import Fact, Leaf, Measure
from picoline.language.clinical import Clinical
from picoline.language.measures import measure_of
from picoline.language.typed_names import in_english
from picoline.studied.evaluator.circuit import Truth
from picoline.studied.evaluator.people import People, Readings
from picoline.studied.evaluator.rules import Rules
from picoline.studied.evaluator.typed import add_fact
from picoline.studied.evaluator.wording import unread_in_aside, unread_in_measure
from picoline.studied.feasibility.cells import is_missing, read_answer, read_sex
from picoline.studied.feasibility.findings import Findings
from picoline.studied.feasibility.measures import Measures
from picoline.studied.feasibility.table import Column

MAX_TEXTS = 10_000
"""Each takes a bit for every row, and is set against every criterion."""
_LONGEST_TEXT = 200
_NO_TEXT = re.compile(r"[=#]|[\W\d]*$")
"""A formula, its error, a number or a date."""
_REVERSED = re.compile(r"(?i)0 ?[=:] ?(?:y|pres)|1 ?[=:] ?(?:n|abs)|\b(?:y(?:es)? ?[=:] ?0|no? ?[=:] ?1)")
_CODES = r"(?:\b(?:y(?:es)?|no?|or|true|false|present|absent|unknown|blank|\d+)\b|[ ,;/=:-])*"
_LEGEND = re.compile(rf"(?i)(?: ?[(\[](?=[^()\[\]]*\b(?:y|yes|1)\b){_CODES}[)\]]| y(?:es)? ?/? ?no?| ?\?)+$")


class Patients(People):
    """Answers for each leaf once, however many cohorts and counts ask."""

    def __init__(self, findings: Findings, trials: Sequence[Rules], clinical: Clinical) -> None:
        super().__init__(len(findings.table.rows), clinical)
        self._findings = findings
        self._known: dict[tuple[Leaf, tuple[Fact, ...] | None], Truth] = {}
        self._texts = 0
        self._columns_of: dict[Fact, list[Column]] = defaultdict(list)
        columns = [column for column in findings.table.columns if self._is_understood(column)]
        if len(sexes := [column.label for column in columns if column.heading.role == "sex"]) > 1:
            raise InputError(
                _("Columns {one} and {other} give the same measure. Keep one.", one=sexes[0], other=sexes[1])
            )
        answers = {column: found for column in columns if (found := self._answers(column))}
        for column in columns:
            if column in answers:
                self._add_answers(column, answers[column])
            elif column.heading.role == "id":
                self._note_repeats(column)
            elif column.heading.role == "sex":
                self._add_sexes(column)
            elif column.heading.role in ("conditions", "drugs", "without"):
                self._add_facts(column)
        self._forget_contradictions()
        limits = [test.leaf for rules in trials for test in rules.tests() if isinstance(test.leaf, Measure)]
        Measures(self, [column for column in columns if column not in answers], limits, findings).add()

    def truth(self, leaf: Leaf, own: tuple[Fact, ...] | None = None) -> Truth:
        if (leaf, own) not in self._known:
            self._known[leaf, own] = super().truth(leaf, own)
        return self._known[leaf, own]

    def _is_understood(self, column: Column) -> bool:
        """A column counts for nothing unless its heading leaves it true of the patients now."""
        heading = column.heading
        if heading.role not in ("measure", "normal"):
            unread = unread_in_aside(heading.aside, heading.role) if heading.role != "id" else []
        elif measure_of(heading.measure) or measure_of(heading.unit):
            unread = unread_in_measure(in_english(heading.name, self.clinical) or heading.name, heading.unit)
        elif all(is_missing(cell) or read_answer(cell) is not None for cell in set(column.cells)):
            unread = add_fact(People(1, self.clinical), _asked(column), 1).unread
        else:
            unread = []
        if unread:
            reason = _(
                "“{words}” was not understood, so the column counts as unknown. If it is true of the patients"
                " now, take that out of the heading.",
                words=" ".join(unread),
            )
            self._findings.of_column(column, reason)
        return not unread

    def _note_repeats(self, column: Column) -> None:
        if len(set(column.cells)) < self.size:
            again = {cell for cell, times in Counter(column.cells).items() if times > 1 and cell != ""}
            self._findings.of_cells(column, again, _("The id is repeated. Each row counts as a patient."))

    def _add_sexes(self, column: Column) -> None:
        sexes = {cell: read_sex(cell) for cell in set(column.cells) if not is_missing(cell)}
        for sex in ("female", "male"):
            cells = {cell for cell in sexes if sexes[cell] == sex}
            self.set_sex(sex, Readings.those(map(cells.__contains__, column.cells)))
        unread = {cell for cell in sexes if sexes[cell] is None}
        self._findings.of_cells(column, unread, _("It is neither female nor male, and counts as unknown."))

    def _answers(self, column: Column) -> dict[Cell, bool | None]:
        """Of a column that says yes or no to a known term. Beside a 2, a 1 is a grade or a code."""
        heading = column.heading
        if heading.role != "measure" or measure_of(heading.measure) or _REVERSED.search(heading.name):
            return {}
        cells = set(column.cells)
        if all(read_answer(cell) is None for cell in cells):
            return {}
        answers = {cell: read_answer(cell) for cell in cells if not is_missing(cell)}
        if any(answer is None and str(cell).strip()[:1].isdigit() for cell, answer in answers.items()):
            answers = {
                cell: None if str(cell).strip()[:1].isdigit() else said for cell, said in answers.items()
            }
        read = add_fact(People(1, self.clinical), _asked(column), 1).read
        is_known = len(read) == 1 and isinstance(read[0], Fact) and read[0].concept
        return answers if is_known and set(answers.values()) != {None} else {}

    def _add_answers(self, column: Column, answers: Mapping[Cell, bool | None]) -> None:
        for said in (True, False):
            cells = {cell for cell, answer in answers.items() if answer is said}
            who = Readings.those(map(cells.__contains__, column.cells))
            for fact in add_fact(self, _asked(column), who, absent=not said).read:
                if isinstance(fact, Fact):
                    self._columns_of[fact].append(column)
        unread = {cell for cell, answer in answers.items() if answer is None}
        self._findings.of_cells(column, unread, _("It is neither yes nor no, and counts as unknown."))

    def _add_facts(self, column: Column) -> None:
        role = column.heading.role
        unreadable = unknown = doubtful = 0
        for text, who in self._by_text(column).items():
            if len(text) > _LONGEST_TEXT or _NO_TEXT.match(text):
                unreadable |= who
                continue
            added = add_fact(self, text, who, absent=role == "without", drug=role == "drugs")
            for fact in (each for each in added.read if isinstance(each, Fact)):
                self._columns_of[fact].append(column)
            if added.unread:
                doubtful |= who
            elif not added.is_known:
                unknown |= who
        reason = _(
            "An entry has a word that was not understood, and counts as unknown. If it is true of the patient"
            " now, give its name alone."
        )
        self._findings.of_people(column, doubtful, reason)
        self._findings.of_people(column, unreadable, _("An entry is no short text, and counts as unknown."))
        self._findings.of_people(
            column, unknown, _("An entry is no known term, so only its very words were looked for.")
        )

    def _by_text(self, column: Column) -> dict[str, int]:
        places: dict[str, list[int]] = defaultdict(list)
        for place, cell in enumerate(column.cells):
            for text in str(cell).replace("\n", ";").split(";") if cell != "" else ():
                places[text].append(place)
        texts = {written: " ".join(written.split()) for written in places if not is_missing(written)}
        self._texts += len(set(texts.values()))
        if self._texts > MAX_TEXTS:
            raise TooLargeError(
                _("The limit is {most:,} different conditions and drugs. Split the file.", most=MAX_TEXTS)
            )
        found: dict[str, int] = defaultdict(int)
        for written, text in texts.items():
            found[text] |= self._at(places[written])
        return found

    def _at(self, places: Iterable[int]) -> int:
        flags = bytearray(self.size)
        for place in places:
            flags[place] = 1
        return Readings.those(flags)

    def _forget_contradictions(self) -> None:
        """Whoever is said both to have a thing and to lack it is known to do neither."""
        clashes = list(self.contradictions())
        named: dict[Column, int] = defaultdict(int)
        for had, absent, both in clashes:
            self.has[had] &= ~both
            self.lacks[absent] &= ~both
            named[(self._columns_of[absent] or self._columns_of[had])[-1]] |= both
        for column, who in named.items():
            self._findings.of_people(
                column, who, _("It contradicts another entry, and both count as unknown.")
            )


def _asked(column: Column) -> str:
    """The heading without "?" or "(1 = yes)"."""
    name, unit = column.heading.name, column.heading.unit  # Any bracket with a slash passes for a unit.
    return _LEGEND.sub("", f"{name} ({unit})" if unit else name)
