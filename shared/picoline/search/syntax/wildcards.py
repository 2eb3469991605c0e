"""PubMed's wildcards: only *, only after four characters, and only 256 in a query."""

import re
from collections import Counter
from dataclasses import replace
from string import ascii_lowercase, digits

from picoline.core.messages import _
from picoline.search.syntax.tree import (
    And,
    Node,
    Not,
    Or,
    Term,
    all_of,
    any_of,
    children,
    walk,
    with_children,
)

MAX_WILDCARDS = 256
MIN_STEM = 4
_SIGN = re.compile(r"[*?#]")


def stem_length(text: str) -> int:
    return len(_SIGN.split(text, maxsplit=1)[0])


def is_short(term: Term) -> bool:
    return term.truncated and stem_length(term.text) < MIN_STEM


def count_wildcards(node: Node) -> int:
    return sum(part.text.count("*") for part in walk(node) if isinstance(part, Term))


def spellings(term: Term, *, broad: bool, spell_out: bool) -> tuple[list[str], str]:
    """Texts that PubMed can run in the term's place, and how they differ from it."""
    text, stem = term.text, stem_length(term.text)
    if not is_short(term):
        if not re.search("[?#]", text):
            return [text], ""
        if broad:
            starred = _starred(text)
            return [starred], _(
                "{text} has a one-character wildcard, so it became {starred} (broader)",
                text=text,
                starred=starred,
            )
        return _few(text), _(
            "{text} has a one-character wildcard, so only its likeliest spellings are excluded", text=text
        )
    if broad and spell_out:
        head, sign, tail = text[:stem], text[stem], text[stem + 1 :]
        rest = ("*" if sign == "*" else "") + tail
        fillers = ascii_lowercase + (digits if sign == "*" else "")
        forms = [head + tail] * (sign != "#") + [head + filler + rest for filler in fillers]
        if not any(is_short(Term((form,))) for form in forms):
            covered = _("letter and digit") if sign == "*" else _("letter")
            return [_starred(form) for form in forms], _too_early(
                text, _("every {phrase} was written in its place", phrase=covered)
            )
    forms = _few(text)
    listed = ", ".join(forms)
    risk = _("it became {forms}. This is NARROWER: add any other forms that you need", forms=listed)
    return forms, _too_early(text, risk if broad else _("it became {forms}", forms=listed.rstrip(".")))


def _too_early(text: str, remedy: str) -> str:
    return _(
        "{text} has a wildcard before the fourth character, which PubMed ignores, so {phrase}",
        text=text,
        phrase=remedy,
    )


def _starred(text: str) -> str:
    return re.sub(r"[*?#]+", "*", text)


def _few(text: str) -> list[str]:
    """Likely matches of the first wildcard that PubMed cannot run. Later ones take their shortest match."""
    at = stem_length(text) if stem_length(text) < MIN_STEM else len(re.split("[?#]", text)[0])
    head, sign, tail = text[:at], text[at], text[at + 1 :].replace("?", "").replace("#", "e")
    fillers = ["s"] if sign == "*" or not tail[:1].isalpha() else list("aeiouysz")
    forms = [head + filler + tail for filler in [""] * (sign != "#") + fillers]
    return [form.replace("*", "") if is_short(Term((form,))) else form for form in forms]


def share_stems(node: Node, length: int) -> Node:
    """Broader, with fewer wildcards: alternatives that start alike become one stem."""
    if isinstance(node, Not):
        return Not(share_stems(node.keep, length), node.drop)
    if not isinstance(node, And | Or):
        return node
    parts = [share_stems(part, length) for part in children(node)]
    if isinstance(node, And):
        return with_children(node, parts)
    stems = [_stem(part, length) for part in parts]
    uses = Counter(stems)
    return any_of(stem if uses[stem] > 1 else part for part, stem in zip(parts, stems, strict=True))


def _stem(node: Node, length: int) -> Node:
    if isinstance(node, Term) and node.truncated:
        stem = node.text[: min(length, stem_length(node.text))].lower().rstrip(" -'.")
        if len(stem) >= MIN_STEM:
            return replace(node, words=tuple(f"{stem}*".split()))
    return node


def without_heaviest(node: Node) -> tuple[Node, Node] | None:
    """The search without the requirement that has most wildcards, and that requirement."""
    if isinstance(node, And):
        heaviest = max(node.operands, key=count_wildcards)
        return all_of(part for part in node.operands if part is not heaviest), heaviest
    if not isinstance(node, Not):
        return None
    if count_wildcards(node.drop) >= count_wildcards(node.keep):
        return node.keep, node.drop
    lighter = without_heaviest(node.keep)
    return (Not(lighter[0], node.drop), lighter[1]) if lighter else None
