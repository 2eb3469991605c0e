import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest

from picoline.adapters.pdf import PyMuPdfReader
from picoline.core.errors import InputError, TooLargeError
from picoline.core.ports.pages import Bookmark, Highlight
from tests.adapters.pdf.paper import PROSE, Paper


def sample(**options):
    paper = Paper()
    paper.write(72, 100, PROSE)
    return paper.content(**options)


def first_line(content):
    with PyMuPdfReader().open(content) as document:
        return document.read(1).lines[0].text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a PDF"),
        (sample()[:500], "truncated"),
        (sample() + b"\n9 0 obj\n<</Length 90>>stream\nan update, cut off", "truncated"),
        (b"%PDF-1.7\nnonsense\n%%EOF", "damaged"),
        (sample().replace(b"6 0 obj", b"       ").replace(b"startxref", b"startxxxx"), "damaged"),
        (sample(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="u", owner_pw="o"), "password"),
    ],
    ids=["empty", "html", "cut", "cut update", "nonsense", "lost content", "password"],
)
def test_bad_input_names_its_cause_and_prints_nothing(content, cause, capfd):
    with pytest.raises(InputError, match=cause):
        first_line(content)
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize(
    "content",
    [
        b"Content-Type: application/pdf\r\n\r\n" + sample(),
        sample() + b"\0" * 5000 + b"<html></html>",
        sample().replace(b"startxref\n", b"startxref\n1"),
        sample(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="o", permissions=0),
    ],
    ids=["junk before", "junk after", "bad offset", "owner password"],
)
def test_a_whole_file_is_read_despite_blemishes_and_can_be_highlighted(content):
    marked = PyMuPdfReader().highlight(content, [Highlight(1, ((72, 90, 200, 103),), (1, 1, 0), "I1", "")])
    assert first_line(content) == first_line(marked) == PROSE


def test_too_many_pages_are_refused():
    document = Paper().document
    for _ in range(12):
        document.insert_pdf(pymupdf.open(stream=document.tobytes()), to_page=3000 - len(document))
    with pytest.raises(TooLargeError, match="3,001 pages"):
        first_line(document.tobytes())


def test_the_overview_gives_text_bookmarks_and_title():
    paper = Paper()
    paper.write(72, 100, PROSE)
    paper.document.set_toc([[1, "Eligibility", 1]])
    paper.document.set_metadata({"title": "A trial"})
    overview = paper.overview()
    assert (overview.texts, overview.title) == ((PROSE + "\n",), "A trial")
    assert overview.bookmarks == (Bookmark(1, "Eligibility", 1),)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_covers_its_line_however_the_page_is_turned(rotation):
    paper = Paper()
    for row in range(4):
        paper.write(100, 200 + 30 * row, f"{row} {PROSE}")
    paper.page.set_cropbox(pymupdf.Rect(30, 20, 600, 700))
    paper.page.set_rotation(rotation)
    line = paper.read().lines[1]
    mark = Highlight(1, ((line.x0, line.top, line.x1, line.bottom),), (0, 1, 0), "Inclusion 1", "Age ≥ 18")
    page = pymupdf.open(stream=PyMuPdfReader().highlight(paper.content(), [mark]))[0]
    (annotation,) = page.annots()
    assert (annotation.type[1], annotation.info["title"], annotation.info["content"]) == (
        "Highlight",
        "Inclusion 1",
        "Age ≥ 18",
    )
    assert page.get_textbox(annotation.rect).strip() == f"1 {PROSE}"


def test_threads_can_share_a_reader():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(first_line, [sample()] * 20)) == {PROSE}


def test_the_library_loads_late_and_without_its_heavy_companions():
    script = (
        "import sys; from picoline.adapters.pdf import PyMuPdfReader\n"
        "assert 'pymupdf' not in sys.modules\n"
        "with PyMuPdfReader().open(sys.stdin.buffer.read()) as d: d.overview(); d.read(1)\n"
        "assert not {'onnxruntime', 'pymupdf4llm', 'numpy'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], input=sample(), capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_page_that_unpacks_only_in_part_is_refused():
    paper = Paper()
    paper.write(72, 100, "\n".join(f"{row} {PROSE}" for row in range(40)))
    content = paper.content(deflate=True)
    middle = content.index(b"endstream") - 40
    with pytest.raises(InputError, match="part of page 1 is missing"):
        first_line(content[:middle] + b"\xff" * 8 + content[middle + 8 :])
