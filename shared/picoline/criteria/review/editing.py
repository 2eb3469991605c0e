"""A reviewer's changes to one criterion, with annotations that fit its text."""

import math
import re
from collections.abc import Mapping

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.criteria.flags import Flag, confidence
from picoline.criteria.records import Annotation, Criterion, Item, NumericThreshold

_ABOUT_LIMITS = (Flag.UNACCOUNTED_NUMBER, Flag.AMBIGUOUS_NUMBER)


def edited(current: Criterion, given: Mapping[str, object], parent: Criterion | None) -> Criterion:
    text = str(given.get("text", current.text))
    redone: dict[str, object] = {}
    flags = current.flags
    if text != current.text:
        reading = _read(text, parent.text if parent else None)
        redone = {name: getattr(reading, name) for name in Annotation.model_fields}
        lasting = [Flag.NUMBERING_GAP, Flag.FROM_SYNOPSIS, Flag.UNCERTAIN_TYPE]
        lasting += [Flag.UNREADABLE_GLYPH] if "\ufffd" in text else []
        flags = [flag for flag in flags if flag.partition(":")[0] in lasting] + reading.flags
    settled = [
        *(_ABOUT_LIMITS if "numeric_thresholds" in given else []),
        *([Flag.UNCERTAIN_TYPE] if "criteria_type" in given else []),
    ]
    flags = [flag for flag in flags if flag.partition(":")[0] not in settled]
    result = current.model_copy(update={**redone, **given, "flags": flags, "review": None})
    if redone or flags != current.flags:
        result.confidence = confidence(flags, cross_checked=False)
    _check(result, given)
    return result


def under_new_parent(criterion: Criterion, was: str, now: str) -> Criterion:
    """A bare limit takes its variable from the parent's text, so it must follow an edit there."""
    if was == now or not criterion.numeric_thresholds:
        return criterion
    limits = _read(criterion.text, now).numeric_thresholds
    if limits == _read(criterion.text, was).numeric_thresholds:
        return criterion
    return criterion.model_copy(update={"numeric_thresholds": limits})


def _read(text: str, parent_text: str | None) -> Criterion:
    from picoline.criteria.rules import RulesAnnotator

    items = [Item(id="parent", text=parent_text, criteria_type="inclusion")] if parent_text else []
    items.append(Item(id="item", parent_id="parent", text=text, criteria_type="inclusion"))
    return RulesAnnotator().annotate(items).criteria[-1]


def _check(criterion: Criterion, given: Mapping[str, object]) -> None:
    if "numeric_thresholds" in given:
        for limit in criterion.numeric_thresholds:
            _check_quote("numeric_thresholds", limit.quote, criterion.text)
            _check_bounds(limit)
    if "temporal_constraints" in given:
        for window in criterion.temporal_constraints:
            _check_quote("temporal_constraints", window.quote, criterion.text)
    if "conditions" in given:
        for condition in criterion.conditions:
            _check_quote("conditions", condition.lower(), criterion.text.lower())


def _check_quote(field: str, quote: str, text: str) -> None:
    # "≥ 1" is no quote from "≥ 18" or "≥ 1.5".
    before = r"(?<!\d)(?<!\d\.)" if quote[:1].isdecimal() else ""
    after = r"(?!\.?\d)" if quote[-1:].isdecimal() else ""
    if not quote.strip() or quote not in text or not re.search(before + re.escape(quote) + after, text):
        raise InputError(
            _(
                "{field}: the quote {quote} is not in the criterion's text.",
                field=field,
                quote=repr(quote[:80]),
            )
        )


def _check_bounds(limit: NumericThreshold) -> None:
    if not (math.isfinite(limit.value) and math.isfinite(limit.upper_value or 0)):
        raise InputError(_("numeric_thresholds: a value must be a finite number."))
    if (limit.comparator == "range") != (limit.upper_value is not None):
        raise InputError(_("numeric_thresholds: a range, and only a range, has an upper_value."))
    if limit.upper_value is not None and limit.upper_value < limit.value:
        raise InputError(_("numeric_thresholds: upper_value is below value."))
