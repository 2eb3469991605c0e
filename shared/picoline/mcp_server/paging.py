"""Long lists go out a page at a time, so that a reply fits an assistant's context."""

from collections.abc import Sequence
from typing import TypeVar

from pydantic import BaseModel, Field
from pydantic_core import to_json

from picoline.core.errors import InputError

PAGE_BYTES = 24_000

Item = TypeVar("Item")


class Paging(BaseModel):
    total: int
    offset: int
    next_offset: int | None = Field(default=None, description="Null on the last page.")
    note: str | None = None


def page_of(items: Sequence[Item], offset: int) -> tuple[list[Item], Paging]:
    """As many whole items as fit, and at least one: half a criterion could mean its opposite."""
    if offset and offset >= len(items):
        raise InputError(f"offset {offset} is past the end. The list has {len(items)} items.")
    end, size = offset, 0
    for item in items[offset:]:
        size += len(to_json(item))
        if size > PAGE_BYTES and end > offset:
            break
        end += 1
    paging = Paging(total=len(items), offset=offset)
    if end < len(items):
        paging.next_offset = end
        paging.note = (
            f"Items {offset + 1} to {end} of {len(items)}. Repeat the call with offset={end} for more."
        )
    return list(items[offset:end]), paging
