from xml.etree import ElementTree

from usdm_model.wrapper import Wrapper

import picoline
from picoline.criteria.records import RegistryLimits
from picoline.criteria.standards import to_usdm
from tests.doubles.batches import small_batch


def version_of(batch):
    return Wrapper(**to_usdm(batch)).study.versions[0]


def test_criteria_are_coded_chained_and_given_to_the_population():
    version = version_of(small_batch(registry_limits=RegistryLimits(sex="MALE")))
    [design] = version.studyDesigns
    first, second = design.eligibilityCriteria
    assert [(c.identifier, c.category.code) for c in (first, second)] == [("1", "C25532"), ("2", "C25370")]
    assert (first.previousId, first.nextId, second.previousId, second.nextId) == (
        None,
        second.id,
        first.id,
        None,
    )
    assert design.population.criterionIds == [first.id, second.id]
    assert [code.decode for code in design.population.plannedSex] == ["Male"]
    assert [identifier.text for identifier in version.studyIdentifiers] == ["NCT00000001"]


def test_sub_items_are_a_list_inside_their_criterion():
    item = version_of(small_batch()).eligibilityCriterionItems[0]
    assert item.text == (
        "<p>Active gout, with one of:</p>"
        "<ul><li>(a) Urate ≥ 6.8 mg/dL within 2 weeks of screening</li><li>Tophi</li></ul>"
    )
    assert [note.text for note in item.notes] == ["Sub-items of Inclusion 1: any of"]


def test_text_stays_text_in_xhtml():
    batch = small_batch()
    batch.criteria[-1].text = 'ALT <ULN & <usdm:ref id="x"/> 1\x005'
    paragraph = ElementTree.fromstring(version_of(batch).eligibilityCriterionItems[-1].text)
    assert paragraph.text == 'ALT <ULN & <usdm:ref id="x"/> 1\ufffd5'


def test_identifiers_differ_when_the_numbering_restarts():
    batch = small_batch()
    batch.criteria.append(batch.criteria[-1].model_copy(update={"id": "again"}))
    version = version_of(batch)
    assert [c.identifier for c in version.studyDesigns[0].eligibilityCriteria] == ["IN01", "EX01", "EX02"]
    assert any("one cohort only" in note.text for note in version.notes)


def test_the_logic_is_in_the_items_extension_attributes():
    def plain(attribute):
        coded = attribute.valueCode and attribute.valueCode.code
        measured = (q := attribute.valueQuantity) and (q.value, q.unit.standardCode.code)
        inner = [
            plain(each) for each in attribute.extensionAttributes if not each.url.endswith(("words", "note"))
        ]
        value = inner or coded or measured or attribute.valueString or attribute.valueBoolean
        return attribute.url.removeprefix("urn:picoline:criteria:"), value

    batch = picoline.extract_criteria(
        b"Inclusion criteria:\n1. eGFR > 30 mL/min; no gout within 2 weeks; zebrapox"
    )
    [logic] = version_of(batch).eligibilityCriterionItems[0].extensionAttributes
    assert plain(logic)[1] == [
        ("combination", "all-of"),
        ("part", [("measure", "eGFR"), ("comparator", ">"), ("value", (30, "mL/min"))]),
        ("part", [("negated", True), ("concept", "D006073"), ("when", "within"), ("period", (14, "d"))]),
        ("part", [("computable", False)]),
    ]
