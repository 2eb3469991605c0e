"""A name beside its definition: "renal impairment, defined as an eGFR < 30"."""

from picoline.criteria.logic.tree import (
    FEMALE,
    MALE,
    NOTHING,
    All,
    Any,
    Fact,
    Logic,
    Measure,
    SubItem,
    Unread,
    all_of,
    any_of,
    children,
    leaves,
)


def defined(name: Logic, definition: Logic) -> Logic:
    """The definition decides. A name that is not known drops out, as "adequate renal function" does."""
    return all_of([_label(name) if is_usable(definition) else name, definition])


def is_usable(definition: Logic) -> bool:
    known = (isinstance(leaf, Measure) or getattr(leaf, "concept", None) for leaf in leaves(definition))
    return has_sub_items(definition) or any(known)


def _label(name: Logic) -> Logic:
    if isinstance(name, Fact):
        is_who = name.concept in (FEMALE, MALE)
        return name if is_who else name.model_copy(update={"defined": True}) if name.concept else NOTHING
    if isinstance(name, Any):
        parts = [_label(part) for part in name.parts]
        return NOTHING if NOTHING in parts else any_of(parts)
    if isinstance(name, All):
        return all_of(map(_label, name.parts))
    return NOTHING if isinstance(name, Unread) else name


def has_sub_items(logic: Logic) -> bool:
    return isinstance(logic, SubItem) or any(map(has_sub_items, children(logic)))
