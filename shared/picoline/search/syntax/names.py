"""What the databases call fields, subheadings and publication types."""

from picoline.language.cues import Cues, tables
from picoline.search.syntax.tree import TIAB, DateField, Field

CUES = Cues(__file__)
_NAMES = tables(__file__, "names.toml")

SUBHEADINGS: dict[str, str] = _NAMES["subheadings"]
SUBHEADING_CODES = {name: code for code, name in SUBHEADINGS.items()}

RETIRED_SUBHEADINGS: dict[str, str] = _NAMES["retired_subheadings"]
# Only these have narrower subheadings, so only for these does explosion matter.
_PARENTS = "ae an ah ch co cy di em ep et me mi og pd ph sn su tu th"
PARENT_SUBHEADINGS = frozenset(SUBHEADINGS[code] for code in _PARENTS.split())
RENAMED_TYPES: dict[str, str] = _NAMES["renamed_types"]

Tags = dict[frozenset[Field], str]


def _tags(database: str) -> Tags:
    return {frozenset({Field[name]}): tag for name, tag in _NAMES["tags"][database].items()}


PUBMED_TAGS = {TIAB: "tiab"} | _tags("pubmed")
OVID_TAGS = _tags("ovid")
EMBASE_TAGS = _tags("embase")
CENTRAL_TAGS = _tags("central")
OVID_DATES = {
    DateField.PUBLISHED: "sa_year",
    DateField.ENTERED: "ez",
    DateField.CREATED: "dt",
    DateField.INDEXED: "da",
    DateField.COMPLETED: "ed",
    DateField.REVISED: "rd",
}


def _spellings(database: str) -> dict[str, str]:
    """Every way of writing a tag, to its short form."""
    return {name: tag for tag, others in _NAMES["spellings"][database].items() for name in (tag, *others)}


PUBMED_SPELLINGS = _spellings("pubmed")
OVID_SPELLINGS = _spellings("ovid")
