"""Asks about items in parallel chunks, then again about whatever went unanswered."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import dataclass, field
from threading import Event

from picoline.core.messages import _
from picoline.core.ports.model import (
    NO_TOKENS,
    CutOffError,
    MalformedReplyError,
    Model,
    ModelCallError,
    RefusedError,
    Tokens,
    Turn,
)
from picoline.core.prompting import as_document, ask, render
from picoline.criteria.model_step.claims import Claim, Claims
from picoline.criteria.records import Item

WORKERS = 4
CHUNK_ITEMS = 10
_CHUNK_CHARACTERS = 6_000
_CONTEXT_DEPTH = 3
_CONTEXT_CHARACTERS = 400
_HOPELESS_AFTER = 6
"""Items given up on, one by one, before a model that has answered none is given up on too."""


@dataclass
class Answers:
    """Keyed by each item's position."""

    claims: dict[int, Claim] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
    tokens: Tokens = NO_TOKENS


@dataclass(frozen=True)
class _Chunk:
    positions: tuple[int, ...]
    again: bool = False


@dataclass(frozen=True)
class _Outcome:
    claims: Mapping[int, Claim] = field(default_factory=dict)
    tokens: Tokens = NO_TOKENS
    error: ModelCallError | None = None


def ask_about(model: Model, items: Sequence[Item]) -> Answers:
    """Every item ends with a claim or a failure. Raises ModelError on an outage, or when all fail."""
    shown = _as_shown(items)
    answers = Answers()
    wave, waiting = list(_chunks(items)), list[_Chunk]()
    while wave:
        outcomes = _ask_wave(model, shown, wave, answers.tokens)
        follow_ups = [
            follow_up
            for chunk, outcome in zip(wave, outcomes, strict=True)
            for follow_up in _record(chunk, outcome, answers)
        ]
        waiting = follow_ups + waiting
        if not answers.claims and (not waiting or len(answers.failures) >= _HOPELESS_AFTER):
            reason = Counter(answers.failures.values()).most_common(1)[0][0]
            raise ModelCallError(
                _("The model annotated none of the criteria. {reasons}", reasons=reason), answers.tokens
            )
        # A model that has yet to give one answer is tried on a few chunks only.
        width = len(waiting) if answers.claims else WORKERS
        wave, waiting = waiting[:width], waiting[width:]
    return answers


def _as_shown(items: Sequence[Item]) -> list[dict[str, object]]:
    """Ids come from positions, because a user's own ids may repeat."""
    by_id = {item.id: item for item in items}
    shown = []
    for position, item in enumerate(items):
        entry: dict[str, object] = {"id": _id(position), "type": item.criteria_type, "text": item.text}
        context: list[str] = []
        above = item
        while above.parent_id in by_id and len(context) < _CONTEXT_DEPTH:
            above = by_id[above.parent_id]
            context.insert(0, above.text[:_CONTEXT_CHARACTERS])
        shown.append(entry | {"context": context} if context else entry)
    return shown


def _id(position: int) -> str:
    return f"c{position + 1}"


def _chunks(items: Sequence[Item]) -> Iterator[_Chunk]:
    positions: list[int] = []
    size = 0
    for position, item in enumerate(items):
        if positions and (len(positions) == CHUNK_ITEMS or size + len(item.text) > _CHUNK_CHARACTERS):
            yield _Chunk(tuple(positions))
            positions, size = [], 0
        positions.append(position)
        size += len(item.text)
    if positions:
        yield _Chunk(tuple(positions))


def _ask_wave(
    model: Model, shown: Sequence[Mapping[str, object]], wave: Sequence[_Chunk], spent: Tokens
) -> list[_Outcome]:
    abandoned = Event()

    def work(chunk: _Chunk) -> _Outcome:
        if abandoned.is_set():
            return _Outcome()
        try:
            return _ask_chunk(model, shown, chunk)
        except Exception:
            abandoned.set()
            raise

    pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="model")
    try:
        futures = [pool.submit(copy_context().run, work, chunk) for chunk in wave]
        for future in as_completed(futures):
            spent += future.result().tokens
        return [future.result() for future in futures]
    except ModelCallError as error:
        error.tokens += spent
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _ask_chunk(model: Model, shown: Sequence[Mapping[str, object]], chunk: _Chunk) -> _Outcome:
    document = as_document([shown[position] for position in chunk.positions])
    try:
        answer = ask(model, Claims, render("annotate.j2", again=chunk.again), Turn("user", document))
    except (CutOffError, RefusedError, MalformedReplyError) as error:
        return _Outcome(tokens=error.tokens, error=error)
    asked = {_id(position): position for position in chunk.positions}
    claims = [claim for claim in answer.value.items if claim and claim.id in asked]
    # Of two entries with one id, either may have been meant for another item.
    times = Counter(claim.id for claim in claims)
    return _Outcome({asked[claim.id]: claim for claim in claims if times[claim.id] == 1}, answer.tokens)


def _record(chunk: _Chunk, outcome: _Outcome, answers: Answers) -> list[_Chunk]:
    """Keeps what was answered and returns what to ask next."""
    answers.claims.update(outcome.claims)
    answers.tokens += outcome.tokens
    missing = tuple(position for position in chunk.positions if position not in outcome.claims)
    if not missing:
        return []
    would_recur = isinstance(outcome.error, CutOffError | RefusedError)
    if outcome.claims or not (would_recur or chunk.again):
        return [_Chunk(missing, again=True)]
    if half := len(missing) // 2:
        return [_Chunk(missing[:half], chunk.again), _Chunk(missing[half:], chunk.again)]
    answers.failures[missing[0]] = str(
        outcome.error or _("The model's reply had no valid entry for the item.")
    )
    return []
