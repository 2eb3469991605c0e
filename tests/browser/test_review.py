import pymupdf
import pytest
from playwright.sync_api import expect

from picoline.criteria.intake.protocols import Provenance, Upload
from picoline.criteria.review.requests import Edit, Write
from tests.browser.conftest import MARKUP
from tests.doubles import word
from tests.doubles.stale import made_by_another_version

PASTED = b"Inclusion criteria\n1. Age >= 18 years\n2. Able to walk\nExclusion criteria\n1. Gout\n"
SELECTED = ".criterion[aria-current]"


def stored(workbench, content, name):
    return workbench.app.criteria.extract(workbench.project_id, Upload(content, Provenance(name=name)))


def current(workbench, batch):
    return workbench.app.reviews.reviewed_batch(workbench.project_id, batch.batch_id)


def turned_protocol():
    """Its second criterion runs from a page shown sideways onto an upright one."""
    first = ["5.1 Inclusion Criteria", "1. Age of 18 years or more.", f"2. Has read {MARKUP} and"]
    second = [
        "    the rest of the leaflet.",
        "3. Able to walk.",
        "5.2 Exclusion Criteria",
        "1. Gout.",
        "2. Asthma.",
    ]
    document = pymupdf.open()
    for lines, top in ((first, 660), (second, 110)):
        page = document.new_page()
        for row, line in enumerate(lines):
            page.insert_text((72, top + 20 * row), line, fontname="hebo" if "Criteria" in line else "helv")
    document[0].insert_text((72, 400), "The study will take place at clinics in several countries.\n" * 5)
    document[0].set_rotation(90)
    return document.tobytes()


def test_a_protocol_is_reviewed_by_keyboard_approved_and_reopened(workbench):
    batch = stored(workbench, workbench.app.sample_protocol(), "sample.pdf")
    first, second = batch.criteria[:2]
    page = workbench.open(f"protocols/{batch.protocol_id}?order=document")
    expect(page.locator("rect.selected")).to_have_count(len(first.boxes))
    page.keyboard.press("a")
    expect(page.locator(SELECTED)).to_contain_text(second.text)
    page.keyboard.press("r")
    expect(page.locator(".criterion.rejected").first).to_contain_text(second.text)
    page.keyboard.press("u")
    expect(page.locator(SELECTED + ".pending")).to_contain_text(second.text)
    page.keyboard.press("n")
    page.keyboard.type("Serum urea < 9 mmol/L")
    page.keyboard.press("Control+Enter")
    expect(page.locator(SELECTED + ".added .accent")).to_contain_text("< 9 mmol/L")
    page.keyboard.press("e")
    page.get_by_label("Value", exact=True).fill("8")
    workbench.assert_accessible()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(SELECTED + " .accent")).to_contain_text("< 8 mmol/L")
    assert current(workbench, batch).review.revision == 5

    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Approve the review").click()
    expect(page.locator("[data-do=reject]")).to_be_disabled()
    assert current(workbench, batch).status == "approved"
    page.get_by_role("button", name="Reopen").click()
    expect(page.locator("#entries li")).to_have_count(7)
    page.locator(".exports summary").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "Serum urea" in download.value.path().read_text(encoding="utf-8")


def test_in_hebrew_an_item_is_highlighted_on_a_turned_page_and_the_next(workbench):
    batch = stored(workbench, turned_protocol(), MARKUP + ".pdf")
    workbench.speak("he")
    page = workbench.open(f"protocols/{batch.protocol_id}?criterion={batch.criteria[1].id}")
    expect(page.locator(SELECTED)).to_contain_text(MARKUP)
    expect(page.locator("figure:has(rect.selected)")).to_have_count(2)
    paper, mark = (page.locator(name).first.bounding_box() for name in ("#sheets svg", "rect.selected"))
    assert (mark["y"] + mark["height"] / 2 - paper["y"]) / paper["height"] == pytest.approx(
        697 / 842, abs=0.01
    )
    workbench.assert_markup_is_text()
    workbench.assert_accessible()
    page.locator(SELECTED).dispatch_event("keydown", {"key": "ש", "code": "KeyA"})
    expect(page.locator(".criterion.approved")).to_contain_text(MARKUP)


def test_another_reviewers_change_is_shown_and_nothing_typed_is_lost(workbench):
    batch = stored(workbench, PASTED, "pasted.txt")
    page = workbench.open(f"protocols/{batch.protocol_id}")
    expect(page.locator("#viewer")).to_have_count(0)
    page.get_by_role("button", name="Edit").click()
    for name in ("text", "note"):
        page.locator(f"#editor [name={name}]").fill(MARKUP)
    theirs = Edit(revision=0, text="Age >= 21 years")
    workbench.app.reviews.edit(workbench.project_id, batch.batch_id, batch.criteria[0].id, "second", theirs)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("changed by second")
    expect(page.locator("#theirs")).to_contain_text("Age >= 21 years")
    expect(page.locator("#editor textarea")).to_have_value(MARKUP)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(SELECTED + " .wording")).to_have_text(MARKUP)
    workbench.assert_markup_is_text()
    workbench.forgive(409)


def test_limits_are_changed_with_the_wording_added_and_dropped_and_a_reading_is_marked_wrong(workbench):
    page = workbench.open(f"protocols/{stored(workbench, PASTED, 'pasted.txt').protocol_id}")
    limits, save = page.locator(SELECTED + " .accent"), page.get_by_role("button", name="Save")

    def edit():
        page.get_by_role("button", name="Edit").click()
        expect(save).to_be_visible()

    edit()
    page.locator("#editor textarea").fill("Aged at least 18 years and BMI < 40")
    page.get_by_label("Value", exact=True).fill("21")
    page.get_by_role("button", name="Add a limit").click()
    page.keyboard.type("eGFR")
    page.get_by_label("Value", exact=True).last.fill("45")
    save.click()
    expect(limits).to_have_text(["Age ≥ 21 years", "BMI < 40", "eGFR ≥ 45"])
    expect(page.locator(SELECTED)).to_contain_text("Set by a reviewer")
    expect(page.locator("#actions")).not_to_have_attribute("aria-busy", "true")
    edit()
    page.locator("#editor textarea").fill("BMI < 40 and age 18 years or more")
    page.get_by_label("Keep this limit").nth(1).uncheck()
    save.click()
    expect(limits).to_have_text(["Age ≥ 21 years", "eGFR ≥ 45"])
    expect(page.locator(SELECTED)).to_contain_text("dropped “BMI < 40”")
    for count in (1, 0):
        expect(page.locator("#actions")).not_to_have_attribute("aria-busy", "true")
        page.keyboard.press("w")
        expect(page.locator(".meaning.wrong")).to_have_count(count)
        workbench.assert_accessible()


def test_saving_does_not_undo_a_rejection_from_another_tab_unasked(workbench):
    batch = stored(workbench, PASTED, "pasted.txt")
    page = workbench.open(f"protocols/{batch.protocol_id}")
    page.get_by_role("button", name="Edit").click()
    page.locator("#editor textarea").fill("Age >= 21 years")
    key = batch.criteria[0].id
    workbench.app.reviews.reject(workbench.project_id, batch.batch_id, key, "second", Write(revision=0))
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#revive")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#revive input")).to_be_focused()
    assert [criterion.id for criterion in current(workbench, batch).rejected_criteria] == [key]
    page.locator("#revive input").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(SELECTED + ".edited")).to_contain_text("Age ≥ 21 years")
    workbench.forgive(409)


@pytest.mark.parametrize(
    ("language", "excluded", "denied", "indifferent"),
    [
        ("en", "Excluded when:", "it is NOT true that:", "Makes no difference:"),
        ("cs", "Vyřazuje, když platí:", "NENÍ pravda, že:", "Nerozhoduje:"),
        ("he", "לא ייכלל במחקר אם מתקיים:", "לא נכון ש:", "אינו משפיע:"),
    ],
)
def test_an_exclusions_logic_says_whom_it_keeps_out(workbench, language, excluded, denied, indifferent):
    unread = "The sponsor will later tell sites how many of them may stay"
    more = f"2. Must have eGFR >= 30\n3. Asthma with or without eczema\n4. Stroke. {unread}\n"
    batch = stored(workbench, PASTED + more.encode(), "pasted.txt")
    workbench.speak(language)
    page = workbench.open(f"protocols/{batch.protocol_id}?order=document")
    demand, either, _ = (page.locator(f"#criterion-{c.id} .meaning > div") for c in batch.criteria[3:])
    expect(demand).to_have_text(f"{excluded} {denied} eGFR ≥ 30")
    expect(either).to_contain_text([f"{excluded} Asthma", f"{indifferent} eczema"])
    expect(page.locator(".wording mark").last).to_contain_text("sponsor will later tell")


def test_doubtful_items_come_first_until_document_order_is_chosen(workbench):
    batch = stored(workbench, PASTED + b"4. Asthma\n", "pasted.txt")
    page = workbench.open(f"protocols/{batch.protocol_id}")
    expect(page.locator(".criterion").first).to_contain_text("The numbering skips")
    page.get_by_role("button", name="Document order").click()
    expect(page.locator(".criterion").first).to_contain_text("Age")


def test_only_the_pages_of_a_pdf_are_drawn_and_browsers_may_keep_them(workbench):
    def drawn(content, number):
        protocol = f"{workbench.project_id}/protocols/{stored(workbench, content, 'file').protocol_id}"
        return workbench.page.request.get(f"{workbench.url}/projects/{protocol}/pages/{number}")

    pdf = turned_protocol()
    assert drawn(pdf, 2).headers["cache-control"].startswith("private, max-age")
    assert "no page 3" in drawn(pdf, 3).text()
    assert "not a PDF" in drawn(PASTED, 1).text()


def test_a_word_document_is_reviewed_beside_its_text(workbench):
    prose = [word.para(f"Paragraph {n} of the background.") for n in range(60)]
    items = [word.para(text, listed=word.NUMBERED) for text in ("Age over 18", f"Has read {MARKUP}")]
    exclusions = word.heading("Exclusion criteria"), word.table(["1", "Gout"], ["2", "Asthma"])
    content = word.docx_of(
        *prose, word.heading("Inclusion criteria"), *items, *exclusions, word.heading("Visits"), *prose
    )
    page = workbench.open(f"protocols/{stored(workbench, content, 'p.docx').protocol_id}?order=document")
    marked = page.locator("#sheets [data-state=selected]")
    expect(marked).to_have_text("1.Age over 18")
    expect(marked).to_be_in_viewport()
    page.keyboard.press("r")
    expect(marked).to_contain_text("Has read")
    expect(page.locator("#sheets [data-state=rejected]")).to_contain_text("Age over 18")
    page.locator("#sheets").get_by_text("Asthma").click()
    expect(page.locator(SELECTED)).to_contain_text("Asthma")
    workbench.assert_markup_is_text()
    workbench.assert_accessible()


def test_a_reviewed_batch_of_another_version_is_extracted_again_and_keeps_its_decisions(workbench):
    batch = stored(workbench, PASTED, "a.txt")
    workbench.app.reviews.reject(workbench.project_id, batch.batch_id, "c3", "ada", Write(revision=0))
    made_by_another_version(workbench.app, workbench.project_id, batch.batch_id)
    page = workbench.open(f"protocols/{batch.protocol_id}")
    expect(page.get_by_text("Another version of Picoline")).to_be_visible()
    page.get_by_role("button", name="Extract again").click()
    page.get_by_role("button", name="Carry reviews over").click()
    expect(page.get_by_text("Decisions carried over: 1.")).to_be_visible()
    workbench.assert_accessible()
    page.get_by_role("link", name="Review the later version").click()
    expect(page.locator(".criterion.rejected")).to_contain_text("Gout")
    expect(page.get_by_text("Another version of Picoline")).to_have_count(0)


def test_an_open_page_keeps_to_its_batch_when_a_new_extraction_comes(workbench):
    batch = stored(workbench, PASTED, "a.txt")
    page = workbench.open(f"protocols/{batch.protocol_id}?order=document")
    upload = Upload(PASTED, Provenance(name="a.txt"))
    workbench.app.criteria.extract(workbench.project_id, upload, again=True)
    page.keyboard.press("a")
    expect(page.locator(".criterion.approved")).to_have_count(1)
    assert current(workbench, batch).review.revision == 1
