import pymupdf
import pytest

from picoline.core.ports.pages import UNREADABLE
from tests.adapters.pdf.paper import Paper


def between(glyph, claimed, font):
    paper = Paper()
    paper.write(paper.miscoded(paper.write(72, 100, "Count "), 100, glyph, claimed, font), 100, " 5")
    return paper


@pytest.mark.parametrize(
    ("glyph", "claimed", "font", "expected"),
    [
        ("greaterequal", "\uf0b3", "SymbolMT", "≥"),
        ("mu", "\uf06d", "SymbolMT", "µ"),
        ("seven", "\uf037", "SymbolMT", "7"),
        ("lessequal", "£", "Symbol", "≤"),
        ("multiply", "´", "Symbol", "×"),
        ("beta", "b", "Symbol", "β"),
        ("bullet", "!", "Symbol", "•"),
        ("greater", '"', "Symbol", ">"),
        ("greaterequal", "\uf021", "Symbol", "≥"),
        ("greaterequal", "$", "AdvP4C4E74", "≥"),
        ("lessequal", "#", "AdvPS586B", "≤"),
        ("greaterequal", "‡", "AdvPSSym", "≥"),
        ("plusminus", "6", "MathematicalPi-One", "±"),
        ("greaterequal", "\x15", "CMSY10", "≥"),
        ("greaterequal", "³", "TT1A2o00", "≥"),
        ("lessequal", "\uf0a3", "F7", "≤"),
        ("numbersign", "#", "F7", "#"),
        ("bullet", "\uf0b3", "Wingdings", "•"),
        ("aleph", "\ue123", "F7", UNREADABLE),
        ("aleph", "$", "AdvP4C4E74", UNREADABLE),
    ],
)
def test_a_sign_reads_as_it_looks_whatever_the_file_claims(glyph, claimed, font, expected):
    assert between(glyph, claimed, font).texts() == [f"Count {expected} 5"]


@pytest.mark.parametrize(("sign", "expected"), [(">", "≥"), ("<", "≤"), ("+", "±")])
def test_a_rule_under_just_the_sign_is_part_of_it(sign, expected):
    paper = Paper()
    start = paper.write(72, 100, "Age ")
    end = paper.write(start, 100, sign)
    paper.write(end, 100, "18")
    paper.rule(start, 101.3, end, 101.3)
    assert paper.texts() == [f"Age {expected}18"]


@pytest.mark.parametrize("font", ["Symbol", "AdvP4C4E74"])
def test_a_sign_in_an_underlined_phrase_stays_strict(font):
    paper = between("greater", ">", font)
    paper.rule(72, 101.3, 117, 101.3)
    assert paper.texts() == ["Count > 5"]


def test_a_courier_o_is_a_bullet_and_the_word_is_not():
    paper = Paper()
    paper.write(72, 100, "o", font="cour")
    paper.write(90, 100, "Adults")
    paper.write(72, 120, "o mayores")
    assert paper.texts() == ["◦ Adults", "o mayores"]


def test_drawn_marks_leave_a_bullet_or_an_unreadable_glyph():
    paper = Paper()
    paper.page.draw_circle((75, 97), 2, fill=(0, 0, 0))
    end = paper.write(90, 100, "Weight ")
    paper.page.draw_polyline([(end, 100), (end + 3, 93), (end + 6, 100), (end + 1, 95)], width=0.5)
    paper.write(end + 9, 100, "50 kg")
    assert paper.texts() == [f"• Weight {UNREADABLE} 50 kg"]


def test_a_sign_pasted_as_a_picture_is_read():
    source = Paper()
    source.sign(100, 100, "≥")
    picture = source.page.get_pixmap(clip=(100, 91, 106, 102), dpi=600)
    paper = Paper()
    end = paper.write(72, 100, "Weight ")
    paper.page.insert_image(pymupdf.Rect(end, 91, end + 6, 102), pixmap=picture)
    paper.write(end + 9, 100, "50 kg")
    assert paper.texts() == ["Weight ≥ 50 kg"]


@pytest.mark.parametrize("text", ["Eligibility", "14."])
def test_a_short_text_in_a_publishers_font_is_not_taken_for_signs(text):
    paper = Paper()
    paper.write(72, 100, text, font="tibi")
    paper.document.xref_set_key(paper.page.get_fonts()[0][0], "BaseFont", "/AdvPS6F01-BoldItalic")
    assert paper.texts() == [text]
