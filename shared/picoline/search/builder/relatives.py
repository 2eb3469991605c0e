"""The wider names under which a study of a concept may be reported or indexed."""

from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language.thesaurus import Entry, class_of, family_of
from picoline.search.builder.field_terms import WORDS, Unit, read_units

_SMALL_PARENT = 12
"""Headings below it. A larger parent is a chapter of medicine, not another name for the topic."""
_FEW_SIBLINGS = 5
"""Up to this many, their names are searched too."""
_SHALLOWEST_PARENT = 3


def of_condition(unit: Unit, vocabulary: Vocabulary) -> list[Unit]:
    """The disease without its qualifiers, its site, and a close parent heading."""
    if unit.kind == "anatomy":
        return _sites([unit.text])
    if unit.kind != "condition":
        return []
    concept = concept_of(unit, vocabulary)
    words = unit.text.split()
    heading = concept.heading.replace(",", "").split() if concept else []
    return (
        _bare_diseases(words, vocabulary) + (_sites(words) or _sites(heading)) + _parents(concept, vocabulary)
    )


def of_intervention(unit: Unit, vocabulary: Vocabulary) -> list[Unit]:
    """A drug's class, or a procedure's close parent heading."""
    if unit.kind not in ("agent", "word") or (unit.entry and unit.entry.is_drug_class):
        return []
    if drug_class := class_of(unit.text):
        names = drug_class.searched_names
        plurals = [f"{name}s" for name in names if name.isupper() and name.isalpha()]
        return [_only_words(drug_class.names[0], names + plurals)]
    concept = concept_of(unit, vocabulary)
    if concept and concept.is_descriptor and concept.is_under("D"):
        return []  # Its parent is a chemical family, which says nothing of its use.
    return _parents(concept, vocabulary)


def concept_of(unit: Unit, vocabulary: Vocabulary) -> Concept | None:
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
