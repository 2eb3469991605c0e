"""Whether a structure would say the same as the wording. In doubt, the wording stands alone."""

import re
from typing import Literal

from picoline.criteria.phrases import in_doubt
from picoline.criteria.records import Criterion, NumericThreshold
from picoline.criteria.standards.outline import Node
from picoline.language.negation import scopes

Shape = Literal["all", "any", "but_not", "or_else"]

_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a an the of is are be has have must with patient patients participant participants subject subjects
        age aged ages old level levels value""",
    )
)
_LEAD_IN = _FILLER | frozenset(
    re.findall(
        r"\w+",
        """all any one following follows as below by defined criteria meet meets met if apply adequate normal
        organ bone marrow renal hepatic liver hematologic and function laboratory lab values results
        abnormalities""",
    )
)
_BARRED = re.compile(r"\b(?:not (?:be )?eligible|ineligible)\b", re.I)
_PERMISSION = re.compile(
    r"\b(?:eligible|allow(?:ed|able)|permitted|acceptable|not (?:be )?(?:an )?exclu\w+"
    r"|(?:may|can) (?:still )?(?:be (?:included|enrolled|considered)|participate|enroll?))\b",
    re.I,
)
# "No more than one of" is no negation, but neither is it "one of".
_PROVISO = re.compile(r"\bprovided\b|\bnot? \w+ than\b", re.I)
_PROHIBITION = re.compile(r"^no\b|\b(?:must|should|may|shall) (?:not|have no)\b|\bcannot have\b", re.I)
_EXAMPLES_FOLLOW = re.compile(r"\b(?:including|such as|e\.g)\W{0,3}$", re.I)


def shape_of(node: Node) -> Shape | None:
    """How the sub-items join: `but_not` is the stem less them, `or_else` the stem or them."""
    parent = node.criterion
    if parent.logic == "except":
        return _exception_shape(parent)
    text = _BARRED.sub("", parent.text) if parent.criteria_type == "exclusion" else parent.text
    if _turns(text) or _PROVISO.search(text) or _BARRED.search(text):
        return None
    if parent.criteria_type == "exclusion":
        # Sub-items that let people in would, as parts of an exclusion, keep them out.
        if _permits(parent.text) or any(_permits(child.criterion.text) for child in node.children):
            return None
    elif any(_BARRED.search(child.criterion.text) for child in node.children):
        return None
    return parent.logic or ("all" if len(node.children) == 1 else None)


def _exception_shape(parent: Criterion) -> Shape | None:
    if _EXAMPLES_FOLLOW.search(parent.text):
        return None
    if parent.criteria_type == "exclusion":
        return None if _PROHIBITION.search(parent.text) else "but_not"
    # "Any tumour except" narrows and "recovered, except" widens. Only a prohibition is sure to be widened.
    return "or_else" if _PROHIBITION.search(parent.text) else None


def reads_against_its_list(criterion: Criterion) -> bool:
    """An exclusion worded as a rule ("must not have") or holding a permission ("are eligible")."""
    text = criterion.text
    return criterion.criteria_type == "exclusion" and (bool(_PROHIBITION.search(text)) or _permits(text))


def is_bare_lead_in(criterion: Criterion) -> bool:
    """It names no subgroup, window or condition that would qualify the limits under it."""
    return _words(criterion.text) <= _LEAD_IN


def sole_limit(criterion: Criterion) -> NumericThreshold | None:
    """The criterion's one limit, if the criterion says nothing else."""
    if (
        len(criterion.numeric_thresholds) != 1
        or criterion.negated
        or _turns(criterion.text)
        or in_doubt(criterion)
    ):
        return None
    [limit] = criterion.numeric_thresholds
    if not limit.variable or limit.quote not in criterion.text:
        return None
    if _words(limit.variable) & {"and", "or"}:
        return None
    variable = rf"(?i)(?<!\w){re.escape(limit.variable)}(?!\w)"
    rest = re.sub(variable, " ", criterion.text.replace(limit.quote, " ", 1), count=1)
    return limit if _words(rest) <= _FILLER else None


def _turns(text: str) -> bool:
    """It denies or excepts more than a word."""
    return any(scope.form in ("plain", "barred") for scope in scopes(text))


def _permits(text: str) -> bool:
    return bool(_PERMISSION.search(_BARRED.sub("", text)))


def _words(text: str) -> set[str]:
    """Words and signs, without plain punctuation."""
    return set(re.findall(r"\w+|[^\w\s.,:;()]", text.lower()))
