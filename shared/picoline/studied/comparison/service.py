"""A comparison as every way in asks for it: within limits, and saying what it leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.language.clinical import Clinical
from picoline.studied.comparison.table import compare
from picoline.studied.records import Comparison, Trial

MAX_TOPICS = 30
MAX_TOPIC_LENGTH = 200


def check_topics(about: Sequence[str]) -> None:
    if len(about) > MAX_TOPICS:
        raise InputError(_("about: Ask about at most {most} topics at a time.", most=MAX_TOPICS))
    for topic in about:
        if len(topic) > MAX_TOPIC_LENGTH:
            raise InputError(_("about: A topic has at most {most} characters.", most=MAX_TOPIC_LENGTH))
        if not any(map(str.isalnum, topic)):
            raise InputError(_('about: A topic needs a word, such as "dialysis".'))
        if any("\ud800" <= letter <= "\udfff" for letter in topic):
            raise InputError(_("about: A topic is not valid Unicode."))


@dataclass(frozen=True)
class Comparer:
    clinical: Clinical

    def compare(
        self, trials: Sequence[Trial], about: Sequence[str] = (), warnings: Sequence[str] = ()
    ) -> Comparison:
        """`warnings` name the trials that are missing. An extraction's own doubts are passed on too."""
        check_topics(about)
        comparison = compare(trials, list(dict.fromkeys(about)), self.clinical)
        doubts = [f"{trial.name}: {warning}" for trial in trials for warning in trial.batch.warnings]
        together = dict.fromkeys([*warnings, *comparison.warnings, *doubts])
        return comparison.model_copy(update={"warnings": list(together)})
