"""The wording that the check understands, model-labelled. Any other word is taken to matter."""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PEOPLE = r"(?:patients?|participants?|subjects?|individuals?|persons?|people|volunteers?)"
_FEMALE, _MALE = r"(?:wom[ae]n|females?)", r"(?:m[ae]n|males?)"
_VISIT = r"(?:the )?(?:screening|baseline|run[- ]in|randomi[sz]ation|enroll?ment|(?:study )?entry|inclusion)"
_ORGAN = r"(?:renal|kidney|hepatic|liver|(?:bone )?marrow|ha?ematologic(?:al)?|organ|cardiac|coagulation)"

WORD = re.compile(r"[^\W_]+|[<>≤≥±=%�]")
OPENING = re.compile(
    rf"\W*(?:(?:the|all) )?(?:{_PEOPLE} )?(?:with |who )?"
    r"(?P<must>(?:must|should) )?(?P<no>(?:not|no|without|absence of) )?",
    re.IGNORECASE,
)
# Facts are taken to be the patient's at entry, so naming that moment or the method adds nothing.
ASIDE = _cue(
    rf"(?:at|during) (?:both )?(?:the time of )?{_VISIT}(?: visit)?(?: (?:and|or) (?:at )?{_VISIT})?"
    r"(?: visits?)?"
    r"(?: \(?visit \d\b)?|at visit 1(?: ?\(screening)?"
    r"|at (?:the )?(?:time of )?(?:signing (?:the )?)?(?:informed )?consent(?: form)?"
    r"|(?:as )?(?:measured |assessed )?(?:by (?:the )?)?"
    r"(?:central|local) (?:lab(?:oratory)?|assessment)(?: value)?"
    r"|ckd[- ]epi|years? of age|years? old|performance (?:status|score)(?: grade)?"
    r"|(?<=\()(?:see )?(?:appendix|attachment) \w{1,3}(?=\))"
    rf"|{_MALE}(?: or | and |/| and/or ){_FEMALE}|{_FEMALE}(?: or | and |/| and/or ){_MALE}"
)
RESTATED_UNIT = re.compile(r"\((?:kg/m\^?[2²]|%|[dm]?L|m?g|min|[IU]*ULN)\)")
TREATED = _cue(r"(?:treatment|treated|therapy) with")
LABEL = re.compile(
    rf"\W*(?:(?:have|has) )?(?:(?:(?:adequate|normal|impaired|inadequate|severe|moderate) )?{_ORGAN}"
    r"(?: (?:function|impairment|insufficiency|dysfunction))?|obesity|ana?emia|thrombocytopenia|neutropenia)"
    r",? ?(?::|with |(?:as )?(?:defined|measured|evidenced|indicated) (?:as|by):? |(?=\())",
    re.IGNORECASE,
)
ANNOUNCEMENT = _cue(
    rf"adequate {_ORGAN}(?:(?:,| and|, and) {_ORGAN}){{0,4}} functions?"
    r"|(?:(?:ha?ematolog\w{1,4}|biochemical|chemistry|laboratory) )?(?:values|results|parameters)"
    r"(?: must be)? within the following (?:limits|ranges)|criterion modified per amendment [\w-]{1,10}"
    r"|(?:with |meets? |meeting |fulfill?ing )?"
    r"(?:(?:at least |any )?(?:one|1)(?: or more)? of |(?:any|all|both|either) of )?"
    r"the following(?: criteria| conditions| laboratory values)?|as follows|both the criteria"
    r"|(?:as )?(?:defined|evidenced) (?:as|by|below)"
)
EXCEPTION = _cue(r"except(?: for)?|unless|other than|with the exception of")
RELAXATION = _cue(r"notes?|allowed|permitted|eligible|exceptions?|except|acceptable|may|unless|waived")
SUBGROUP = _cue(
    r"(?<!main )phases?|"
    r"cohorts?|parts?|arms?|groups?|sub-?study|extension|controls?|stratum|donors?|healthy"
)
PAST = _cue(r"(?:medical )?history(?: of)?|prior|previous(?:ly)?|past|ever|had|lifetime|pretreated")
SEX = re.compile(rf"\b(?:(?:for|in|if) )?(?:(?P<female>{_FEMALE})|{_MALE})\b", re.IGNORECASE)
TWO_TYPES = re.compile(r"\btype (1|I) or (?:type )?(2|II) (diabetes(?: mellitus)?)", re.IGNORECASE)

FILLER = _words(
    """a an the of is are be have has having patient patients participant participants subject subjects
    who serum plasma blood level levels count counts value values concentration absolute total
    estimated calculated inclusive score class left ventricular known documented confirmed diagnosis
    diagnosed clinical presence current currently concomitant any use taking receiving on old mean
    sitting ps urine urinary"""
)
# These only narrow a condition, so someone without the condition is without the narrower one too.
SEVERITY = _words(
    """severe moderate mild significant clinically active uncontrolled unstable symptomatic acute chronic
    serious advanced persistent recurrent metastatic untreated major decompensated poorly controlled
    congestive"""
)
# One of these can turn, relax or redirect any part of the criterion.
UPSETTING = _words(
    """if unless except exception excepting excluding other otherwise however although though whereas
    when where whichever while until for in only provided not no non none nor never without neither
    cannot absence free negative may can could must should will would need needs required allowed
    permitted eligible acceptable note notes regardless irrespective preferably ideally approximately
    family familial relative relatives partner partners donor donors child children infant infants
    mother mothers parent parents caregiver cohort part arm group phase including include includes
    such eg e ie either versus vs case cases those outside exclusion excluded exclude rule instead
    alternatively among"""
)
OF_WOMEN = _cue(r"pregnan(?:t|cy)|breast[- ]?feeding|lactat(?:ing|ion)|child[- ]?bearing")
PREGNANCY_WORDS = FILLER | _words(
    """woman women female females pregnant pregnancy breast feeding breastfeeding nursing lactating
    lactation or and intend intends intending plan plans planning to become becoming during study
    trial while in childbearing child bearing potential not using adequate effective highly
    contraception contraceptive method methods test negative positive must should agree agrees they if
    can only included when sexually active at screening with"""
)


def words_in(text: str) -> list[str]:
    return WORD.findall(text.lower())


def strange_words(text: str) -> list[str]:
    return [word for word in words_in(text) if word not in FILLER]
