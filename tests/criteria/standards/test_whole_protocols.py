"""Every export passes its standard's own models, and holds every criterion on the side it came from."""

import json
import re
from xml.etree import ElementTree

import pytest
from fhir.resources.evidencevariable import EvidenceVariable
from usdm_model.wrapper import Wrapper

import picoline
from picoline.adapters.pdf.sample_protocol import sample_protocol
from picoline.criteria.standards import to_standard
from tests.doubles.batches import small_batch
from tests.reference import DATA, needs_reference


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects(inner)


def families(batch):
    """Each top-level criterion followed by all under it."""
    found, family_of = [], {}
    for criterion in batch.criteria:
        if not criterion.parent_id:
            found.append([])
        family_of[criterion.id] = family_of[criterion.parent_id] if criterion.parent_id else found[-1]
        family_of[criterion.id].append(criterion)
    return found


def check_fhir(batch):
    document = to_standard(batch, "fhir")
    EvidenceVariable.model_validate_json(document)
    listed = [c for c in json.loads(document).get("characteristic", []) if "linkId" in c]
    for characteristic, family in zip(listed, families(batch), strict=True):
        assert characteristic["exclude"] is (family[0].criteria_type == "exclusion")
        parts = [part for part in objects(characteristic) if "description" in part]
        wording = re.sub(r"\\(.)", r"\1", " ".join(part["description"] for part in parts))
        assert [c.text for c in family if " ".join(c.text.split()) not in wording] == []
        # The standard's rule evv-1, which its Python model does not enforce.
        assert all(sum(name.startswith("definition") for name in part) <= 1 for part in parts)


def check_usdm(batch):
    document = json.loads(to_standard(batch, "usdm"))
    study = Wrapper(**document).study
    # The model ignores unknown fields, so a misspelt one shows only by not coming back.
    assert study.model_dump(mode="json", exclude_unset=True) == document["study"]
    ids = [one["id"] for one in objects(document) if "id" in one]
    assert len(set(ids)) == len(ids)
    [version] = study.versions
    texts = {item.id: item.text for item in version.eligibilityCriterionItems}
    for criterion, family in zip(version.studyDesigns[0].eligibilityCriteria, families(batch), strict=True):
        assert (
            criterion.category.code == {"inclusion": "C25532", "exclusion": "C25370"}[family[0].criteria_type]
        )
        pieces = ElementTree.fromstring(f"<div>{texts[criterion.criterionItemId]}</div>").itertext()
        assert all(piece.endswith(c.text) for piece, c in zip(pieces, family, strict=True))


@pytest.mark.parametrize("check", [check_fhir, check_usdm])
def test_the_sample_protocol(check):
    check(picoline.extract_criteria(sample_protocol()))


@pytest.mark.parametrize("check", [check_fhir, check_usdm])
def test_a_batch_with_nothing_left(check):
    check(small_batch(criteria=[], title="", nct=None))


@needs_reference
def test_every_registry_record():
    records = sorted((DATA / "registry").glob("NCT*.json"))
    assert records
    for record in records:
        batch = picoline.extract_criteria(record)
        check_fhir(batch)
        check_usdm(batch)
