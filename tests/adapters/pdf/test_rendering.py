import pymupdf
import pytest

from picoline.adapters.pdf import PyMuPdfReader
from tests.adapters.pdf.paper import PROSE, Paper


def is_blank(pixels):
    return not pixels.samples.strip(b"\xff")


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("sideways", [0, 90])
def test_a_page_is_drawn_in_the_frame_of_its_lines(rotation, sideways):
    paper = Paper()
    paper.write(100, 500, "\n".join([PROSE] * 5), rotate=sideways)
    paper.page.set_cropbox(pymupdf.Rect(30, 20, 590, 700))
    paper.page.set_rotation(rotation)
    lines = paper.read().lines
    image = PyMuPdfReader().render(paper.content(), 1)
    pixels = pymupdf.Pixmap(image.png)
    scale = pixels.width / image.width
    assert (len(lines), is_blank(pixels)) == (5, False)
    for line in lines:
        box = pymupdf.Rect(line.x0 - 1, line.top, line.x1 + 1, line.bottom) * scale
        pixels.set_rect(box.irect, (255, 255, 255))
    assert is_blank(pixels)


def test_a_huge_page_gives_a_picture_of_the_usual_size():
    document = pymupdf.open()
    document.new_page(width=14000, height=7000)
    pixels = pymupdf.Pixmap(PyMuPdfReader().render(document.tobytes(), 1).png)
    assert (pixels.width, pixels.height) == pytest.approx((1600, 800), abs=1)
