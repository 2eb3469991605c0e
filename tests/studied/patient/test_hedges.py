import pytest

from tests.studied.patient.test_patient_check import check, status


@pytest.mark.parametrize(
    "typed",
    [
        *("asthma (ruled out)", "asthma (no)", "asthma: negative", "asthma=0", "asthma (outgrown)"),
        *("asthma, suspected", "query asthma", "asthma (not confirmed)", "asthma screening"),
        *("asthma (mother)", "asthma in father", "wife on dialysis", "declined dialysis", "ex-dialysis"),
        *("neguje CKD", "CKD (neguje)", "v.s. CKD", "CKD v RA", "CKD stage 4 (suspected)"),
    ],
)
def test_a_name_beside_a_doubt_a_denial_or_another_person_rules_nobody_out(typed):
    result = check("- Asthma", "- Dialysis", "- CKD", "- eGFR < 30", conditions=[typed])
    assert {row.status for row in result.trials[0].criteria} == {"unknown"}
    assert result.unused_facts[0].startswith(typed)


def test_a_drug_that_is_yet_to_start_is_not_taken():
    assert status("Use of anticoagulants", drugs=["to start apixaban"]) == "unknown"


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("FHx breast cancer", "Family history of breast cancer"),
        ("suspected pregnancy", "Suspected pregnancy"),
        ("nursing mother", "Breastfeeding"),
        ("brittle asthma (mild)", "Asthma"),
        ("polymicrobial bacteremia", "Bacteremia"),
        ("Gleason 6 prostate cancer", "Prostate cancer"),
        ("ckd stage v on HD", "Dialysis"),
        ("breast cancer, HER2 negative", "Breast cancer"),
    ],
)
def test_other_words_leave_it_standing(typed, text):
    assert status(text, conditions=[typed]) == "met"


@pytest.mark.parametrize("name", ["eGFR?", "target eGFR", "mother's eGFR"])
def test_a_value_that_may_not_be_the_patients_settles_nothing(name):
    result = check("- eGFR < 30", labs=[f"{name}=20"])
    assert (result.trials[0].outcome, len(result.unused_facts)) == ("unknown", 1)


def test_words_left_out_of_a_measures_name_are_pointed_out():
    result = check("- eGFR < 30", labs=["previous eGFR=20", "serum creatinine=1 mg/dL"])
    assert result.warnings == ["“previous eGFR” was read as “eGFR”."]
