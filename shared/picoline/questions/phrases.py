"""Cuts a text into clauses, and each clause into phrases with the links that lead to them."""

from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from picoline.questions.words import ARTICLES, MODIFIES, Span, Word

VERBS = frozenset({"changes", "works", "detects"})
# Links that only join, and so give way to any other before the same phrase.
_JOINING = frozenset({"of", "and", "comma", "filler", "time", "with"})
_NOUNS_WITH_TO = frozenset(
    {"exposure", "adherence", "response", "access", "time", "return", "resistance", "due", "up"}
)
_ADJECTIVES = ("ive", "ic", "ous", "ese")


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
    _settle_objects(words)
    for before, word in pairwise(words):
        if word.text == "and" and before.text.endswith(_ADJECTIVES) and not (before.link or word.continues):
            word.link = "and" if before.kind == "treatment" else None  # "frail and elderly people"
        elif word.link == "to" and before.text in _NOUNS_WITH_TO:
            word.link = "of"
        elif word.link in ("ask", "takes") and (before.link == "who" or before.text in ("not", "never")):
            # "Who do not have asthma" describes people; "does not use" stays the main verb.
            word.link = word.link if before.link == "ask" else "who"
        elif word.link == "takes" and word.text == "use" and not before.link and before.kind != "people":
            word.link = None  # "aspirin use"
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
        noun = after in ("of", "in", "versus", "vs", "or") or (
            before is not None
            and (before.text in ARTICLES or before.link in ("of", "with", "in", "for", "on"))
        )
        word.link = "changes" if due and not noun else None
        due = due and noun


def _settle_objects(words: list[Word]) -> None:
    """ "Efficacy of" only frames a title, but after a verb it is what changes: "affects the efficacy of"."""
    spoken = [word for word in words if word.text not in ARTICLES]
    lacks_a_verb = words[0].text in ("do", "does", "did") and not any(word.link in VERBS for word in words)
    for at, (before, word) in enumerate(pairwise(spoken)):
        if word.link != "frame":
            continue
        # In "does diet change the effect of", the verb can only be the word after the subject.
        if lacks_a_verb and at > 1 and _may_be_the_verb(spoken[at - 1 : at + 3]):
            before.link, lacks_a_verb = "changes", False
        if before.link in ("changes", "aims"):
            for each in takewhile(lambda each: each.link == "frame", spoken[at + 1 :]):
                is_a_link = each.text in ("of", "for", "and")
                each.link, each.kind = (each.text, None) if is_a_link else (None, "outcome")


def _may_be_the_verb(words: list[Word]) -> bool:
    """Whether the second may be, as in "diet change effect of"."""
    subject, word, _frame, *rest = words
    is_plain = not (word.link or word.continues or word.kind in ("disease", "treatment"))
    return bool(subject.kind) and is_plain and [each.text for each in rest] == ["of"]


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
    """Parts names that touch: "reduces metformin mortality", "metformin treatment diabetes"."""
    first = phrases[0]
    if first.link in ("in", "for") or any(p.link in VERBS or p.link in ("versus", "on") for p in phrases[1:]):
        return phrases
    verb_first = first.link in VERBS
    if not verb_first and len(phrases) > 1 and phrases[1].link in ("for", "design", "frame", "of"):
        return phrases
    piles = _piles(first.words, verb_first=verb_first, alone=len(phrases) == 1)
    if verb_first and (len(piles) > 1 or first.kind == "treatment" or _is_unknown_helper(phrases)):
        objects = [Phrase([first.link], pile) for pile in piles[1:]]
        return [Phrase(["ask"], piles[0]), *objects, *phrases[1:]]
    if len(piles) > 1 and (len(phrases) == 1 or piles[0][0].chemical):
        return [Phrase(first.links, piles[0]), *(Phrase(["pile"], pile) for pile in piles[1:]), *phrases[1:]]
    return phrases


def _is_unknown_helper(phrases: list[Phrase]) -> bool:
    """A name that MeSH lacks in "helps reiki in migraine"."""
    first = phrases[0]
    return first.link == "works" and bool(first.words) and first.kind is None and len(phrases) > 1


def _piles(words: list[Word], *, verb_first: bool, alone: bool) -> list[list[Word]]:
    piles = [words[:1]]
    for index, (before, word) in enumerate(pairwise(words), 1):
        ahead = next((each.kind for each in words[index : index + 4] if each.kind), None)
        subject_due = verb_first and len(piles) == 1
        if word.continues or word.text.startswith("(") or MODIFIES.fullmatch(word.text):
            parted = False
        elif before.kind == "treatment":
            people = before.chemical and ahead in ("people", "person") and word.text != "users"
            parted = people or ahead in ("disease", "outcome") or (subject_due and ahead != "treatment")
        elif before.kind:
            parted = alone and (word.chemical or (len(piles) > 1 and before.kind != "outcome" == ahead))
        else:
            parted = subject_due and _follows_subject(before, word)
        if parted:
            piles.append([])
        piles[-1].append(word)
    return piles


def _follows_subject(before: Word, word: Word) -> bool:
    """After a name that MeSH lacks, but not after an adjective: "reduces cardiovascular mortality"."""
    adjective = "-" in before.text or before.text.endswith(("al", "ic", "ive", "ar", "ous", "ry", "ed", "ll"))
    return word.kind in ("outcome", "disease") and not adjective
