"""The agent's own words, in each language."""

from collections.abc import Iterable

from picoline.language.rendering import Language

_WORDING: dict[str, dict[Language, str]] = {
    "help": {
        "en": "I search PubMed. Ask for studies on a topic, or give a PMID. For example: “Latest studies on "
        "type 2 diabetes”, “3 meta-analyses of statins since 2020” or “PMID 12345678”.",
        "cs": "Hledám v PubMedu. Zeptejte se na studie k nějakému tématu, nebo zadejte PMID. Například: "
        "„Nejnovější studie o diabetu typu 2“, „3 metaanalýzy o statinech od roku 2020“, „PMID 12345678“.",
        "he": "אני מחפש ב-PubMed. אפשר לבקש מחקרים בנושא מסוים או לציין PMID. לדוגמה: "
        "״מחקרים אחרונים על סוכרת סוג 2״ או ״PMID 12345678״.",
    },
    "no_topic": {
        "en": "No topic is left to search for, so PubMed was not asked. Name a condition or a treatment; "
        "an English name works too.",
        "cs": "Nezbylo žádné téma, které by šlo hledat, proto se v PubMedu nehledalo. Uveďte nemoc nebo "
        "léčbu, případně anglicky.",
        "he": "לא נותר נושא לחיפוש, ולכן לא בוצע חיפוש ב-PubMed. יש לציין מחלה או טיפול, אפשר גם באנגלית.",
    },
    "untranslated": {
        "en": "Could not be translated, so not searched: {0}.",
        "cs": "Nepodařilo se přeložit, proto se nehledalo: {0}.",
        "he": "לא ניתן לתרגם, ולכן לא נכלל בחיפוש: {0}.",
    },
    "by_model": {
        "en": "The glossary lacks {0}, so the model put the topic into English: “{1}”.",
        "cs": "Slovník nezná {0}, proto téma přeložil do angličtiny model: „{1}“.",
        "he": "המילון אינו מכיר את {0}, ולכן המודל תרגם את הנושא לאנגלית: ״{1}״.",
    },
    "model_failed": {
        "en": "The model could not put the topic into English: {0}",
        "cs": "Model nedokázal přeložit téma do angličtiny: {0}",
        "he": "המודל לא הצליח לתרגם את הנושא לאנגלית: {0}",
    },
    "left_out": {
        "en": "Left out of the query, so as not to lose papers: {0}.",
        "cs": "Z dotazu vynecháno, aby se neztratily články: {0}.",
        "he": "הושמט מהשאילתה כדי לא לאבד מאמרים: {0}.",
    },
    "negated": {
        "en": "The query does not apply {0}. Check the papers for it.",
        "cs": "Dotaz nezohledňuje {0}. Ověřte to v článcích.",
        "he": "השאילתה אינה מחילה את {0}. יש לבדוק זאת במאמרים.",
    },
    "clamped": {
        "en": "You asked for {0} articles. One reply holds from 1 to {1}.",
        "cs": "Požadovaný počet článků je {0}. Jedna odpověď jich obsahuje 1 až {1}.",
        "he": "התבקשו {0} מאמרים. תשובה אחת כוללת בין 1 ל-{1}.",
    },
    "not_fetched": {
        "en": "One reply holds {0} articles at most. Not fetched: PMID {1}.",
        "cs": "Jedna odpověď obsahuje nejvýše {0} článků. Nenačteno: PMID {1}.",
        "he": "תשובה אחת כוללת {0} מאמרים לכל היותר. לא נטענו: PMID {1}.",
    },
    "bad_pmid": {
        "en": "Not a PMID, which is a number from 1 with at most 9 digits: {0}.",
        "cs": "Toto není PMID, tedy číslo od 1 s nejvýše 9 číslicemi: {0}.",
        "he": "זה אינו PMID, שהוא מספר מ-1 ובו 9 ספרות לכל היותר: {0}.",
    },
    "unknown_pmid": {
        "en": "PubMed has no record with PMID {0}.",
        "cs": "PubMed nemá záznam s PMID {0}.",
        "he": "ב-PubMed אין רשומה עם PMID {0}.",
    },
    "found": {
        "en": "Articles found in PubMed: {0}. Shown: {1}.",
        "cs": "Počet článků nalezených v PubMedu: {0}. Zobrazeno: {1}.",
        "he": "מספר המאמרים שנמצאו ב-PubMed: {0}. מוצגים: {1}.",
    },
    "recent": {
        "en": "These are the best matches from the last two years.",
        "cs": "Jde o nejrelevantnější články z posledních dvou let.",
        "he": "אלה המאמרים המתאימים ביותר מהשנתיים האחרונות.",
    },
    "widened": {
        "en": "The last two years have too few, so these are the newest from all years.",
        "cs": "Za poslední dva roky jich je málo, proto jde o nejnovější ze všech let.",
        "he": "בשנתיים האחרונות יש מעט מדי, ולכן אלה החדשים ביותר מכל השנים.",
    },
    "none": {
        "en": "PubMed found no articles (0).",
        "cs": "PubMed nenašel žádné články (0).",
        "he": "לא נמצאו מאמרים ב-PubMed (0).",
    },
    "empty_alone": {
        "en": "Nothing matches {0}, even alone. Check the spelling, or use another name.",
        "cs": "Ani samostatně nic nenachází {0}. Zkontrolujte pravopis, nebo zkuste jiný název.",
        "he": "אין תוצאות עבור {0}, גם בחיפוש נפרד. כדאי לבדוק את האיות או לנסות שם אחר.",
    },
    "alone": {
        "en": "Each part alone finds: {0}.",
        "cs": "Jednotlivé části samostatně nacházejí: {0}.",
        "he": "כל חלק בנפרד מוצא: {0}.",
    },
    "without": {
        "en": "Without {0}, the count is {1}.",
        "cs": "Bez {0} je počet článků {1}.",
        "he": "בלי {0} מספר המאמרים הוא {1}.",
    },
    "together": {
        "en": "No article has them all. The narrowest is {0}.",
        "cs": "Žádný článek nesplňuje všechny. Nejužší je {0}.",
        "he": "אף מאמר אינו כולל את כולם. המצומצם ביותר הוא {0}.",
    },
    "blame_failed": {
        "en": "The parts of the query could not be counted: {0}",
        "cs": "Části dotazu se nepodařilo spočítat: {0}",
        "he": "לא ניתן לספור את חלקי השאילתה: {0}",
    },
    "retracted": {"en": "Retracted.", "cs": "Článek byl stažen.", "he": "המאמר נמשך."},
    "no_abstract": {"en": "No abstract.", "cs": "Bez abstraktu.", "he": "אין תקציר."},
    "sources": {"en": "Sources", "cs": "Zdroje", "he": "מקורות"},
    "warning": {"en": "Note", "cs": "Upozornění", "he": "הערה"},
    "query": {"en": "PubMed query", "cs": "Dotaz do PubMedu", "he": "השאילתה ב-PubMed"},
    "disclaimer": {
        "en": "NCBI's disclaimer and copyright notice",
        "cs": "Prohlášení NCBI a autorská práva",
        "he": "הצהרת NCBI וזכויות יוצרים",
    },
}
_QUOTES = {"en": "“”", "cs": "„“", "he": "״״"}


def say(name: str, language: Language, *values: object) -> str:
    return _WORDING[name][language].format(*values)


def quoted(texts: Iterable[str], language: Language) -> str:
    opening, closing = _QUOTES[language][0], _QUOTES[language][1]
    return ", ".join(f"{opening}{text}{closing}" for text in texts)
