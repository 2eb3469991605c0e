import json
import re

import pytest

from picoline.core.errors import InputError, NoCriteriaError
from picoline.criteria.intake.registry import read_record
from tests.reference import DATA, needs_reference


def study(criteria="Inclusion Criteria:\n\n* Age \\>= 18", documents=()):
    return {
        "protocolSection": {
            "identificationModule": {
                "nctId": "NCT00000001",
                "briefTitle": "Gout",
                "officialTitle": "A Gout Trial",
            },
            "descriptionModule": {"briefSummary": "Lowers urate\n\nto \\< 6 mg/dL."},
            "eligibilityModule": {"eligibilityCriteria": criteria, "sex": "ALL", "minimumAge": "18 Years"},
        },
        "documentSection": {"largeDocumentModule": {"largeDocs": list(documents)}},
    }


@pytest.mark.parametrize("record", [study(), {"studies": [study()]}, [study()]])
def test_a_record_gives_its_own_words(record):
    entry = read_record(record)
    assert (entry.nct, entry.title, entry.summary) == (
        "NCT00000001",
        "A Gout Trial",
        "Lowers urate to < 6 mg/dL.",
    )
    assert (entry.minimum_age, entry.maximum_age, entry.sex, entry.protocol_file) == (
        "18 Years",
        None,
        "ALL",
        None,
    )
    assert [line.text for line in entry.document.read(1).lines] == ["Inclusion Criteria:", "* Age >= 18"]


def test_the_newest_protocol_is_chosen():
    documents = [
        {"filename": "Prot_000.pdf", "hasProtocol": True, "date": "2021-03-01"},
        {"filename": "Prot_001.pdf", "hasProtocol": True, "date": "2019-01-01"},
        {"filename": "SAP_002.pdf", "hasProtocol": False, "date": "2023-01-01"},
    ]
    assert read_record(study(documents=documents)).protocol_file == "Prot_000.pdf"


@pytest.mark.parametrize("criteria", [None, " \n", "<p></p>"])
def test_missing_criteria_matter_only_when_they_are_asked_for(criteria):
    entry = read_record(study(criteria))
    with pytest.raises(NoCriteriaError, match="NCT00000001"):
        entry.document.read(1)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("text", "not a ClinicalTrials.gov"),
        ({"name": "x"}, "not a ClinicalTrials.gov"),
        ({"studies": []}, "0 studies"),
        ({"studies": [study(), study()]}, "2 studies"),
        ({"protocolSection": {}}, "no valid NCT"),
        ({"protocolSection": []}, "damaged"),
        (study(["Adults"]), "eligibilityCriteria should be text"),
    ],
)
def test_other_json_is_refused_with_its_cause(record, cause):
    with pytest.raises(InputError, match=cause):
        read_record(record)


@needs_reference
def test_real_records_lose_their_markup_and_keep_every_comparator():
    paths = sorted((DATA / "registry").glob("NCT*.json"))
    assert paths
    for path in paths:
        entry = read_record(json.loads(path.read_bytes()))
        text = entry.document.text
        assert entry.nct == path.stem
        assert not re.search(r"\\[<>\[\]^]|&#?\w+;|</?(?:li|ul|p)>|\ufffd", text + entry.summary), path.name
        source = (
            re.sub(r"</?(?:li|ul|p)>|<!-- -->", "", entry.eligibility)
            .replace("&lt;", "<")
            .replace("&gt;", ">")
        )
        assert re.findall(r"[<>≤≥]|\d+", text) == re.findall(r"[<>≤≥]|\d+", re.sub(r"&#\w+;", " ", source))
