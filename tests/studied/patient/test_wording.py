import pytest

from tests.studied.patient.test_patient_check import check, status


@pytest.mark.parametrize(
    "typed",
    [
        *("asthma (ruled out)", "asthma (no)", "asthma: negative", "asthma=0", "asthma (outgrown)"),
        *("asthma, suspected", "query asthma", "asthma (not confirmed)", "asthma screening"),
        *("asthma (mother)", "asthma in father", "wife on dialysis", "declined dialysis", "ex-dialysis"),
        *("neguje CKD", "CKD (neguje)", "v.s. CKD", "CKD v RA", "CKD stage 4 (suspected)"),
        *("thinks she has asthma", "twin with asthma", "asthma (maternal)", "asthma TBC", "asthma ✗"),
        *("asthma -", "asthma at age 5", "asthma, previous", "asthma (biopsy negative)", "nearing dialysis"),
        *("for dialysis", "was on dialysis", "needs dialysis", "dialysis in 3 months", "dialysis (planned)"),
        *("possible CKD 4", "eGFR < 30 (donor)", "asthma (vaccine)", "asthma (to be confirmed)"),
    ],
)
def test_a_name_beside_a_doubt_a_denial_or_another_person_rules_nobody_out(typed):
    result = check("- Asthma", "- Dialysis", "- CKD", "- eGFR < 30", conditions=[typed])
    assert {row.status for row in result.trials[0].criteria} == {"unknown"}
    assert result.unused_facts[0].startswith(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *("to start warfarin", "warfarin (paused)", "finished warfarin", "warfarin (bleeding)"),
        *("warfarin 0 mg", "warfarin in 2 weeks", "warfarin -> aspirin", "warfarin or aspirin"),
    ],
)
def test_a_drug_that_may_not_be_taken_now_is_not(typed):
    assert status("Current use of anticoagulants", drugs=[typed]) == "unknown"


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("FHx breast cancer", "Family history of breast cancer"),
        ("suspected pregnancy", "Suspected pregnancy"),
        ("AF (paroxysmal)", "Atrial fibrillation"),
        ("DVT (left calf) 3 weeks ago", "Deep vein thrombosis within 6 months"),
        ("steroid-induced diabetes", "Diabetes"),
        ("CKD, not on dialysis", "CKD"),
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


@pytest.mark.parametrize(
    "typed", ["warfarin 5 mg daily (for AF)", "still on warfarin", "warfarin (Coumadin), long term"]
)
def test_a_dose_a_purpose_or_another_name_leaves_a_drug_taken(typed):
    assert status("Use of anticoagulants", drugs=[typed]) == "met"


def test_an_absence_with_a_word_that_is_not_understood_is_none():
    assert status("Asthma", without=["asthma (allegedly)"]) == "unknown"


def test_a_name_that_no_vocabulary_has_is_held_to_the_same_rule():
    assert status("Quillwort", conditions=["quillwort"]) == "met"
    assert status("Quillwort", conditions=["no quillwort"]) == "not_met"
    assert status("Quillwort", conditions=["quillwort (disproved)"]) == "unknown"


def test_the_reason_names_the_word_and_what_to_do():
    assert check("- Asthma", conditions=["mild asthma (disputed)"]).unused_facts == [
        "mild asthma (disputed): “disputed” was not understood; if it is true of the patient now, retype it "
        "without that."
    ]


@pytest.mark.parametrize(
    "name", ["eGFR?", "target eGFR", "mother's eGFR", "previous eGFR", "eGFR (2019)", "ללא eGFR", "bez eGFR"]
)
def test_a_value_that_may_not_be_the_patients_today_settles_nothing(name):
    result = check("- eGFR < 30", labs=[f"{name}=20"])
    assert (result.trials[0].outcome, len(result.unused_facts)) == ("unknown", 1)


def test_an_earlier_value_does_not_clash_with_todays():
    assert status("eGFR < 30", labs=["previous eGFR=20", "eGFR=50"]) == "not_met"


@pytest.mark.parametrize("name", ["latest eGFR", "eGFR (CKD-EPI 2021)", "eGFR by MDRD", "aktuální eGFR"])
def test_a_method_or_a_word_for_today_leaves_a_value_standing(name):
    assert status("eGFR < 30", labs=[f"{name}=20"]) == "met"


@pytest.mark.parametrize(
    "name", ["kreatinin v séru", "creatinine_value", "hladina kreatininu", "קריאטינין בדם"]
)
def test_so_does_a_name_in_another_language_or_spelling(name):
    assert status("Creatinine > 2 mg/dL", labs=[f"{name}=3 mg/dL"]) == "met"
