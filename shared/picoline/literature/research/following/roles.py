"""What part each thing plays in a question, from the kind of thing it is and the small words beside it."""

from dataclasses import dataclass
from functools import cache

from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language.cues import tables
from picoline.language.filler import is_change
from picoline.language.folding import key
from picoline.language.measures import charted
from picoline.literature.research.following.question import Role, Sought
from picoline.search.builder.topic import Phrase, TopicBuilder
from picoline.search.builder.topic_words import plain

_TABLES = tables(__file__, "roles.toml")
WORDS = {name: frozenset(words.split()) for name, words in _TABLES["words"].items()}
TREATMENTS = ("drug", "operation", "test", "care", "habit")
_LINKS = {"for", "with", "on", "of", "to", "and", *WORDS["who"], *WORDS["versus"]}
_ROLE_OF_KIND: dict[str, Role] = {
    **dict.fromkeys(TREATMENTS, "treatment"),
    **dict.fromkeys(("stage", "sex", "setting", "people"), "people"),
    **dict.fromkeys(("outcome", "measure"), "outcome"),
    "disease": "condition",
    "comparator": "comparator",
    **dict.fromkeys(("detail", "site"), "detail"),
}
_KIND_OF_UNIT = {"condition": "disease", "agent": "drug", "group": "people", "sort": "detail"}
_SIBLINGS_DEPTH = 3


@dataclass
class Named:
    """A phrase of a message, understood."""

    sought: Sought
    phrase: Phrase
    kind: str

    @property
    def link(self) -> str:
        return self.sought.link

    def follows(self, words: str) -> bool:
        return not WORDS[words].isdisjoint(self.phrase.before)


class Kinds:
    """Facts about the names that a question stores."""

    def __init__(self, topics: TopicBuilder, vocabulary: Vocabulary) -> None:
        self._topics = topics
        self._vocabulary = vocabulary
        self._trees = cache(self._trees_of)

    def of(self, sought: Sought) -> str:
        name = sought.names[0]
        if known := plain(name):
            people = {"women": "sex", "men": "sex", "adults": "stage"}
            return people.get(known.name) or {"treatment": "test"}.get(known.role, known.role)
        concept = self._concept(name)
        kinds = (kind for kind, trees in _TABLES["kinds"].items() if concept and concept.is_under(*trees))
        kind = next(kinds, None) or _KIND_OF_UNIT.get(self._topics.unit(name).kind, "unknown")
        if kind in ("drug", "unknown") and name.lower().endswith(("tomy", "stomy", "plasty")):
            return "operation"
        if kind == "site" and sought.details:
            return "unknown"
        if kind != "disease" and sought.label.lower().split()[-1] in WORDS["results"]:
            return "outcome"
        return "measure" if kind in ("unknown", "test") and charted(name) else kind

    def is_event(self, sought: Sought) -> bool:
        concept = self._concept(sought.names[0])
        if not concept:
            return True  # The thesaurus's own conditions, such as an exacerbation.
        events = _TABLES["events"]
        is_named = not set(events["words"].split()).isdisjoint(sought.label.lower().split())
        # MeSH files chronic diseases among the pathological processes too.
        is_filed = concept.is_under(*self._trees("events")) and not concept.is_under(events["chronic"])
        return is_named or is_filed or concept.heading in events["just"]

    def is_lasting(self, sought: Sought) -> bool:
        return self.is_under(sought, *self._trees("topics"))

    def is_comorbidity(self, sought: Sought) -> bool:
        return self.is_under(sought, *self._trees("comorbidities"))

    def is_age(self, sought: Sought) -> bool:
        return "adults" in self.meanings(sought) or self.is_under(sought, "M01.060")

    def is_female(self, sought: Sought) -> bool:
        return self.of(sought) == "stage" and not self.is_age(sought)

    def is_under(self, sought: Sought, *trees: str) -> bool:
        concept = self._concept(sought.names[0])
        return bool(concept and concept.is_under(*trees))

    def share_a_system(self, one: Sought, other: Sought) -> bool:
        """Both are of the lungs, say, or both cancers. MeSH's signs and symptoms are no system."""
        concept = self._concept(one.names[0])
        return bool(concept and self.is_under(other, *{tree[:3] for tree in concept.trees} - {"C23"}))

    def meanings(self, sought: Sought) -> set[str]:
        """The same for "kids" and "children"."""
        found = set()
        for name in sought.names:
            known, concept = plain(name), self._concept(name)
            found |= {known.name if known else concept.id if concept else key(name), key(name)}
        return found

    def same(self, one: Sought, other: Sought) -> bool:
        return not self.meanings(one).isdisjoint(self.meanings(other))

    def akin(self, one: Sought, other: Sought) -> bool:
        """Close in MeSH, as Crohn's disease is to ulcerative colitis, or drugs with one use."""
        first, second = self._concept(one.names[0]), self._concept(other.names[0])
        if not (first and second):
            return False
        if first.is_under(*second.trees) or second.is_under(*first.trees):
            return True
        return not self._families(first).isdisjoint(self._families(second))

    def _families(self, concept: Concept) -> set[str]:
        parents = {tree.rpartition(".")[0] for tree in concept.trees if tree.count(".") >= _SIBLINGS_DEPTH}
        return parents | {each.id for each in self._vocabulary.actions(concept)}

    def _concept(self, name: str) -> Concept | None:
        return self._topics.concept(self._topics.unit(name))

    def _trees_of(self, table: str) -> list[str]:
        listed = _TABLES[table]
        named = (each for heading in listed["headings"] for each in self._vocabulary.lookup(heading)[:1])
        return [*listed.get("branches", ()), *(tree for each in named for tree in each.trees)]


def read_roles(phrases: list[Phrase], kinds: Kinds) -> list[Named]:
    """As each stands in the message, whatever came before it in the conversation."""
    found: list[Named] = []
    for phrase in phrases:
        sought = Sought(
            names=list(dict.fromkeys(unit.text for unit in phrase.heads)),
            role="other",
            details=[unit.text for unit in phrase.details],
            trailing=phrase.trailing,
            link=next((word for word in reversed(phrase.before) if word in _LINKS), ""),
        )
        kind = "detail" if phrase.heads[0].kind == "sort" else kinds.of(sought)
        if found and not phrase.before and _is_its_germ(found[-1].sought, sought, kinds):
            germ = found.pop()
            sought.details.insert(0, germ.sought.label)
            sought.link, phrase.before = germ.link, germ.phrase.before
        named = Named(sought, phrase, kind)
        sought.role = _role(named, found[-1] if found else None)
        if found and not phrase.before and found[-1].kind == "stage":
            if kind == "stage":
                continue  # "Preterm babies" are one group.
            if not found[-1].link and len(phrases) == 2 and _is_a_result(named, kinds):
                sought.details.insert(0, found.pop().sought.label)  # "Neonatal jaundice" names no new people.
        if found and not phrase.before and found[-1].kind == "disease" and kind in ("stage", "sex", "people"):
            found[-1].sought.role = "people"  # "Diabetic women"
        if len(found) == 1 and not found[0].link and _acts_on(found[0], named):
            found[0].sought.role = "treatment"
        found.append(named)
    return found


def is_feared(named: Named) -> bool:
    """A treatment that is more often the outcome of another."""
    return named.sought.label.lower().split()[-1] in WORDS["feared"]


def _is_its_germ(first: Sought, second: Sought, kinds: Kinds) -> bool:
    """ "MRSA abscess" is one disease."""
    return kinds.is_under(first, "B03", "B04", "B01.300") and kinds.is_under(second, "C01")


def _acts_on(first: Named, second: Named) -> bool:
    """Whatever its own kind: "does breastfeeding protect against asthma", "PSA for prostate cancer"."""
    is_a_test = first.kind == "measure" and second.link == "for"
    return is_a_test or any(map(is_change, second.phrase.before[:1]))


def _is_a_result(named: Named, kinds: Kinds) -> bool:
    return named.sought.role in ("outcome", "other") or (
        named.kind == "disease" and kinds.is_event(named.sought)
    )


def _role(named: Named, last: Named | None) -> Role:
    own = _ROLE_OF_KIND.get(named.kind, "other")
    before, next_word = named.phrase.before, "".join(named.phrase.after[:1])
    since_link = before[len(before) - before[::-1].index(named.link) :] if named.link else before
    if own in ("people", "comparator", "detail"):
        return own
    if own in ("treatment", "other") and named.follows("versus") and named.link not in ("for", "in", "on"):
        return "comparator"
    if {next_word, named.sought.names[0].split()[-1]} & WORDS["persons"] and own != "outcome":
        return "people"
    if named.link == "with" and _is_at_a_level(named, since_link, last):
        return "people"
    if (
        last
        and last.sought.role == "people"
        and last.link == "with"
        and before == ["and"]
        and own != "treatment"
    ):
        return "people"  # "With AF and falls"
    is_changed = any(map(is_change, since_link)) and not named.follows("treats")
    is_counted = named.follows("counted") and named.link not in ("with", "after", "in", "on")
    is_counted &= not (named.kind == "drug" and "duration" in before)  # How long it is given.
    is_counted |= before[-2:] == ["need", "for"] or ("need" in before and "often" in before)
    is_counted |= (
        own == "condition" and bool(last) and named.follows("harms") and named.link in ("to", "with")
    )
    is_affected = named.link == "on" and (named.follows("effect") or _is_affecting(last))
    # In "arthritis risk of thrombosis", the risk is not that of arthritis.
    is_its_count = next_word in WORDS["counted"] and named.phrase.after[1:2] != ["of"]
    if own == "outcome" or is_changed or is_affected or is_its_count:
        return "outcome"
    if is_counted and not {"low", "high"}.intersection(before):
        return "outcome"
    after_people = named.follows("persons") or bool(last and last.sought.role == "people")
    if named.link in WORDS["who"] or (named.link in ("with", "on") and after_people):
        return "people"
    if last and last.sought.role in ("people", "outcome") and named.link == "and" and last.kind == named.kind:
        return last.sought.role
    return own


def _is_at_a_level(named: Named, words: list[str], last: Named | None) -> bool:
    """MeSH files haemoglobin among the drugs. Not so "low dose aspirin", or "a diet with low sodium"."""
    if named.kind == "drug" and not (last and last.sought.role == "treatment"):
        return not WORDS["levels"].isdisjoint(words[-1:])
    return named.kind in ("measure", "outcome") and not WORDS["levels"].isdisjoint(words)


def _is_affecting(last: Named | None) -> bool:
    return bool(last and last.follows("effect"))


def as_a_question(said: list[Named], kinds: Kinds) -> list[Sought]:
    """A question has one condition. Its other diseases describe its people, or are its outcomes."""
    concepts: list[Sought] = []
    for named in said:
        sought = named.sought.model_copy()
        has = {each.role for each in concepts}
        if any(kinds.same(sought, each) for each in concepts):
            continue
        if sought.role == "condition" and "condition" in has:
            sought.role = "people" if named.link == "with" or named.follows("stems_from") else "outcome"
        elif sought.role == "condition" and named.link == "and" and "treatment" in has:
            sought.role = "outcome" if kinds.is_event(sought) else "condition"
        elif sought.role == "treatment" and "treatment" in has and named.follows("drops"):
            sought.role = "comparator"
        elif sought.role == "treatment" and "treatment" in has and named.link == "for":
            sought.role = "condition"
        concepts.append(sought)
    for each in concepts[:1]:
        if each.role == "other" and len(concepts) > 1 and all(e.role != "treatment" for e in concepts):
            each.role = "treatment"
    if not any(each.role == "condition" for each in concepts):
        harmed = any(
            named.follows("harms") or named.follows("prevents") or named.link == "and" for named in said
        )
        ill = [e for e in concepts if e.role == "people" and kinds.of(e) in ("disease", "operation")]
        changed = [e for e in concepts if e.role == "outcome" and kinds.of(e) == "disease" and not harmed]
        for each in [*ill, *(each for each in changed if not kinds.is_event(each))][:1]:
            each.role = "condition"
    return concepts
