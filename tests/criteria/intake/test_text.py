import pytest

from picoline.core.errors import InputError, TooLargeError
from picoline.criteria.intake.text import MAX_CHARACTERS, TextDocument


def lines(text):
    return TextDocument(text).read(1).lines


def test_positions_show_indents_and_blank_lines():
    found = lines("1. Adults\r\n\ta. Women\n\n  2. Consent")
    assert [(line.text, line.x0, line.top) for line in found] == [
        ("1. Adults", 0, 0),
        ("a. Women", 24, 12),
        ("2. Consent", 12, 36),
    ]


def test_text_is_one_unpaginated_page():
    document = TextDocument("**Adults**")
    assert (document.overview().texts, document.overview().paginated) == (("Adults",), False)
    with pytest.raises(InputError, match="no page 2"):
        document.read(2)


@pytest.mark.parametrize(
    ("pasted", "seen"),
    [
        ("Age\u00a0≥\u202f18 ye\u200bars, con\u00adﬁrmed", "Age ≥ 18 years, confirmed"),
        ("ALT \uf0a3 3 \uf0b4 ULN, \uf0b3 5 \uf06dg", "ALT ≤ 3 × ULN, ≥ 5 µg"),
        ("Age ³ 18, ALT £ 2.5 ´ ULN, paid £20", "Age ≥ 18, ALT ≤ 2.5 × ULN, paid £20"),
        ("Age ≧ 20, ECOG ＜ 2", "Age ≥ 20, ECOG < 2"),
        ("\uf0b3 18 years", "≥ 18 years"),
        ("\uf0b7\tAdults", "• Adults"),
        ("\uf0d8 Adults", "• Adults"),
        ("o\tAdults", "◦ Adults"),
        ("Age \ue123 18", "Age \ufffd 18"),
        (r"Age \>= 18 \[years\], 10\^9, \*\*a\*\*", "Age >= 18 [years], 10^9, **a**"),
        ("Dose &gt;&#x2F;= 5 &amp; R&D &notes", "Dose >/= 5 & R&D &notes"),
        ("&lt;b&gt; is text", "<b> is text"),
        (
            "ECOG 0\u00ad1, stage II\u00adIV, Child\u00adPugh, T \u00ad2",
            "ECOG 0-1, stage II-IV, Child-Pugh, T -2",
        ),
        ("Hb <s>9</s> ≥ <del>9.5</del><ins>10</ins>", "Hb ≥ 10"),
        ('<p>Hb ≥ <span style="text-decoration: line-through">9</span>10</p>', "Hb ≥ 10"),
        ("Hb ≥ ~~9~~ 10", "Hb ≥ 10"),
        ("Hb ≥ 10 ~~unless\n  transfused~~", "Hb ≥ 10"),
        (
            "<style>.c1{text-decoration:line-through}.c2,span.c3{color:#000;text-decoration:underline}"
            ".c4{vertical-align:super}.tab{display:none}</style>"
            "<p class=tab>ANC <span class='c0 c3'>&gt;</span> "
            '<span class="c1">1</span>2 x 10<span class=c4>9</span></p>',
            "ANC ≥ 2 x 10⁹",
        ),
        ("Age <u>&gt;</u> 18, ALT <u><</u> 3", "Age ≥ 18, ALT ≤ 3"),
        ("<p>Age <span style='font-family:Symbol'>&sup3;</span> 18</p>", "Age ≥ 18"),
        ("<p><!--[if mso]><xml>96</xml><![endif]--><abbr>ALT</abbr> 3 <ULN></p>", "ALT 3 <ULN>"),
        ("10<sup>9</sup>/L and HbA<sub>1c</sub>", "10⁹/L and HbA1c"),
    ],
)
def test_pasted_text_reads_as_its_writer_saw_it(pasted, seen):
    assert [line.text for line in lines(pasted)] == [seen]


@pytest.mark.parametrize(
    "text",
    [
        "Score <5 and >3",
        "ALT <ULN and Hb >LLN",
        "Grade <b and dose >a",
        "ANC 1.5 x 10**9/L and platelets 100 x 10**9/L",
        "Income below £ 200, CD4 > 200/mm ³ 2 weeks before",
        "# of lesions > 3",
        "Signed on ______ by ______",
        "> 18 years",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert TextDocument(text).text == text


@pytest.mark.parametrize(
    "heading",
    [
        "## Inclusion criteria",
        "**Inclusion criteria**",
        "Inclusion criteria\n=====",
        "<h2>Inclusion criteria</h2>",
    ],
)
def test_headings_are_bold(heading):
    found = lines(f"{heading}\nOnly **adult** patients")
    assert [(line.text, line.bold) for line in found] == [
        ("Inclusion criteria", True),
        ("Only adult patients", False),
    ]
    assert [word.bold for word in found[1].words] == [False, True, False]


def test_html_lists_keep_their_numbers_and_nesting():
    document = TextDocument(
        '<style>p {margin: 0}</style><p>Exclusion:</p><ol start="3"><li><p>Any\nof</p><ol type="a">'
        "<li>eGFR <30 or >90</li><li>Gout<ul><li>acute</li></ul></li></ol></li>\n<li>Asthma</li></ol>"
    )
    assert document.text.split("\n") == [
        "Exclusion:",
        "",
        "3. Any of",
        "   a. eGFR <30 or >90",
        "   b. Gout",
        "      • acute",
        "4. Asthma",
    ]


def test_text_past_the_limit_is_refused():
    with pytest.raises(TooLargeError, match="limit"):
        TextDocument("a" * (MAX_CHARACTERS + 1))


def test_struck_text_is_not_left_out_in_silence():
    assert TextDocument("Hb <s>9</s> 10").warnings == ["Text that is struck through was left out."]
    assert TextDocument("Hb 10").warnings == []
