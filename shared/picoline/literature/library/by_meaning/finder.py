"""A question in Czech, English or Hebrew, answered with the library's closest articles."""

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.embeddings import MAX_NEIGHBOURS
from picoline.language.translation import Translators
from picoline.literature.library.by_meaning import MAX_QUESTION_LENGTH
from picoline.literature.library.by_meaning.engines import Engine, Progress
from picoline.literature.library.by_meaning.records import Ranking
from picoline.literature.library.service import Library


class Finder:
    def __init__(self, library: Library, translators: Translators, engine: Engine) -> None:
        self._library = library
        self._translators = translators
        self._engine = engine

    def find(self, project_id: str, question: str, limit: int = 20, wait: Progress | None = None) -> Ranking:
        """With `wait`, every article is embedded first. Without it, a large backlog is left to a job."""
        if not 1 <= limit <= MAX_NEIGHBOURS:
            raise InputError(_("The limit must be between 1 and {most:,}.", most=MAX_NEIGHBOURS))
        english, warnings = self._in_english(question)
        ranking = self._engine.rank(project_id, english, limit, wait)
        if not self._library.count(project_id):
            warnings.append(_("This project's library is empty. Add articles with `picoline library add`."))
        if retracted := [str(n) for n, article in enumerate(ranking.articles, 1) if article.retracted]:
            warnings.append(
                _(
                    "Retracted, and not to be used as evidence: result {retracted}.",
                    retracted=", ".join(retracted),
                )
            )
        ranking.warnings += warnings
        return ranking

    def _in_english(self, question: str) -> tuple[str, list[str]]:
        if len(question) > MAX_QUESTION_LENGTH:
            raise TooLargeError(
                _("A question can be at most {most:,} characters long.", most=MAX_QUESTION_LENGTH)
            )
        if not _has_words(question):
            raise InputError(_("The question has no words."))
        rendering = self._translators.to_english(question.encode(errors="replace").decode())
        lost = ", ".join(rendering.untranslated)
        if not _has_words(rendering.english):
            raise InputError(
                _(
                    "The question could not be put into English: {lost}. Ask in English.",
                    lost=lost or question,
                )
            )
        return rendering.english, [
            _("Not translated, and so left out of the search: {lost}.", lost=lost)
        ] if lost else []


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
