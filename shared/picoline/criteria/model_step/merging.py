"""Joins the rules' reading of an item with a model's checked one.

The model has the last word on meaning, the rules on numbers. Wherever they differ, a flag gives both.
"""

import re
from collections.abc import Iterator

from picoline.core.messages import _
from picoline.criteria.flags import Flag
from picoline.criteria.model_step.limits import bounds, describe_limit, describe_window, same_window, values
from picoline.criteria.model_step.spans import find_all, overlap
from picoline.criteria.records import Annotation, NumericThreshold, TemporalConstraint
from picoline.language.quantities import numbers_in

_Reading = tuple[set[float], str]
"""Numbers, and the quote they were read from."""

_UNACCOUNTED = re.compile(rf'{Flag.UNACCOUNTED_NUMBER}: "(.+)"', re.DOTALL)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def merge(text: str, rules: Annotation, model: Annotation) -> Annotation:
    limits = [_named(limit, model, text) for limit in rules.numeric_thresholds]
    windows = [_anchored(window, model) for window in rules.temporal_constraints]
    for limit in model.numeric_thresholds:
        if not _already_read(values(limit), limit.quote, text, _readings(limits, windows)):
            limits.append(limit)
    for window in model.temporal_constraints:
        if not _already_read(numbers_in(window.duration), window.quote, text, _readings(limits, windows)):
            windows.append(window)
    conditions = list(rules.conditions)
    for condition in model.conditions:
        if not any(overlap(condition, known, text) for known in conditions):
            conditions.append(condition)
    differences = [Flag.ENGINES_DISAGREE.because(detail) for detail in _differences(rules, model)]
    readings = _readings(limits, windows)
    doubts = [flag for flag in rules.flags if not _settled(flag, text, readings)]
    return Annotation(
        category=model.category,
        assertion_status=model.assertion_status,
        negated=model.negated,
        numeric_thresholds=limits,
        temporal_constraints=windows,
        conditions=conditions,
        flags=[*doubts, *model.flags, *differences],
    )


def _readings(limits: list[NumericThreshold], windows: list[TemporalConstraint]) -> list[_Reading]:
    return [(values(limit), limit.quote) for limit in limits] + [
        (numbers_in(window.duration), window.quote) for window in windows
    ]


def _already_read(numbers: set[float], quote: str, text: str, readings: list[_Reading]) -> bool:
    """A second reading of the same printed number would repeat or contradict the first."""
    return any(
        (not numbers or numbers & (known | numbers_in(place))) and overlap(quote, place, text)
        for known, place in readings
    )


def _settled(flag: str, text: str, readings: list[_Reading]) -> bool:
    """Whether each number that the flag calls unaccounted now has a reading, wherever it is printed."""
    match = _UNACCOUNTED.fullmatch(flag)
    if not match or not (places := find_all(match[1], text)):
        return False
    spans = [(numbers, span) for numbers, quote in readings for span in find_all(quote, text)]
    figures = _FIGURE.findall(match[1].partition("×")[0]) or [match[1]]
    return all(
        any(numbers_in(figure) & numbers and start < last and first < end for numbers, (first, last) in spans)
        for start, end in places
        for figure in figures
    )


def _named(limit: NumericThreshold, model: Annotation, text: str) -> NumericThreshold:
    names = {
        other.variable
        for other in model.numeric_thresholds
        if bounds(other) & bounds(limit) and overlap(other.quote, limit.quote, text)
    }
    return limit if limit.variable or len(names) != 1 else limit.model_copy(update={"variable": names.pop()})


def _anchored(window: TemporalConstraint, model: Annotation) -> TemporalConstraint:
    points = {other.reference_point for other in model.temporal_constraints if same_window(other, window)}
    if window.reference_point or len(points) != 1:
        return window
    return window.model_copy(update={"reference_point": points.pop()})


def _differences(rules: Annotation, model: Annotation) -> Iterator[str]:
    readings = [
        (_("limits"), _limits_only_in(rules, model), _limits_only_in(model, rules)),
        (_("time windows"), _windows_only_in(rules, model), _windows_only_in(model, rules)),
        (_("assertion"), rules.assertion_status, model.assertion_status),
        (_("negation"), _negation(rules), _negation(model)),
    ]
    if bool(rules.conditions) != bool(model.conditions):
        readings.append((_("conditions"), "; ".join(rules.conditions), "; ".join(model.conditions)))
    # From the rules, "other" only means that no cue word matched.
    if rules.category != "other":
        readings.append((_("category"), rules.category, model.category))
    for subject, by_rules, by_model in readings:
        if by_rules != by_model:
            yield _(
                "{phrase}: the rules read {rules_phrase}, the model {model_phrase}",
                phrase=subject,
                rules_phrase=by_rules or _("nothing"),
                model_phrase=by_model or _("nothing"),
            )


def _limits_only_in(one: Annotation, other: Annotation) -> str:
    def shared(limit: NumericThreshold) -> bool:
        comparable = [known for known in other.numeric_thresholds if _units_agree(known.unit, limit.unit)]
        return bounds(limit) <= {bound for known in comparable for bound in bounds(known)}

    return "; ".join(describe_limit(limit) for limit in one.numeric_thresholds if not shared(limit))


def _units_agree(first: str | None, second: str | None) -> bool:
    return not first or not second or first.lower() == second.lower()


def _windows_only_in(one: Annotation, other: Annotation) -> str:
    return "; ".join(
        describe_window(window)
        for window in one.temporal_constraints
        if not any(same_window(window, known) for known in other.temporal_constraints)
    )


def _negation(annotation: Annotation) -> str:
    return _("negated") if annotation.negated else _("not negated")
