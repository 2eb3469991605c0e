"""Made-up trials, and made-up patients of a kidney and diabetes clinic."""

import csv
import io
import random

from tests.doubles.trials import trial

INCLUSIONS = [
    "Age 18 to 85 years",
    "Type 2 diabetes mellitus",
    "eGFR ≥ 25 and < 90 mL/min/1.73 m2",
    "UACR ≥ 30 mg/g",
    "HbA1c ≤ 11%",
    "Serum potassium ≤ 5.0 mmol/L",
    "BMI ≥ 20 kg/m2, or ≥ 18 kg/m2 with hypertension",
    "Treated with an ACE inhibitor or an angiotensin receptor blocker",
    "Haemoglobin ≥ 9 g/dL",
    "Able to give written informed consent",
]
EXCLUSIONS = [
    "Type 1 diabetes mellitus",
    "Systolic blood pressure > 170 mmHg or < 90 mmHg",
    "ALT > 3 × ULN",
    "Platelet count < 100 × 10^9/L",
    "Stroke or transient ischaemic attack within 3 months before screening",
    "Myocardial infarction or unstable angina within 6 months",
    "Dialysis within 90 days",
    "History of kidney transplantation",
    "Polycystic kidney disease or lupus nephritis",
    "Heart failure with LVEF < 30%",
    "Treatment with a mineralocorticoid receptor antagonist",
    "Use of potassium-sparing diuretics",
    "Use of systemic corticosteroids or immunosuppressants within 6 months",
    "Cancer within 5 years, except basal cell carcinoma",
    "Liver cirrhosis",
    "Hepatitis B or hepatitis C",
    "HIV infection",
    "Pregnancy or breastfeeding",
    "History of diabetic ketoacidosis",
    "History of pancreatitis",
    "Addison's disease",
    "Alcohol or drug abuse within 12 months",
    "Dementia",
    "Renal artery stenosis",
    "Atrial fibrillation treated with warfarin",
    "Coronary artery bypass surgery within 3 months",
    "Lower limb amputation within 12 months",
    "Active tuberculosis",
    "Women with haemoglobin < 10 g/dL",
    "Participation in another trial within 30 days",
]
_CONDITIONS = {
    "type 2 diabetes": 0.7,
    "hypertension": 0.7,
    "CKD": 0.5,
    "obesity": 0.3,
    "dyslipidemia": 0.3,
    **dict.fromkeys(("heart failure", "atrial fibrillation", "gout", "COPD", "asthma", "depression"), 0.08),
    **dict.fromkeys(("type 1 diabetes", "cirrhosis", "dementia", "hepatitis C", "dialysis", "anemia"), 0.02),
}
_EVENTS = ("stroke", "myocardial infarction", "pancreatitis", "breast cancer", "pneumonia")
_DRUGS = {
    **dict.fromkeys(("metformin", "ramipril", "losartan", "atorvastatin", "amlodipine", "insulin"), 0.35),
    **dict.fromkeys(("spironolactone", "warfarin", "prednisone", "furosemide", "empagliflozin"), 0.06),
}
_ABSENT = dict.fromkeys(("pregnancy", "history of cancer", "HIV infection", "history of stroke"), 0.3)
# Mean, spread and decimals.
MEASURES = {
    ("eGFR", "mL/min/1.73m2"): (55, 22, 0),
    ("UACR", "mg/g"): (300, 250, 1),
    ("HbA1c", "%"): (8, 1.6, 1),
    ("Potassium", "mmol/L"): (4.4, 0.45, 1),
    ("BMI", "kg/m2"): (30, 6, 1),
    ("Haemoglobin", "g/L"): (128, 18, 0),
    ("Systolic blood pressure", "mmHg"): (138, 18, 0),
    ("Platelets", "10^9/L"): (240, 70, 0),
    ("LVEF", "%"): (52, 11, 0),
    ("ALT", "U/L"): (45, 35, 0),
}
ALT_NORMAL = 40


def trial_of(inclusions=INCLUSIONS, exclusions=EXCLUSIONS):
    return trial(*(f"+ {text}" for text in inclusions), *(f"- {text}" for text in exclusions))


def made_up_patients(count, seed=1):
    """As the fields of a `Patient`. A tenth of the values are missing."""
    chance = random.Random(seed)

    def some(shares):
        return chance.sample(had := [name for name in shares if chance.random() < shares[name]], len(had))

    for _ in range(count):
        events = [
            f"{event} {chance.randint(2, 12)} {chance.choice(('weeks', 'months', 'years'))} ago"
            for event in _EVENTS
            if chance.random() < 0.05
        ]
        labs = [
            {"name": name, "unit": unit, "value": round(abs(chance.gauss(mean, spread)), decimals)}
            | ({"uln": ALT_NORMAL} if name == "ALT" else {})
            for (name, unit), (mean, spread, decimals) in MEASURES.items()
            if chance.random() < 0.9
        ]
        yield {
            "age": chance.randint(16, 92),
            "sex": chance.choice(("female", "male")),
            "labs": labs,
            "conditions": some(_CONDITIONS) + events,
            "drugs": some(_DRUGS),
            "without": [] if events else some(_ABSENT),
        }


def as_csv(patients):
    text = io.StringIO()
    writer = csv.writer(text)
    measures = [f"{name} ({unit}{f', ULN {ALT_NORMAL}' * (name == 'ALT')})" for name, unit in MEASURES]
    writer.writerow(["id", "age", "sex", "conditions", "drugs", "without", *measures])
    for number, patient in enumerate(patients):
        values = {lab["name"]: f"{lab['value']:g}" for lab in patient["labs"]}
        facts = ["; ".join(patient[name]) for name in ("conditions", "drugs", "without")]
        numbers = [values.get(name, "") for name, _unit in MEASURES]
        writer.writerow([f"P{number}", patient["age"], patient["sex"][0].upper(), *facts, *numbers])
    return text.getvalue().encode()
