import datetime
import io
import zipfile
from itertools import count as count_up

import openpyxl
import pytest
import xlsxwriter

from picoline.core.errors import InputError, TooLargeError
from picoline.studied.feasibility.records import MAX_BYTES, MAX_ROWS
from picoline.studied.feasibility.table import read_table

_BARRED = ["Use of warfarin", "Asthma", "SBP > 160 mmHg", "eGFR < 30", "Women"]
EGFR = ["eGFR ≥ 30 mL/min/1.73 m2"]


def outcomes(result):
    (trial,) = result.trials
    return trial.eligible, trial.ineligible, trial.unknown


def unread(result):
    return [(each.column, each.rows) for each in result.unread]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"id,sex,eGFR (mL/min/1.73m2)\n1,F,30.5\n2,woman,29.5\n3,Female,NA\n",
        "\ufeffID;Pohlaví;eGFR [ml/min/1,73 m²]\r\n1;žena;30,5\r\n\r\n;;\r\n2;Ž;29,5\r\n3;f;\r\n".encode(),
        "id\tgender\teGFR mL/min/1.73m²\n1\tF\t30.5\n2\tF\t29.5\n3\tF\t-\n".encode("utf-16"),
        "id,sex,eGFR\n1,F,30.5 mL/min/1.73m²\n2,F,29.5 mL/min/1.73m²\n3,F,n/a\n".encode("cp1252"),
        b"id,sex,eGFR (mL/min/1.73m2)\n,-,-\n1,F,30.5\n2,F,29.5\n3,F,-\n",
        b'sep=,\nAn eGFR audit; 2024\n\nid,sex,eGFR\n1,F,"30,5"\n2,F,29\n3,F,\n',
        b"id,sex,eGFR\n,,mL/min/1.73m2\n1,F,>60,\n2,F,<30,\nid,sex,eGFR\n3,F,<45,\n",
        "```\nid,sex,eGFR （mL/min/1.73m2）\n,-,mL/min/1.73m2\n1,female.,３０\n2,Ｆ,29\n3,F,\n```\n".encode(),
        workbook(
            patients=[
                ["Audit"],
                [],
                [None, "sex", "eGFR"],
                [None, "F", 30],
                [],
                [None, "F", "29,5"],
                [None, "F"],
            ]
        ),
    ],
    ids=count_up(),
)
def test_the_same_patients_however_they_were_saved(count, content):
    result = count(content, ["Women", *EGFR])
    assert (outcomes(result), result.unread) == ((1, 1, 1), [])
    assert [warning for warning in result.warnings if "not Unicode" not in warning] == []


@pytest.mark.parametrize(
    "content",
    [
        'id,"ALT (U/L, ULN 40)"\n1,120\n2,121\n',
        "id,ALT (U/L) (ULN=40)\n1,<5\n2,>120\n",
        "id,ALT (U/L),ALT ULN\n1,120,40\n2,100,33\n",
        "ALT_ULN,ALT\n40,120\n33,100\n",
        "ALT (U/L),ULN\n120,40\n100,33\n",
        "id,ALT\n1,120 U/L (ULN 40)\n2,100 U/L (ULN 33)\n",
        "id,ALT (xULN)\n1,3\n2,3.1\n",
        "id,ALT (ULN 40),ALT upper limit of normal\n1,120,\n2,100,33\n",
    ],
)
def test_an_upper_limit_of_normal_may_stand_anywhere(count, content):
    result = count(content, exclusions=["ALT > 3 × ULN"])
    assert (outcomes(result), result.warnings) == ((1, 1, 0), [])


@pytest.mark.parametrize(
    "cell", ["5-Jan", "2024-01-05", "1.5.2024", "3/4", "=A1*2", "#DIV/0!", "-99", "20-40", "12 H", "II"]
)
def test_what_is_no_value_is_named_but_not_quoted(count, cell):
    result = count(f"Title\n\nid,eGFR\n1,45\n2,{cell}\n", EGFR)
    assert (outcomes(result), unread(result)) == ((1, 0, 1), [("B (eGFR)", [5])])
    assert result.warnings == [
        "Column B (eGFR): row 5: It is no value of this measure, and counts as unknown."
    ]


@pytest.mark.parametrize(
    ("rows", "expected", "said"),
    [
        ("1;1,125", (0, 0, 1), "decimals or thousands"),
        ("1;1.125", (0, 0, 1), "decimals or thousands"),
        ("1;1,125\n2;2,5\n3;2.5", (0, 2, 1), "decimals or thousands"),
        ("1;1,125\n2;2,5", (0, 2, 0), "taken to be “,”"),
        ("1;1.125\n2;2,5", (1, 1, 0), "taken to be “,”"),
        ("1;1,125\n2;2.5", (1, 1, 0), "taken to be “.”"),
        ("1;1 125\n2;1.125,5\n3;1,125.5\n4;0,125\n5;1.2E+03", (4, 1, 0), ""),
    ],
)
def test_an_ambiguous_number_is_never_guessed_in_silence(count, rows, expected, said):
    result = count(f"id;UACR (mg/g)\n{rows}\n", ["UACR ≥ 30 mg/g"])
    assert (outcomes(result), said in "".join(result.warnings), len(result.warnings)) == (
        expected,
        True,
        bool(said),
    )


def test_a_row_that_an_unquoted_comma_has_shifted_is_unknown(count):
    result = count("id,weight,eGFR,note\n1,70,45,\n2,70,5,45,\n3,70,45,\nMean,70,5,\n", EGFR)
    assert outcomes(result) == (2, 0, 1)
    assert result.warnings[:2] == [
        "Row 5 sums up the others, and is left out.",
        "Rows with more cells than headings count as unknown: 3.",
    ]


def test_columns_that_settle_nothing_are_named(count):
    content = "name,age,age at diagnosis,Creatinine,ALT (U/L),eGFR (furlongs/h)\nQuillwort,50,10,90,20,5\n"
    result = count(content, ["Age ≥ 18 years", "Creatinine < 2 mg/dL", "ALT < 3 × ULN", *EGFR])
    assert outcomes(result) == (0, 0, 1)
    starts = ["C (age at diagnosis): “diagnosis”", "A (name): No", "D (Creatinine): Its unit is missing"]
    starts += ["E (ALT (U/L)): A criterion needs its upper", "F (eGFR (furlongs/h)): Its unit cannot"]
    for warning, start in zip(result.warnings, starts, strict=True):
        assert warning.startswith(f"Column {start}")


def test_each_cell_may_have_its_own_unit(count):
    result = count("id,Creatinine (mg/dL)\n1,1.1\n2,90 µmol/L\n3,300 umol/l\n4,3\n", ["Creatinine < 2 mg/dL"])
    assert (outcomes(result), result.warnings) == ((2, 2, 0), [])


def test_odd_facts_are_named_and_a_contradiction_decides_nothing(count):
    rows = "1,2,gout,\n2,M,gout,gout\n3,F,none,gout\n3,F,quillwort; 2020-01-01,\n"
    result = count(f"id,sex,conditions,without\n{rows}", exclusions=["Gout"])
    assert outcomes(result) == (1, 1, 2)
    conditions = ("C (conditions)", [5])
    assert unread(result) == [
        ("A (id)", [4, 5]),
        ("B (sex)", [2]),
        conditions,
        conditions,
        ("D (without)", [3]),
    ]
    assert "quillwort" not in result.model_dump_json()


def test_a_workbooks_percentages_dates_and_formulas(count):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("Key").write_row(0, 0, ["LVEF", "by echo"])
        sheet = book.add_worksheet("Patients")
        sheet.write_row(0, 0, ["id", "LVEF (%)"])
        sheet.write(1, 1, 0.55, book.add_format({"num_format": "0%"}))
        sheet.write(2, 1, 35, book.add_format({"num_format": '0"%"'}))
        sheet.write(3, 1, datetime.date(1900, 1, 20), book.add_format({"num_format": "d-mmm"}))
        sheet.write_formula(4, 1, "=50+5")
    result = count(content.getvalue(), ["LVEF ≥ 40%"])
    assert (outcomes(result), unread(result)) == ((1, 1, 2), [("B (LVEF (%))", [4, 5])])
    assert result.warnings[0] == "Only the sheet “Patients” was read, not: Key."

    calculated = io.BytesIO()
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(calculated, "w") as new:
        for name in old.namelist():
            new.writestr(
                name,
                old.read(name)
                .replace(b'fullCalcOnLoad="1"', b"")
                .replace(b"<v>0</v></c></row></sheetD", b"<v>55</v></c></row></sheetD"),
            )
    assert outcomes(count(calculated.getvalue(), ["LVEF ≥ 40%"])) == (2, 1, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"id,age\n", "no patient"),
        (b"Quillwort,65,potassium,45\nSmith,70,,30\n", "No row of headings"),
        (b'id,conditions\n1,"Quillwort\n2,gout\n', "quotation mark"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "CSV or XLSX"),
        (workbook(a=[["age"], [5]])[:-99], "damaged"),
        (b"eGFR,eGFR (mL/min/1.73m2)\n20,40\n", "Keep one"),
    ],
    ids=count_up(),
)
def test_a_file_that_cannot_be_counted_says_why(count, content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        count(content, EGFR)
    assert "Quillwort" not in str(refusal.value)


def test_a_file_past_a_limit_is_refused():
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.filelist[0].file_size = 2**30
    wide = b"id,age," + b"x," * 600 + b"\n1,2\n"
    for content in (bytes(MAX_BYTES + 1), b"age\n" + b"5\n" * (MAX_ROWS + 1), bomb.getvalue(), wide):
        with pytest.raises(TooLargeError):
            read_table(content)


def test_a_column_of_blood_pressures(count):
    result = count(
        "id,BP\n1,120/80\n2,150/85\n3,130 / 95 mmHg\n4,\n5,12-Aug\n", ["SBP < 140 mmHg and DBP < 90 mmHg"]
    )
    assert outcomes(result) == (1, 2, 2)
    assert unread(result) == [("B (BP)", [6])]


@pytest.mark.parametrize(
    "heading", ["diabetes", "T2DM?", "Diabetes (Y/N)", "diabetes (1=yes)", "has_diabetes"]
)
def test_a_column_of_yes_and_no(count, heading):
    cells = ["yes", "Y", "1", "TRUE", "", "maybe"]
    result = count(
        "\n".join([f"id,{heading}", *(f"{n},{cell}" for n, cell in enumerate(cells))]), (), ["Diabetes"]
    )
    assert outcomes(result) == (0, 4, 2)
    assert unread(result) == [(f"B ({heading})", [7])]


@pytest.mark.parametrize(
    "content",
    [
        "id,warfarin\n1,no\n2,N\n3,0\n4,False\n5,yes\n",
        workbook(patients=[["id", "warfarin"], [1, False], [2, 0], [3, "No"], [4, "n"], [5, True]]),
    ],
    ids=["csv", "xlsx"],
)
def test_no_means_absent(count, content):
    assert outcomes(count(content, (), ["Current use of warfarin"])) == (4, 1, 0)


@pytest.mark.parametrize("content", ["id,diabetes\n1,1\n2,2\n", "id,diabetes (0=yes)\n1,1\n2,0\n"])
def test_codes_are_not_taken_for_yes_and_no(count, content):
    assert outcomes(count(content, (), ["Diabetes"])) == (0, 0, 2)


def test_short_forms_and_values_below_zero_in_columns(count):
    result = count("id,HR,RASS\n1,80,-1\n2,120,0\n3,80,-4\n", ["Heart rate < 100 bpm", "RASS > -3"])
    assert outcomes(result) == (1, 2, 0)


@pytest.mark.parametrize("heading", ["asthma (mother)", "asthma (no=1)", "asthma (1=absent, 0=present)"])
def test_a_one_under_a_heading_that_turns_it_round_is_no_yes(count, heading):
    result = count(f'age,"{heading}"\n50,1\n', exclusions=["Asthma"])
    assert outcomes(result) == (0, 0, 1)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(("drugs (stopped)", "warfarin"), ("conditions (family)", "asthma"), ("BP (target)", "170/80")),
        *(("lowest eGFR", "20"), ("ללא eGFR", "20"), ("asthma (mother, yes/no)", "yes")),
        ("sex (partner)", "F"),
    ],
)
def test_a_heading_with_a_word_that_is_not_understood_counts_for_nothing(count, heading, cell):
    result = count(f'id,age,"{heading}"\n1,50,{cell}\n', ["Age ≥ 18 years"], _BARRED)
    [warning] = result.warnings
    assert outcomes(result) == (0, 0, 1)
    assert "was not understood, so the column counts as unknown" in warning


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(("drugs (current)", "warfarin"), ("BP (seated)", "170/80"), ("eGFR (CKD-EPI)", "20")),
        *(("asthma (1 = yes, 0 = no)", "1"), ("sex (F/M)", "F")),
    ],
)
def test_other_words_leave_a_column_standing(count, heading, cell):
    assert outcomes(count(f'id,"{heading}"\n1,{cell}\n', exclusions=_BARRED)) == (0, 1, 0)


def test_an_entry_with_a_word_that_is_not_understood_is_listed(count):
    result = count("id,drugs\n1,warfarin (paused)\n2,warfarin\n", exclusions=["Use of warfarin"])
    assert (outcomes(result), unread(result)) == ((0, 1, 1), [("B (drugs)", [2])])
