"""What a message asks of PubMed, and what the reply must say about how it was read."""

import re
from dataclasses import dataclass, field
from datetime import date

from picoline.core.errors import InputError
from picoline.core.messages import _, say, to_say, translated
from picoline.core.ports.model import Model
from picoline.language.clinical import Clinical
from picoline.language.concepts import Concepts
from picoline.language.rendering import Language
from picoline.language.translation import Translators
from picoline.literature.research.classifying.request import Request, read_request
from picoline.literature.research.finding.query import Search, search_for
from picoline.literature.research.following.acts import Pointer
from picoline.literature.research.following.english import language_of
from picoline.literature.research.following.question import Question
from picoline.literature.research.following.reader import Reader, Reading, Situation
from picoline.literature.research.following.rewriting import Rewriter
from picoline.literature.research.following.roles import WORDS, Kinds
from picoline.literature.research.records import MAX_MESSAGE_LENGTH, Action, ResearchQuery
from picoline.literature.research.remarks import NOT_APPLIED, about_request, quoted
from picoline.search.builder.field_terms import is_weak
from picoline.search.builder.topic import TopicBuilder

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_YEAR = re.compile(r"(?i)(?<![\d.,])(?:19[5-9]|20[0-4])\d(?![\w.,]\d|\w| ?(?:[mµ]?g|ml|iu|units|kcal)\b)")
_FIELD_TAG = re.compile(r"\[[A-Za-z][A-Za-z :/~\d]{1,30}\]")
_HELP = to_say(
    "I search PubMed. Ask a clinical question, name a topic or give a PMID. Then narrow it (“and in "
    "children?”), ask for more, or ask about a paper (“tell me about [2]”)."
)
_WELCOME = to_say("You are welcome.")
_NO_TOPIC = to_say(
    "No topic is left to search for, so PubMed was not asked. Name a condition or a treatment; an English "
    "name works too."
)
_NOTHING_TO_FOLLOW = to_say("There is no earlier question to go on from. What is the whole question?")
_UNPLACED = to_say(
    "I could not tell what to do with that, so the question is still {question}. What should I change?"
)
_UNTRANSLATED = to_say("Could not be translated, so not searched: {words}.")
_NOT_UNDERSTOOD = to_say(
    "The papers may be on something else, so I give no answer. Try other words, or English ones."
)
_AS_TYPED = to_say("Not a name that I know, so searched just as it is written: {words}.")
_SEARCHED = to_say("Searched for: {question}.")
_PREFERRED = to_say("Preferred, but not required: {words}.")
_BY_MODEL = to_say("The model read the question as: {question}")


@dataclass(frozen=True)
class Plan:
    action: Action
    message: str
    request: Request
    language: Language
    question: Question
    """As it stands after the message."""
    search: Search | None = None
    pointer: Pointer | None = None
    research_query: ResearchQuery | None = None
    refusal: str = ""
    """Why there can be no answer. It is said first."""
    opening: list[str] = field(default_factory=list)
    """The lines that say what is searched, or that are the whole reply."""
    warnings: list[str] = field(default_factory=list)


class Planner:
    def __init__(
        self, translators: Translators, concepts: Concepts, clinical: Clinical, model: Model | None
    ) -> None:
        self._translators = translators
        self._topics = TopicBuilder(concepts, clinical)
        self._reader = Reader(translators, self._topics, Kinds(self._topics, concepts.vocabulary))
        self._rewriter = model and Rewriter(self._reader, model)

    def plan(self, message: str, standing: Question, asked: Language | None, today: date) -> Plan:
        """Raises InputError for a message that is blank, too long or has a date that does not exist."""
        message = _checked(message)
        request = read_request(message, today)
        written_in = language_of(self._translators, request, asked, standing.language)
        language = asked or written_in
        if request.pmids or request.bad_pmids:
            warnings = about_request(request, language)
            action: Action = "lookup" if request.pmids else "unclear"
            opening = [] if request.pmids else [*warnings, say(language, _HELP)]
            return Plan(
                action, message, request, language, standing, None, None, request.query, "", opening, warnings
            )
        now = Situation(request, standing, written_in, language, today)
        reading = self._reader.read(now)
        if self._rewriter:
            reading = self._rewriter.improved(now, reading)
        if not asked and written_in == "en" and not request.reads_as_english and _goes_on(reading):
            language = standing.language  # "[2]" is in no language.
        if reading.action in ("search", "more"):
            return self._to_search(message, now, reading, language)
        opening = [] if reading.pointer else _without_a_search(now, reading, language)
        warnings = [] if reading.action != "unclear" else [*reading.doubts, *_about_words(reading, language)]
        return Plan(
            reading.action,
            message,
            request,
            language,
            standing,
            pointer=reading.pointer,
            research_query=request.query if request.is_research and not reading.pointer else None,
            opening=opening,
            warnings=warnings or ([] if reading.pointer else reading.doubts),
        )

    def _to_search(self, message: str, now: Situation, reading: Reading, language: Language) -> Plan:
        question = reading.question.model_copy(update={"language": language, "asked_on": now.today})
        search = search_for(question, self._topics, now.today)
        unread = _about_words(reading, language)
        warnings = [*about_request(now.request, language), *reading.doubts, *unread]
        if not reading.by_model:
            warnings += [translated(each, language) for each in reading.english.other_meanings]
        if left := [
            *question.ruled_out,
            *_years_left_out(now.request, reading),
            *_FIELD_TAG.findall(message),
        ]:
            warnings.append(say(language, NOT_APPLIED, words=quoted(left, language)))
        if unknown := [name for each in question.concepts for name in each.names if self._is_unknown(name)]:
            warnings.append(say(language, _AS_TYPED, words=quoted(unknown, language)))
        text = question.outline if reading.follows or not now.request.query else now.request.query.query_text
        return Plan(
            reading.action,
            message,
            now.request,
            language,
            question,
            search,
            research_query=ResearchQuery(query_text=text or message, filters=question.filters),
            refusal=" ".join([*unread, say(language, _NOT_UNDERSTOOD)]) if unread else "",
            opening=_about_search(reading, search, language),
            warnings=warnings,
        )

    def _is_unknown(self, name: str) -> bool:
        if name.lower() in WORDS["results"]:
            return False
        return self._topics.unit(name).kind == "word" and not all(map(is_weak, name.split()))


def _checked(message: str) -> str:
    message = message.strip()
    if not 0 < len(message) <= MAX_MESSAGE_LENGTH or _NOT_TEXT.search(message):
        raise InputError(
            _("message: Must be UTF-8 text of 1 to {most} characters.", most=MAX_MESSAGE_LENGTH),
            plain=_("Write a message of at most {most:,} characters.", most=MAX_MESSAGE_LENGTH),
        )
    return message


def _years_left_out(request: Request, reading: Reading) -> list[str]:
    """A year in wording that no rule reads would otherwise vanish, as other numbers do."""
    question = reading.question
    # A date that only its translation showed to be one is still in the request's rest.
    unread = reading.english.topic if question.filters.date_range else request.rest
    return [year for year in _YEAR.findall(unread) if year not in question.outline]


def _goes_on(reading: Reading) -> bool:
    return reading.follows or reading.action == "paper"


def _about_words(reading: Reading, language: Language) -> list[str]:
    earlier = reading.question.untranslated if reading.action != "unclear" else []
    words = dict.fromkeys([*earlier, *reading.english.untranslated])
    return [say(language, _UNTRANSLATED, words=quoted(words, language))] if words else []


def _without_a_search(now: Situation, reading: Reading, language: Language) -> list[str]:
    if reading.action == "none":
        return [say(language, _WELCOME if "thanks" in reading.acts else _HELP)]
    unread = _about_words(reading, language)
    if not (unread or now.standing.concepts) and reading.acts & {"goes_on", "more"}:
        return [say(language, _NOTHING_TO_FOLLOW)]
    if now.standing.concepts:
        unplaced = say(language, _UNPLACED, question=quoted([now.standing.outline], language))
        return [" ".join([*unread, unplaced])]
    return [" ".join([*unread, say(language, _NO_TOPIC)]), say(language, _HELP)]


def _about_search(reading: Reading, search: Search, language: Language) -> list[str]:
    question = reading.question
    named = [quoted([question.outline], language)] if question.concepts else []
    said = [say(language, _SEARCHED, question="; ".join([*named, *search.limits]))]
    if question.hints:
        said.append(say(language, _PREFERRED, words=quoted(question.hints, language)))
    by_model = say(language, _BY_MODEL, question=quoted([question.wording], language))
    return [*([by_model] if reading.by_model else []), " ".join(said)]
