"""What the databases call fields, subheadings and publication types."""

from picoline.queries.tree import TIAB, DateField, Field

SUBHEADINGS = dict(
    entry.strip().split(" ", 1)
    for entry in ["ab abnormalities", " ad administration and dosage", " ae adverse effects", " ag agonists", "\n    aa analogs and derivatives", " an analysis", " ah anatomy and histology", " ai antagonists and inhibitors", "\n    bi biosynthesis", " bl blood", " bs blood supply", " cf cerebrospinal fluid", " cs chemical synthesis", "\n    ci chemically induced", " ch chemistry", " cl classification", " co complications", " cn congenital", " cy cytology", "\n    df deficiency", " di diagnosis", " dg diagnostic imaging", " dh diet therapy", " de drug effects", " dt drug therapy", "\n    ec economics", " ed education", " em embryology", " en enzymology", " ep epidemiology", " es ethics", " eh ethnology", "\n    et etiology", " ge genetics", " gd growth and development", " hi history", " im immunology", " in injuries", "\n    ir innervation", " is instrumentation", " ip isolation and purification", " lj legislation and jurisprudence", "\n    me metabolism", " mt methods", " mi microbiology", " mo mortality", " nu nursing", " og organization and administration", "\n    ps parasitology", " py pathogenicity", " pa pathology", " pk pharmacokinetics", " pd pharmacology", " ph physiology", "\n    pp physiopathology", " po poisoning", " pc prevention and control", " px psychology", " re radiation effects", "\n    rt radiotherapy", " rh rehabilitation", " sc secondary", " st standards", " sn statistics and numerical data", "\n    sd supply and distribution", " su surgery", " tu therapeutic use", " th therapy", " to toxicity", " tr transplantation", "\n    tm transmission", " td trends", " ul ultrastructure", " ur urine", " ve veterinary", " vi virology"]
)
SUBHEADING_CODES = {name: code for code, name in SUBHEADINGS.items()}
# Retired subheadings, and the ones that their records were moved to.
RETIRED_SUBHEADINGS = {
    **dict.fromkeys(("ra", "radiography", "ri", "radionuclide imaging", "us", "ultrasonography"), "dg"),
    **dict.fromkeys(("se", "secretion"), "me"),
    **dict.fromkeys(("ut", "utilization"), "sn"),
    **dict.fromkeys(("ma", "manpower"), "og"),
    **dict.fromkeys(("ct", "contraindications"), "ae"),
}
# Only these have narrower subheadings, so only for these does explosion matter.
PARENT_SUBHEADINGS = frozenset(
    SUBHEADINGS[code] for code in ["ae", "an", "ah", "ch", "co", "cy", "di", "em", "ep", "et", "me", "mi", "og", "pd", "ph", "sn", "su", "tu", "th"]
)
RENAMED_TYPES = {
    "retraction of publication": "retraction notice",
    "congress": "conference proceedings",
    "congresses": "conference proceedings",
    "consensus development conference": "consensus statement",
    "evaluation studies": "evaluation study",
    "validation studies": "validation study",
    "randomised controlled trial": "randomized controlled trial",
}

Tags = dict[frozenset[Field], str]


def _tags(**codes: str) -> Tags:
    return {frozenset({Field[name]}): code for name, code in codes.items()}


PUBMED_TAGS = {TIAB: "tiab"} | _tags(
    TITLE="ti", KEYWORDS="ot", TEXT="tw", ALL="all", ORIGINAL_TITLE="tt", SUBSTANCE="nm",
    REGISTRY_NUMBER="rn", DRUG_ACTION="pa", AUTHOR="au", AFFILIATION="ad", JOURNAL="ta", LANGUAGE="la",
    PMID="pmid", DOI="aid", SOURCE_ID="si", SUBSET="sb",
)  # fmt: skip
OVID_TAGS = _tags(
    TITLE="ti", ABSTRACT="ab", KEYWORDS="kf", TEXT="mp", ALL="af", HEADING_WORDS="hw", ORIGINAL_TITLE="ot",
    SUBSTANCE="nm", REGISTRY_NUMBER="rn", AUTHOR="au", AFFILIATION="in", JOURNAL="jn,ja", LANGUAGE="lg",
    PMID="ui", DOI="do", SOURCE_ID="si",
)  # fmt: skip
EMBASE_TAGS = _tags(
    TITLE="ti", ABSTRACT="ab", KEYWORDS="kw", TEXT="ti,ab,kw,de,tn", ALL="", HEADING_WORDS="de",
    ORIGINAL_TITLE="tt", REGISTRY_NUMBER="rn", AUTHOR="au", AFFILIATION="ff", JOURNAL="jt,ta", LANGUAGE="la",
    PMID="ui", DOI="do",
)  # fmt: skip
CENTRAL_TAGS = _tags(
    TITLE="ti", ABSTRACT="ab", KEYWORDS="kw", TEXT="ti,ab,kw", ALL="", AUTHOR="au", JOURNAL="so"
)
OVID_DATES = {
    DateField.PUBLISHED: "sa_year",
    DateField.ENTERED: "ez",
    DateField.CREATED: "dt",
    DateField.INDEXED: "da",
    DateField.COMPLETED: "ed",
    DateField.REVISED: "rd",
}
