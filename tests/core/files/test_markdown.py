import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from picoline.core.files.markdown import escaped

PIECES = [*"\\`*_[]()<>|~&#!-+=:.;1a \n", "<b>", "&amp;", "<a@b.org>", "http://a.org"]


@pytest.mark.parametrize("frame", ["{}", "## {}", "> {}", "1. {}"])
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip))
@example("> 60 years")
@example("2) trial ##")
def test_markdown_shows_any_text_as_it_was_written(frame, text):
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(frame.format(escaped(text)))
    [inline] = [token for token in tokens if token.type == "inline"]
    assert [(part.type, part.content) for part in inline.children] == [("text", " ".join(text.split()))]


def test_signs_that_are_no_markup_stay_readable():
    assert escaped("Age > 60 & eGFR < 30, see #2") == "Age > 60 & eGFR < 30, see #2"
