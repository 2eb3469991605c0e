import pytest

from picoline.search.syntax.parse import parse_strategy
from picoline.search.syntax.render import render
from picoline.search.syntax.tree import RCT_FILTER, And, Line, Ref, Strategy, term


def convert(text, syntax="pubmed"):
    return render(parse_strategy(text).strategy, syntax)


@pytest.mark.parametrize(
    ("syntax", "expected"),
    [
        ("pubmed", '("Gout"[majr] OR "Pain"[mh:noexp] OR "sore toe*"[tiab] OR "toe red"[ti:~2])'),
        ("ovid", "(exp *Gout/ or Pain/ or sore toe*.ti,ab,kf. or (toe adj3 red).ti.)"),
        ("embase", "('gout'/exp/mj OR 'pain'/de OR 'sore toe*':ti,ab,kw OR (toe NEAR/3 red):ti)"),
        ("central", '([mh "Gout"[mj]] OR [mh ^"Pain"] OR (sore NEXT toe*):ti,ab,kw OR (toe NEAR/3 red):ti)'),
    ],
)
def test_each_database_gets_its_own_spelling(syntax, expected):
    assert (
        convert('Gout[majr] OR Pain[mh:noexp] OR sore toe*[tiab] OR "toe red"[ti:~2]', syntax).query
        == expected
    )


@pytest.mark.parametrize(
    ("ovid", "pubmed", "warning"),
    [
        ("(heart adj3 fail*).ti.", "(heart[ti] AND fail*[ti])", "became AND (broader)"),
        ("gout.ti. not (heart adj3 fail*).ti.", '(gout[ti] NOT "heart fail*"[ti])', "narrower"),
        ("randomi?ed.ti.", "randomi*ed[ti]", "broader"),
        ("child$2.ti.", "child*[ti]", "broader"),
        ("gout.ab.", "gout[tiab]", "broader"),
        ("gout.mp. not rats.ti,ab.", "(gout[tw] NOT rats[ti])", "narrower"),
        ("gout.hw.", "gout[tw]", "broader"),
        ("ca*.ti.", "(ca[ti] OR cas[ti])", "NARROWER"),
        ("gout.ti.\nlimit 1 to full text", "gout[ti]", "“full text” has no equal"),
    ],
)
def test_what_pubmed_cannot_run_is_replaced_with_a_warning(ovid, pubmed, warning):
    rendered = convert(ovid)
    assert rendered.query == pubmed
    assert any(note.startswith("Line ") and warning in note for note in rendered.warnings)


def test_a_three_letter_stem_is_spelled_out():
    assert convert("boy*.ti.").query.startswith("(boy[ti] OR boya*[ti] OR boyb*[ti]")


def test_a_line_both_searched_and_excluded_is_fitted_each_way():
    rendered = convert("rats.ti,ab.\ngout.ti. not 1\n1 or 2")
    assert rendered.query == "(rats[tiab] OR (gout[ti] NOT rats[ti]))"
    assert [line["query"] for line in rendered.lines] == ["rats[tiab]", "gout[ti] NOT rats[ti]", "#1 OR #2"]


def test_central_needs_no_filter_for_trials():
    strategy = Strategy((Line(1, term("gout")), Line(2, RCT_FILTER), Line(3, And((Ref(1), Ref(2))))))
    rendered = render(strategy, "central")
    assert rendered.query == "gout:ti,ab,kw"
    assert "CENTRAL holds only trials" in rendered.warnings[0]


def test_too_many_wildcards_share_their_stems():
    rendered = convert(" OR ".join(f"cardio{n}*[ti]" for n in range(300)))
    assert 0 < rendered.query.count("*") <= 256
    assert "256 wildcards" in rendered.warnings[0]
