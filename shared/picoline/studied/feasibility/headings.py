"""What a column holds, by its heading."""

import re
from dataclasses import dataclass

from picoline.language.folding import key
from picoline.language.measures import charted, measure_of
from picoline.language.quantities.conversion import convert
from picoline.language.quantities.units import NORMAL_LIMIT, read_unit
from picoline.language.source import Source

_ROLES = {
    key(name): role
    for role, names in {
        "id": "id, patient, patient id, subject, subject id, participant id, record id",
        "sex": "sex, gender, pohlaví, מין",
        "conditions": "conditions, diagnosis, diagnoses",
        "drugs": "drugs, medications, medicines",
        "without": "without",
        "pressure": "bp, blood pressure, bp mmhg, blood pressure mmhg",
    }.items()
    for name in names.split(", ")
}
_AGE = frozenset(map(key, ("věk", "גיל")))
_LONGEST = 120
_BRACKET = re.compile(r"[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_LIMIT_GIVEN = re.compile(r"[ =:]*(\d[\d.,]*(?<![.,]))")
_EDGES = " ,;:-–"


@dataclass(frozen=True)
class Heading:
    role: str
    """One of the named columns, a "measure", or the upper limit of "normal" for one."""
    name: str = ""
    unit: str | None = None
    normal: str | None = None
    """The upper limit of normal, as written."""
    aside: str = ""
    """What a named column's brackets hold, other than a unit."""

    @property
    def measure(self) -> str:
        found = charted(self.name) or measure_of(self.name)
        return found.name if found else key(self.name)

    @property
    def is_plain(self) -> bool:
        """It names a column or a known measure, and says no more, as "age at diagnosis" does."""
        if self.role not in ("measure", "normal"):
            return True
        return bool(charted(self.name))


def read_heading(written: str) -> Heading:
    text = " ".join(written[:_LONGEST].replace("_", " ").split())
    if role := _ROLES.get(key(_BRACKET.sub("", text))):
        return Heading(role, aside=" ".join(e for e in _BRACKET.findall(text) if not is_unit(e, "")))
    role, normal = "measure", None
    limit = NORMAL_LIMIT.search(text := re.sub(r"(?i)(?<![a-z])x(?=ULN)", "×", text))
    if limit and limit["upper"] and not re.search(r"(?i)(?:[×*/]|\bx|\btimes) ?$", text[: limit.start()]):
        given = _LIMIT_GIVEN.match(text, limit.end())
        role, normal = ("measure", given[1]) if given else ("normal", None)
        text = f"{text[: limit.start()].rstrip(_EDGES)} {text[(given or limit).end() :]}"
    name, unit = _name_and_unit(re.sub(r"[(\[] *[)\]]", "", text).strip(_EDGES))
    return Heading(role, "Age" if key(name) in _AGE else name, unit, normal)


def is_unit(text: str, name: str) -> bool:
    """For a known measure, only one that it can be given in."""
    measure, plain = charted(name) or measure_of(name), Source(text).text
    unit = read_unit(f"×{plain}" if plain.startswith("10") else plain, 0)
    is_whole = bool(unit.symbol) and unit.end >= len(plain)
    if measure is None or (is_whole and re.search("LN|/", unit.symbol or "")):
        return is_whole
    return bool(text) and convert(1, text, measure.unit, measure) is not None


def _name_and_unit(text: str) -> tuple[str, str | None]:
    for bracket in reversed(list(_BRACKET.finditer(text))):
        name = f"{text[: bracket.start()]}{text[bracket.end() :]}".strip(_EDGES)
        # A unit that is not known is still a unit: without it the usual one would be assumed.
        if is_unit(inside := bracket[1].strip(_EDGES), name) or "/" in inside or inside == "%":
            return name, inside
    for space in re.finditer(" ", text):
        name, rest = text[: space.start()].removesuffix(" in").strip(_EDGES), text[space.end() :]
        if is_unit(rest, name) and (charted(name) or measure_of(name) or re.search("[/%]", rest)):
            return name, rest
    return text, None
