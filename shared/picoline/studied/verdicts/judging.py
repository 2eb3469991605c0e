"""The verdict of one trial on one topic, from every place that names it."""

from collections import Counter
from dataclasses import replace

from picoline.criteria.records import Criterion
from picoline.language.measures import measure_of
from picoline.studied.records import Cell
from picoline.studied.topics.topic import Topic
from picoline.studied.verdicts.cues import cue, has
from picoline.studied.verdicts.prepared_trial import Finding, Limit, Reading
from picoline.studied.verdicts.ranges import binding, restricted
from picoline.studied.verdicts.stance import Stance

_MOST_PLACES = 50
_WORDS_OF_QUALIFIER = 12


def on_measure(name: str, reading: Reading) -> Cell:
    limits = binding([limit for limit in reading.limits if limit.measure and limit.measure.name == name])
    return restricted(reading, limits) if limits else reading.silent()


def on_topic(topic: Topic, reading: Reading) -> Cell:
    is_function = any(wording.is_function for wording in topic.wordings)
    measure = measure_of(topic.text, reading.abbreviations)
    if measure and not topic.wordings:
        cell = on_measure(measure.name, reading)
        if cell.quote:
            return cell
        # "Haemoglobin A1c < 8%" holds the word, but limits another measure.
        others = {each.criterion.id for each in reading.limits if topic.find(each.threshold.variable or "")}
        in_words = [each for each in _findings(topic, reading) if each.criterion.id not in others]
        return _on_measure_in_words(reading, in_words)
    found = _findings(topic, reading)
    limits = binding([limit for limit in reading.limits if _measures(topic, limit, reading)])
    if is_function or (limits and not topic.wordings and not _is_a_dose(limits[0])):
        return _on_function(topic, reading, found, limits)
    return _on_condition(topic, reading, found, limits)


def _findings(topic: Topic, reading: Reading) -> list[Finding]:
    abbreviations = reading.abbreviations_for(topic)
    named = [
        _finding(topic, reading, criterion, *span)
        for criterion in reading.criteria
        for span in topic.find(criterion.text, abbreviations)[:_MOST_PLACES]
    ]
    named = [each for each in named if each.stance is not Stance.MENTIONED]
    if named:
        return sorted(named, key=lambda each: not each.criterion.text.startswith(each.quote))
    wider = [
        reading.finding(criterion, *span)
        for criterion in reading.criteria
        for span in topic.find_wider(criterion.text)[:_MOST_PLACES]
    ]
    return wider if all(each.stance is Stance.BARRED for each in wider) else []


def _finding(topic: Topic, reading: Reading, criterion: Criterion, start: int, end: int) -> Finding:
    """Asking for an NYHA class does not ask for heart failure: people without it have class I."""
    finding = reading.finding(criterion, start, end)
    scales = (each.measured_by for each in topic.wordings if each.measured_by and not each.is_function)
    is_a_scale = any(scale.fullmatch(criterion.text[start:end]) for scale in scales)
    if is_a_scale and finding.stance in (Stance.NEEDED, Stance.OPTION):
        return replace(finding, stance=Stance.MENTIONED)
    return finding


def _measures(topic: Topic, limit: Limit, reading: Reading) -> bool:
    variable = limit.threshold.variable or ""
    if topic.wordings:
        patterns = (each.measured_by for each in topic.wordings if each.measured_by)
        return any(pattern.search(limit.name) for pattern in patterns)
    return any(end - start > len(variable) / 2 for start, end in topic.find(variable, reading.abbreviations))


def _is_a_dose(limit: Limit) -> bool:
    return limit.criterion.category in ("medications", "procedures") or has("grade", limit.quote)


def _on_function(topic: Topic, reading: Reading, found: list[Finding], limits: list[Limit]) -> Cell:
    if limits:
        return restricted(reading, limits, found)
    tests = [each.measured_by for each in topic.wordings if each.measured_by]
    barred = [each for each in found if each.stance is Stance.BARRED]
    # "Severe renal impairment" bars a condition; "raised creatinine" limits a measure.
    if conditions := [each for each in barred if not any(test.search(each.quote) for test in tests)]:
        return reading.cell("excluded", [*conditions, *found], _qualifier(topic, conditions[0], reading))
    return _on_measure_in_words(reading, found)


def _on_measure_in_words(reading: Reading, found: list[Finding]) -> Cell:
    if rules := [each for each in found if each.stance in (Stance.BARRED, Stance.NEEDED)]:
        return reading.cell("restricted", [*rules, *found])
    return reading.cell("allowed", found) if found else reading.silent()


def _on_condition(topic: Topic, reading: Reading, found: list[Finding], limits: list[Limit]) -> Cell:
    barred = [each for each in found if each.stance is Stance.BARRED]
    needed = [each for each in found if each.stance is Stance.NEEDED]
    included = [each for each in found if each.criterion.criteria_type == "inclusion"]
    options = [each for each in included if each.stance is Stance.OPTION]
    if options and _every_way_in(topic, options, reading):
        needed += options
    outright = [each for each in barred if _is_outright(topic, each, reading)]
    # A heart failure trial that bars acute heart failure still studies only people with heart failure.
    ruled_both_ways = {each.criterion.id for each in needed} <= {each.criterion.id for each in barred}
    if needed and not outright and not ruled_both_ways and not (barred and has("another", topic.text)):
        return reading.cell("required", [*needed, *found, *limits])
    if barred:
        first = min(outright or barred, key=lambda each: _qualifier(topic, each, reading) is not None)
        return reading.cell("excluded", [first, *found, *limits], _qualifier(topic, first, reading))
    if found:
        return reading.cell("allowed", [*found, *limits])
    return restricted(reading, limits) if limits else reading.silent()


def _every_way_in(topic: Topic, options: list[Finding], reading: Reading) -> bool:
    """ "Colon cancer or rectal cancer" requires cancer, and so does a list whose every item names one."""
    named = Counter(each.criterion.id for each in options)
    parents = {each.criterion.parent_id for each in options} - {None}
    lacking = {each.parent_id for each in reading.criteria if each.id not in named}
    alone = [each for each in options if not each.criterion.parent_id]
    if parents - lacking or any(named[each.criterion.id] > 1 for each in alone):
        return True
    is_the_disease_studied = topic.find(reading.trial.batch.title, reading.abbreviations)
    return bool(is_the_disease_studied) and any(has("diagnosis", each.quote) for each in options)


def _is_outright(topic: Topic, finding: Finding, reading: Reading) -> bool:
    """Whether it bars the topic itself, with no word that picks out a kind, degree or time."""
    for start, end in topic.find(finding.quote, reading.abbreviations)[:_MOST_PLACES]:
        if has("bare_before", finding.quote[:start]) and has("bare_after", finding.quote[end:]):
            names = [topic.text, *(wording.name for wording in topic.wordings)]
            if finding.quote[start : start + 6].lower() in (name[:6].lower() for name in names):
                return not finding.criterion.parent_id
    return False


def _qualifier(topic: Topic, finding: Finding, reading: Reading) -> str | None:
    """The words that narrow an exclusion, such as "not: stroke within 6 months"."""
    text = finding.quote
    for start, end in topic.find(text, reading.abbreviations)[:1]:
        low = max(text.rfind(mark, 0, start) for mark in ",;:") + 1
        high = min((at for mark in ",;" if (at := text.find(mark, end)) >= 0), default=len(text))
        words = [
            *text[low:start].split(" ")[-_WORDS_OF_QUALIFIER:-1],
            text[low:start].rpartition(" ")[2] + text[start:end] + text[end:high].partition(" ")[0],
            *text[end:high].split(" ")[1:_WORDS_OF_QUALIFIER],
        ]
        item = cue("lead_in").sub("", " ".join(words)).strip(" .")
        item += "…" * (len(text[end:high].split(" ")) > _WORDS_OF_QUALIFIER)
        if has("qualifier", item):
            return f"not: {item}"
        if windows := [each.quote for each in finding.criterion.temporal_constraints if each.quote in text]:
            return f"not: {item} ({windows[0]})"
    return None
