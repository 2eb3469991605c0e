"""Finds the words of a question that reached no field and look like content."""

import re
from collections.abc import Iterable

from picoline.define.rules.english import Span

_SCAFFOLD = re.compile(
    r"a|an|the|and|or|but|of|in|on|at|to|for|from|by|with|as|than|that|this|these|those|it|its|their|they|them"
    r"|there|i|we|my|our|me|you|d|s|m|am|is|are|was|were|be|been|being|do|does|did|have|has|had|having|can|could"
    r"|should|would|will|may|might|what|which|who|how|why|when|whether|if|about|among|amongst|between|over|after"
    r"|during|within|into|any|more|less|most|much|well|also|really|versus|vs|against|rather|instead|terms|regarding"
    r"|want|like|know\w*|wonder\w*|interested|find|out|look\w*|question|review|stud(?:y|ies)|research|evidence"
    r"|assess\w*|evaluat\w*|determin\w*|examin\w*|investigat\w*|explor\w*|compar\w*|us(?:e|es|ed|ing)|giv\w+"
    r"|effect\w*|efficac\w*|affect\w*|impact\w*|influenc\w*|role|help\w*|work\w{0,3}|benefi\w*|safe\w*|useful"
    r"|better|best|good|superior|improv\w*|reduc\w*|lower\w*|decreas\w*|increas\w*|rais\w+|higher|prevent\w*"
    r"|treat\w*|manag\w*|caus\w+|lead\w*|result\w*|risks?|associat\w*|relat\w*|link\w*|predict\w*|prognos\w*"
    r"|prevalen\w*|inciden\w*|common|accura\w*|diagnos\w*|detect\w*|experienc\w*|perce\w+|views|expos\w*"
    r"|people|patients?|taking|receiv\w*|develop\w*|reliev\w*|shorten\w*|prolong\w*|please|need|search\w*",
    re.IGNORECASE,
)


def leftovers(text: str, placed: Iterable[Span]) -> list[Span]:
    """Neighbouring words come as one span."""
    taken = {index for start, end in placed for index in range(start, end)}
    spans: list[Span] = []
    for word in re.finditer(r"\w[\w-]*", text):
        if word.start() in taken or _SCAFFOLD.fullmatch(word[0]):
            continue
        start = spans.pop()[0] if spans and spans[-1][1] + 1 == word.start() else word.start()
        spans.append((start, word.end()))
    return spans
