import re
from collections import defaultdict

import pytest

from picoline.language.czech.lexicon import lexicon, stem
from picoline.language.folding import fold
from picoline.language.glossary import entries

KEYED = [entry for entry in entries("cs") if entry.mesh_id]
# Told apart by their written forms; in any other form the first in the glossary wins.
SHARED_STEMS = [
    {"series", "serum"},
    {"old", "old age"}, {"healthy", "health"}, {"vaccinated", "vaccination"}, {"Czech", "Czech Republic"},
    {"honey", "copper"}, {"frequent", "part"}, {"whole", "forehead"}, {"sprained", "sprain"}, {"day", "gout"},
    {"number", "conception"}, {"second", "kind"}, {"advice", "radius"},
]  # fmt: skip
# English that MeSH does not list under the heading it is keyed to.
FILED_UNDER = {
    "toddlers": "Child, Preschool",
    "older adults": "Aged",
    "older people": "Aged",
    "old people": "Aged",
    "girls": "Female",
    "boys": "Male",
    "ejection fraction": "Stroke Volume",
    "pinworms": "Enterobiasis",
    "dry mouth": "Xerostomia",
    "childbirth": "Parturition",
    "neuropathy": "Peripheral Nervous System Diseases",
    "loss of appetite": "Anorexia",
    "mole": "Nevus",
    "earwax": "Cerumen",
    "hangover": "Alcoholic Intoxication",
    "osteosynthesis": "Fracture Fixation, Internal",
    "mechanical ventilation": "Respiration, Artificial",
    "hemodialysis": "Renal Dialysis",
    "cycling": "Bicycling",
    "inhaler": "Nebulizers and Vaporizers",
    "liposuction": "Lipectomy",
    "manual therapy": "Musculoskeletal Manipulations",
    "sauna": "Steam Bath",
    "alternative medicine": "Complementary Therapies",
    "salt": "Sodium Chloride, Dietary",
    "cranberry": "Vaccinium macrocarpon",
    "St John's wort": "Hypericum",
    "alcohol": "Ethanol",
    "levothyroxine": "Thyroxine",
    "anakinra": "Interleukin 1 Receptor Antagonist Protein",
}


def test_the_glossary_covers_over_two_thousand_concepts():
    assert all(re.fullmatch(r"[CD]\d{6,9}", entry.mesh_id) for entry in KEYED)
    assert len({entry.mesh_id for entry in KEYED}) >= 2200


def test_every_wording_finds_its_own_entry():
    lost = [
        wording
        for entry in lexicon().entries
        for wording in entry.wordings
        if lexicon().longest(re.findall(r"\w+", wording)).entry.english != entry.english
    ]
    assert lost == []


def test_no_two_entries_share_a_stem_unnoticed():
    meanings = defaultdict(set)
    for entry in lexicon().entries:
        for wording in entry.wordings if entry.kind not in ("particle", "verb") else ():
            # A verbal noun always shares its stem with the participle: zahájení, zahájený.
            if not wording.isupper() and not (
                entry.kind == "adjective" and re.search("[eěaá]ný$|itý$", wording)
            ):
                meanings[tuple(map(stem, re.findall(r"\w+", fold(wording))))].add(entry.english)
    shared = [names for names in meanings.values() if len({name.removesuffix("s") for name in names}) > 1]
    assert [names for names in shared if names not in SHARED_STEMS] == []


@pytest.fixture(scope="module")
def mesh(tmp_path_factory):
    from picoline.adapters.mesh import MeshIndex, layout

    if not layout.BUNDLED.exists():
        pytest.skip("the MeSH index has not been built")
    return MeshIndex(tmp_path_factory.mktemp("home"))


def test_every_id_exists_and_agrees_with_its_english(mesh):
    def roots(text):
        return {word[:4] for word in re.findall(r"[a-z0-9]+", text.lower())}

    def agrees(entry):
        concept = mesh.get(entry.mesh_id)
        return concept and (
            concept in mesh.lookup(entry.english)
            or roots(entry.english) & roots(concept.heading)
            or FILED_UNDER.get(entry.english) == concept.heading
        )

    assert {entry.english: mesh.get(entry.mesh_id).heading for entry in KEYED if not agrees(entry)} == {}
