"""Cue words, as patterns over text in lower case and without diacritics."""

HE = "[ובלמהשכ]{0,3}"
"""Hebrew writes "and", "the", "in" and their kin as prefixes."""

CZECH_PAPERS = (
    r"studi(?:e|i|ich|im|emi)|vyzkum\w*|clan(?:ek|k(?:u|y|em|um|ach)|cich)|literatur(?:[ayu]|ou)"
    r"|publikac\w+|resers\w*|dukaz\w*|(?:odborn|vedeck)\w+ prac\w+"
)
PAPERS = (
    rf"{CZECH_PAPERS}|pub ?med\w*|medline|study|studies|research|papers?|articles?|literature|publications?"
    rf"|evidence|trials?|{HE}(?:מחקר(?:ים|י)?|מאמר(?:ים|י)?|ספרות|פאבמד|ראיות|פרסומים)"
)
RESULTS = rf"results?|hits|references|vysled(?:ek|ky|ku)|zdroj[eu]|citac[ei]|{HE}תוצאות"
NOT_PAPERS = (
    r"(?:sleep|conduction|urodynamic|swallow|electrophysiology|perfusion) stud(?:y|ies)|filter paper"
    r"|trial of labou?r|evidence[- ]based|(?:prstov|distaln|proximaln)\w+ clan\w+|clan\w+ prst\w+"
)
"""Topics that hold a research word."""

_STUDY = r"(?:studi(?:e|i|ich|im|emi)|hodnoceni\w*|zkous\w+|pokus\w*)"
_TRIAL = rf"{HE}(?:ניסוי(?:ים)?|מחקר(?:ים)?)"
ARTICLE_TYPES = {
    "randomized_controlled_trial": (
        r"randomi[sz]ed(?:,? (?:placebo.)?controlled| clinical| double.blind){0,3} (?:trials?|study|studies)"
        rf"|rcts?|randomi[sz]ovan\w+(?:,? kontrolovan\w+| klinick\w+){{0,2}} {_STUDY}"
        rf"|{_TRIAL}(?: ה?קליני(?:ים)?| ה?מבוקר(?:ים)?){{0,2}} ה?אקראי(?:ים)?(?: ו?ה?מבוקר(?:ים)?)?"
    ),
    **{
        f"clinical_trial_phase_{n}": (
            rf"phase (?:{n}|{roman}) (?:clinical )?(?:trials?|study|studies)"
            rf"|(?:klinick\w+ )?{_STUDY} (?:faze (?:{n}|{roman})|(?:{n}|{roman})\.? faze)"
        )
        for n, roman in enumerate(("i", "ii", "iii", "iv"), 1)
    },
    "clinical_trial": rf"clinical (?:trials?|study|studies)|klinick\w+ {_STUDY}|{_TRIAL} ה?קליני(?:ים)?",
    "meta_analysis": rf"meta[- ]?anal[yi][sz]\w+|{HE}מטה?א?[- ]?אנליז(?:ה|ות)",
    "systematic_review": (
        r"systematic (?:literature )?reviews?|systematick\w+ (?:prehled\w*|review|resers\w+)"
        rf"|{HE}סקיר(?:ה|ות) ה?שיטתי(?:ת|ות)"
    ),
    "review": (
        r"(?:literature |narrative )?reviews|literature review|(?<=\ba )review|review(?= \W*$)"
        r"|review(?= (?:of|on|about|o|articles?|papers?|clan\w+|studi\w+)\b)|review$"
        rf"|prehledov\w+(?: prac\w+)?|prehledy|{HE}סקיר(?:ה|ות|ת)"
    ),
    "observational_study": (
        rf"observational (?:study|studies)|observacn\w+ {_STUDY}|{_TRIAL} ה?תצפיתי(?:ים)?"
    ),
    "case_report": rf"case reports?|ka[sz]uisti[kc]\w+|{HE}תיאורי? מקר(?:ה|ים)",
    "guideline": rf"(?:clinical )?(?:practice )?guidelines?|doporucen\w+ postup\w*|{HE}הנחיות ה?קליניות",
}
"""Read in this order, so that a systematic review is not also a review."""
NO_REQUEST_ALONE = {"guideline"}

NEWEST = rf"(?:the )?most recent|latest|newest|nejnovejs\w+|nejaktualnejs\w+|{HE}(?:חדשים|עדכניים) ביותר"
NEW = (
    r"new|recent(?:ly)?|current|last|nov(?:[eayi]|ou|ych|eho|ymi|ejsi\w*|inky)|aktualn\w+|nedavn\w+|posledn\w+"
    r"|recentn\w+|soucasn\w+|ה?(?:חדש|אחרו[ןנ]|עדכני)(?:ים|ות|ה|ת)?|לאחרונה"
)
"""These ask for recent papers only in the request's wording: "new anticoagulants" is a topic."""
QUALITIES = (
    rf"{NEW}|best|top|good|relevant|important|key|scientific|medical|available|most|some|any|several|few"
    r"|nejlepsi\w*|relevantn\w+|(?:nej)?dulezit\w+|odborn\w+|vedeck\w+|dostupn\w+|kvalitn\w+|nejak\w+"
    r"|nekolik|ה?(?:רלוונטי|מדעי|רפואי|חשוב|טוב)(?:ים|ות|ת)?|ביותר|כמה"
)
CZECH_ASKING = (
    r"(?:na|vy|do|pro)?(?:jdi|jdete|jit|hledej(?:te)?|hledat|hledam)|ukaz(?:te|at)?|zobraz(?:te|it)?"
    r"|dej(?:te)?|chci|chtela?|bych|potrebuj[iu]|zajima(?:ji|lo)?|muzes|muzete|mohla?|byste?|bys|existuj[ei]"
    r"|jak(?:e|a|y|ou)|kter[eay]|jsou|rik(?:a|aji)|ukazuj[ei]|shrn(?:te)?|vypis(?:te)?|prehled|seznam"
    r"|mate|mas|ahoj|dobry|vime|pise|uvad[ie]\w*|vysl[aoy]|byl[aoy]?|databaz[ie]|poznatky|informace"
)
ASKING = (
    rf"{CZECH_ASKING}|co|je|mi|me|nam|den|jen|pouze|find|search|show|give|get|list|look(?:ing)?|up|fetch|tell"
    r"|summari[sz]e|what(?:'s)?|which|are|is|there|do|does|did|can|could|would|you|i(?:'m|'d)?|am|we|us|need"
    r"|want|like|have|has|been|says?|shows|suggests?|know|hi|hello|only|all|that|were"
    r"|findings|information"
    r"|ו?ת?(?:מצא|חפש)[יו]?|למצוא|לחפש|מחפשת?|הצג|הראה|תראה|תן|תני|לי|מה|מהם|מהן|הם|אילו|איזה|האם|יש|ישנם"
    r"|קיימים|אני|רוצה|צריך|צריכה|את|אומר(?:ים|ת)?|מראים|שלום|רק"
)
"""Dropped before a topic, never after it: "waiting list" stays whole."""
PADDING = (
    r"please|thanks|published|prosim|dekuji|diky|publikovan\w*|vydan[eyao]\w*|zverejnen\w+|בבקשה|תודה"
    r"|ש?(?:פורסמו|התפרסמו|פורסם)"
)
LINKS = (
    r"the|an?|and|or|in|from|with|of|for|to|by|at|nebo|v|ve|z|ze|s|se|u|za|na|pro|pri|של|עם|או|בקרב"
    r"|ו?[בלמה]|ו"
)
ABOUT = (
    r"(?:on )?the (?:topic|subject) of|about|on|regarding|concerning|(?:related|relating) to|into|of|for"
    r"|examining|investigating|comparing|(?:in )?the (?:field|area) of|na tema|k tematu|[vz] oblasti"
    r"|o|ohledne|ke?|tykajici\w* se|se tykaji"
    r"|zabyvajici\w* se|zameren\w+ na|(?:zkouma|srovnava|porovnava)ji(?:ci\w*)?"
    r"|על|בנושא|לגבי|אודות|בתחום"
)
"""What follows one of these is the topic."""
TAKES_A_LETTER = r"vitamin\w*|hepatit\w+|typ\w*|protein\w*|group|skupin\w+|influenza|chrip\w+|h\w+ph?f?ili\w+"
AT_MOST = r"max(?:imum|imalne)?\.?|top|limit:?|at most|up to|only|nejvyse|nejvic|jen|pouze|עד|רק"

NUMBERS = {
    1: "one|jed(?:en|nu|na|noho|nom)|אחד|אחת",
    2: "two|dv(?:a|e|ou)|שני|שתי",
    3: "three|tri|trech|שלוש[הת]?",
    4: "four|ctyr(?:i|ech)?|ארבע[הת]?",
    5: "five|peti?|חמש|חמישה|חמשת",
    6: "six|sesti?|שש|שישה|ששת",
    7: "seven|sedmi?|שבע[הת]?",
    8: "eight|osmi?|שמונ[הת]",
    9: "nine|devet|deviti|תשע[הת]?",
    10: "ten|deset|deseti|desiti|עשר[הת]?",
    12: "twelve|dvanacti?",
    15: "fifteen|patnacti?",
    20: "twenty|dvaceti?|עשרים",
    30: "thirty|triceti?|שלושים",
    50: "fifty|padesati?|חמישים",
}
UNITS = (
    r"[mµμun]?g|kg|[mdµμ]?l|iu|units?|jednotek|mmol|kcal|ppm|patients|women|men|adults|children|people"
    r"|participants|cases|pacient\w*|zen|muzu|deti|osob|מ\"ג|יחידות|חולים"
)

PERIODS = {
    (120, 0): r"decades?|dekad\w+|desetileti|עשור",
    (24, 0): "שנתיים",
    (12, 0): r"years?|ro(?:k|ky|ku|ce|cich)|let(?:a|ech)?|שנה|שנים",
    (6, 0): r"pul ?ro(?:k|ku|ce)|half.year|חצי ה?שנה",
    (2, 0): "חודשיים",
    (1, 0): r"months?|mesic\w*|חודש(?:ים)?",
    (0, 7): r"weeks?|tyd(?:en|n\w+)|שבוע(?:ות)?",
    (0, 1): r"days?|dn(?:y|i|u|ech)|ימים",
}
"""By length in months and days."""
MONTHS = (
    "jan(?:uary)?|led(?:en|n[au])|ב?ינואר",
    "feb(?:ruary)?|unor[au]?|ב?פברואר",
    "mar(?:ch)?|brez(?:en|n[au])|ב?מרץ",
    "apr(?:il)?|dub(?:en|n[au])|ב?אפריל",
    "may|kvet(?:en|n[au])|ב?מאי",
    "june?|cerv(?:en|n[au])|ב?יוני",
    "july?|cerven(?:ec|c[ei])|ב?יולי",
    "aug(?:ust)?|srp(?:en|n[au])|ב?אוגוסט",
    "sep(?:tember)?|zari|ב?ספטמבר",
    "oct(?:ober)?|rij(?:en|n[au])|ב?אוקטובר",
    "nov(?:ember)?|listopadu?|ב?נובמבר",
    "dec(?:ember)?|prosin(?:ec|c[ei])|ב?דצמבר",
)

JOURNAL = r"(?:in|from) (?:the )?journal|journal:|casopis(?:e|u)?:?|zurnalu|[במ]כתב[- ]ה?עת"
KNOWN_JOURNALS = (
    r"new england journal of medicine|n engl j med|nejm|lancet|jama|bmj|british medical journal"
    r"|annals of internal medicine|nature medicine|diabetes care|diabetologia|european heart journal|plos \w+"
    r"|cochrane|journal(?= of)"
)
"""Names that are no topic, so that "in" is cue enough."""
WORDLIKE_JOURNALS = "nature|science|cell|blood|circulation|stroke|chest|gut|neurology|pediatrics|radiology"
"""These need "published in"."""
