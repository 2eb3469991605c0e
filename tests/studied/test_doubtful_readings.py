"""Wordings and layouts that must give the right verdict, or none."""

import csv
import io

import pymupdf
import pytest

from picoline.criteria.flags import Flag
from picoline.criteria.rules import annotate_text
from picoline.studied.patient.check import check_patient
from picoline.studied.patient.records import Patient
from picoline.studied.reports.sheets import to_csv
from picoline.wiring import App
from picoline.wiring.local_sources import extract_source
from tests.adapters.pdf.paper import needs_ocr
from tests.doubles.word import docx_of, para

ONE_LIST = """Eligibility criteria

1. Age 18 years or older
2. No prior chemotherapy
3. Pregnancy
4. eGFR < 30 mL/min/1.73 m2
5. Platelets ≥ 100 x 10^9/L
"""


@pytest.fixture
def app(home):
    return App()


@pytest.fixture
def read(app, tmp_path):
    project = app.projects.named("doubts").id

    def read(content, name="trial.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return app.trials.of_batches(project, [extract_source(app, project, path)])[0]

    return read


@pytest.fixture
def is_ruled_out(app):
    def check(trial, **facts):
        return check_patient(Patient(**facts), [trial], app.clinical).trials[0].outcome == "ineligible"

    return check


def cell(app, trial, topic):
    return next(row.cells[0] for row in app.comparer.compare([trial], [topic]).rows if row.topic == topic)


def flagged(trial, flag):
    return [each.text for each in trial.batch.criteria if flag.among(each.flags)]


def pdf_of(html, document=None):
    document = document or pymupdf.open()
    document.new_page().insert_htmlbox((60, 60, 540, 780), html)
    return document.tobytes()


def test_in_a_lone_list_only_items_that_say_which_way_they_count_decide(app, read, is_ruled_out):
    trial = read(ONE_LIST)
    assert flagged(trial, Flag.UNCERTAIN_TYPE) == ["Pregnancy", "eGFR < 30 mL/min/1.73 m2"]
    assert cell(app, trial, "pregnancy").verdict == "not_stated"
    assert not is_ruled_out(trial, without=["pregnancy"])
    assert is_ruled_out(trial, drugs=["chemotherapy"])


@pytest.mark.parametrize(
    "text",
    [
        ONE_LIST + "\nExclusion criteria\n\n1. Gout\n",
        ONE_LIST.replace("\n\n", "\n\nPatients must meet all of the following:\n\n"),
    ],
)
def test_an_exclusion_list_or_a_lead_in_settles_the_type(read, text):
    assert not flagged(read(text), Flag.UNCERTAIN_TYPE)


def test_a_sentence_cut_at_commas_keeps_a_shared_noun_and_rules_nobody_out(read, is_ruled_out):
    html = (
        "<p>Inclusion criteria: adults aged 18 to 65 years, no history of stroke, seizure, or cancer.</p>"
        "<p>Exclusion criteria: pregnancy, severe renal, hepatic or cardiac disease, and gout.</p>"
    )
    trial = read(pdf_of(html), "paper.pdf")
    exclusions = [each.text for each in trial.batch.criteria if each.criteria_type == "exclusion"]
    assert exclusions == ["pregnancy,", "severe renal, hepatic or cardiac disease,", "gout."]
    assert not is_ruled_out(trial, without=["seizure", "cancer"])


def test_a_criterion_with_a_word_footnote_decides_nothing(app, read, is_ruled_out):
    cited = para("1. Age ≥ 18 years", '<w:r><w:footnoteReference w:id="1"/></w:r>')
    blocks = [
        para("Inclusion criteria"),
        cited,
        para("2. Asthma"),
        para("Exclusion criteria"),
        para("1. Gout"),
    ]
    trial = read(docx_of(*blocks, footnotes=["Or 16 in Scotland."]), "trial.docx")
    assert not is_ruled_out(trial, age=17)
    assert "16 in Scotland" in cell(app, trial, "age").doubt
    assert is_ruled_out(trial, conditions=["gout"])


def test_so_does_one_with_a_printed_footnote_but_not_one_with_a_power(read, is_ruled_out):
    html = (
        "<p><b>5.1 Inclusion criteria</b></p><p>1. Age at least 18 years²</p><p>2. BMI below 30 kg/m²</p>"
        "<p><b>5.2 Exclusion criteria</b></p><p>1. Gout</p><p>2. Asthma¹</p><p><b>6 Treatment</b></p>"
        "<p>² Or 16 in Scotland.</p>"
    )
    trial = read(pdf_of(html), "trial.pdf")
    assert flagged(trial, Flag.UNREAD_FOOTNOTE) == ["Age at least 18 years²"]
    assert not is_ruled_out(trial, age=17)


def test_a_pasted_footnote_is_not_taken_for_an_exclusion(read, is_ruled_out):
    trial = read(
        "Inclusion criteria:\n- Asthma\n- Age ≥ 18 years†\nExclusion criteria:\n- Gout\n- Stroke\n\n"
        "† Or 16, with diabetes.\n"
    )
    assert not is_ruled_out(trial, age=17, conditions=["diabetes"])
    assert is_ruled_out(trial, conditions=["gout"])


@pytest.mark.parametrize(
    "text",
    [
        "## Inclusion criteria\n\n- Adults\n\n## Exclusion criteria\n\n- Gout\n\n### Heart\n\n- Angina\n\n"
        "## Cohort B\n\n- Stroke\n\n## Adverse events\n\n- Asthma\n",
        "<h2>Inclusion criteria</h2><ul><li>Adults</li></ul><h2>Exclusion criteria</h2><ul><li>Gout</li></ul>"
        "<h3>Heart</h3><ul><li>Angina</li><li>Stroke</li></ul>"
        "<h2>Adverse events</h2><ul><li>Asthma</li></ul>",
    ],
)
def test_a_list_ends_at_a_heading_as_high_as_its_own(read, text):
    batch = read(text).batch
    assert [each.text for each in batch.criteria] == ["Adults", "Gout", "Angina", "Stroke"]
    assert any("Asthma" in warning for warning in batch.warnings)


@needs_ocr
def test_an_abbreviation_is_found_on_a_scanned_page(read):
    typed = pymupdf.open(stream=pdf_of("<p>This trial is of people with mitral stenosis (MS).</p>" * 8))
    document = pymupdf.open()
    page = document.new_page()
    page.insert_image(page.rect, pixmap=typed[0].get_pixmap(dpi=200))
    html = (
        "<p><b>5.1 Inclusion criteria</b></p><p>1. Adults</p><p>2. Diagnosis of MS</p>"
        "<p><b>5.2 Exclusion criteria</b></p><p>1. Gout</p><p>2. Asthma</p>"
    )
    assert read(pdf_of(html, document), "trial.pdf").batch.abbreviations == {"MS": "mitral stenosis"}


@pytest.mark.parametrize(
    "text, variable, bystander",
    [
        (
            "Systolic blood pressure after 5 minutes with a stable heart rate < 160 mmHg",
            "Systolic blood pressure",
            "heart rate",
        ),
        (
            "Creatinine clearance as estimated from body weight of at least 50 mL/min",
            "Creatinine clearance",
            "weight",
        ),
        ("Weight loss in those with a BMI on record of less than 5 kg", "Weight loss", "BMI"),
        ("Prednisone for control of glucose at no more than 10 mg daily", "Prednisone", "glucose"),
    ],
)
def test_a_limit_is_not_given_to_a_measure_that_only_stands_near_it(app, read, text, variable, bystander):
    assert annotate_text(text).numeric_thresholds[0].variable == variable
    assert cell(app, read(f"Inclusion criteria:\n- Adults\n- {text}\n"), bystander).verdict == "not_stated"


def test_a_limit_that_fits_two_measures_is_flagged():
    assert Flag.AMBIGUOUS_NUMBER.among(annotate_text("ALT in those with raised bilirubin < 3 x ULN").flags)
    assert not annotate_text("ALT and bilirubin < 3 x ULN").flags


@pytest.mark.parametrize(
    "text, barred",
    [
        ("CKD stage 3b-5", ["3b", "4", "5"]),
        ("Stage IIIb–V chronic kidney disease", ["3b", "4", "5"]),
        ("CKD stage 3b or higher", ["3b", "4", "5"]),
        ("CKD G3a-G4", ["3a", "3", "3b", "4"]),
        ("CKD stage 3a or 5", []),
    ],
)
def test_lettered_stages_of_kidney_disease(read, is_ruled_out, text, barred):
    trial = read(f"Inclusion criteria:\n- Adults\nExclusion criteria:\n- {text}\n")
    stages = ["2", "3a", "3", "3b", "4", "5"]
    assert [stage for stage in stages if is_ruled_out(trial, conditions=[f"CKD stage {stage}"])] == barred


def test_people_see_raised_powers_and_programs_plain_ones(app, read):
    found = cell(app, read(ONE_LIST), "platelets")
    assert (found.limit, found.range.unit) == ("Platelets ≥ 100 ×10⁹/L", "×10^9/L")


def test_a_comparisons_csv_holds_its_warnings(app, read):
    comparison = app.comparer.compare([read(ONE_LIST)], [])
    comparison.warnings += ["trial.txt: A doubt.", "other.pdf is left out."]
    rows = list(csv.DictReader(io.StringIO(to_csv(comparison).decode("utf-8-sig"))))
    assert all("A doubt." in row["Warnings"] for row in rows)
    assert "other.pdf is left out." in rows[0]["Warnings"]


def excluding(text):
    return f"Inclusion criteria\n1. Age 18 or over\nExclusion criteria\n1. {text}\n"


@pytest.mark.parametrize(
    ("text", "present", "ended"),
    [
        ("Pregnancy, dialysis, or stroke within 6 months", "dialysis", "dialysis 3 months ago"),
        ("Asthma, pregnancy and stroke in the past year", "pregnancy", "pregnancy 10 months ago"),
        ("Warfarin, dementia or major bleeding within 90 days", "warfarin", "warfarin 2 months ago"),
    ],
)
def test_a_window_that_may_be_the_last_items_alone_rules_nobody_out(read, is_ruled_out, text, present, ended):
    trial, kind = read(excluding(text)), "drugs" if present == "warfarin" else "conditions"
    assert is_ruled_out(trial, **{kind: [present]})
    assert not is_ruled_out(trial, **{kind: [ended]})


def test_an_event_in_a_list_of_separate_criteria_is_not_said_to_be_barred_only_lately(app, read):
    trial = read(excluding("Liver transplant, pregnancy, dialysis or stroke within 6 months"))
    verdicts = [cell(app, trial, topic).verdict for topic in ("liver transplant", "dialysis", "stroke")]
    assert verdicts == ["not_stated", "excluded", "restricted"]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "Unstable angina, heart failure or stroke within 6 months",
            {"conditions": ["unstable angina 3 months ago"]},
        ),
        (
            "History of pregnancy, dialysis or stroke within 6 months",
            {"conditions": ["dialysis 3 months ago"]},
        ),
        (
            "Warfarin, aspirin or any investigational drug within 90 days",
            {"drugs": ["warfarin 2 months ago"]},
        ),
    ],
)
def test_a_list_of_one_sort_shares_its_closing_window(read, is_ruled_out, text, facts):
    assert is_ruled_out(read(excluding(text)), **facts)


@pytest.mark.parametrize(
    "text",
    [
        "Pregnancy\n2. No informed consent\n3. No diagnosis of asthma",
        "No history of asthma",
        "No asthma in the past year",
        "No use of inhaled corticosteroids",
    ],
)
def test_an_exclusion_that_may_bar_the_lack_of_a_thing_does_not_bar_the_thing(app, read, is_ruled_out, text):
    trial = read(excluding(text))
    assert not is_ruled_out(trial, conditions=["asthma"], drugs=["inhaled corticosteroids"])
    assert cell(app, trial, "asthma").verdict == "not_stated"


@pytest.mark.parametrize(
    "text",
    [
        "No asthma\n2. Patients must not be pregnant",
        "No asthma\n2. No gout\n3. No prior chemotherapy\n4. No dialysis",
    ],
)
def test_exclusions_worded_as_demands_bar_what_they_deny(read, is_ruled_out, text):
    assert is_ruled_out(read(excluding(text)), conditions=["asthma"])
