"""The query tree as JSON. One database's text would lose what only another can express."""

from dataclasses import fields
from datetime import date
from typing import Any, get_args

from picoline.search.syntax.tree import DateField, Field, Line, Node, Strategy

_KINDS = {kind.__name__: kind for kind in (*get_args(Node), Line)}


def dump_lines(strategy: Strategy) -> list[dict[str, Any]]:
    return [_dump(line) for line in strategy.lines]


def load_lines(lines: list[dict[str, Any]]) -> Strategy:
    return Strategy(tuple(_load("", line) for line in lines))


def _dump(value: Any) -> Any:
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return [_dump(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    if (kind := type(value).__name__) in _KINDS:
        return {"kind": kind, **{part.name: _dump(getattr(value, part.name)) for part in fields(value)}}
    return value


def _load(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return _KINDS[value["kind"]](
            **{key: _load(key, part) for key, part in value.items() if key != "kind"}
        )
    if name == "fields":
        return frozenset(map(Field, value))
    if name in ("start", "end"):
        return date.fromisoformat(value)
    if name == "field":
        return DateField(value)
    return tuple(_load("", item) for item in value) if isinstance(value, list) else value
