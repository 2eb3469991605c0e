"""A turn laid out for reading: its answer cut at the citation marks, and an abstract cut at its quote."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from picoline.core.errors import NotFoundError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.literature.research.records import CitationReference, Support, TurnView


@dataclass(frozen=True)
class Passage:
    text: str
    support: Support | None = None
    in_english: bool = False
    """It is the abstract's own words, whatever the language of the turn."""


@dataclass(frozen=True)
class Exchange:
    turn: TurnView
    passages: list[Passage]
    warnings: list[str]

    @classmethod
    def of(
        cls, turn: TurnView, summary_length: int | None, support: Sequence[Support], warnings: Sequence[str]
    ) -> Self:
        """`support` is as it was written, so it includes papers that have been retracted since."""
        summary = (turn.reply or "")[:summary_length]
        return cls(turn, _passages(summary, support), [each for each in warnings if each not in summary])

    def citation(self, number: int) -> CitationReference | None:
        return next((each for each in self.turn.citations if each.citation_num == number), None)

    def article(self, number: int) -> Article | None:
        cited = self.citation(number)
        return next((each for each in self.turn.articles if cited and each.pmid == cited.pmid), None)

    def is_retracted(self, number: int) -> bool:
        return any(each and each.retracted for each in (self.citation(number), self.article(number)))

    def support(self, passage: int, number: int) -> Support:
        support = self.passages[passage].support if passage < len(self.passages) else None
        if support is None or support.citation_num != number:
            raise NotFoundError(_("The conversation has changed. Load the page again."))
        return support


def around_quote(abstract: str, support: Support | None) -> tuple[str, str, str]:
    """The words before, of and after the quote. An abstract corrected since may have moved or lost it."""
    if support is None or support.quote not in abstract:
        return abstract, "", ""
    in_place = abstract.startswith(support.quote, support.start)
    start = support.start if in_place else abstract.index(support.quote)
    return abstract[:start], support.quote, abstract[start + len(support.quote) :]


def _passages(summary: str, support: Sequence[Support]) -> list[Passage]:
    """Only a mark that follows its own claim is a citation; any other bracketed number stays text."""
    passages, rest = [], summary
    for each in support:
        for text, in_english in ((f"“{each.claim}”", True), (each.claim, False)):
            before, found, after = rest.partition(f"{text} [{each.citation_num}]")
            if found:
                passages += [Passage(before.strip()), Passage(text, each, in_english)]
                rest = after
                break
    return [each for each in (*passages, Passage(rest.strip())) if each.text]
