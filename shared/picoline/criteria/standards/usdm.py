"""A batch as the eligibility criteria of a CDISC USDM v4 study."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise

from picoline.criteria.logic.tree import Cohort, Fact
from picoline.criteria.records import Batch
from picoline.criteria.standards.outline import (
    Json,
    Node,
    batch_notes,
    criterion_notes,
    legal,
    outline,
    sub_item_notes,
)
from picoline.criteria.standards.structure import MESH, UCUM, Limit, Part, comparator, number, structure

_TERMINOLOGY = {"codeSystem": "http://www.cdisc.org", "codeSystemVersion": "2025-09-26"}
_CATEGORIES = {"inclusion": ("C25532", "Inclusion Criteria"), "exclusion": ("C25370", "Exclusion Criteria")}
_FEMALE, _MALE = ("C16576", "Female"), ("C20197", "Male")
_SEXES = {"FEMALE": [_FEMALE], "MALE": [_MALE], "ALL": [_FEMALE, _MALE]}
_NOT_STATED = "Not stated"
_PLACEHOLDERS = (
    "Only eligibility was read. The schema forces these placeholders, which say nothing about the study: "
    "the design's class (interventional), its model (Unknown), its empty arms, cells and epochs, "
    "includesHealthySubjects (false), the empty titles, and each 'Not stated'."
)


def to_usdm(batch: Batch) -> Json:
    return _Writer().document(batch)


class _Writer:
    """Numbers the objects of one document, whose ids must all differ."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def document(self, batch: Batch) -> Json:
        roots = outline(batch)
        names = _running_names(roots)
        items = [self._item(root, name) for root, name in zip(roots, names, strict=True)]
        version = self._new(
            "StudyVersion",
            versionIdentifier=_NOT_STATED,
            rationale=_NOT_STATED,
            titles=[],
            **self._registration(batch.nct),
            eligibilityCriterionItems=items,
            studyDesigns=[self._design(batch, self._criteria(roots, items))],
            notes=self._notes([*batch_notes(batch), _PLACEHOLDERS]),
        )
        name = legal(batch.title.strip() or batch.source)
        study = {"id": None, "name": name, "versions": [version], "instanceType": "Study"}
        return {"study": study, "usdmVersion": "4.0.0", "systemName": "Picoline"}

    def _item(self, root: Node, name: str) -> Json:
        text = f"<p>{_text(root.criterion.text)}</p>{_list(root)}"
        return self._new(
            "EligibilityCriterionItem",
            name=name,
            text=text,
            notes=self._notes(sub_item_notes(root.family())),
            extensionAttributes=[self._part("logic", structure(root))],
        )

    def _part(self, name: str, part: Part) -> Json:
        """USDM has no class for logic, so it goes in the extension attributes that every class has."""
        said: list[tuple[str, str | None]] = (
            [("subItem", part.node.name)] if part.node and part.node.criterion.parent_id else []
        )
        said += [("words", part.words), ("combination", part.join), *(("note", note) for note in part.notes)]
        attributes = [self._attribute(key, valueString=legal(text)) for key, text in said if text]
        attributes += [self._attribute("negated", valueBoolean=True)] if part.negated else []
        attributes += (
            [self._attribute("computable", valueBoolean=False)] if not (part.test or part.join) else []
        )
        attributes += [*self._test(part), *(self._part("part", each) for each in part.parts)]
        return self._attribute(name, extensionAttributes=attributes)

    def _test(self, part: Part) -> Iterator[Json]:
        match part.test:
            case Fact(concept=str(concept), name=name):
                yield self._attribute("concept", valueCode=self._foreign_code(concept, MESH, name))
            case Cohort(name=name):
                yield self._attribute("cohort", valueString=legal(name))
            case Limit() as limit:
                yield self._attribute("measure", valueString=legal(limit.name))
                yield from self._value(limit)
        if part.time and part.time.when != "now":
            yield self._attribute("when", valueString=part.time.when)
            if part.time.days is not None:
                yield self._attribute("period", valueQuantity=self._quantity(part.time.days, "days", "d"))

    def _value(self, limit: Limit) -> Iterator[Json]:
        ends, unit = limit.interval, (limit.interval.unit, limit.ucum)
        if ends.low is None or ends.high is None:
            sign, value = comparator(ends)
            yield self._attribute("comparator", valueString=sign)
            yield self._attribute("value", valueQuantity=self._quantity(value, *unit))
        else:
            low, high = self._quantity(ends.low, *unit), self._quantity(ends.high, *unit)
            span = self._new("Range", minValue=low, maxValue=high, isApproximate=False)
            yield self._attribute("value", valueRange=span)

    def _quantity(self, value: float, unit: str | None, ucum: str) -> Json:
        code = self._new("AliasCode", standardCode=self._foreign_code(ucum, UCUM, unit or ucum))
        return self._new("Quantity", value=number(value), unit=code)

    def _foreign_code(self, code: str, system: str, words: str) -> Json:
        return self._new(
            "Code", code=code, codeSystem=system, codeSystemVersion=_NOT_STATED, decode=legal(words)
        )

    def _attribute(self, name: str, **value: object) -> Json:
        return self._new("ExtensionAttribute", url=f"urn:picoline:criteria:{name}", **value)

    def _criteria(self, roots: Sequence[Node], items: Sequence[Json]) -> list[Json]:
        labels = {
            (root.criterion.criteria_type, root.criterion.label) for root in roots if root.criterion.label
        }
        labels_identify = len(labels) == len(roots)
        criteria = [
            self._new(
                "EligibilityCriterion",
                name=item["name"],
                label=legal(root.name),
                identifier=root.criterion.label if labels_identify else item["name"],
                category=self._code(*_CATEGORIES[root.criterion.criteria_type]),
                criterionItemId=item["id"],
                previousId=None,
                nextId=None,
                notes=self._notes(note for node in root.family() for note in criterion_notes(node)),
            )
            for root, item in zip(roots, items, strict=True)
        ]
        for earlier, later in pairwise(criteria):
            earlier["nextId"], later["previousId"] = later["id"], earlier["id"]
        return criteria

    def _design(self, batch: Batch, criteria: list[Json]) -> Json:
        sex = batch.registry_limits.sex if batch.registry_limits else None
        population = self._new(
            "StudyDesignPopulation",
            name="Study population",
            includesHealthySubjects=False,
            plannedSex=[self._code(*code) for code in _SEXES.get(sex or "", [])],
            criterionIds=[criterion["id"] for criterion in criteria],
            notes=self._notes(["includesHealthySubjects is a placeholder: it was not read from the source."]),
        )
        return self._new(
            "InterventionalStudyDesign",
            name="Study design",
            rationale=_NOT_STATED,
            model=self._code("C17998", "Unknown"),
            arms=[],
            studyCells=[],
            epochs=[],
            population=population,
            eligibilityCriteria=criteria,
        )

    def _registration(self, nct: str | None) -> Json:
        if not nct:
            return {"studyIdentifiers": []}
        registry = self._new(
            "Organization",
            name="ClinicalTrials.gov",
            type=self._code("C93453", "Study Registry"),
            identifierScheme="URL",
            identifier="https://clinicaltrials.gov",
        )
        identifier = self._new("StudyIdentifier", text=nct, scopeId=registry["id"])
        return {"studyIdentifiers": [identifier], "organizations": [registry]}

    def _notes(self, texts: Iterable[str]) -> list[Json]:
        return [self._new("CommentAnnotation", text=legal(text)) for text in texts]

    def _code(self, code: str, decode: str) -> Json:
        return self._new("Code", code=code, **_TERMINOLOGY, decode=decode)

    def _new(self, kind: str, /, **fields: object) -> Json:
        self._counts[kind] += 1
        return {"id": f"{kind}_{self._counts[kind]}", **fields, "instanceType": kind}


def _running_names(roots: Sequence[Node]) -> list[str]:
    """IN01, IN02, EX01: unique even where the source has bullets or restarts its numbers."""
    counts: Counter[str] = Counter()
    names = []
    for root in roots:
        prefix = root.criterion.criteria_type[:2].upper()
        counts[prefix] += 1
        names.append(f"{prefix}{counts[prefix]:02}")
    return names


def _list(node: Node) -> str:
    entries = []
    for child in node.children:
        label = f"({child.criterion.label}) " if child.criterion.label else ""
        entries.append(f"<li>{_text(label + child.criterion.text)}{_list(child)}</li>")
    return f"<ul>{''.join(entries)}</ul>" if entries else ""


def _text(text: str) -> str:
    return escape(legal(text), quote=False)
