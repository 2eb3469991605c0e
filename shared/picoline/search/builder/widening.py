"""Makes a search more sensitive than its fields. Each rule gives a warning, so that it can be undone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from picoline.core.messages import _
from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language.cues import Cues
from picoline.language.folding import key
from picoline.language.thesaurus import Entry, class_of, entries, family_of, wider_entry
from picoline.search.builder.facets import Facet, Reading, conditions, read_field
from picoline.search.builder.field_terms import WORDS, Unit, is_substance, read_units

CUES = Cues(__file__)
_MOST_ADDED = 5
_ROOM = 30
"""Widening stops here, so that a long search does not grow longer."""

_SMALL_PARENT = 12
"""Headings below it. A larger parent is a chapter of medicine, not another name for the topic."""
_FEW_SIBLINGS = 5
"""Up to this many, their names are searched too."""
_SHALLOWEST_PARENT = 3


@dataclass
class Widening:
    """Only ever adds alternatives or drops a demand, so no paper is lost by it."""

    people: Reading
    intervention: Reading
    texts: dict[str, str]
    """Each field's text, by its role."""
    vocabulary: Vocabulary
    _warnings: list[str] = field(default_factory=list)

    def apply(self) -> list[str]:
        """A line that stands alone is left as it is: nothing else would hold the search to its topic."""
        if not self.people.facets or not self.intervention.facets:
            return []
        outcome = self.texts.get("outcome", "")
        measured = read_field(outcome, self.vocabulary, about_people=True)
        target = conditions(measured)
        is_chemical = any(is_substance(unit, self.vocabulary) for unit in _units(self.intervention.facets[0]))
        is_test = bool(
            CUES("only_of_a_test").search(outcome)
            or (target and CUES("detecting").search(outcome))
            or (target and CUES("a_test").search(self.texts.get("intervention", "")))
        )
        if is_test:
            unnamed = (each for facet in measured.facets for each in facet if each[-1].kind == "word")
            self._add_target(target or list(unnamed))
        elif target and (not conditions(self.people) or CUES("preventing").search(outcome)):
            self._allow(self.people, target, _("studies may be described by the condition in the outcome"))
        elif self._is_only_an_age_group() and is_chemical:
            self.people.left_out += [unit.text for facet in self.people.facets for unit in _units(facet)]
            self.people.facets = []
            return []
        self._add_relatives(
            self.people, _wider_conditions, _("authors may name only the wider disease or its site")
        )
        self._add_relatives(
            self.intervention, _wider_interventions, _("authors may name only the wider class")
        )
        if not is_test and self._names_a_class_without_members():
            is_chemical = False  # Words for any harm, with words for any drug, would match every trial.
            why = _("the drugs of this class are not known here. Add their names in its place")
            self._allow(self.intervention, _named("drug trials"), why)
        self._add_comparators()
        if is_test:
            wording = "diagnostic markers" if is_chemical else "test accuracy"
            self._allow(
                self.intervention, _named(wording), _("abstracts often omit some of the tests compared")
            )
        elif is_chemical and CUES("harms").search(outcome):
            self._allow(self.people, _named("drug harms"), _("a drug's harms count in any population"))
        if "pharmacokinetic" in outcome.lower():
            self._allow(
                self.people, _named("healthy volunteers"), _("pharmacokinetics is often studied in them")
            )
        return self._warnings

    def _add_target(self, target: Facet) -> None:
        """A study of a test names what it detects, or the wider syndrome, more surely than who was tested."""
        if len(self.people.facets) > 1:
            self.people.facets = [[each for facet in self.people.facets for each in facet]]
            self._warnings.append(
                _("Any one part of the population is enough, since this is a study of a test.")
            )
        wider = (entry for unit in _units(target) if (entry := wider_entry(unit.text)))
        syndromes = [[Unit(entry.names[0], "condition", entry=entry)] for entry in wider]
        self._allow(self.people, target + syndromes, _("studies of a test name what it detects"))

    def _add_relatives(
        self, reading: Reading, find: Callable[[Unit, Vocabulary], list[Unit]], why: str
    ) -> None:
        for facet in reading.facets:
            # Half of a pair, such as "cancer" beside a site, must not bring in its own relatives.
            units = (u for each in facet for u in each if len(each) == 1 or u.kind == "anatomy")
            self._extend(facet, [[each] for unit in units for each in find(unit, self.vocabulary)], why)

    def _add_comparators(self) -> None:
        reading = read_field(self.texts.get("comparison", ""), self.vocabulary, about_people=False)
        named = (each for facet in reading.facets for each in facet)
        active = [each for each in named if all(unit.kind == "agent" for unit in each)]
        self._allow(self.intervention, active, _("a study may be described by its active comparator"))

    def _names_a_class_without_members(self) -> bool:
        """Trials name the drug and seldom its class, so the class's name alone would lose most of them."""
        units = list(_units(self.intervention.facets[0]))
        if any(unit.entry and unit.entry.is_drug_class for unit in units):
            return False
        concepts = [concept for unit in units if (concept := _concept_of(unit, self.vocabulary))]
        drugs = [concept for concept in concepts if concept.is_under("D")]
        is_action = [all(tree.startswith("D27.505") for tree in drug.trees) for drug in drugs]
        if drugs and not all(is_action):
            return False
        return bool(drugs or CUES("a_class").search(self.texts.get("intervention", "")))

    def _is_only_an_age_group(self) -> bool:
        units = [unit for facet in self.people.facets for unit in _units(facet)]
        found = (_concept_of(unit, self.vocabulary) for unit in units)
        return all(concept and concept.is_under("M01.060") for concept in found)

    def _allow(self, reading: Reading, alternatives: Facet, why: str) -> None:
        for facet in reading.facets:
            self._extend(facet, alternatives, why)

    def _extend(self, facet: Facet, alternatives: Facet, why: str) -> None:
        added: list[str] = []
        for each in alternatives:
            size = sum(len(list(_units(f))) for f in self.people.facets + self.intervention.facets)
            if (
                size < _ROOM
                and len(added) < _MOST_ADDED
                and not any(_is_same(each, other) for other in facet)
            ):
                facet.append(each)
                added.append(f"“{' '.join(unit.text for unit in each)}”")
        if (
            added
            and (warning := _("Also searched: {added}, since {reason}.", added=", ".join(added), reason=why))
            not in self._warnings
        ):
            self._warnings.append(warning)


def name_the_prevented(people: Reading, outcome: str, vocabulary: Vocabulary) -> list[str]:
    """In "vaccines for preventing typhoid" the people are well, and the outcome is what papers are about."""
    if people.facets or not (prevented := conditions(read_field(outcome, vocabulary, about_people=True))):
        return []
    people.facets = [prevented]
    return [_("The question names no particular population, so the condition in its outcome is searched.")]


def _units(facet: Facet) -> Iterator[Unit]:
    return (unit for each in facet for unit in each)


def _is_same(one: list[Unit], other: list[Unit]) -> bool:
    return len(one) == len(other) and all(
        key(a.text) == key(b.text) or (a.is_known and (a.entry or a.concept) == (b.entry or b.concept))
        for a, b in zip(one, other, strict=True)
    )


def _named(name: str) -> Facet:
    return [[Unit(name, "group", entry=entries()[key(name)])]]


def _wider_conditions(unit: Unit, vocabulary: Vocabulary) -> list[Unit]:
    """The disease without its qualifiers, its site, and a close parent heading."""
    if unit.kind == "anatomy":
        return _sites([unit.text])
    if unit.kind != "condition":
        return []
    concept = _concept_of(unit, vocabulary)
    words = unit.text.split()
    heading = concept.heading.replace(",", "").split() if concept else []
    return (
        _bare_diseases(words, vocabulary) + (_sites(words) or _sites(heading)) + _parents(concept, vocabulary)
    )


def _wider_interventions(unit: Unit, vocabulary: Vocabulary) -> list[Unit]:
    """A drug's class, or a procedure's close parent heading."""
    if unit.kind not in ("agent", "word") or (unit.entry and unit.entry.is_drug_class):
        return []
    if drug_class := class_of(unit.text):
        names = drug_class.searched_names
        plurals = [f"{name}s" for name in names if name.isupper() and name.isalpha()]
        return [_only_words(drug_class.names[0], names + plurals)]
    concept = _concept_of(unit, vocabulary)
    if concept and concept.is_descriptor and concept.is_under("D"):
        return []  # Its parent is a chemical family, which says nothing of its use.
    return _parents(concept, vocabulary)


def _concept_of(unit: Unit, vocabulary: Vocabulary) -> Concept | None:
    headings = unit.entry.headings[:1] if unit.entry else ()
    return unit.concept or next((found for name in headings for found in vocabulary.lookup(name)), None)


def _bare_diseases(words: list[str], vocabulary: Vocabulary) -> list[Unit]:
    """Leishmaniasis for visceral leishmaniasis, but not cancer for breast cancer."""
    if len(words) == 1:
        return []
    rare = (word for word in words if not (family := family_of(word)) or family.is_site)
    return [unit for word in rare for unit in read_units(word, vocabulary) if unit.kind == "condition"][-1:]


def _sites(words: list[str]) -> list[Unit]:
    sites = (family for word in words if (family := family_of(word)) and family.kind == "small_sites")
    return [_only_words(site.name, list(site.forms)) for site in sites][:1]


def _parents(concept: Concept | None, vocabulary: Vocabulary) -> list[Unit]:
    close = [
        (size, parent.heading, parent)
        for parent in (vocabulary.broader(concept) if concept else ())
        if all(tree.count(".") + 1 >= _SHALLOWEST_PARENT for tree in parent.trees)
        and not any(word in parent.heading for word in WORDS["chapters"])
        and (" " in parent.heading or not family_of(parent.heading))
        and (size := len(vocabulary.narrower(parent))) <= _SMALL_PARENT
    ]
    if not close:
        return []
    size, heading, parent = min(close, key=lambda each: each[:2])
    name = " ".join(reversed(heading.split(", "))).lower()
    if size <= _FEW_SIBLINGS:
        return [Unit(name, "group", parent)]
    return [Unit(name, "group", entry=Entry((name,), (heading,), (), is_drug_class=False))]


def _only_words(label: str, words: list[str]) -> Unit:
    return Unit(label, "group", entry=Entry((f"~{label}",), (), tuple(words), is_drug_class=False))
