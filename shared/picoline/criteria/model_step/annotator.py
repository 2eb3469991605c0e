"""Annotates criteria with a model, cross-checked by the rules."""

from collections.abc import Mapping, Sequence

from picoline.criteria.engine import Annotated, to_criterion
from picoline.criteria.flags import Flag
from picoline.criteria.model_step.asking import ask_about
from picoline.criteria.model_step.checking import check
from picoline.criteria.model_step.merging import merge
from picoline.criteria.model_step.usage import as_usage
from picoline.criteria.records import Annotation, Criterion, Item
from picoline.criteria.rules import RulesAnnotator
from picoline.ports.model import Model

_MOST_NAMED = 20


class ModelAnnotator:
    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def name(self) -> str:
        return self._model.name

    def annotate(self, items: Sequence[Item]) -> Annotated:
        by_rules = RulesAnnotator().annotate(items)
        answers = ask_about(self._model, items)
        criteria = []
        for position, (item, ruled) in enumerate(zip(items, by_rules.criteria, strict=True)):
            annotation = Annotation(**{name: getattr(ruled, name) for name in Annotation.model_fields})
            if claim := answers.claims.get(position):
                annotation = merge(item.text, annotation, check(claim, item.text, annotation))
            else:
                annotation.flags.append(Flag.MODEL_FAILED.because(answers.failures[position]))
            criteria.append(to_criterion(item, annotation, cross_checked=claim is not None))
        warnings = _unaccounted(criteria, by_rules) + _failed(criteria, answers.failures)
        return Annotated(criteria, warnings, as_usage(answers.tokens))


def _unaccounted(criteria: Sequence[Criterion], by_rules: Annotated) -> list[str]:
    """The rules' warning, unless the model has since accounted for an item that it names."""
    doubtful = [one for one in criteria if Flag.UNACCOUNTED_NUMBER.among(one.flags)]
    if len(doubtful) == sum(Flag.UNACCOUNTED_NUMBER.among(one.flags) for one in by_rules.criteria):
        return by_rules.warnings
    if not doubtful:
        return []
    return [f"A number that no threshold or time window accounts for stands in {_named(doubtful)}."]


def _failed(criteria: Sequence[Criterion], failures: Mapping[int, str]) -> list[str]:
    if not failures:
        return []
    failed = [criteria[position] for position in sorted(failures)]
    reasons = " ".join(sorted(set(failures.values())))
    return [
        f"The model could not annotate {len(failed)} of {len(criteria)} criteria, "
        f"so only the rules read {_named(failed)}. {reasons}"
    ]


def _named(criteria: Sequence[Criterion]) -> str:
    names = [
        f'{one.criteria_type} {one.label or one.id} "{" ".join(one.text[:60].split()[:4])}…"'
        for one in criteria[:_MOST_NAMED]
    ]
    rest = len(criteria) - len(names)
    return ", ".join(names) + (f" and {rest} more" if rest else "")
