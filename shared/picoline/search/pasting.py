"""Reads what a person types or pastes in place of a built strategy."""

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.ports.vocabulary import Vocabulary
from picoline.search.builder.builder import Built
from picoline.search.syntax.parse import parse_strategy
from picoline.search.syntax.tree import Node


def read_pasted(text: str, vocabulary: Vocabulary) -> Built:
    parsed = parse_strategy(text, vocabulary)
    return Built(parsed.strategy, list(parsed.warnings))


def read_line(text: str, number: int, vocabulary: Vocabulary) -> tuple[Node, list[str]]:
    """One line and its warnings. It is read after stand-ins for the lines that it may refer to."""
    if len(text.strip().splitlines()) != 1:
        raise InputError(_("Give one line. To change several at once, paste the whole strategy."))
    earlier = "".join(f"{place}. placeholder\n" for place in range(1, number))
    read = read_pasted(f"{earlier}{number}. {text.strip()}", vocabulary)
    return read.strategy.lines[-1].node, [
        note for note in read.warnings if note.startswith(f"Line {number}:")
    ]
