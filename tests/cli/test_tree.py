import click

from picoline.cli.tree import render_batch
from tests.doubles.batches import small_batch

TREE = """\
A Gout Trial
NCT00000001 · gout.pdf · engine: rules · pending review

To lower urate.

5.1 Inclusion
1. Active gout, with one of:                                       p.7
   [any of]
├── a. Urate ≥ 6.8 mg/dL within 2 weeks of screening
│      ↳ urate ≥ 6.8 mg/dL · within 2 weeks (screening)
└── • Tophi                                                        p.8

Exclusion criteria
2. -2 SD or less                                                   p.8
   ? numbering gap: no 1

1 inclusion and 1 exclusion criteria, with 2 sub-items; 1 to check
(marked ?).

Warning: Exclusion 1 is missing."""


def test_the_tree_shows_nesting_limits_doubts_and_warnings():
    assert click.unstyle(render_batch(small_batch(), 70)) == TREE


def test_a_narrow_terminal_wraps_without_losing_words():
    narrow = click.unstyle(render_batch(small_batch(), 40))
    assert max(map(len, narrow.split("\n"))) <= 40
    assert narrow.replace("│", "").split() == TREE.replace("│", "").split()


def test_deep_nesting_in_a_narrow_terminal_loses_no_item():
    batch = small_batch()
    batch.criteria = [
        batch.criteria[0].model_copy(update={"id": f"c{n}", "parent_id": f"c{n - 1}" if n else None})
        for n in range(15)
    ]
    assert render_batch(batch, 40).count("Active") == 15


def test_a_document_cannot_drive_the_terminal():
    batch = small_batch(title="a\x1b[2Jb", warnings=["c\x9b1m\x07"], source="d\r\ne")
    batch.criteria[0].text = "f\u202e< 5"
    batch.criteria[0].label = "\x081"
    shown = render_batch(batch, 70)
    assert "\x1b[2J" not in shown
    assert all(row.isprintable() for row in click.unstyle(shown).split("\n"))


def test_a_summary_that_opens_with_the_title_does_not_repeat_it():
    batch = small_batch(protocol_summary="A Gout Trial. To lower urate.")
    assert click.unstyle(render_batch(batch, 70)) == TREE
