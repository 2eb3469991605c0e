"""Cuts a text into clauses, and each clause into phrases with the links that lead to them."""

from dataclasses import dataclass, field
from itertools import pairwise

from picoline.questions.words import ARTICLES, Span, Word

VERBS = frozenset({"changes", "works", "detects"})
# Links that only join, and so give way to any other before the same phrase.
_JOINING = frozenset({"of", "and", "comma", "filler", "time", "with"})


@dataclass
class Phrase:
    links: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    """Empty only in the last phrase of a clause that ends in a link: "does it help?"."""

    @property
    def span(self) -> Span:
        return self.words[0].start, self.words[-1].end

    @property
    def link(self) -> str:
        telling = [link for link in self.links if link not in _JOINING]
        return (telling or self.links or ["start"])[-1]

    @property
    def kind(self) -> str | None:
        """People anywhere; otherwise the last name decides, as English puts the head noun last."""
        kinds = [word.kind for word in self.words if word.kind and not word.text.startswith("(")]
        if "people" in kinds or (self.words and self.words[-1].kind == "person"):
            return "people"
        return next((kind for kind in reversed(kinds) if kind != "person"), None)

    def has(self, *links: str) -> bool:
        return any(link in self.links for link in links)

    def names(self, kind: str) -> bool:
        return any(word.kind == kind for word in self.words)


def read_clauses(words: list[Word]) -> list[list[Phrase]]:
    sentences: list[list[Word]] = [[]]
    for word in words:
        if word.link == "stop":
            sentences.append([])
        else:
            sentences[-1].append(word)
    return [_unpiled(_opened(_phrases(sentence))) for sentence in sentences if sentence]


def _phrases(words: list[Word]) -> list[Phrase]:
    _settle_verbs(words)
    phrases = [Phrase()]
    for index, word in enumerate(words):
        if word.link:
            if phrases[-1].words:
                phrases.append(Phrase())
            if word.link not in phrases[-1].links[-1:]:
                phrases[-1].links = [*phrases[-1].links[-7:], word.link]
        elif phrases[-1].words or not _is_article(word, words[index + 1 : index + 2]):
            phrases[-1].words.append(word)
    return phrases


def _is_article(word: Word, following: list[Word]) -> bool:
    """In "is A better than B", A is a name."""
    named = word.text == "a" and all(each.link in ("works", "versus", "changes", "on") for each in following)
    return word.text in ARTICLES and not named


def _settle_verbs(words: list[Word]) -> None:
    """A clause has one main verb, so "increase" or "lower" is one only where no other is."""
    due = not any(word.link == "changes" for word in words)
    for index, word in enumerate(words):
        if word.link != "may_change":
            continue
        before = words[index - 1] if index else None
        after = words[index + 1].text if index + 1 < len(words) else ""
        noun = after in ("of", "in") or (
            before is not None
            and (before.text in ARTICLES or before.link in ("of", "with", "in", "for", "on"))
        )
        word.link = "changes" if due and not noun else None
        due = due and noun


def _opened(phrases: list[Phrase]) -> list[Phrase]:
    """In "In adults with asthma, steroids reduce…", the last comma before the verb starts the main clause."""
    if phrases[0].link not in ("in", "for", "versus", "after") or any(p.has("ask") for p in phrases):
        return phrases
    comma = None
    for phrase in phrases[1:]:
        if phrase.link in VERBS or phrase.link == "versus":
            break
        if phrase.links == ["comma"]:
            comma = phrase
    if comma:
        comma.links.append("ask")
    return phrases


def _unpiled(phrases: list[Phrase]) -> list[Phrase]:
    """Parts names with nothing between them: "reduces metformin mortality", "metformin treatment diabetes"."""
    first = phrases[0]
    if first.link in ("in", "for") or any(p.link in VERBS or p.link in ("versus", "on") for p in phrases[1:]):
        return phrases
    verb_first = first.link in VERBS
    if not verb_first and len(phrases) > 1 and phrases[1].link in ("for", "design", "frame", "of"):
        return phrases
    piles = _piles(first.words, verb_first=verb_first, alone=len(phrases) == 1)
    if verb_first and (len(piles) > 1 or first.kind == "treatment"):
        objects = [Phrase([first.link], pile) for pile in piles[1:]]
        return [Phrase(["ask"], piles[0]), *objects, *phrases[1:]]
    if len(piles) > 1 and (len(phrases) == 1 or piles[0][0].chemical):
        return [Phrase(first.links, piles[0]), *(Phrase(["pile"], pile) for pile in piles[1:]), *phrases[1:]]
    return phrases


def _piles(words: list[Word], *, verb_first: bool, alone: bool) -> list[list[Word]]:
    piles, last = [words[:1]], words[0] if words else None
    for index, (before, word) in enumerate(pairwise(words), 2):
        assert last is not None
        ahead = next((each.kind for each in words[index - 1 : index + 3] if each.kind), None)
        ended = before.kind is not None and not word.continues
        after_treatment = last.kind == "treatment" and (
            ahead in ("disease", "outcome")
            or (last.chemical and ahead in ("people", "person") and word.text != "users")
            or (verb_first and ahead != "treatment" and len(piles) == 1)
        )
        after_other = alone and last.kind in ("disease", "people", "outcome") and word.chemical
        measure = alone and last.kind in ("disease", "people") and ahead == "outcome" and len(piles) > 1
        if (ended and (after_treatment or after_other or measure)) or _unknown_subject(
            word, index, verb_first
        ):
            piles.append([])
        piles[-1].append(word)
        last = word if word.kind else last
    return piles


def _unknown_subject(word: Word, position: int, verb_first: bool) -> bool:
    return verb_first and position == 2 and word.kind in ("outcome", "disease") and not word.continues
