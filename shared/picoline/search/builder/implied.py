"""What one concept of a question already says of another, so that a search need not demand both."""

from dataclasses import replace

from picoline.core.ports.vocabulary import Vocabulary
from picoline.language.folding import key
from picoline.language.thesaurus import family_of
from picoline.search.builder.facets import Part
from picoline.search.builder.field_terms import Unit
from picoline.search.builder.sorts import Sort, concept_of, sort_of
from picoline.search.builder.spelling import american

_IMAGING = "E01.370.350"


def belongs(outcome: Unit, disease: Unit, vocabulary: Vocabulary) -> bool:
    """Pain in arthritis, or weight loss in obesity, is how the disease itself is measured."""
    if sort_of(disease, vocabulary) is not Sort.CONDITION:
        return False
    one, other = (concept_of(unit, vocabulary) for unit in (outcome, disease))
    is_akin = one and other and (one.is_under(*other.trees) or other.is_under(*one.trees))
    offered = disease.entry.offered if disease.entry else ()
    return bool(is_akin) or key(outcome.text) in map(key, ("pain", *offered))


def is_another_disease(unit: Unit, targets: list[Unit], vocabulary: Vocabulary) -> bool:
    """HIV says in whom tuberculosis is sought. A symptom, or the disease suspected, adds nothing."""
    concept = concept_of(unit, vocabulary)
    is_disease = concept and concept.is_under("C", "F03") and not concept.is_under("C23.888")
    sought = [each for target in targets if (each := concept_of(target, vocabulary))]
    says_more = concept and any(concept.is_under(*(f"{tree}." for tree in each.trees)) for each in sought)
    is_its_own = any(belongs(target, unit, vocabulary) or _is_a_member(target, unit) for target in targets)
    return bool(is_disease and (says_more or not is_its_own))


def without_sites(test: Part, vocabulary: Vocabulary) -> Part:
    """The disease says what is imaged: a paper on scintigraphy of a fracture need not say "bone"."""
    facet = []
    for each in test.facet:
        rest = [unit for unit in each if not _is_a_site(unit, vocabulary)]
        is_imaging = rest and (last := concept_of(rest[-1], vocabulary)) and last.is_under(_IMAGING)
        facet.append(rest if is_imaging else each)
    return replace(test, facet=facet)


def _is_a_member(target: Unit, disease: Unit) -> bool:
    members = disease.entry.further if disease.entry else ()
    return any(f" {key(american(target.text))} " in f" {key(american(name))} " for name in members)


def _is_a_site(unit: Unit, vocabulary: Vocabulary) -> bool:
    if unit.is_known or " " in unit.text:
        return sort_of(unit, vocabulary) is Sort.SITE
    # An everyday word such as "head" has lost its heading by now.
    is_anatomy = any(concept.is_under("A") for concept in vocabulary.lookup(unit.text))
    return is_anatomy or bool((family := family_of(unit.text)) and family.is_site)
