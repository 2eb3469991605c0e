import pymupdf
import pytest

from tests.adapters.pdf.paper import PROSE, Paper


def test_a_marker_joins_its_text_across_a_wide_tab_whatever_the_printing_order():
    paper = Paper()
    paper.write(160, 100, "Able to swallow")
    paper.write(72, 100, "4.")
    (line,) = paper.read().lines
    assert (line.text, line.x0, line.words[1].x0) == ("4. Able to swallow", 72, 160)


@pytest.mark.parametrize(
    "operators",
    [b"2.5 Tc (Written consent) Tj", b"[(Wri) -40 (tten) -260 (consent)] TJ", b"14 Tw (Written consent) Tj"],
)
def test_words_survive_letter_spacing_kerning_and_justification(operators):
    paper = Paper()
    paper.write(72, 100, "Title")
    paper.append(b"BT /tiro 11 Tf 72 600 Td " + operators + b" ET")
    assert paper.texts() == ["Title", "Written consent"]


def test_double_printing_reads_once_and_bold():
    paper = Paper()
    paper.write(72, 100, "Full illness 1100")
    paper.write(72.3, 100, "Full illness 1100")
    (line,) = paper.read().lines
    assert (line.text, line.bold) == ("Full illness 1100", True)


def test_ligatures_are_spelled_out():
    paper = Paper()
    paper.sign(72, 100, "conﬁrmed reﬂux", "tiro")
    assert paper.texts() == ["confirmed reflux"]


def test_styles_are_reported():
    paper = Paper()
    paper.write(72, 100, "Bold", 14, "tibo")
    paper.write(72, 130, "Slanted", font="tiit")
    paper.rule(72, 161.5, paper.write(72, 160, "Ruled"), 161.5)
    assert [(line.size, line.bold, line.italic, line.underlined) for line in paper.read().lines] == [
        (14, True, False, False),
        (11, False, True, False),
        (11, False, False, True),
    ]


@pytest.mark.parametrize(
    ("before", "small", "rise", "after", "expected"),
    [
        ("2 x 10", "9", 4, "/L", "2 x 10⁹/L"),
        ("at least 60", "1", 4, "", "at least 60¹"),
        ("at least 60", "a,b", 4, "", "at least 60ᵃ,ᵇ"),
        ("mL min", "-1", 4, "", "mL min⁻¹"),
        ("the 1", "st", 4, " dose", "the 1st dose"),
        ("above 38", "o", 4, "C", "above 38°C"),
        ("HbA", "1c", -2, " level", "HbA1c level"),
    ],
)
def test_raised_and_lowered_text(before, small, rise, after, expected):
    paper = Paper()
    paper.write(72, 87, PROSE)
    paper.write(paper.write(paper.write(72, 100, before), 100 - rise, small, 7), 100, after)
    assert paper.texts() == [PROSE, expected]


def test_struck_text_is_not_live_text():
    paper = Paper()
    start = paper.write(72, 100, "Older than ")
    end = paper.write(start, 100, "16")
    paper.write(end, 100, "18 years")
    paper.rule(start, 97, end, 97)
    assert paper.texts() == ["Older than 18 years"]


def test_watermarks_stamps_and_hidden_text_are_left_out():
    paper = Paper()
    for y in (100, 115, 130):
        paper.write(72, y, PROSE)
    paper.write(150, 400, "DRAFT", 30, morph=(pymupdf.Point(150, 400), pymupdf.Matrix(45)))
    paper.write(100, 120, "COPY", 40, color=(0.8, 0.8, 0.8))
    paper.write(100, 300, "SAMPLE", 30, fill_opacity=0.4)
    paper.write(30, 500, "Approved on a Monday", rotate=90)
    paper.write(72, 200, "white words", color=(1, 1, 1))
    paper.write(72, 220, "unpainted words", render_mode=3)
    paper.append(b"/Artifact <</Subtype /Watermark>> BDC BT /tiro 11 Tf 72 300 Td (Tagged) Tj ET EMC")
    assert paper.texts() == [PROSE] * 3


def test_a_redaction_shows_its_label_and_never_what_it_covers():
    paper = Paper()
    for y in (100, 130):
        paper.write(72, y, "Dose of")
        paper.write(120, y, "secret")
        paper.page.draw_rect((115, y - 10, 190, y + 3), fill=(0, 0, 0))
    paper.write(160, 100, "CCI", color=(1, 1, 1))
    assert paper.texts() == ["Dose of CCI", "Dose of \ufffd"]


@pytest.mark.parametrize(
    ("fill", "over", "seen"),
    [(1, "", "Dose of mg daily"), (1, "200", "Dose of 200 mg daily"), (0, "", "Dose of \ufffd mg daily")],
)
def test_part_of_a_line_may_be_painted_over(fill, over, seen):
    paper = Paper()
    paper.write(72, 100, "Dose of 100 mg daily")
    start, end = (72 + pymupdf.get_text_length(part, "tiro", 11) for part in ("Dose of ", "Dose of 100"))
    paper.page.draw_rect((start, 90, end + 0.5, 103), color=None, fill=[fill] * 3)
    paper.write(start, 100, over)
    assert paper.texts() == [seen]


def test_a_short_number_that_is_blacked_out_does_not_vanish():
    paper = Paper()
    start = paper.write(72, 100, "eGFR < ")
    paper.page.draw_rect((start, 88, start + 12, 104), fill=(0, 0, 0))
    paper.write(start + 15, 100, "mL/min")
    assert paper.texts() == ["eGFR < \ufffd mL/min"]


def test_a_box_that_is_clipped_away_hides_nothing():
    paper = Paper()
    paper.write(72, 100, PROSE)
    paper.append(b"q 0 0 50 50 re W n 1 g 0 0 612 792 re f Q")
    paper.write(72, 115, PROSE)
    assert paper.texts() == [PROSE] * 2


@pytest.mark.parametrize("is_manuscript", [True, False])
def test_line_numbers_go_but_bare_item_numbers_stay(is_manuscript):
    paper = Paper()
    text = PROSE if is_manuscript else PROSE.capitalize()
    for number in range(1, 15):
        paper.write(45, 80 + 20 * number, str(number))
        paper.write(72, 80 + 20 * number, text)
    assert paper.texts()[2] == (text if is_manuscript else f"3 {text}")


def test_positions_are_as_displayed_on_a_rotated_and_cropped_page():
    paper = Paper()
    paper.write(200, 600, "Upright once rotated", rotate=90)
    paper.page.set_cropbox(pymupdf.Rect(50, 40, 550, 700))
    paper.page.set_rotation(90)
    page = paper.read()
    (line,) = page.lines
    assert (page.width, page.height, line.text, line.x0) == (660, 500, "Upright once rotated", 100)
    assert line.top < 150 < line.bottom
