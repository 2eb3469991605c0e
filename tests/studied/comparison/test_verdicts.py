import pytest

from picoline.criteria.records import RegistryLimits
from picoline.studied.comparison.table import compare
from picoline.studied.records import EligibleRange
from picoline.studied.reports import labels
from tests.doubles.trials import trial


@pytest.fixture
def cell(clinical):
    def one(topic, *lines, registry=None):
        rows = compare([trial(*lines, registry=registry)], [topic], clinical).rows
        (found,) = next(row.cells for row in rows if row.topic == topic)
        if found.criterion_id:
            assert found.quote in lines[int(found.criterion_id)]
            assert found.page == int(found.criterion_id) + 1
        return found

    return one


CASES = {
    "excluded": [
        ("stroke", "+ No history of seizure, stroke or head injury"),
        ("stroke", "- Must not have had a stroke"),
        ("stroke", "+ People with a stroke are not eligible"),
        ("stroke", "+ Free of stroke"),
        ("stroke", "+ None of the following:", "> Stroke"),
        ("stroke", "- Vascular events, including but not restricted to:|any", "> Stroke"),
        ("stroke", "- Vascular disease (e.g., stroke)"),
        ("stroke", "- Tremor, any ulcer other than a mouth ulcer, or stroke"),
        ("stroke", "- Inability to walk, not speaking English, stroke"),
        ("stroke", "- Stroke, but people with migraine are eligible"),
        ("stroke", "- Stroke; people with migraine are eligible"),
        ("stroke", "- Stroke or any state that would not let a person be included"),
        ("stroke", "+ Stroke has been ruled out"),
        ("pregnancy", "- Women without a negative pregnancy test"),
        ("melanoma", "+ Any solid tumour except melanoma"),
        ("HIV", "+ HIV-negative"),
        ("HIV", "+ Negative tests for syphilis and HIV"),
        ("smoking", "+ Non-smoker"),
        ("type 2 diabetes", "- Diabetes mellitus"),
        ("pregnancy", "+ A negative urine pregnancy test"),
        ("pregnancy", "+ If able to bear children, the pregnancy test must be negative"),
        ("pregnancy", "+ Non-pregnant, non-lactating women"),
        ("pregnancy", "- Positive pregnancy test"),
        ("cirrhosis", "+ Liver fibrosis on biopsy", "- Known cirrhosis"),
        ("children", "+ Age 18 years or older"),
    ],
    "required": [
        ("asthma", "+ Asthma diagnosed by a doctor"),
        ("asthma", "- Patients without asthma"),
        ("asthma", "+ No smoking, and must have asthma"),
        ("heart failure", "+ Chronic heart failure", "- Acute decompensated heart failure"),
        ("cancer", "+ Non-small cell lung cancer", "- Another malignancy within 3 years"),
        ("cancer", "+ One of these:|any", "> Lymphoma", "> Myeloma"),
        ("pregnancy", "+ Pregnant with one fetus"),
        ("colon cancer", "+ Adenocarcinoma of the colon", "+ No prior treatment for colon cancer"),
        ("non-alcoholic steatohepatitis", "+ Biopsy shows NASH"),
        ("stroke", "+ People with stroke who are not eligible for thrombolysis"),
        ("women", "+ Women aged 40 to 60 years"),
    ],
    "allowed": [
        ("asthma", "- Lung disease other than asthma"),
        ("asthma", "- Lung disease. Note: people with asthma are eligible."),
        ("asthma", "- Lung disease (asthma is permitted)"),
        ("asthma", "- Asthma is not an exclusion"),
        ("asthma", "+ Rhinitis with or without asthma"),
        ("asthma", "+ At least one of:|any", "> Asthma", "> Eczema"),
        ("asthma", "+ Eczema or asthma"),
        ("liver metastases", "+ ALT ≤ 3 × ULN, or ≤ 5 × ULN for patients with liver metastases"),
        ("sex", "+ Men or women"),
    ],
    "not_stated": [
        ("dialysis", "+ Adults with gout"),
        ("sex", "+ Women of childbearing potential must use contraception"),
        ("pregnancy", "+ Agrees to use contraception to avoid pregnancy"),
        ("pregnancy", "- Women capable of becoming pregnant who use no contraception"),
        ("stroke", "+ Family history of stroke"),
        ("pregnancy", "+ Pregnancy test within 7 days"),
        ("HIV", "+ A known status of HIV"),
        ("surgery", "+ Consent given before surgery"),
        ("HIV", "- Hepatitis. HIV testing is not required."),
        ("type 2 diabetes", "- Type 1 diabetes"),
        ("age", "+ Sterile, or postmenopausal (no menses for a year and age over 55 years)"),
    ],
    "restricted": [
        ("stroke", "- No stroke in the past year", "- Must not be pregnant"),
        ("stroke", "- Stroke, unless it left no deficit"),
        ("stroke", "- Stroke (an old lacunar infarct is allowed)"),
        ("stroke", "- Stroke within 6 months, people with older events are eligible"),
        ("brain metastases", "- Untreated brain metastases. Those with treated brain metastases may enroll."),
        ("kidney function", "- Severe renal or hepatic impairment"),
        ("asthma", "- Lung disease, except:|except", "> Mild asthma"),
        ("sex", "+ Postmenopausal women"),
        ("kidney function", "+ Adequate renal and hepatic function"),
        ("liver function", "- AST or ALT > 3 × ULN"),
        ("ALT", "- AST or ALT > 3 × ULN"),
    ],
}


@pytest.mark.parametrize(
    ("verdict", "case"), [(v, case) for v, cases in CASES.items() for case in cases], ids=str
)
def test_the_verdict_follows_the_wording(verdict, case, cell):
    found = cell(*case)
    assert found.verdict == verdict
    assert (found.quote is None) == (verdict == "not_stated")


@pytest.mark.parametrize(
    "lines",
    [
        ["+ eGFR ≥ 30 mL/min"],
        ["- eGFR < 30 mL/min"],
        ["+ Must not have an eGFR < 30 mL/min"],
        ["- Must not have an eGFR < 30 mL/min"],
        ["+ Patients with eGFR < 30 mL/min are excluded"],
        ["+ These values, without transfusion:|all", "> eGFR ≥ 30 mL/min"],
        ["+ Platelets normal without transfusion in the week before the visit, eGFR ≥ 30 mL/min"],
        ["+ These values, unless otherwise stated:|all", "> eGFR ≥ 30 mL/min"],
        ["- Abnormal tests; however, a person may be included if:|all", "> eGFR ≥ 30 mL/min"],
        ["- Any of these, including but not restricted to:|any", "> eGFR < 30 mL/min"],
    ],
    ids=str,
)
def test_a_limit_is_stated_as_who_may_take_part(lines, cell):
    found = cell("eGFR", *lines)
    assert (found.verdict, found.limit) == ("restricted", "eGFR ≥ 30 mL/min")
    assert found.range == EligibleRange(low=30, unit="mL/min")


def test_limits_in_both_lists_narrow_one_range(cell):
    found = cell("age", "+ Age ≥ 18 years", "- Age ≥ 80 years")
    assert found.range == EligibleRange(low=18, high=80, high_inclusive=False, unit="years")
    assert [each.quote for each in found.also] == ["Age ≥ 80 years"]


def test_a_qualified_exclusion_keeps_its_qualifier(cell):
    assert cell("stroke", "- Angina, or stroke within 6 months").limit == "not with: stroke within 6 months"
    assert cell("stroke", "- Stroke").limit is None


def test_the_registrys_fields_speak_where_the_text_is_silent(cell):
    registry = RegistryLimits(minimum_age="6 Months", maximum_age="12 Years", sex="ALL")
    assert cell("age", "+ Eczema", registry=registry).range == EligibleRange(low=0.5, high=12, unit="years")
    assert cell("sex", "+ Eczema", registry=registry).verdict == "allowed"
    assert cell("sex", "+ Eczema", registry=RegistryLimits(sex="MALE")).limit == "male only"


def test_rows_are_the_defaults_then_shared_measures_then_what_was_asked(clinical):
    trials = [trial("+ HbA1c < 9%", "+ BMI > 25"), trial("- HbA1c > 10%", name="B")]
    table = compare(trials, ["Heart Failure"], clinical)
    usual = ["age", "sex", "pregnancy", "kidney function", "liver function"]
    assert [row.topic for row in table.rows] == [*usual, "HbA1c", "Heart Failure"]
    assert all([each.trial for each in row.cells] == ["A", "B"] for row in table.rows)


def test_the_initials_of_the_disease_in_the_title_stand_for_it(clinical):
    trials = [trial("+ Has SCD", name="Exercise in Sickle Cell Disease"), trial("+ Has SCD", name="Exercise")]
    row = compare(trials, ["sickle cell disease"], clinical).rows[-1]
    assert [each.verdict for each in row.cells] == ["required", "not_stated"]


@pytest.mark.parametrize(
    ("line", "topic", "verdict"),
    [
        ("- Any cancer except skin cancer, heart failure, or stroke", "heart failure", "excluded"),
        ("- Any cancer except skin cancer, heart failure, or stroke", "stroke", "excluded"),
        ("- Any cancer except skin cancer or stroke", "stroke", "excluded"),
        ("+ No cancer other than skin cancer, dementia, or stroke", "dementia", "excluded"),
        ("- Hypertension unless controlled, heart failure, or stroke", "heart failure", "excluded"),
        ("- Infection or cancer except skin cancer, tuberculosis, or gout", "tuberculosis", "excluded"),
        ("- Any of these: cancer except skin cancer; asthma; gout", "asthma", "excluded"),
        ("- Any cancer except skin cancer, or eGFR < 30", "eGFR", "restricted"),
        ("- Any cancer except skin cancer, melanoma, or stroke", "melanoma", "allowed"),
        ("- Any malignancy except treated, localised melanoma", "melanoma", "restricted"),
        ("- Any medicine other than paracetamol or ibuprofen", "ibuprofen", "allowed"),
        ("- Any chronic illness (except gout, asthma, or eczema)", "asthma", "allowed"),
    ],
)
def test_an_exception_covers_only_things_of_its_own_kind(cell, line, topic, verdict):
    assert cell(topic, line).verdict == verdict


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("+ NYHA class I or II", "restricted"),
        ("+ New York Heart Association (NYHA) class ≤ 2", "restricted"),
        ("+ Heart failure of NYHA class II or III", "required"),
        ("- NYHA class IV", "restricted"),
    ],
)
def test_an_nyha_class_alone_does_not_require_heart_failure(cell, line, verdict):
    assert cell("heart failure", line).verdict == verdict


@pytest.mark.parametrize(
    "line",
    [
        "+ Not applicable per Amendment 2 - Age ≥ 21 years",
        "+ Those ≥ 18 years old and < 21 years old must bring a guardian's signature",
    ],
)
def test_a_withdrawn_criterion_or_an_age_of_assent_does_not_limit_age(cell, line):
    assert cell("age", line, "+ Aged 18 to 70 years").limit == "Age ≥ 18 and ≤ 70 years"


def test_bounds_that_leave_no_value_give_no_range(cell):
    found = cell("BMI", "+ BMI ≥ 30", "- BMI ≥ 30")
    assert (found.range, found.limit) == (None, "its limits leave no value; read the quotes")


@pytest.mark.parametrize(
    ("topic", "lines", "verdict", "limit"),
    [
        ("spironolactone", ["- Use of mineralocorticoid receptor antagonists"], "excluded", None),
        ("SGLT2 inhibitors", ["- Treated with a gliflozin (SGLT2i) within 8 weeks"], "excluded", None),
        (
            "kidney disease",
            ["- Non-diabetic renal disease"],
            "restricted",
            "not with: Non-diabetic renal disease",
        ),
        ("cancer", ["- Cancer in the past 5 years"], "restricted", "not with: Cancer in the past 5 years"),
        ("tuberculosis", ["- Active tuberculosis"], "restricted", "not with: Active tuberculosis"),
        ("gout", ["- Gout with an eGFR < 30"], "restricted", "not with: Gout + eGFR < 30"),
        ("HIV", ["- Donors: HIV infection"], "restricted", "not with: HIV infection + Donors"),
        ("albuminuria", ["+ UACR > 300 mg/g"], "required", None),
        ("leukaemia", ["+ Leukaemia", "- Any cancer"], "required", None),
        (
            "ACE inhibitors",
            ["+ On an ACEi or an ARB", "- Combination use of ACEi and ARB"],
            "restricted",
            "one way to qualify, but not with: ACEi + ARB",
        ),
    ],
)
def test_a_cell_says_which_form_period_or_combination_is_barred(cell, topic, lines, verdict, limit):
    found = cell(topic, *lines)
    assert (found.verdict, found.limit) == (verdict, limit)


def test_a_note_on_washing_a_drug_out_does_not_allow_it(cell):
    note = "- Potassium > 5.5 mmol/L. Note: those who were withdrawn from spironolactone may be included."
    assert cell("spironolactone", note, "- Use of an MRA").verdict == "excluded"
    assert cell("potassium", note).range.high == 5.5


def test_a_topic_in_words_that_were_not_understood_is_quoted_but_not_judged(cell):
    found = cell("stroke", "- Anything that could bring on a stroke")
    assert (found.verdict, found.quote, len(found.also)) == ("not_stated", None, 1)
    assert "not fully understood" in found.doubt


def test_a_range_starts_at_its_lowest_alternative_and_marks_that_part(cell):
    found = cell("BMI", "+ BMI ≥ 30 kg/m2, or ≥ 27 kg/m2 with hypertension")
    assert (found.range.low, found.range.high) == (27, None)
    assert [(part.low, part.high, part.conditional) for part in found.range.parts] == [
        (27, 30, True),
        (30, None, False),
    ]


def test_two_floors_make_no_ceiling_and_the_quote_holds_the_number(cell):
    found = cell(
        "NT-proBNP",
        "+ One of:|any",
        "> NT-proBNP ≥ 900 pg/mL in atrial fibrillation",
        "> NT-proBNP ≥ 300 pg/mL",
    )
    assert (found.range.low, found.range.high, found.quote) == (300, None, "NT-proBNP ≥ 300 pg/mL")


def test_of_two_visits_the_stricter_limit_holds(cell):
    found = cell("systolic blood pressure", "- SBP ≥ 170 mmHg at run-in, or SBP ≥ 160 mmHg at screening")
    assert found.limit == "Systolic blood pressure < 160 mmHg"


def test_every_cohorts_limit_is_named(cell):
    found = cell("age", "+ Cohort A: age ≥ 18 years", "+ Cohort B: age < 12 years")
    assert found.limit == "Cohort A: Age ≥ 18 years; Cohort B: Age < 12 years"
    assert [(part.low, part.high) for part in found.range.parts] == [(None, 12), (18, None)]


def test_a_misspelt_topic_is_named_with_the_term_that_it_may_mean(clinical):
    [warning] = compare([trial("- Heart failure")], ["hart failure"], clinical).warnings
    assert "Did you mean “heart failure”?" in warning


def test_a_doubt_about_the_text_travels_with_the_value(clinical):
    [age, *_] = compare([trial("+ Age ≥ 18 years", flags=["from_scan: page 2"])], [], clinical).rows
    assert (age.cells[0].range.low, age.cells[0].doubt) == (18, "from scan: page 2")


@pytest.mark.parametrize(
    ("topic", "criteria", "limit"),
    [
        ("BMI", ["+ BMI ≥ 30, or ≥ 27 with asthma"], "BMI ≥ 27, but not with: BMI < 30 + no asthma"),
        ("chronic kidney disease", ["- Non-diabetic renal disease"], "not with: Non-diabetic renal disease"),
        (
            "BMI",
            ["+ BMI ≥ 40, or BMI ≥ 35 with hypertension, or BMI ≥ 30 with diabetes"],
            "BMI, depending on the case: ≥ 30; ≥ 35; ≥ 40",
        ),
    ],
)
def test_a_limit_is_worded_without_what_cannot_happen(cell, topic, criteria, limit):
    assert cell(topic, *criteria).limit == limit


def test_a_topic_named_in_unread_words_shows_as_unclear(cell):
    found = cell("asthma", "- Blorf of the asthma kind whereby zing applies")
    assert (found.verdict, labels.cell_phrase(found)) == ("not_stated", "unclear")


def test_limits_for_each_sex_close_the_range(cell):
    found = cell("haemoglobin", "- Haemoglobin < 11 g/dL in men or < 10 g/dL in women").range
    assert [(part.low, part.conditional) for part in found.parts] == [(10, True), (11, False)]


def test_the_one_that_does_not_qualify_is_no_way_in(cell):
    assert cell("fluvoxamine", "+ Taking an SSRI (other than fluvoxamine) or lithium").verdict == "not_stated"


def test_a_named_form_of_the_trials_own_disease_is_barred(cell):
    criteria = ("+ Acute lymphoblastic leukemia", "- Central nervous system leukemia")
    assert cell("central nervous system leukemia", *criteria).verdict == "excluded"


def test_a_wider_exclusion_does_not_speak_for_one_that_was_not_read(cell):
    unread = "- Any test for hepatitis B virus or hepatitis C virus indicating acute or chronic infection"
    assert (
        cell("hepatitis C", "- Active infection requiring systemic therapy", unread).verdict == "not_stated"
    )


@pytest.mark.parametrize(
    ("topic", "lines"),
    [
        ("delirium", ["- Florid delirium"]),
        ("dementia", ["- Dementia, gout or other condition which impairs judgement"]),
        ("kidney failure", ["- Major organ damage, kidney failure"]),
        ("metformin", ["- Use of metformin at least one month before screening"]),
        ("basal cell carcinoma", ["- Cancer, except adequately treated basal cell carcinoma"]),
        ("basal cell carcinoma", ["- Cancer within 3 years, except treated basal cell carcinoma"]),
        ("pheochromocytoma", ["- Pheochromocytoma (ie, adrenal gland tumor)"]),
        ("heparin", ["- Bleeding. Therapeutic use of heparin is allowed."]),
        ("gout", ["+ Needs a blood test as part of their gout", "- Gout due to diuretics"]),
        ("eGFR", ["- eGFR < 30 with a frail look"]),
        ("stroke", ["+ Stroke", "+ Multiple sclerosis", "+ Parkinson disease"]),
        ("melanoma", ["+ Has XQZ", "- Other malignancy"]),
    ],
)
def test_what_may_be_barred_in_whole_or_only_in_part_is_unclear(cell, topic, lines):
    found = cell(topic, *lines)
    assert (found.verdict, bool(found.doubt)) == ("not_stated", True)


@pytest.mark.parametrize(
    ("topic", "verdict", "lines"),
    [
        ("haematuria", "excluded", ["- Gross or microscopic haematuria"]),
        ("hearing loss", "required", ["+ Unilateral or bilateral hearing loss"]),
        ("delirium", "excluded", ["- Co-morbid delirium"]),
        ("heart failure", "excluded", ["- Cardiac heart failure"]),
        ("warfarin", "excluded", ["- Recent use of anticoagulants"]),
        ("rifampicin", "excluded", ["- Rifampicin within at least 7 days before the first dose"]),
        ("oxycodone", "excluded", ["- Opioid pain medications"]),
        ("pregnancy", "excluded", ["+ Two negative pregnancy tests"]),
        ("pregnancy", "required", ["+ Women with a twin pregnancy (of any chorionicity)"]),
        ("gout", "required", ["+ Men with gout who will start a diet"]),
        ("diabetes", "excluded", ["- An illness that could cause neuropathy (e.g. diabetes, alcoholism)"]),
        ("metoprolol", "excluded", ["- Any drugs, such as beta-blockers, that may slow the heart"]),
        ("bupropion", "excluded", ["- Taking bupropion, or other aids that could confound the results"]),
        ("liver disease", "restricted", ["- Serious illness such as liver, kidney or lung disease"]),
        ("stroke", "excluded", ["- Serious illness such as stroke"]),
        ("peanut allergy", "excluded", ["- Hypersensitivity to egg, peanut or soy"]),
        ("ibuprofen allergy", "excluded", ["- Allergy to latex or NSAIDs"]),
        ("gout", "excluded", ["+ Women aged 18 or over", "- Women with gout"]),
        ("insulin", "excluded", ["- If the patient is taking insulin"]),
        ("pacemaker", "excluded", ["- Pacemaker in situ"]),
        ("pacemaker", "excluded", ["- Contraindications to MRI (e.g. pacemaker, claustrophobia)"]),
        ("hepatitis C", "restricted", ["- Active hepatitis B or C"]),
        ("HIV", "excluded", ["- Immunocompromised status, including individuals who have HIV"]),
        ("gout", "restricted", ["+ Age ≥ 18. Note: those with gout get a second visit.", "- Severe gout"]),
        ("aphasia", "required", ["+ Post-stroke aphasia"]),
    ],
)
def test_words_that_narrow_nothing_leave_the_verdict_whole(cell, topic, verdict, lines):
    assert cell(topic, *lines).verdict == verdict


@pytest.mark.parametrize(
    ("topic", "line", "low", "high"),
    [
        ("LVEF", "- LVEF < 45% on echo within 6 months", 45, None),
        (
            "systolic blood pressure",
            "- Uncontrolled hypertension systolic blood pressure > 180 mmHg",
            None,
            180,
        ),
        ("eGFR", "- Renal insufficiency with creatinine > 1.4 mg/dL or eGFR < 60", 60, None),
        ("RASS", "- A score > 1 or < -1 on the Richmond Agitation and Sedation Scale", -1, 1),
        ("BMI", "+ Weight ≥ 55 kg and ≤ 90 kg, with a BMI of ≥ 18 kg/m2 and ≤ 27 kg/m2", 18, 27),
        ("ECOG", "+ WHO (ECOG) performance status 0-2", 0, 2),
        ("BMI", "+ BMI < 35 (if two scales differ, then the lower value will be used)", None, 35),
    ],
)
def test_how_a_value_was_found_does_not_make_its_limit_conditional(cell, topic, line, low, high):
    span = cell(topic, line).range
    assert (span.low, span.high) == (low, high)


def test_a_measure_whose_limit_was_not_understood_is_unclear(cell):
    lines = ("+ Adults", "- eGFR (mL/min/1.73m2) 30 75")
    found = cell("eGFR", *lines)
    assert found.verdict == "not_stated"
    assert found.doubt
    assert [each.quote for each in found.also] == ["eGFR (mL/min/1.73m2) 30 75"]
    assert not cell("BMI", *lines).doubt
