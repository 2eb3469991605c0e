from picoline.criteria.logic.plain_words import logic_phrase
from picoline.criteria.logic.tree import NOTHING, All, Any, Fact, If, Interval, Measure, Not, SubItem, Unread


def test_a_tree_keeps_its_brackets_and_says_who_read_what():
    female, stroke = (Fact(span=(0, 1), name=name) for name in ("female", "stroke"))
    limit = Measure(span=(0, 1), name="eGFR", interval=Interval(low=30), by="reviewer")
    rest = Any(parts=(Unread(span=(0, 1), words="fit", by="model"), SubItem(criterion_id="c2")))
    logic = All(parts=(Not(part=stroke), If(who=female, then=limit), Not(part=rest)))
    assert logic_phrase(logic) == (
        "NOT stroke AND (only for female: eGFR ≥ 30 [the reviewer's]) "
        "AND NOT (“fit” [not understood, the model's] OR sub-item c2)"
    )
    assert logic_phrase(NOTHING) == "nothing"
