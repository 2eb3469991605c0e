"""Gives each phrase of a clause its role, from the link before it and the kind of thing it names."""

from collections import defaultdict
from dataclasses import dataclass, field

from picoline.questions.phrases import VERBS, Phrase
from picoline.questions.words import ROLES, Span

ROLE_OF_KIND: dict[str, str] = ROLES["role_of_kind"]
_ROLE_OF_LINK: dict[str, str] = ROLES["role_of_link"]
_OPENERS = frozenset({"frame", "comparing", "design", "accuracy", "relates"})
_CONTINUING = frozenset({"of", "with", "and", "comma", "who", "after", "receiving"})


@dataclass
class Reading:
    """Besides the frameworks' roles: `condition` is a disease outside the population's own phrase, `topic` a
    subject of no known kind, `given` a treatment named in describing the population, and `afflicted` a
    disease named in an outcome."""

    spans: dict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    population_is_ill: bool = False
    seeks_treatment: bool = False
    population_before_given: Span | None = None

    def has(self, role: str) -> bool:
        return bool(self.spans.get(role))


class ClauseReader:
    def __init__(self, phrases: list[Phrase]) -> None:
        self._phrases = phrases
        self._reading = Reading()
        self._role: str | None = None
        self._previous = Phrase()
        self._pair: str | None = None
        """The role of Y in "between X and Y", until the "and" comes."""
        self._has_verb = any(phrase.has(*VERBS, "versus") for phrase in phrases)

    def read(self) -> Reading:
        for phrase, following in zip(self._phrases, [*self._phrases[1:], Phrase()], strict=True):
            if not phrase.words:
                continue
            if self._only_describes(phrase, following):
                following.links = [*phrase.links[-4:], *following.links]
                self._role = None
            elif self._role and self._continues(phrase, following):
                self._extend(self._role, phrase)
            else:
                self._begin(phrase, following)
            self._previous = phrase
        return self._reading

    def _begin(self, phrase: Phrase, following: Phrase) -> None:
        self._role = self._role_for(phrase, following)
        if self._role not in ("intervention", "topic"):
            self._pair = None
        if phrase.has("relates", "comparing") and self._role in ("intervention", "topic"):
            self._pair = "outcome" if phrase.has("relates") else "comparison"
        if self._role:
            self._reading.spans[self._role].append(phrase.span)
            self._reading.seeks_treatment |= phrase.has("treats")
            self._note_population(phrase)

    def _extend(self, role: str, phrase: Phrase) -> None:
        spans = self._reading.spans
        so_far = spans[role][-1]
        spans[role][-1] = (so_far[0], phrase.span[1])
        self._note_population(phrase)
        if role == "population" and self._previous.words[-1].text in ("not", "never"):
            return
        if role == "population" and spans["given"]:
            spans["given"] = [(spans["given"][0][0], phrase.span[1])]
        elif role == "population" and (
            phrase.link == "receiving" or (phrase.link == "after" and phrase.kind == "treatment")
        ):
            spans["given"] = [phrase.span]
            self._reading.population_before_given = so_far
        elif role == "outcome" and phrase.link == "of" and phrase.kind == "disease":
            spans["afflicted"].append(phrase.span)
        elif phrase.kind == "treatment" and role == "topic" and phrase.link != "and":
            spans["intervention"].append(spans["topic"].pop())
            self._role = "intervention"

    def _note_population(self, phrase: Phrase) -> None:
        if self._role == "population" and (phrase.names("disease") or phrase.link in ("with", "after")):
            self._reading.population_is_ill = True

    def _only_describes(self, phrase: Phrase, following: Phrase) -> bool:
        """ "Long-term" in "long-term effects of", "24-month" in "a 24-month trial"."""
        opener = following.links[0] if following.links else None
        if opener in ("and", "comma") and following.has("design") and phrase.has("design"):
            return phrase.kind is None and not phrase.has("of")
        if opener in ("aims", "treats") and phrase.link in ("for", "in", "as"):
            return len(phrase.words) == 1 and phrase.kind is None
        if opener == "design" and phrase.kind == "control" and phrase.link == "start":
            return True
        if opener not in _OPENERS and opener not in ("counts", "feels"):
            return False
        if phrase.kind == "people" or phrase.link in ("with", "versus", "changes", "on"):
            return False
        return phrase.kind is None or (following.has("of") and phrase.link not in ("in", "for"))

    def _continues(self, phrase: Phrase, following: Phrase) -> bool:
        link, role = phrase.link, self._role
        if phrase.has("time") or (link == "and" and self._pair):
            return False
        if role == "population":
            return self._describes_people(phrase, following)
        if link == "to" and role == "intervention":
            return following.link == "on"
        if link not in _CONTINUING or not _CONTINUING.issuperset(phrase.links):
            return False
        if phrase.kind == "people":
            return False
        return self._belongs_to(role, phrase)

    def _belongs_to(self, role: str | None, phrase: Phrase) -> bool:
        link = phrase.link
        if link == "and" and role == "intervention" and phrase.kind in ("disease", "outcome"):
            return self._has_verb or self._previous.has(*_OPENERS)
        if link in ("with", "receiving") and phrase.kind == "treatment":
            return role in ("intervention", "comparison", "topic") and self._pair != "comparison"
        if link == "after":
            return role in ("condition", "outcome") and self._reading.has("intervention")
        if role in ("intervention", "comparison", "topic") and link in ("of", "with"):
            return phrase.kind != "disease"
        return not (role == "outcome" and link == "of" and self._is_subject(phrase))

    def _is_subject(self, phrase: Phrase) -> bool:
        return phrase.kind in ("treatment", "disease") and not self._reading.has("intervention")

    def _describes_people(self, phrase: Phrase, following: Phrase) -> bool:
        if phrase.has("ask", "feels", *_OPENERS, *VERBS):
            return False
        if phrase.link in ("and", "comma") and phrase.kind == "treatment":
            return following.link not in VERBS and following.link != "versus"
        last = self._previous.words[-1].text
        if phrase.link in ("for", "to", "in", "on") and last.endswith(
            ("ed", "ing", "ant", "ory", "ic", "ive", "ble")
        ):
            return phrase.kind != "place" and phrase.link != "on"
        if phrase.link == "on":
            described = phrase.kind == "treatment" or phrase.words[-1].text == "spectrum"
            return self._previous.kind == "people" and described
        if phrase.link == "for" and self._previous.link in ("after", "receiving"):
            return phrase.kind == "disease" and self._reading.has("intervention")
        return phrase.link in _CONTINUING or phrase.link == "risk"

    def _role_for(self, phrase: Phrase, following: Phrase) -> str | None:
        link, kind = phrase.link, phrase.kind
        if link in ("and", "with") and self._pair and kind != "people":
            role, self._pair = self._pair, None
            return role
        if link in _ROLE_OF_LINK:
            return _ROLE_OF_LINK[link]
        if kind == "people":
            return "population"
        if link == "takes":
            return "intervention"
        if phrase.has("versus") and link == "ask":
            return "comparison"
        if kind == "place" and (link in ("in", "with") or phrase.has("in")):
            return "setting"
        if phrase.has("changes", "aims", "risk") and link not in ("in", "ask"):
            return "outcome"
        if phrase.has("counts") and link != "in":
            return "outcome" if phrase.has("on") else "counted"
        if phrase.has("feels") and link != "in":
            return "phenomenon"
        return self._role_by_place(phrase, following)

    def _role_by_place(self, phrase: Phrase, following: Phrase) -> str | None:
        link, kind = phrase.link, phrase.kind
        open_subject = not self._reading.has("intervention")
        if link in ("in", "for", "treats", "works", "to"):
            return self._target(phrase)
        if link == "on":
            return "intervention" if open_subject and kind == "treatment" else "outcome"
        if link == "as":
            return None
        if link == "start" and following.link == "for" and kind != "outcome":
            return "intervention"
        if link == "and" and self._previous.kind == "treatment" and kind == "disease":
            return "outcome"
        if link == "receiving" and open_subject:
            return "intervention"
        if link in ("after", "with", "of", "who", "pile", "time") or not open_subject:
            return self._afterthought(phrase)
        return self._subject(phrase, following)

    def _subject(self, phrase: Phrase, following: Phrase) -> str | None:
        link, kind = phrase.link, phrase.kind
        if link == "design" and kind is None and phrase.links[-1] == "design":
            return None
        if link in _OPENERS or following.has(*VERBS, "versus") or (link == "ask" and self._has_verb):
            ill = kind == "disease" and not self._has_verb and link == "design"
            return "condition" if ill else "intervention"
        return ROLE_OF_KIND.get(
            kind or "", "intervention" if following.has("for", "treats", "aims") else "topic"
        )

    def _target(self, phrase: Phrase) -> str | None:
        kind, link = phrase.kind, phrase.link
        if kind == "outcome" and not (link == "in" and phrase.names("disease")):
            return "outcome"
        if kind == "treatment" and not (self._reading.has("intervention") or self._reading.has("topic")):
            return "condition" if phrase is self._phrases[0] and self._has_verb else "intervention"
        if link == "to" and kind != "disease":
            return "intervention" if kind == "treatment" else "outcome"
        return "condition"

    def _afterthought(self, phrase: Phrase) -> str | None:
        if phrase.kind == "treatment" and self._reading.has("intervention"):
            return "condition" if phrase.link == "after" else "intervention"
        if phrase.link == "after" and phrase.kind is None:
            return "condition" if self._reading.has("intervention") else "intervention"
        return ROLE_OF_KIND.get(phrase.kind or "")
