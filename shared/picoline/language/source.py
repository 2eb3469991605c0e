"""A criterion's text in one spelling, with the way back to the words as they were written."""

import html
import re

_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "‐‑‒–—−―־"), ord("-"))
    | str.maketrans("⩾≧⩽≦˃˂﹥﹤μ’∼〜✕İıſ״", "≥≥≤≤><><µ'~~×Iis\"")
)
_NOISE = re.compile(
    r"(?P<space>\s{2,}|[^\S ])|(?P<entity>&#?\w{2,8};)|(?P<underlined>[<>]\u0332)"
    # Registry escapes, invisible characters and lettered footnote marks.
    r"|\\(?=[^\w\s])|[\u00ad\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]|(?<=[0-9A-Za-z])[ᵃᵇᶜᵈᵉᶠᵍ†‡]"
)
_RAISED_ORDINALS = str.maketrans("ˢᵗⁿʳʰᵈ", "stnrhd")
_ORDINAL = re.compile("ˢᵗ|ⁿᵈ|ʳᵈ|ᵗʰ")


class Source:
    def __init__(self, original: str) -> None:
        self.original = original
        self._origins: list[int] = []
        spelled = _ORDINAL.sub(lambda match: match.group().translate(_RAISED_ORDINALS), original)
        parts, position = [], 0
        for noise in _NOISE.finditer(spelled):
            replacement = _replacement(noise)
            parts += [spelled[position : noise.start()], replacement]
            self._origins += [*range(position, noise.start()), *[noise.start()] * len(replacement)]
            position = noise.end()
        self._origins += range(position, len(original) + 1)
        self.text = "".join([*parts, spelled[position:]]).translate(_PLAIN)

    def quote(self, start: int, end: int) -> str:
        """The original words behind a stretch of `text`."""
        return self.original[slice(*self.span(start, end))].rstrip("\\").strip()

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of `text` stands in the original."""
        first = self._origins[start]
        return first - (self.original[first - 1 : first] == "\\"), self._origins[end]


def _replacement(noise: re.Match[str]) -> str:
    if noise["entity"]:
        character = html.unescape(noise["entity"])
        return " " if character.isspace() or len(character) > 1 else character
    if noise["underlined"]:
        return "≥" if noise["underlined"][0] == ">" else "≤"
    return " " if noise["space"] else ""
