"""A batch as the eligibility criteria of a CDISC USDM v4 study."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise

from picoline.criteria.phrases import LOGIC
from picoline.criteria.records import Batch
from picoline.criteria.standards.outline import Json, Node, batch_notes, criterion_notes, legal, outline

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
        logic = [
            f"Sub-items of {n.name}: {LOGIC[n.criterion.logic]}" for n in root.family() if n.criterion.logic
        ]
        text = f"<p>{_text(root.criterion.text)}</p>{_list(root)}"
        return self._new("EligibilityCriterionItem", name=name, text=text, notes=self._notes(logic))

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
