"""The chat's own warnings, in each language."""

from picoline.core.projects import Move
from picoline.define.guidance.messages import wording
from picoline.language.rendering import Language

_NOTICES: dict[str, dict[Language, str]] = {
    "not_english": {
        "en": "{key}: “{text}” could not be put into English, so it was not saved.",
        "cs": "{key}: „{text}“ se nepodařilo převést do angličtiny, proto to není uloženo.",
        "he": "השדה {key}: לא ניתן לתרגם את ״{text}״ לאנגלית, ולכן הערך לא נשמר.",
    },
    "no_such_field": {
        "en": "{framework} has no field {key}, so “{text}” was not saved.",
        "cs": "{framework} nemá pole {key}, proto „{text}“ není uloženo.",
        "he": "במסגרת {framework} אין שדה {key}, ולכן ״{text}״ לא נשמר.",
    },
    "added": {
        "en": "{key}: the model's “{text}” adds what you did not write ({added}), so it was not used.",
        "cs": "{key}: návrh modelu „{text}“ přidává něco navíc ({added}), proto nebyl použit.",
        "he": "השדה {key}: הצעת המודל ״{text}״ מוסיפה פרט שלא נכתב ({added}), ולכן לא נשמרה.",
    },
    "kept_by_hand": {
        "en": "{key} stays as you edited it. To change it, write “{key}: {text}”.",
        "cs": "{key} zůstává podle vaší ruční úpravy. Změníte ho zprávou „{key}: {text}“.",
        "he": "השדה {key} נשאר כפי שנערך ידנית. כדי לשנות אותו יש לכתוב ״{key}: {text}״.",
    },
    "dropped": {
        "en": "{key} is now empty. It was “{text}”.",
        "cs": "Pole {key} je nyní prázdné. Bylo v něm „{text}“.",
        "he": "השדה {key} ריק כעת. הערך הקודם: ״{text}״.",
    },
    "overtaken": {
        "en": "{key} was set to “{text}” by another message at the same time. This one replaced it.",
        "cs": "Jiná zpráva současně nastavila {key} na „{text}“. Tato zpráva hodnotu nahradila.",
        "he": "הודעה אחרת קבעה באותו זמן את {key} ל״{text}״. הודעה זו החליפה את הערך.",
    },
    "moved": {
        "en": "“{text}” moved from {source} to {target}. Check that it fits.",
        "cs": "„{text}“ se přesunulo z pole {source} do pole {target}. Zkontrolujte, zda tam patří.",
        "he": "הערך ״{text}״ הועבר מהשדה {source} לשדה {target}. כדאי לבדוק שהוא מתאים.",
    },
    "set_aside": {
        "en": "This framework has no place for {source} (“{text}”). It returns with a framework that has.",
        "cs": "Tento rámec nemá místo pro {source} („{text}“). Vrátí se s rámcem, který ho má.",
        "he": "במסגרת זו אין מקום לשדה {source} (״{text}״). הערך יחזור במעבר למסגרת שיש בה שדה כזה.",
    },
    "unread": {
        "en": "No fields could be read from the model's reply, so the saved ones stay.",
        "cs": "Z odpovědi modelu nešlo přečíst žádná pole, uložená proto zůstávají.",
        "he": "לא ניתן לקרוא שדות מתשובת המודל, ולכן השדות השמורים נשארו.",
    },
    "no_citations": {
        "en": "The library could not be searched for papers to cite. ({cause})",
        "cs": "V knihovně se nepodařilo vyhledat články k citování. ({cause})",
        "he": "לא ניתן היה לחפש בספרייה מאמרים לציטוט. ({cause})",
    },
    "language_fixed": {
        "en": "This conversation is in English. Clear it to change the language.",
        "cs": "Tato konverzace je vedena česky. Jazyk změníte jejím vymazáním.",
        "he": "השיחה הזו מתנהלת בעברית. כדי להחליף שפה יש לנקות אותה.",
    },
}


def notice(name: str, language: Language, **values: str) -> str:
    return _NOTICES[name][language].format_map(values)


def about_move(move: Move, language: Language) -> str:
    label = wording(language).label
    if move.target:
        return notice("moved", language, text=move.text, source=label(move.source), target=label(move.target))
    return notice("set_aside", language, text=move.text, source=label(move.source))
