"""What the databases call fields, subheadings and publication types."""

from picoline.search.syntax.tree import TIAB, DateField, Field

_SUBHEADINGS = """
ab abnormalities; ad administration and dosage; ae adverse effects; ag agonists; aa analogs and derivatives;
an analysis; ah anatomy and histology; ai antagonists and inhibitors; bi biosynthesis; bl blood;
bs blood supply; cf cerebrospinal fluid; cs chemical synthesis; ci chemically induced; ch chemistry;
cl classification; co complications; cn congenital; cy cytology; df deficiency; di diagnosis;
dg diagnostic imaging; dh diet therapy; de drug effects; dt drug therapy; ec economics; ed education;
em embryology; en enzymology; ep epidemiology; es ethics; eh ethnology; et etiology; ge genetics;
gd growth and development; hi history; im immunology; in injuries; ir innervation; is instrumentation;
ip isolation and purification; lj legislation and jurisprudence; me metabolism; mt methods; mi microbiology;
mo mortality; nu nursing; og organization and administration; ps parasitology; py pathogenicity;
pa pathology; pk pharmacokinetics; pd pharmacology; ph physiology; pp physiopathology; po poisoning;
pc prevention and control; px psychology; re radiation effects; rt radiotherapy; rh rehabilitation;
sc secondary; st standards; sn statistics and numerical data; sd supply and distribution; su surgery;
tu therapeutic use; th therapy; to toxicity; tr transplantation; tm transmission; td trends;
ul ultrastructure; ur urine; ve veterinary; vi virology
"""
SUBHEADINGS = dict(entry.strip().split(" ", 1) for entry in _SUBHEADINGS.split(";"))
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
_PARENTS = "ae an ah ch co cy di em ep et me mi og pd ph sn su tu th"
PARENT_SUBHEADINGS = frozenset(SUBHEADINGS[code] for code in _PARENTS.split())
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


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {name: tag for tag, others in table.items() for name in (tag, *others.split(", ")) if name}


# Every way of writing a PubMed tag, to its short form.
PUBMED_SPELLINGS = _spellings({
    "tiab": "title/abstract, title abstract, title and abstract", "ti": "title", "ab": "abstract",
    "tw": "text word, text words, textword, text", "all": "all fields, all field",
    "ot": "other term, keyword, keywords, kw", "tt": "transliterated title",
    "mh": "mesh, mesh terms, mesh term, mesh heading, mesh headings",
    "majr": "mesh major topic, major topic, mj", "sh": "subheading, subheadings, mesh subheading",
    "pt": "publication type, publication types, ptyp",
    "nm": "supplementary concept, substance name, substance", "rn": "ec/rn number",
    "pa": "pharmacological action", "ad": "affiliation, affl", "la": "language, lang",
    "au": "author, auth, fau, full author name, author - full, cn, author - corporate, corporate author",
    "ta": "journal, jour", "pmid": "uid", "aid": "doi, lid, location id", "si": "secondary source id",
    "sb": "filter, subset", "dp": "pdat, publication date, date - publication",
    "edat": "entry date, entrez date, date - entry, date - entrez", "crdt": "create date, date - create",
    "mhda": "mesh date, date - mesh", "dcom": "completion date, date - completion",
    "lr": "modification date, date - modification",
})  # fmt: skip
OVID_SPELLINGS = _spellings({
    "kf": "kw", "jn": "ja", "sh": "me", "sa_year": "yr, dp", "ti": "m_titl",
    "ab": "", "tw": "", "mp": "", "af": "", "hw": "", "ot": "", "nm": "", "rn": "", "au": "", "in": "",
    "lg": "", "ui": "", "do": "", "si": "", "pt": "", "fs": "", "xs": "", "xm": "",
    "ez": "", "dt": "", "da": "", "ed": "", "rd": "",
})  # fmt: skip
