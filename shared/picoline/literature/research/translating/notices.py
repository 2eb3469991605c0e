"""What a reader is told about a translation, in each language."""

from picoline.language.rendering import Language

LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "cs": "Czech", "he": "Hebrew"}

_NOTICES: dict[str, dict[Language, str]] = {
    "no_model": {
        "cs": "Abstrakt je v angličtině, protože není nastaven žádný model pro překlad.",
        "he": "התקציר מוצג באנגלית, כי לא הוגדר מודל לתרגום.",
    },
    "no_abstract": {
        "cs": "Záznam nemá abstrakt, není tedy co přeložit.",
        "he": "לרשומה אין תקציר, ולכן אין מה לתרגם.",
    },
    "too_long": {
        "cs": "Abstrakt je v angličtině, protože má více než {detail} znaků.",
        "he": "התקציר מוצג באנגלית, כי יש בו יותר מ־{detail} תווים.",
    },
    "failed": {
        "cs": "Abstrakt je v angličtině, protože model nevrátil použitelný překlad. ({detail})",
        "he": "התקציר מוצג באנגלית, כי המודל לא החזיר תרגום שמיש. ({detail})",
    },
    "cache": {
        "cs": "Mezipaměť překladů není dostupná. Na překlad to nemá vliv.",
        "he": "מטמון התרגומים אינו זמין. אין לכך השפעה על התרגום.",
    },
    "lost": {
        "cs": "Ověřte v originále. V překladu chybí nebo se liší: {detail}.",
        "he": "יש לבדוק מול המקור. בתרגום חסר או שונה: {detail}.",
    },
    "added": {
        "cs": "Ověřte v originále. Překlad uvádí, co v něm není: {detail}.",
        "he": "יש לבדוק מול המקור. בתרגום מופיע מה שאין במקור: {detail}.",
    },
    "order": {
        "cs": "Ověřte v originále. Čísla jsou v jiném pořadí a mohou být zaměněna: {detail}.",
        "he": "יש לבדוק מול המקור. סדר המספרים שונה, וייתכן שהוחלפו: {detail}.",
    },
    "language": {
        "cs": "Překlad zřejmě není celý v češtině.",
        "he": "נראה שהתרגום אינו כולו בעברית.",
    },
    "short": {
        "cs": "Ověřte v originále. Překlad je zřejmě neúplný.",
        "he": "יש לבדוק מול המקור. נראה שהתרגום חלקי.",
    },
    "long": {
        "cs": "Ověřte v originále. Překlad je mnohem delší než originál.",
        "he": "יש לבדוק מול המקור. התרגום ארוך בהרבה מהמקור.",
    },
}


def notice(name: str, language: Language, detail: object = "") -> str:
    return _NOTICES[name][language].format(detail=detail)
