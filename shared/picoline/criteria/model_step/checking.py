"""Keeps only those of a model's claims that the item's own text bears out."""

import re
import unicodedata

from picoline.core.messages import _
from picoline.core.ports.pages import UNREADABLE
from picoline.criteria.flags import Flag
from picoline.criteria.model_step.claims import Claim
from picoline.criteria.model_step.limits import bounds, describe_limit, describe_window, same_window, values
from picoline.criteria.model_step.spans import as_printed, find_all, overlap
from picoline.criteria.records import Annotation, NumericThreshold, TemporalConstraint
from picoline.criteria.rules import annotate_text
from picoline.language.quantities import numbers_in

_SIGNS = {
    **dict.fromkeys(["≥", "⩾", "≧", ">=", "=>", ">/=", "> or =", "> ="], ">="),
    **dict.fromkeys(["≤", "⩽", "≦", "<=", "=<", "</=", "< or =", "< ="], "<="),
    ">": ">",
    "＞": ">",
    "<": "<",
    "＜": "<",
    "=": "==",
    UNREADABLE: "unknown",
}
_SIGN = "|".join(sorted(_SIGNS, key=len, reverse=True))
_SIGNED_NUMBER = re.compile(rf"({_SIGN}) ?([-−]?[\d.,]{{1,20}})")
_SIGN_AT_END = re.compile(rf"({_SIGN}) ?$")
_MIRRORED = str.maketrans("<>", "><")


def check(claim: Claim, text: str, rules: Annotation) -> Annotation:
    """`rules` vouches for what it read too, such as the variable "age" in "18 years or older"."""
    checker = _Checker(text, rules)
    limits = [checker.limit(limit) for limit in claim.numeric_thresholds]
    windows = [checker.window(window) for window in claim.temporal_constraints]
    conditions = [checker.words(_("condition"), condition) for condition in claim.conditions]
    return Annotation(
        category=claim.category,
        assertion_status=claim.assertion_status,
        negated=claim.negated,
        numeric_thresholds=[limit for limit in limits if limit],
        temporal_constraints=[window for window in windows if window],
        conditions=[condition for condition in conditions if condition],
        flags=checker.flags,
    )


def checked_limit(limit: NumericThreshold, text: str) -> tuple[NumericThreshold | None, str | None]:
    """A limit that the rules did not read, with its unit as they spell it, or else what is wrong with it."""
    checker = _Checker(text, Annotation())
    return checker.limit(limit), next((flag.partition(": ")[2] for flag in checker.flags), None)


class _Checker:
    def __init__(self, text: str, rules: Annotation) -> None:
        self.flags: list[str] = []
        self._text = text
        self._rules = rules

    def words(self, kind: str, words: str | None) -> str | None:
        if not words or not words.strip():
            return None
        printed = as_printed(words, self._text)
        if printed is None:
            self._reject(_('{phrase} "{words}"', phrase=kind, words=words[:80]), _("it is not in the item"))
        return printed

    def limit(self, limit: NumericThreshold) -> NumericThreshold | None:
        twins = [
            known
            for known in self._rules.numeric_thresholds
            if bounds(known) & bounds(limit) and overlap(limit.quote, known.quote, self._text)
        ]
        if fault := self._limit_fault(limit, twins):
            self._reject(_("limit {limit}", limit=describe_limit(limit)), fault)
            return None
        vouched = any((known.variable or "").lower() == (limit.variable or "").lower() for known in twins)
        is_range = limit.comparator == "range"
        return NumericThreshold(
            variable=limit.variable if vouched else self.words(_("variable"), limit.variable),
            comparator=limit.comparator,
            value=limit.value,
            upper_value=limit.upper_value,
            lower_inclusive=limit.lower_inclusive is not False if is_range else None,
            upper_inclusive=limit.upper_inclusive is not False if is_range else None,
            unit=_standard_unit(limit.unit),
            quote=limit.quote.strip(),
        )

    def window(self, window: TemporalConstraint) -> TemporalConstraint | None:
        if fault := self._window_fault(window):
            self._reject(_("time window {window}", window=describe_window(window)), fault)
            return None
        point = self.words(_("reference point"), window.reference_point)
        return window.model_copy(update={"reference_point": point, "quote": window.quote.strip()})

    def _limit_fault(self, limit: NumericThreshold, twins: list[NumericThreshold]) -> str | None:
        spans = find_all(limit.quote, self._text)
        if not spans:
            return _("its quote is not in the item")
        if (limit.comparator == "range") != (limit.upper_value is not None):
            return _("a range, and only a range, has two ends")
        if limit.upper_value is not None and limit.upper_value < limit.value:
            return _("its ends are the wrong way round")
        if limit.unit and not self._has_unit(limit.unit, twins):
            return _("its unit is not in the item")
        if not _numbers_quoted(limit, twins):
            return _("its number is not in its quote")
        if bounds(limit) <= {bound for known in twins for bound in bounds(known)}:
            return None  # the rules read the same, as they do when "not > 5" turns the sign round
        if all(_contradicts_sign(limit, self._with_sign(start, end)) for start, end in spans):
            return _("the printed sign does not say so")
        return None

    def _window_fault(self, window: TemporalConstraint) -> str | None:
        if not find_all(window.quote, self._text):
            return _("its quote is not in the item")
        if as_printed(window.duration, window.quote) or any(
            same_window(known, window) and numbers_in(known.duration) <= numbers_in(window.quote)
            for known in self._rules.temporal_constraints
        ):
            return None
        return _("its duration is not in its quote")

    def _has_unit(self, unit: str, twins: list[NumericThreshold]) -> bool:
        standard = _standard_unit(unit)
        return bool(find_all(unit, self._text)) or any(known.unit in (unit, standard) for known in twins)

    def _with_sign(self, start: int, end: int) -> str:
        """A quote cannot hide a sign by starting just after it."""
        sign = _SIGN_AT_END.search(self._text[max(start - 8, 0) : start])
        return (sign[0] if sign else "") + self._text[start:end]

    def _reject(self, claim: str, fault: str) -> None:
        self.flags.append(
            Flag.MODEL_CLAIM_REJECTED.because(
                _("the model's {phrase} was left out: {reason}", phrase=claim, reason=fault)
            )
        )


def _numbers_quoted(limit: NumericThreshold, twins: list[NumericThreshold]) -> bool:
    printed = numbers_in(limit.quote)
    # The rules also read numbers that are not plain digits, such as the grade in "class III".
    printed |= {value for known in twins if known.quote in limit.quote for value in values(known)}
    return values(limit) <= printed


def _contradicts_sign(limit: NumericThreshold, quote: str) -> bool:
    signed = [(_SIGNS[sign], numbers_in(number)) for sign, number in _SIGNED_NUMBER.findall(quote)]
    for comparator, value in bounds(limit):
        printed = {sign for sign, numbers in signed if value in numbers} or _loose_signs(quote, value)
        if limit.comparator == "range":
            printed.discard("==")  # "= 1 to 2" introduces a range and says nothing about its ends
        if printed and comparator not in printed:
            return True
    return False


def _loose_signs(quote: str, value: float) -> set[str]:
    """Signs that do not touch the number, as in "≥ grade 2", or that follow it, as in "18 ≤ BMI"."""
    parts = re.split(f"({_SIGN})", quote)
    signs = set()
    for index in range(0, len(parts), 2):
        if len(parts) == 1 or value not in numbers_in(parts[index]):
            continue
        if index:
            signs.add(_SIGNS[parts[index - 1]])
        elif not re.match(r" ?[-−]?[\d.]", parts[2]):
            signs.add(_SIGNS[parts[1]].translate(_MIRRORED))
    return signs


def _standard_unit(unit: str | None) -> str | None:
    """Spells a unit as the rules would, where that loses none of it."""
    if not unit or not unit.strip():
        return None
    read = annotate_text(f"Level ≥ 7 {unit}").numeric_thresholds
    standard = read[0].unit if read and read[0].value == 7 else None
    whole = standard and (read[0].quote.endswith(unit.strip()) or _bare(standard) == _bare(unit))
    return standard if whole else unit.strip()


def _bare(unit: str) -> str:
    return re.sub(r"[\s^]", "", unicodedata.normalize("NFKC", unit))
