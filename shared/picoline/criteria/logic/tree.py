"""A criterion's logic. It is true when the criterion is met: an exclusion's is true of those it keeps out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Span = tuple[int, int]
Reader = Literal["rules", "model", "reviewer"]
FEMALE, MALE = "D005260", "D008297"


class _Node(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Interval(_Node):
    low: float | None = None
    high: float | None = None
    low_inclusive: bool = True
    high_inclusive: bool = True
    unit: str | None = None

    def __contains__(self, value: float) -> bool:
        above = self.low is None or value > self.low or (value == self.low and self.low_inclusive)
        return above and (
            self.high is None or value < self.high or (value == self.high and self.high_inclusive)
        )


class Time(_Node):
    when: Literal["now", "ever", "within", "earlier_than", "lasting", "planned"] = "now"
    days: float | None = Field(default=None, description="The window's length, where the calendar gives it.")
    words: str | None = Field(default=None, description='As written, such as "within 6 months".')


class _Leaf(_Node):
    span: Span = Field(description="Where it stands in the criterion's text, in characters.")
    by: Reader = "rules"


class Fact(_Leaf):
    """A condition, drug, procedure or group that a person has, takes or belongs to."""

    kind: Literal["fact"] = "fact"
    name: str = Field(description="Its own words, with what it shares with its neighbours.")
    concept: str | None = Field(default=None, description="A MeSH id, or one of the thesaurus. Else null.")
    qualifiers: tuple[str, ...] = Field(default=(), description='What narrows it, such as "severe".')
    involves: tuple[str, ...] = Field(default=(), description="The concepts that its qualifiers name.")
    time: Time = Time()
    but: tuple[Fact, ...] = Field(default=(), description="The forms of it that do not count.")
    defined: bool = Field(default=False, description="It only names what the logic beside it defines.")


class Measure(_Leaf):
    kind: Literal["measure"] = "measure"
    name: str = Field(description="The catalogue's name for what is measured, else the criterion's words.")
    interval: Interval
    same_as: tuple[Interval, ...] = Field(default=(), description="The limit as repeated in other units.")
    time: Time = Time()
    implied: bool = Field(default=False, description='Not written as a number: "adults" are 18 or over.')


class Unread(_Leaf):
    """Words that were not understood. They are never true or false."""

    kind: Literal["unread"] = "unread"
    words: str
    involves: tuple[str, ...] = ()


class Cohort(_Leaf):
    """Being enrolled in one part of the trial."""

    kind: Literal["cohort"] = "cohort"
    name: str


class SubItem(_Node):
    """The logic of a criterion below this one."""

    kind: Literal["sub_item"] = "sub_item"
    criterion_id: str


class All(_Node):
    """With no parts it asks nothing, and is left out of whatever holds it."""

    kind: Literal["all"] = "all"
    parts: tuple[Logic, ...] = ()


class Any(_Node):
    kind: Literal["any"] = "any"
    parts: tuple[Logic, ...]


class Not(_Node):
    kind: Literal["not"] = "not"
    part: Logic


class If(_Node):
    """A rule for some people. For everyone else it is left out of whatever holds it."""

    kind: Literal["if"] = "if"
    who: Logic
    then: Logic


class Allowed(_Node):
    """Named as making no difference: "with or without asthma"."""

    kind: Literal["allowed"] = "allowed"
    part: Logic


Leaf = Fact | Measure | Unread | Cohort
Logic = Annotated[
    Fact | Measure | Unread | Cohort | SubItem | All | Any | Not | If | Allowed, Field(discriminator="kind")
]
NOTHING = All.model_construct(kind="all", parts=())


class Meaning(_Node):
    logic: Logic
    by: Reader = Field(default="rules", description="Who read it. Each leaf also says so for itself.")
    wrong: bool = Field(default=False, description="A reviewer says so, and it then decides nothing.")


def all_of(parts: Iterable[Logic]) -> Logic:
    flat = _flat(parts, All)
    return flat[0] if len(flat) == 1 else All(parts=flat)


def any_of(parts: Iterable[Logic]) -> Logic:
    flat = _flat(parts, Any)
    return Any(parts=flat) if len(flat) > 1 else flat[0] if flat else NOTHING


def negated(logic: Logic) -> Logic:
    if isinstance(logic, If):
        return If(who=logic.who, then=negated(logic.then))
    if isinstance(logic, Not):
        return logic.part
    return logic if logic == NOTHING or isinstance(logic, Allowed) else Not(part=logic)


def only_for(who: Logic, then: Logic) -> Logic:
    return then if NOTHING in (who, then) or isinstance(who, Allowed) else If(who=who, then=then)


def children(logic: Logic) -> tuple[Logic, ...]:
    match logic:
        case All() | Any():
            return logic.parts
        case Not() | Allowed():
            return (logic.part,)
        case If():
            return (logic.who, logic.then)
    return ()


def leaves(logic: Logic) -> Iterator[Leaf]:
    """In the order of the tree. A fact's exceptions stay inside it."""
    if isinstance(logic, Leaf):
        yield logic
    for child in children(logic):
        yield from leaves(child)


def rewritten(logic: Logic, change: Callable[[Leaf], Logic]) -> Logic:
    """Each leaf replaced. One that becomes NOTHING is dropped."""
    match logic:
        case All():
            return all_of(rewritten(part, change) for part in logic.parts)
        case Any():
            return any_of(rewritten(part, change) for part in logic.parts)
        case Not():
            return negated(rewritten(logic.part, change))
        case If():
            return only_for(rewritten(logic.who, change), rewritten(logic.then, change))
        case Allowed() | SubItem():
            return logic
    return change(logic)


def _flat(parts: Iterable[Logic], kind: type[All | Any]) -> tuple[Logic, ...]:
    spread = (each for part in parts for each in (part.parts if isinstance(part, kind) else (part,)))
    return tuple(part for part in spread if part != NOTHING)
