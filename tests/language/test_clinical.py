import pytest

from picoline.language.clinical import Clinical, Sign
from picoline.language.clinical_thesaurus import thesaurus
from picoline.language.measures.catalogue import measure_of
from picoline.wiring import App


@pytest.fixture
def clinical() -> Clinical:
    return Clinical(App().concepts)


def test_every_heading_and_name_in_the_data_means_its_entry(clinical):
    for entry in thesaurus().entries.values():
        term = clinical.named(entry.name)
        assert (term.name, term.concept is None) == (entry.name, entry.is_ours)
        assert [name for name in entry.names if clinical.named(name) != term] == []
        assert clinical.get(term.id) == term


def test_every_relation_in_the_data_holds(clinical):
    for entry in thesaurus().entries.values():
        term = clinical.named(entry.name)
        for name in entry.members:
            assert clinical.implies(clinical.named(name), term), (name, entry.name)
        for name in entry.marked(">"):
            assert clinical.implies(term, clinical.named(name)), (entry.name, name)
        for name in entry.marked("-"):
            assert clinical.named(name).name == name
            assert not clinical.implies(clinical.named(name), term), (name, entry.name)


def test_every_list_names_terms_and_measures_that_exist(clinical):
    lists = thesaurus().lists
    for name in (*lists["events"], *lists["lasting"], *lists["ongoing"], *lists["signs"]):
        assert clinical.named(name).name == name
    for row in (row for rows in lists["signs"].values() for row in rows):
        measure = measure_of(row["measure"])
        assert (measure.name, measure.unit) == (row["measure"], row.get("unit"))


def test_only_a_condition_itself_is_defined_by_its_values(clinical):
    assert clinical.signs(clinical.named("obese")) == [Sign("BMI", 30, None, "kg/m^2", defines=True)]
    assert [
        sign.defines for sign in clinical.signs(clinical.named("ITP")) if sign.measure == "Platelets"
    ] == [False]
