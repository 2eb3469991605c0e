"""A ward's shorthand, put into the plain words that the grammar reads."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple

from picoline.language.measures import charted
from picoline.language.measures.kidney_stages import EGFR, KIDNEYS, STAGE, in_digits
from picoline.language.quantities.conversion import convert
from picoline.language.quantities.values import read_value


class Bounds(NamedTuple):
    name: str
    unit: str | None
    low: float
    high: float


class Note(NamedTuple):
    text: str
    values: list[Bounds]
    """Those that were taken out of the text."""
    daily: Bounds | None = None
    """A drug's dose, as yet without its name."""


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(written, re.IGNORECASE), plain) for written, plain in rules]


_AGO = r"(\d[\d.]* ?[a-z]+) ago"
_DEGREE = r"\b(mild|moderate|severe|critical)"
_SITES = "lung|breast|colon|rectum|stomach|o?esophagus|pancreas|prostate|bladder|cervix|ovary|larynx|thyroid"
_WORDS = _rules(
    (r"\b(\d+)/7 ago", r"\1 days ago"),
    (r"\b(\d+)/52 ago", r"\1 weeks ago"),
    (r"\b(\d+)/12 ago", r"\1 months ago"),
    (r"^(?:FHx?|fam(?:ily)? hx)(?: of|:) |^(?:FHx|fam(?:ily)? hx) ", "family history of "),
    (r"^(?:h/o|(?:PMHx?|hx):?(?: of)?|s/p|status post|prev\.?|post(?= (?-i:[A-Z]{2,5})$)) ", "history of "),
    (r",? s/p ", " with history of "),
    (r"^(.+?),? \(?(?:resolved|(?:on )?h[eo]ld|withheld|stopped|ceased|discontinued)\)?$", r"history of \1"),
    (
        r"^(.+?),? \(?(?:now )?(?:sober|abstinent|clean|quit|in remission|cured|recovered)\b"
        r"(?: (?:for|since|within|x))?(?: ?\d[\d./]* ?[a-z]*)?(?: ago)?\)?",
        r"history of \1",
    ),
    (rf",? (?:stopped|discontinued|last (?:dose|taken)) {_AGO}", r" \1 ago"),
    (rf",? started {_AGO}", r" for \1"),
    (r" [x×] ?(?=\d+ ?(?:y|mo|w|d))", " for "),
    (r" (?:[x×] ?\d|\d ?[x×] ?(?:/|a |per )w(?:ee)?k)\b(?! ?[a-z]*LN)", ""),
    (r"^(?:denies|nil|negative for) ", "no "),
    (r"^NKDA$", "no drug allergy"),
    (r" w/o ", " without "),
    (r" (?:w/|c/b) ", " with "),
    (r"(?:(?<=(?-i:[A-Z]{3})) ?\+|\s?\+ve| pos)(?= on |$)", " positive"),
    (r"(?:\s?-ve| neg)$", " negative"),
    (r"\bpositive on ", "positive and on "),
    (r"\b(on|chronic|maintenance|home|regular) (?-i:I?HD)\b", r"\1 hemodialysis"),
    (r"\bon (?-i:A?PD)\b", "on peritoneal dialysis"),
    (r"\b(renal|kidney|liver|heart|lung) tx\b", r"\1 transplant"),
    (r"^# ?([a-z].*)|^(.*[a-z]) ?#$", r"\1\2 fracture"),
    (r"\bfx\b", "fracture"),
    (rf"^ca (?:of )?(?:the )?({_SITES})\b", r"\1 cancer"),
    (r"^met (?=\w+ ca(?:ncer)?\b)", "metastatic "),
    (r"\bmod\b\.?", "moderate"),
    (r"\bbilat\b\.?|\bb/l\b", "bilateral"),
    (rf"{_DEGREE} (?-i:AS)\b", r"\1 aortic stenosis"),
    (rf"{_DEGREE} (?-i:MR)\b", r"\1 mitral regurgitation"),
    (rf"{_DEGREE} (?-i:TR)\b", r"\1 tricuspid regurgitation"),
    (r"\bPCN\b(?= allerg)", "penicillin"),
    (r"\bCP[- ]((?-i:[ABC]))\b", r"Child-Pugh \1"),
    (r"(?<=[a-z]),? (?=Child-Pugh|GOLD )(?<!with )", " with "),
    (r"^(\d\d?)(?:/40| ?w(?:ee)?ks?) pregnant$", r"pregnant, gestation \1 weeks"),
    (r"^pregnant,? \(?(\d\d?)(?:/40| ?w(?:ee)?ks?)\)?$", r"pregnant, gestation \1 weeks"),
    (r"^smoke[rs],? \(?(\d+) ?(?:cig\w*)? ?(?:/|a |per )d(?:ay)?\)?$", r"smoker, cigarettes a day \1"),
    (r"(?:^|,? \(?)(\d+) pack[- ]y(?:ea)?rs?\)?$", r", pack-years \1"),
    (r"\bBP:? (\d{2,3})/(\d{2,3})(?: ?mm ?Hg)?", r"SBP \1, DBP \2"),
)
_DRUG_WORDS = _rules(
    (r"^(?-i:ASA)\b", "aspirin"),
    (r"^pred(?= \d|$)", "oral corticosteroid"),  # Prednisone in one country, prednisolone in another.
    (r"^GTN(?: spray| patch)?\b", "nitroglycerin"),
    (r"^tacro\b", "tacrolimus"),
    (r"^(.+?) (?:inh|inhaler|nebs?)\b", r"inhaled \1"),
)
HOW = (
    r"(?:once|twice|(?:a|per) (?:day|week)|daily|weekly|nightly|nocte|mane|prn|po|iv|im|s/?c|sq"
    r"|infusion|sliding scale|[oq]d|qhs|qam|[btq]\.?(?:id|ds?)|q\d+[hw])\b"
)
_REGIMEN = re.compile(
    r"(?i),? (?!0(?![.\d]))(?P<dose>\d+(?:\.\d+)?)(?:/[\d.]+)? ?"
    rf"(?:(?P<unit>mg|mcg|[µμu]g|g|units?|IU|mEq)\b|(?= {HOW}|$)(?<=\d\d))"
    rf"(?P<rate>(?:/\w+| {HOW})*)"
    rf"|(?: {HOW})+$"
)
_DAILY = re.compile(r"(?i)(?: po)? ?(?:/d(?:ay)?|(?:once )?(?:daily|a day)|per day|[oq]d|mane|nocte)(?: po)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(
    rf"(?i)[ ,(]+(?:in |(?P<since>since ))?(?:(?P<month>{'|'.join(_MONTHS)})"
    r"(?:[a-z]*ber|[ur]*ary|ch|il|e|y|ust|t)? |(?P<number>0?[1-9]|1[0-2])/)?(?P<year>(?:19|20)\d\d)\)?$"
)
_STAGES = (
    rf"G?({STAGE})(?: ?[-–/] ?G?({STAGE}))?D?(?:[ /]?A[1-3])?\b(?! ?(?:[-–+/.]|or |to |y|mo|w(?!ith)|d))"
)
_CKD = [
    re.compile(each, re.IGNORECASE)
    for each in (
        rf"\b{KIDNEYS}[ ,-]*(?:stage )?{_STAGES}",
        rf"\bstage {_STAGES} {KIDNEYS}",
        r"^G(3[ab])()(?: ?A[1-3])?$",
    )
]
_UNSURE = re.compile(r"(?i)\b(?:no|not|without|or|(?<!stage )(?-i:v)(?= )|AKI|acute)\b|[<>≤≥]")
_VALUE = re.compile(
    r"(?:^|[,;] |,? ?\()(?P<name>[^\W\d][^,;()=:]*?)[ =:]+(?P<value>\d[^;()]*?)(?:\)|$|(?=[,;] ))"
)


def read_note(text: str, *, absent: bool, drug: bool) -> Note:
    text, values = (text, []) if absent or drug else _without_values(text)
    text = _DATE.sub(_time_ago, text)
    for written, plain in (*(_DRUG_WORDS if drug else ()), *_WORDS):
        text = written.sub(plain, text)
    if drug:
        return Note(_REGIMEN.sub("", text), [], _daily(text))
    if absent:
        return Note(text, [])
    text, more = _without_values(text)
    text, staged = _without_stage(text)
    return Note(text, [*values, *more, *staged])


def _daily(text: str) -> Bounds | None:
    found = _REGIMEN.search(text)
    if not (found and found["unit"] and _DAILY.fullmatch(found["rate"])):
        return None
    return Bounds("", f"{found['unit'].lower()}/day", float(found["dose"]), float(found["dose"]))


def _time_ago(found: re.Match[str]) -> str:
    """A date is as vague as its month or year is long, which counts while it is recent."""
    today, year = datetime.now(UTC).date(), int(found["year"])
    month = _MONTHS.index(found["month"].lower()) + 1 if found["month"] else int(found["number"] or 0)
    count, unit = (
        ((today.year - year) * 12 + today.month - month, "months") if month else (today.year - year, "years")
    )
    if count < 0:
        return found[0]
    if found["since"]:
        return f" for {count - 1} {unit}" if count > 1 else ""
    if count > 1:
        return f" {count} {unit} ago"
    return f" within {(today - date(year, month or 1, 1)).days + 1} days"


def _without_values(text: str) -> tuple[str, list[Bounds]]:
    """Such as the bracket of "HFrEF (EF 30%)"."""
    values: list[Bounds] = []

    def taken(found: re.Match[str]) -> str:
        with suppress(ValueError):
            value = read_value(found["value"], None if "," in found["value"] else ".")
            measure = charted(found["name"])
            if measure and (not value.unit or convert(1, value.unit, measure.unit, measure)):
                values.append(Bounds(measure.name, value.unit, value.low, value.high))
                return ""
        return found[0]

    return _VALUE.sub(taken, text).strip(" ,;"), values


def _without_stage(text: str) -> tuple[str, list[Bounds]]:
    """A stage of chronic kidney disease is a band of eGFR."""
    found = next(filter(None, (each.search(text) for each in _CKD)), None)
    if not found or _UNSURE.search(text):
        return text, []
    first, last = sorted(map(in_digits, (found[1], found[2] or found[1])))
    if first not in EGFR or last not in EGFR:
        return text, []
    name = f"CKD{first}" if "3" <= first == last else "CKD"
    return f"{text[: found.start()]}{name}{text[found.end() :]}", [
        Bounds("chronic kidney disease stage", None, int(first[0]), int(last[0])),
        Bounds("eGFR", None, EGFR[last][0], EGFR[first][1] - 1e-6),
    ]
