"""The words that code puts round an answer, in each language."""

from picoline.language.rendering import Language

_NOTICES: dict[str, dict[Language, str]] = {
    "lead_in": {
        "en": "What the abstracts conclude, in their own words:",
        "cs": "Závěry abstraktů, doslovně a v angličtině:",
        "he": "מסקנות התקצירים, כלשונן באנגלית:",
    },
    "nothing": {
        "en": "None of these papers has an abstract that an answer could rest on.",
        "cs": "Žádný z těchto článků nemá abstrakt, o který by se odpověď mohla opřít.",
        "he": "לאף אחד מהמאמרים האלה אין תקציר שאפשר לבסס עליו תשובה.",
    },
    "retracted": {
        "en": "Retracted, so not used in the answer: PMID {detail}.",
        "cs": "Staženo z publikace, proto v odpovědi nepoužito: PMID {detail}.",
        "he": "נמשך מפרסום, ולכן לא שימש בתשובה: PMID {detail}.",
    },
    "dropped": {
        "en": "Claims of the model left out because they failed the check against the abstracts: {detail}.",
        "cs": "Počet tvrzení modelu vynechaných proto, že neprošla kontrolou podle abstraktů: {detail}.",
        "he": "מספר טענות המודל שהושמטו כי לא עברו את הבדיקה מול התקצירים: {detail}.",
    },
    "unsupported": {
        "en": "The model gave no claim that an abstract supports, so their own conclusions are shown.",
        "cs": "Model neuvedl žádné tvrzení doložené abstraktem, proto jsou uvedeny závěry abstraktů.",
        "he": "המודל לא הציג טענה הנתמכת בתקציר, ולכן מוצגות מסקנות התקצירים.",
    },
    "failed": {
        "en": "The model gave no answer, so the abstracts' own conclusions are shown. ({detail})",
        "cs": "Model neodpověděl, proto jsou uvedeny závěry abstraktů. ({detail})",
        "he": "המודל לא השיב, ולכן מוצגות מסקנות התקצירים. ({detail})",
    },
}


def notice(name: str, language: Language, detail: object = "") -> str:
    return _NOTICES[name][language].format(detail=detail)
