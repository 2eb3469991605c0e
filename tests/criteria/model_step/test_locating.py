import pytest

from picoline.core.errors import ModelError
from picoline.core.ports.model import ModelUnavailableError
from picoline.core.ports.pages import Line, Overview, Page, Word
from picoline.criteria.model_step.locating import MAX_LINES, MAX_PAGES, locate_sections
from tests.doubles.scripted_model import ScriptedModel, shown

CRITERIA = ["Who we want", "Adults aged 18 or over", "Willing to consent", "Who we do not", "Pregnant people"]


class Pages:
    def __init__(self, *pages):
        self._pages = pages

    def overview(self):
        return Overview(tuple("\n".join(page) for page in self._pages))

    def read(self, number):
        texts = self._pages[number - 1]
        lines = [
            Line(
                number,
                tuple(Word(word, 72, 300) for word in text.split()),
                200 + 14 * row,
                212 + 14 * row,
                11,
            )
            for row, text in enumerate(texts)
        ]
        return Page(number, 600, 500 + 14 * len(texts), tuple(lines))


def filler(count):
    return [[f"Background on {'abcdefg'[page % 7] * (page + 1)}"] for page in range(count)]


def span(first, last, kind="inclusion", heading=None):
    return {"criteria_type": kind, "heading_line": heading, "first_line": first, "last_line": last}


def test_sections_are_the_documents_own_lines_in_order():
    model = ScriptedModel({"sections": [span(5, 5, "exclusion", heading=99), span(2, 3, heading=1)]})
    located = locate_sections(model, Pages(CRITERIA))
    assert [
        (one.criteria_type, one.heading, [line.text for line in one.lines]) for one in located.sections
    ] == [
        ("inclusion", "Who we want", CRITERIA[1:3]),
        ("exclusion", "Exclusion criteria", CRITERIA[4:]),
    ]
    assert (located.usage.input_tokens, located.warnings) == (100, [])


def test_a_long_document_shows_only_its_likeliest_pages():
    model = ScriptedModel({"sections": []})
    assert locate_sections(model, Pages(*filler(40), CRITERIA, *filler(40))).sections == []
    pages = [page["page"] for page in shown(model.requests[0])]
    assert {41, 42} <= set(pages)
    assert len(pages) <= MAX_PAGES


def test_one_very_long_page_shows_only_its_likeliest_lines():
    model = ScriptedModel({"sections": []})
    locate_sections(model, Pages(["Some background"] * 2000 + CRITERIA + ["More background"] * 2000))
    texts = [text for _, text in shown(model.requests[0])[0]["lines"]]
    assert len(texts) == MAX_LINES
    assert set(CRITERIA) <= set(texts)


@pytest.mark.parametrize(
    "spans", [[span(0, 2)], [span(2, 6)], [span(3, 2)], [span(2, 4), span(4, 5, "exclusion")]]
)
def test_a_wrong_range_is_asked_again_and_then_is_an_error(spans):
    corrected = ScriptedModel({"sections": spans}, {"sections": [span(2, 3)]})
    assert len(locate_sections(corrected, Pages(CRITERIA)).sections) == 1
    with pytest.raises(ModelError, match="pointed at"):
        locate_sections(ScriptedModel({"sections": spans}), Pages(CRITERIA))


def test_a_range_cannot_jump_over_pages_that_were_not_shown():
    model = ScriptedModel(lambda request: {"sections": [span(1, shown(request)[-1]["lines"][-1][0])]})
    with pytest.raises(ModelError, match="across pages"):
        locate_sections(model, Pages(*filler(40), CRITERIA))


def test_a_section_that_reaches_the_edge_of_the_view_gets_a_warning():
    model = ScriptedModel(lambda request: {"sections": [span(1, shown(request)[-1]["lines"][-1][0])]})
    [warning] = locate_sections(model, Pages(CRITERIA, *filler(40))).warnings
    assert f"after page {MAX_PAGES}" in warning


def test_an_outage_is_not_reported_as_nothing_found():
    with pytest.raises(ModelUnavailableError):
        locate_sections(ScriptedModel(ModelUnavailableError("down")), Pages(CRITERIA))
