from datetime import UTC, datetime

import pytest

from picoline.core.errors import InputError
from picoline.studied.patient.typed_labs import parse_labs
from tests.studied.patient.test_patient_check import status

YEAR = datetime.now(UTC).year


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    rows(f"""
on HD | Dialysis | met
HD | Dialysis | unknown
ESKD on PD | Peritoneal dialysis | met
CKD stage 4 | eGFR ≥ 30 mL/min/1.73 m2 | not_met
CKD stage 4 | eGFR < 30 | met
CKD stage 4 | eGFR ≥ 25 | unknown
CKD stage 4 | CKD stage 4 or 5 | met
stage IV chronic kidney disease | eGFR ≥ 15 mL/min | met
CKD stage 4 | Creatinine clearance ≥ 30 mL/min | unknown
G3b | eGFR ≥ 45 | not_met
CKD 3a | eGFR ≥ 45 | met
CKD 3a | CKD3b | unknown
CKD stage 3-4 | eGFR ≥ 30 | unknown
CKD stage 3-4 | eGFR ≥ 60 | not_met
CKD 4 years | eGFR ≥ 30 | unknown
history of CKD stage 4 | eGFR ≥ 30 | unknown
AKI on CKD 3a | eGFR ≥ 45 | unknown
no CKD stage 4 | eGFR ≥ 30 | unknown
colon cancer diagnosed 1 year ago | Cancer within the last 3 years | met
colon cancer diagnosed 3 years ago | Cancer within the last 3 years | unknown
colon cancer diagnosed 5 years ago | Cancer within the last 3 years | unknown
HFrEF NYHA III | NYHA class III or IV heart failure | met
NYHA class II-III heart failure | NYHA class IV | not_met
NYHA class II-III heart failure | NYHA class III or IV | unknown
cirrhosis CP-B | Child-Pugh B or C | met
Child-Pugh B cirrhosis | Child-Pugh score ≤ 7 | unknown
HFrEF (EF 30%) | LVEF ≤ 40% | met
previous myocarditis (EF 30%) | LVEF ≤ 40% | unknown
BP 150/95 | Diastolic blood pressure > 90 mmHg | met
32/40 pregnant | Gestational age < 24 weeks | not_met
smokes 20/day | Smoking more than 10 cigarettes a day | met
never smoker | Smoking ≤ 10 cigarettes a day | unknown
ex-smoker, 30 pack years | At least 20 pack-years | met
NSTEMI 3/12 ago | Myocardial infarction within 6 months | met
CVA 6/52 ago | Stroke within 2 weeks | not_met
MI {YEAR} | Myocardial infarction within 2 years | met
MI {YEAR - 1} | Myocardial infarction within 11 months | unknown
PE in March {YEAR - 3} | Pulmonary embolism within 1 year | not_met
T1DM since 2005 | Type 1 diabetes | met
T2DM x 10 years | Type 2 diabetes for at least 5 years | met
FHx breast cancer | Breast cancer | unknown
denies chest pain | Chest pain | not_met
prev DVT | History of venous thromboembolism | met
pneumonia, resolved | Pneumonia | unknown
HIV neg | HIV infection | not_met
HIV+ on ART | HIV infection | met
IHD s/p PCI | Prior coronary revascularization | met
NSCLC w/ brain mets | Brain metastases | met
CA lung | Lung cancer | met
Ca deficiency | Cancer | unknown
severe AS | Severe aortic stenosis | met
# NOF | Hip fracture | met
"""),
)
def test_a_condition_as_a_ward_writes_it(typed, text, expected):
    assert status(text, conditions=[typed]) == expected


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    rows("""
ASA 81 | Antiplatelet therapy | met
Lasix 40 mg IV | Loop diuretics | met
atorvastatin 80 nocte | Statins | met
pred 10mg od | Systemic corticosteroids | met
Pred Forte | Systemic corticosteroids | unknown
vitamin B 12 | Vitamin B12 | met
vitamin A | Vitamin A | met
salbutamol inh prn | Salbutamol | met
ramipril 5mg OD (held) | Current use of ACE inhibitors | unknown
"""),
)
def test_a_drug_as_a_chart_lists_it(typed, text, expected):
    assert status(text, drugs=[typed]) == expected


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    rows("""
WCC=2.5 x10^9/L | White blood cells ≥ 3,000/mm3 | not_met
bili=60 umol/L | Total bilirubin ≤ 2 mg/dL | not_met
ESR=40 mm/hr | ESR > 28 mm/h | met
plts=50K | Platelets ≥ 100,000/mm3 | not_met
platelets=100K | Platelets ≥ 100 x 10^9/L | met
platelets=90 x10^9/L | Platelets > 100K | not_met
eGFR=30 mL/min/1.73m2 | eGFR ≥ 30 mL/min | met
eGFR=29 mL/min | eGFR ≥ 30 mL/min/1.73 m2 | not_met
eGFR=0.8 ml/s | eGFR ≥ 48 mL/min/1.73 m2 | met
eGFR=0.8 ml/s | eGFR > 48 mL/min | not_met
CrCl=20 mL/min/1.73m2 | Creatinine clearance ≥ 30 mL/min | unknown
HR=110 | Heart rate > 100 bpm | met
RR=28/min | Respiratory rate > 24 breaths/min | met
alb=25 g/L | Albumin ≥ 3 g/dL | not_met
RASS=-4 | Richmond Agitation and Sedation Scale < -3 | met
smoking=6 cigarettes per day | More than 5 cigarettes a day | met
H&Y=4 | Hoehn and Yahr stage 1-3 | not_met
TUG=15 | Timed Up and Go > 12 seconds | met
SPADI=20 | Shoulder Pain and Disability Index ≥ 30 | not_met
"""),
)
def test_a_value_as_a_chart_gives_it(typed, text, expected):
    assert status(text, labs=[typed]) == expected


def test_a_measured_value_outranks_a_stage():
    assert status("eGFR < 30", conditions=["CKD stage 4"], labs=["eGFR=34"]) == "not_met"


def test_only_some_scales_go_below_zero():
    with pytest.raises(InputError, match="ALT"):
        parse_labs(["ALT=-99 U/L"])
