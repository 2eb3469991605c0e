from dataclasses import replace

import pytest

from picoline.core.errors import InputError
from picoline.core.ports.pages import Cell, Overview
from picoline.criteria.intake.description import MAX_PASSAGES, describe
from picoline.criteria.intake.text import TextDocument

TITLE = "A Randomized Trial of Cherry Juice in Adults with Gout"
AIM = "To compare flares with juice and with water"


class Pages:
    """Pages written as Markdown. A scanned one has no plain text."""

    def __init__(self, *texts, scanned=(), ocr=True):
        self.pages = [TextDocument(text) for text in texts]
        self.scanned, self.ocr, self.closely_read = scanned, ocr, []

    def overview(self):
        texts = tuple("" if n in self.scanned else page.text for n, page in enumerate(self.pages, start=1))
        return Overview(texts, scanned=self.scanned, title="Microsoft Word - draft7.docx")

    def read(self, number):
        self.closely_read.append(number)
        if number in self.scanned and not self.ocr:
            raise InputError("Install Tesseract.")
        return self.pages[number - 1].read(1)


@pytest.mark.parametrize(
    "cover",
    [
        f"**Example Pharma Research Inc.**\n\n**Clinical Study Protocol**\n**{TITLE}**\n**Protocol AB-12**",
        f"Short Title: Juice for Adults with Gout\nProtocol Title: {TITLE}\nProtocol Number: AB-12",
        "**Title of Study:**\nA Randomized Trial of Cherry Juice in\n\nAdults with Gout\nStudy ID AB-12",
        f"{TITLE}\n\nThis study of the safety and efficacy of treatment in patients is confidential",
    ],
)
def test_the_title_is_told_from_the_rest_of_the_cover(cover):
    assert describe(Pages(cover)).title == TITLE


def test_a_list_of_criteria_has_no_title_or_summary():
    found = describe(
        TextDocument("Inclusion criteria\n\nAdult patients on treatment in a phase 2 study of safety")
    )
    assert (found.title, found.nct, found.summary) == (None, None, "")


def test_the_synopsis_gives_the_title_sooner_than_a_scanned_cover():
    document = Pages(TITLE, "Contents ........ 2 of 9", f"Synopsis\nStudy title: {TITLE}", scanned=(1,))
    assert describe(document).title == TITLE
    assert 1 not in document.closely_read


@pytest.mark.parametrize(("ocr", "title"), [(True, TITLE), (False, None)])
def test_only_the_first_page_of_a_scan_is_read_and_ocr_is_optional(ocr, title):
    document = Pages(TITLE, f"Primary objective\n{AIM}", scanned=(1, 2), ocr=ocr)
    assert (describe(document).title, document.closely_read) == (title, [1])


@pytest.mark.parametrize(
    ("pages", "nct"),
    [
        (["NCT00000001", "An earlier study (NCT00000002) failed."], "NCT00000001"),
        (["", "", "", "ClinicalTrials.gov Identifier:\nNCT00000001"], "NCT00000001"),
        (["Juice trial NCT00000001 page"] * 4, "NCT00000001"),
        (["An extension of the JUICE study (NCT00000002)"], None),
        (["", "", "Earlier studies\nNCT00000002"], None),
        (["An earlier study (\nClinicalTrials.gov Identifier: NCT00000002) failed."], None),
        (["NCT00000001\nNCT00000002"], None),
    ],
)
def test_only_the_protocols_own_nct_number_is_taken(pages, nct):
    assert describe(Pages(*pages)).nct == nct


@pytest.mark.parametrize(
    "page",
    [
        f"2.1 Primary Objective\n• {AIM}\n2.2 Secondary Objectives\n• To count tophi in all patients",
        f"Objectives\nEndpoints\nPrimary\n{AIM}\nThe number of flares",
        f"Study aim: {AIM}. Juice is cheap.",
    ],
)
def test_the_summary_is_the_title_and_the_primary_objective(page):
    contents = "2.1 Primary Objective ........ 4\n2.2 Secondary Objectives ........ 4"
    amendment = "The primary objective of this amendment is to add a visit."
    document = Pages(TITLE, contents, amendment, page)
    assert describe(document).summary == f"{TITLE}. {AIM}."
    assert document.closely_read == [1, 4]


def test_an_objective_ends_with_its_table_cell():
    class Table(Pages):
        def read(self, number):
            page = super().read(number)
            lines = (replace(line, cell=Cell(0, 0, index)) for index, line in enumerate(page.lines))
            return replace(page, lines=tuple(lines))

    assert describe(Table("", "", f"Primary objective\n{AIM}\nFlares a year")).summary == f"{AIM}."


def test_passages_hold_the_objective_within_their_limit():
    filler = "Gout is an old and painful disease of the joints.\n" * 200
    found = describe(Pages(f"{TITLE}\n\n{filler}", filler, f"{filler}Primary objective\n{AIM}"))
    assert TITLE in found.passages and AIM in found.passages
    assert 3_000 < len(found.passages) <= MAX_PASSAGES
