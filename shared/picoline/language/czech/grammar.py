"""English word order, and the small words that Czech says with endings."""

from dataclasses import dataclass, replace
from itertools import pairwise

from picoline.language.czech.lexicon import WORDS
from picoline.language.folding import fold
from picoline.language.rendering import Piece

_NOT_NOUNS = ("particle", "verb", "adjective", "punctuation", "number")
_TAKES_OF: frozenset[str] = frozenset(WORDS["takes_of"])
_QUESTION_WORDS = ("how", "why", "when", "how much", "how often", "to what extent")
_LISTED = ("signs", "symptoms", "causes", "benefits", "risks")
_ORDERS: dict[str | None, str] = {"change": "to", "set": "to", "replace": "with"}
_MODALS = ("can", "cannot", "could", "should", "to", "must", "I want", "I need")
_GENITIVE_OF = {"a": "y", "e": "e", "i": "i", "o": "a", "y": "u"}


@dataclass(frozen=True, slots=True)
class Unit:
    start: int
    end: int
    english: str | None
    kind: str
    written: str = ""
    cited: str = ""
    """The glossary's form of it, against which its case is told."""
    negated: bool = False

    @property
    def is_noun(self) -> bool:
        return self.kind not in _NOT_NOUNS

    @property
    def takes_of(self) -> bool:
        return self.english in _TAKES_OF

    @property
    def is_genitive(self) -> bool:
        """Only where the ending shows it."""
        written, cited = (fold(form).partition(" ")[0] for form in (self.written, self.cited))
        if not cited or written == cited:
            return False
        return written.endswith(("eho", "iho", "ych", "ich", *_GENITIVE_OF.get(cited[-1], "ue")))


def arrange(units: list[Unit]) -> list[Piece]:
    arranged: list[Unit] = []
    clause: list[Unit] = []
    for unit in units:
        clause.append(unit)
        if unit.english in (".", "?", "!", ";", ":", "\n") or unit is units[-1]:
            arranged += _link_nouns(_place_verbs(_read_in_context(clause)))
            clause = []
    plain = (*_NOT_NOUNS[:3], "body", "number")
    return [
        Piece(unit.start, unit.end, unit.english, "word" if unit.kind in plain else unit.kind)
        for unit in arranged
    ]


def _read_in_context(clause: list[Unit]) -> list[Unit]:
    """Words whose English depends on their neighbours."""
    read = list(clause)
    order = clause[0].english if clause[0].kind == "particle" else None
    for place, (unit, following) in enumerate(pairwise(clause)):
        english = unit.english
        if order in _ORDERS and english in ("on", "for"):
            english, order = _ORDERS[order], None
        elif english in ("older", "younger") and following.kind == "number":
            english = f"{english} than"
        elif english == "risks" and following.is_noun and following.english not in _LISTED:
            english = "risk"
        elif english in ("treatment", "therapy", "treated") and following.kind in ("drug", "procedure"):
            is_participle = place > 0 and clause[place - 1].is_noun and fold(unit.written) == "leceni"
            read[place] = replace(
                unit, english=f"{'treated' if is_participle else english} with", kind="particle"
            )
            continue
        read[place] = replace(unit, english=english)
    return read


def _place_verbs(clause: list[Unit]) -> list[Unit]:
    """A Czech question opens with its verb; an English one has "does", the subject, and then the verb."""
    at = next((place for place, unit in enumerate(clause) if unit.kind == "verb"), None)
    if at is None:
        return clause
    verb, before, after = clause[at], clause[:at], clause[at + 1 :]
    asks = clause[-1].english == "?"
    if not before:
        opens = asks or not verb.written.endswith("l")  # a past tense may open a statement
    else:
        after_setting = asks and (before[0].english in WORDS["prepositions"] or before[-1].english == ",")
        opens = after_setting or before[-1].english in _QUESTION_WORDS
    does = replace(verb, english="do" if _is_plural(verb) else "does", kind="particle")
    bare = replace(verb, english=f"not {verb.english}" if verb.negated else verb.english)
    if (
        not opens
        and before
        and before[0].english in _QUESTION_WORDS
        and before[-1].is_noun
        and not _is_infinitive(verb)
    ):
        return [before[0], does, *before[1:], bare, *_conjugate(after, bare=True)]
    if opens and not _is_infinitive(verb) and (length := _subject_length(after)):
        return [*before, does, *after[:length], bare, *_conjugate(after[length:], bare=True)]
    return _conjugate(clause, bare=any(unit.english in _MODALS for unit in before))


def _is_plural(verb: Unit) -> bool:
    return fold(verb.written).endswith(("ji", "ou"))


def _is_infinitive(verb: Unit) -> bool:
    return verb.written.endswith(("t", "ci"))


def _conjugate(units: list[Unit], *, bare: bool) -> list[Unit]:
    def conjugated(verb: Unit) -> str:
        english = verb.english or ""
        if bare or _is_infinitive(verb):
            return f"not {english}" if verb.negated else english
        if verb.negated:
            return f"does not {english}"
        if _is_plural(verb):
            return english
        head, space, rest = english.partition(" ")
        return ("has" if head == "have" else f"{head}s") + space + rest

    return [replace(unit, english=conjugated(unit)) if unit.kind == "verb" else unit for unit in units]


def _subject_length(units: list[Unit]) -> int:
    """The subject ends where a second noun phrase begins that is not its genitive."""
    after_noun = [
        place
        for place in range(1, len(units))
        if units[place - 1].is_noun or units[place - 1].kind == "number"
    ]
    seams = [place for place in after_noun if units[place].is_noun or units[place].kind == "adjective"]
    free = [place for place in seams if not units[place - 1].takes_of and units[place - 1].kind != "number"]
    sure = [place for place in free if not units[place].is_genitive]
    stops = [place for place in after_noun if units[place].english in WORDS["prepositions"]]
    closing = [place for place in after_noun if units[place].kind == "punctuation"]
    return next(iter(sure or free or stops or seams or closing), len(units))


def _link_nouns(units: list[Unit]) -> list[Unit]:
    """Riziko pádu is "risk of falls", and bolest kolene "knee pain"."""
    linked: list[Unit] = []
    for unit in units:
        last = linked[-1] if linked else None
        if last and last.is_noun and last.english and (unit.is_noun or unit.kind == "adjective"):
            if unit.kind == "body" and last.kind in ("condition", "procedure") and " " not in last.english:
                linked.insert(-1, unit)
                continue
            is_list = last.english in _LISTED and unit.english in _LISTED
            is_genitive = unit.is_genitive and unit.kind != "adjective"
            if not is_list and ((last.takes_of and last.cited) or is_genitive):
                linked.append(Unit(unit.start, unit.end, "of", "particle"))
        if last and last.english in ("what is", "what are") and (unit.takes_of or unit.kind == "adjective"):
            linked[-1] = replace(last, english=f"{last.english} the")
        linked.append(unit)
    return linked
