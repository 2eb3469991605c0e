"""The table of trials against topics."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from picoline.core.ports.vocabulary import Vocabulary
from picoline.language.folding import key
from picoline.studied.records import Cell, Comparison, Row, Trial, TrialHeading
from picoline.studied.topics.topic import Topic
from picoline.studied.verdicts.judging import on_measure, on_topic
from picoline.studied.verdicts.people import ABOUT_PEOPLE, is_age
from picoline.studied.verdicts.prepared_trial import Reading
from picoline.studied.verdicts.ranges import binding

DEFAULT_TOPICS = ("age", "sex", "pregnancy", "kidney function", "liver function")

Judge = Callable[[Reading], Cell]


def compare(trials: Sequence[Trial], about: Sequence[str], vocabulary: Vocabulary) -> Comparison:
    """The default topics, the measures these trials share, then the topics asked for."""
    asked = {text: _judge(text, vocabulary) for text in about}
    readings = [Reading(trial, vocabulary) for trial in trials]
    usual = {text: _judge(text, vocabulary) for text in DEFAULT_TOPICS}
    usual |= {name: partial(on_measure, name) for name in _shared_measures(readings)}
    reworded = {text.casefold() for text in asked} - set(asked)
    judges = {
        name: judge for name, judge in usual.items() if name in asked or name.casefold() not in reworded
    }
    judges |= asked
    # A trial at a time, so that its texts are cut into words once for all topics.
    columns = [[judge(reading) for judge in judges.values()] for reading in readings]
    return Comparison(
        trials=[trial.name for trial in trials],
        details=[_heading(trial) for trial in trials],
        rows=[Row(topic=text, cells=[cells[at] for cells in columns]) for at, text in enumerate(judges)],
    )


def _judge(text: str, vocabulary: Vocabulary) -> Judge:
    about_people = {key(name): judge for name, judge in ABOUT_PEOPLE.items()}
    return about_people.get(key(text)) or partial(on_topic, Topic.named(text, vocabulary))


def _shared_measures(readings: Sequence[Reading]) -> list[str]:
    """Those that two trials or more limit, the commonest first."""
    counts = Counter(
        name
        for reading in readings
        for name in {
            limit.name for limit in reading.limits if limit.measure and not is_age(limit) and binding([limit])
        }
    )
    return sorted((name for name, count in counts.items() if count > 1), key=lambda n: (-counts[n], n))


def _heading(trial: Trial) -> TrialHeading:
    shared = set(TrialHeading.model_fields) - {"trial"}
    return TrialHeading(trial=trial.name, **{name: getattr(trial.batch, name) for name in shared})
