"""Runs the Tesseract program on a picture of a page."""

import os
import re
import shutil
import subprocess
from statistics import median
from typing import NamedTuple
from xml.etree import ElementTree

from picoline.adapters.pdf.canvas import Picture
from picoline.adapters.pdf.geometry import Glyph
from picoline.core.errors import InputError
from picoline.core.messages import _

_SECONDS = 120
_INSTALL = _("Install Tesseract with its English data (apt install tesseract-ocr, or brew install tesseract)")


class Reading(NamedTuple):
    words: list[Glyph]
    confidence: float


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def require(number: int) -> None:
    if not is_installed():
        raise InputError(
            _(
                "Page {number} is a scan, which needs OCR. {reason} and try again.",
                number=number,
                reason=_INSTALL,
            )
        )


def _run(picture: Picture, scale: float, *options: str) -> subprocess.CompletedProcess[bytes]:
    command = ["tesseract", "stdin", "stdout", "--dpi", str(max(70, round(scale * 72))), *options]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        return subprocess.run(
            command,
            input=picture.as_pgm(),
            capture_output=True,
            env=environment,
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(_("Tesseract could not read a scanned page ({cause}).", cause=error)) from error


def upright_turn(picture: Picture, scale: float) -> int:
    """Degrees clockwise. 0 when Tesseract cannot tell, as on a page with little text."""
    found = re.search(
        rb"Rotate: (\d+)\s+Orientation confidence: ([\d.]+)", _run(picture, scale, "--psm", "0").stdout
    )
    return int(found[1]) if found and float(found[2]) > 1.5 else 0


def read_words(picture: Picture, scale: float) -> Reading:
    # As one block: Tesseract's own layout analysis parts markers from their text and loses some.
    done = _run(
        picture,
        scale,
        "-l",
        "eng",
        "--psm",
        "6",
        "-c",
        "tessedit_create_hocr=1",
        "-c",
        "tessedit_do_invert=0",
    )
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[-200:]
        raise InputError(
            _("Tesseract could not read a scanned page ({cause}). {reason}.", cause=cause, reason=_INSTALL)
        )
    words, confidences = [], []
    for line in ElementTree.fromstring(done.stdout).iter():
        about = _properties(line)
        if "x_size" not in about:
            continue
        left, _top, _right, bottom = about["bbox"]
        slope, offset = about.get("baseline", (0, 0))
        size = max(about["x_size"][0] / scale * 1.08, 3)
        for word in line:
            if text := "".join(word.itertext()).strip():
                found = _properties(word)
                x0, _y0, x1, _y1 = found["bbox"]
                baseline = bottom + offset + slope * (x0 - left)
                words.append(Glyph(text, x0 / scale, x1 / scale, baseline / scale, size))
                confidences.append(found["x_wconf"][0])
    return Reading(words, median(confidences) if confidences else 0)


def _properties(element: ElementTree.Element) -> dict[str, list[float]]:
    entries = (entry.split() for entry in element.get("title", "").split(";"))
    wanted = ("bbox", "baseline", "x_size", "x_wconf")
    return {
        entry[0]: [float(value) for value in entry[1:]] for entry in entries if entry and entry[0] in wanted
    }
