import pytest

from picoline.core.frameworks import all_frameworks
from picoline.questions import recommend

SUITED = {
    "PICO": ("does metformin help old people with diabetes?", None),
    "PICOT": ("does aspirin reduce pain in adults over 6 months?", "6 months"),
    "PICOTS": ("does aspirin reduce pain within 2 days in primary care?", "2 days"),
    "PICOS": ("RCTs of aspirin for gout", "RCTs"),
    "PICOC": ("do school-based programmes reduce bullying?", "school-based"),
    "CoCoPop": ("How common is asthma in children?", "How common"),
    "PEO": ("is coffee associated with stroke?", "associated with"),
    "PECO": ("air pollution and asthma in children", "pollution"),
    "PFO": ("does troponin predict death in sepsis", "predict"),
    "PIRD": ("accuracy of ultrasound for appendicitis", "accuracy"),
    "PCC": ("what is known about telehealth for carers?", "what is known"),
    "PICo": ("nurses' experiences of night work", "experiences"),
    "SPIDER": ("qualitative studies of parents' views of vaccination", "qualitative"),
    "SPICE": ("does a drop-in service reduce admissions for teenagers?", "service"),
    "ECLIPSE": ("how can discharge policy serve stroke patients?", "policy"),
    "CIMO": ("how and why does peer support work?", "how and why"),
    "BeHEMoTh": ("theories of adherence in asthma", "theories"),
    "PerSPEcTiF": (
        "from the perspective of mothers, how is home birth in rural areas?",
        "from the perspective",
    ),
    "PICOT-D": ("does a dashboard reduce falls in inpatients?", "dashboard"),
    "PICOTS-ComTeC": ("does an app improve adherence in asthma?", "app"),
}


@pytest.mark.parametrize("name", all_frameworks())
def test_every_framework_is_recommended_where_it_suits(name, vocabulary):
    text, cue = SUITED[name]
    found = recommend(text, vocabulary)
    assert (found.framework.name, found.cue) == (name, cue)
    assert found.reason.endswith(".")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "does aspirin reduce the incidence of stroke?",
        "exposure therapy for veterans",
        "aspirin in men over 65 years",
    ],
)
def test_a_cue_word_in_another_sense_leaves_pico(text, vocabulary):
    assert recommend(text, vocabulary).framework.name == "PICO"
