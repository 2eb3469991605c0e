"""Which field of a framework takes which kind of phrase."""

import re

from picoline.core.frameworks import Framework

# Where a kind of phrase goes in a framework that has no field of that role.
_NEXT_BEST = {
    "population": ("health_context", "context"),
    "intervention": ("exposure", "index_test", "factor", "service", "phenomenon", "concept", "behaviour"),
    "exposure": ("intervention", "factor", "behaviour", "phenomenon", "concept"),
    "index_test": ("intervention", "factor", "concept"),
    "comparison": ("reference_test",),
    "condition": ("diagnosis", "population", "health_context"),
    "outcome": ("diagnosis", "condition"),
    "setting": ("context", "health_context"),
    "context": ("setting", "health_context"),
}
# What would plainly be no answer to a question about a role. Roles that are not listed take anything.
_NO_ANSWER = {
    "population": {"intervention", "comparison", "outcome", "time", "design"},
    "intervention": {"population", "condition", "comparison", "outcome", "time", "design"},
    "comparison": {"population", "condition", "outcome", "time", "design"},
    "outcome": {"population", "comparison", "time", "design"},
    "time": {"population", "condition", "intervention", "comparison", "outcome", "design"},
    "design": {"population", "condition", "comparison", "outcome", "time"},
    "setting": {"comparison", "outcome", "time"},
    "exposure": {"population", "time"},
    "condition": {"population", "time"},
    "diagnosis": {"population", "time"},
    "index_test": {"population", "condition", "time"},
    "reference_test": {"population", "time"},
}
_GROUP = (
    r"(?:adults?|child(?:ren)?|kids|infants?|babies|newborns?|neonates|adolescents?|teenagers|wom[ae]n|men"
    r"|people|patients?|persons|elderly|seniors|girls|boys|mothers|students|smokers|survivors)"
)
_PEOPLE = re.compile(rf"(?:(?!(?:of|in|for|to|with)\b)[\w-]+ ){{0,4}}{_GROUP}", re.IGNORECASE)
_MORE_ON_THEM = re.compile(r"$| (?:with|without|who|aged|over|under|after|in|on|at|undergoing|\(|\d)")
_MEASURE = re.compile(
    r"(?:change|drop|reduction|improvement|difference) (?:in|from) |time to |rate of ", re.IGNORECASE
)
_DURATION = re.compile(r"(?:\w+ ){0,2}[\d–-]* ?(?:hour|day|week|month|year)s?(?: of follow-up)?")


def key_for(role: str | None, framework: Framework) -> str | None:
    wanted = (role, *_NEXT_BEST.get(role or "", ()))
    return next((field.key for each in wanted for field in framework.fields if field.role == each), None)


def could_answer(kind: str | None, asked_role: str) -> bool:
    return kind not in _NO_ANSWER.get(asked_role, ())


def split_people(text: str) -> tuple[str, str] | None:
    """Splits "old people with gout" into "old people" and " with gout". None if it names no people."""
    match = _PEOPLE.match(text)
    return (match[0], text[match.end() :]) if match and _MORE_ON_THEM.match(text, match.end()) else None


def is_duration(text: str) -> bool:
    return bool(_DURATION.fullmatch(text)) and bool(re.match(r"\d|(?:one|two|three|six|a|at|over) ", text))


def is_measure(text: str) -> bool:
    return bool(_MEASURE.match(text))
