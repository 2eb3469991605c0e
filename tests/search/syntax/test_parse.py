from types import SimpleNamespace

import pytest

from picoline.core.errors import InputError, TooLargeError
from picoline.core.ports.vocabulary import Concept
from picoline.search.syntax.parse import parse_query, parse_strategy
from picoline.search.syntax.render import render

OVID = ["exp Gout/", '("sore toe" or podagra$).ti.', "or/1-2", "Colchicine/ae, tu", "3 and 4"]
PUBMED = ['"Gout"[mh]', '"sore toe"[ti] OR podagra*[ti]', "#1 OR #2", "colchicine[nm]", "#3 AND #4"]


def numbered(form):
    return lambda lines: "\n".join(form.format(n, line) for n, line in enumerate(lines, 1))


PASTES = {
    "dots": numbered("{}. {}"),
    "hashes": numbered("#{} {}"),
    "spaces": numbered("{}     {}"),
    "counts": numbered("{} {} (1,204)"),
    "bare counts": numbered("{}. {} 1204"),
    "table": lambda lines: "#\tSearches\tResults\n" + numbered("{}\t{}\t3")(lines),
    "table without header": numbered("{}\t{}\t3"),
    "cells on their own lines": numbered("{}\n{}"),
    "newest first": lambda lines: "\n".join(numbered("#{} {}")(lines).split("\n")[::-1]),
    "typographic": lambda lines: (
        "\r\n\r\n".join(lines).replace('"', "”").replace("-", "–").replace(" ", "\xa0")
    ),
    "wrapped": lambda lines: numbered("{}. {}")(lines).replace("sore ", "sore\n").replace(" pod", "\npod"),
    "wrapped without numbers": lambda lines: "\n".join(lines).replace(" pod", "\n  pod"),
    "headings": lambda lines: (
        "Database: MEDLINE\n" + numbered("{}. {}")(lines).replace("4. ", "The drug\n4. ")
    ),
    "comments": lambda lines: "// the disease\n" + "\n".join(lines),
}


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize(("syntax", "lines"), [("ovid", OVID), ("pubmed", PUBMED)])
def test_a_paste_reads_as_the_clean_strategy(paste, syntax, lines):
    parsed, clean = parse_strategy(PASTES[paste](lines)), parse_strategy("\n".join(lines))
    assert parsed.source_syntax == syntax
    assert [line.node for line in parsed.strategy.lines] == [line.node for line in clean.strategy.lines]
    assert clean.warnings == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gout [MeSH Terms] OR toe[Title/Abstract]", '("Gout"[mh] OR toe[tiab])'),
        ("exp *Gout/dt [Drug Therapy]", '"Gout/drug therapy"[majr]'),
        ("5 fluorouracil.ti.", '"5 fluorouracil"[ti]'),
        ("1 year.ti.\ngout.ti.\n1 and 2", '("1 year"[ti] AND gout[ti])'),
        pytest.param("(" * 60 + "gout[ti]" + ")" * 60, "gout[ti]", id="60 brackets"),
        ("gout.ti.\nlimit 1 to clinical trial/all", '(gout[ti] AND "clinical trial"[pt])'),
        (
            "randomized controlled trial/ or exp Review/",
            '("randomized controlled trial"[pt] OR "review"[pt])',
        ),
        ("clinical trial.pt.", '"clinical trial"[pt:noexp]'),
        ("gout.ti.\nlimit 1 to animals", '(gout[ti] AND "Animals"[mh:noexp])'),
        ("gout[ti] AND y_5[Filter]", "(gout[ti] AND y_5[filter])"),
        ("Smith J[1au] AND 12[vi]", '("Smith J"[1au] AND 12[vi])'),
        ("Gout/drug therapy or toe.ti.", '("Gout/drug therapy"[mh:noexp] OR toe[ti])'),
        ("a OR b\nAND\nc OR d", "((a OR b) AND (c OR d))"),
        ("Concept 1:\na OR b\nand\nConcept 2:\nc\nOR\nd", "((a OR b) AND (c OR d))"),
        ("a AND b\nOR\nc AND d", "((a AND b) OR (c AND d))"),
        ("S1 gout[ti]\nS2 toe[ti]\nS3 S1 AND S2", "(gout[ti] AND toe[ti])"),
        ("1. a[ti]\n2. b.ti.\n3. c[ti]\n4. #1 OR #2 OR #3", "(a[ti] OR b[ti] OR c[ti])"),
        (
            "stage N2 lung[ti] OR SAME OR NEAR infrared[ti]",
            '("stage N2 lung"[ti] OR SAME OR "NEAR infrared"[ti])',
        ),
        ("gout.mp. [mp=title, abstract]", "gout[tw]"),
        ("Outcome Assessment (Health Care)/", '"Outcome Assessment (Health Care)"[mh:noexp]'),
        ("(rats not (mice and dogs)).sh.", '("rats"[mh:noexp] NOT ("mice"[mh:noexp] AND "dogs"[mh:noexp]))'),
        ("(sore adj (toe or foot*)).ti.", '("sore toe"[ti] OR "sore foot*"[ti])'),
        ("(sore adj3 (toe or foot)).ti.", '("sore toe"[ti:~2] OR "sore foot"[ti:~2])'),
        ('"2015"[dp] : "2016/02"[dp]', "2015/01/01:2016/02/29[dp]"),
        (
            'gout.ti.\nlimit 1 to (english language and humans and yr="2001 -Current")',
            '(gout[ti] AND english[la] AND "Humans"[mh] AND 2001/01/01:3000/12/31[dp])',
        ),
        ("1a\ngout[ti]\n1b\ntoe[ti]\n2\nred[ti]\nA. (1a OR 1b) AND 2", "((gout[ti] OR toe[ti]) AND red[ti])"),
    ],
)
def test_a_strategy_keeps_its_meaning(text, expected):
    assert render(parse_strategy(text).strategy).query == expected


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("a[ti] OR b[ti] AND c[ti]", "((a[ti] OR b[ti]) AND c[ti])", "left to right"),
        ("a[ti] or b[ti]", "(a[ti] OR b[ti])", "lower-case"),
        ("(a[ti] OR b[ti]", "(a[ti] OR b[ti])", "a ) was assumed"),
        ('Gout"[mh] OR "b c"[ti]', '("Gout"[mh] OR "b c"[ti])', "no partner"),
        ('"b c OR "d e"[ti]', '((b c) OR "d e"[ti])', "no partner"),
        ("a[taib]", "a[tiab]", "not known"),
        ("a[ti OR b[ti]", "(a[ti] OR b[ti])", "a ] was assumed"),
        ("a[ti] OR OR b[ti] OR", "(a[ti] OR b[ti])", "nothing after"),
        ("a[ti] b[ti]", "(a[ti] AND b[ti])", "AND was assumed"),
        ("Wounds and Injuries[mh]", '"Wounds and Injuries"[mh]', "one name"),
        ("a[ti]\nb[ti]\n#1 OR 2", "(a[ti] OR b[ti])", "no #"),
        ("a[ti]\nb[ti]", "b[ti]", "Line 1 is never used"),
        ("1 gout.ti.", "gout[ti]", "read as its number"),
        ("Database: Ovid MEDLINE\n1     exp Gout/ (1,204)", '"Gout"[mh]', "read as its number"),
        ("gout.ti. not mice.kw.", "(gout[ti] NOT mice[ot])", "NARROWER after NOT"),
        ("animal*.sh.", "animal*[tw]", "words in any heading"),
    ],
)
def test_a_doubtful_reading_comes_with_a_warning(text, expected, warning):
    parsed = parse_strategy(text)
    assert render(parsed.strategy).query == expected
    assert any(warning in note for note in parsed.warnings)


@pytest.mark.parametrize(
    "line",
    [
        "#1 OR #7",
        "#1 AND #2",
        "a[ti] AND OR b[ti]",
        "2020/13/01[dp]",
        "'gout'/exp",
        "(" * 500 + "a[ti]",
        "heart W/3 fail",
        "heart* N3 fail*",
        "heart NEAR fail",
        "a[ti] | b[ti]",
        "gout:ti",
        "TI gout OR AB gout",
        "exp Gout/si",
        "a[ti] OR b[ti] OR c.ti.",
        "Gout[mh:~2]",
    ],
)
def test_what_cannot_be_read_names_its_line(line):
    with pytest.raises(InputError, match=r"^Line 2: "):
        parse_strategy(f"1. a[ti]\n2. {line}")


def test_unnumbered_lines_whose_references_fall_short_are_refused():
    with pytest.raises(InputError, match=r"^Line 3: no later line reaches it"):
        parse_strategy("gout.ti.\nlimit 1 to english\ncolchicine.ti.\n1 and 2")


def test_an_entry_term_used_as_a_heading_is_pointed_out():
    vocabulary = SimpleNamespace(lookup=lambda name: [Concept("D1", "Gout", ())])
    assert parse_query("gout[mh] OR Podagra[mh]", vocabulary).warnings == [
        "Line 1: “Podagra” is not a MeSH heading. Did you mean “Gout”?"
    ]


def test_in_one_query_numbers_are_terms_and_line_breaks_are_spaces():
    assert render(parse_query("1 OR\ntype\n2[ti]").strategy).query == '((1) OR "type 2"[ti])'


def test_text_past_the_limit_is_refused():
    with pytest.raises(TooLargeError, match="100,000"):
        parse_query("a " * 50_001)
