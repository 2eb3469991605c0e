"""Who was studied: the comparison of a few chosen trials, and its downloads."""

import html
from dataclasses import dataclass, replace
from typing import Annotated

from flask import Response
from pydantic import Field

from picoline.core.errors import InputError
from picoline.core.jobs.record import JobStatus
from picoline.core.messages import translated
from picoline.core.projects import Project
from picoline.criteria.intake.protocols import Protocol
from picoline.studied.enrolled import phrases
from picoline.studied.linking.replies import IncludedProtocols, Progress
from picoline.studied.reports import Format, labels
from picoline.web import languages
from picoline.web.paging import PageQuery, page_token
from picoline.web.rendering import page
from picoline.web.routes import comparison as api
from picoline.web.routing import Download, Routes
from picoline.wiring import App

routes = Routes(prefix="")

STUDIED = "/projects/{project_id}/studied"
MOST_TRIALS = 20
_TRIALS_AT_FIRST = 8

ProtocolId = Annotated[str, Field(pattern=r"^[A-Za-z0-9-]{1,200}$")]


class Choice(PageQuery):
    """The trials and topics stand in the address, so that a comparison can be bookmarked."""

    trial: list[ProtocolId] = Field(default=[], max_length=250)
    about: list[str] = Field(default=[])
    drop: str = ""

    @property
    def topics(self) -> list[str]:
        typed = (" ".join(topic.split()) for topic in self.about)
        return [topic for topic in dict.fromkeys(typed) if topic and topic != self.drop]


class Export(Choice):
    format: Format
    every_trial: bool = False


@dataclass(frozen=True)
class Offer:
    id: str
    name: str
    title: str | None
    status: JobStatus
    nct: str | None
    replaced: bool
    acronym: str | None = None


@dataclass(frozen=True)
class Picker:
    project_id: str
    chosen: list[str]
    offered: list[Offer]
    """The chosen protocols, then a page of the others."""
    more: str | None
    too_many: bool
    included: IncludedProtocols
    is_of_included: bool
    gone: int
    linking: Progress
    most: int = MOST_TRIALS


def picker(app: App, user: str, project: Project, choice: Choice) -> Picker:
    """Until the user chooses, the included studies' trials, or else the newest that have criteria."""
    # Read first, so that a trial that finishes meanwhile still asks for one more refresh.
    linking = app.linked_trials.progress(project.id)
    included = app.included_trials.selection(project.id, user)
    listing = app.protocols.page(project.id, after=choice.after, limit=choice.limit)
    asked = list(dict.fromkeys(choice.trial)) or included.protocol_ids
    # A bookmark may name a protocol that has been removed since.
    protocols = list(filter(None, app.records.get_many(Protocol, project.id, asked[:MOST_TRIALS])))
    chosen = [protocol.id for protocol in protocols]
    gone = len(asked[:MOST_TRIALS]) - len(chosen)
    protocols += [protocol for protocol in listing.records if protocol.id not in chosen]
    jobs = app.protocols.current_jobs(project.id, protocols)
    offered = [_offer(app, protocol, job.status) for protocol, job in zip(protocols, jobs, strict=True)]
    acronyms = app.registry_notes.acronyms(project.id, (offer.nct for offer in offered))
    offered = [replace(offer, acronym=acronyms.get(offer.nct or "")) for offer in offered]
    if not chosen:
        ready = [offer for offer in offered if offer.status == "done" and not offer.replaced]
        newest = ready[:_TRIALS_AT_FIRST]
        chosen = [offer.id for offer in sorted(newest, key=lambda offer: offer.acronym or offer.name)]
    places = {key: place for place, key in enumerate(chosen)}
    offered.sort(key=lambda offer: places.get(offer.id, len(places)))
    more, is_of_included = (
        page_token(listing.next_after),
        bool(asked) and set(chosen) == set(included.protocol_ids),
    )
    return Picker(
        project.id, chosen, offered, more, len(asked) > MOST_TRIALS, included, is_of_included, gone, linking
    )


def in_words(words: str) -> str:
    return translated(words, languages.chosen(), phrase=True)


def in_plot(words: str) -> str:
    """In the reader's language. SVG has no <bdi>, so isolates keep "eGFR < 30" in order amid Hebrew."""
    language = languages.chosen()
    shown = translated(words, language, phrase=True)
    if shown == words or language != "he":
        return shown
    marked = str(languages.in_order(shown, language))
    return (
        "\u2067"
        + html.unescape(marked.replace('<bdi dir="ltr">', "\u2066").replace("</bdi>", "\u2069"))
        + "\u2069"
    )


@routes.get(STUDIED)
def compare(app: App, user: str, project: Project, query: Choice) -> Response:
    from picoline.studied.reports.plot import ENROLLED_KEY, PLOT_KEY, range_plots

    picked = picker(app, user, project, query)
    topics, refusal = _usable(app, query.topics)
    comparison = None
    if any(offer.status == "done" and offer.id in picked.chosen for offer in picked.offered):
        comparison = api.compare(
            app, project.id, api.ComparisonRequest(protocol_ids=picked.chosen, about=topics)
        )
    return page(
        "studied/compare.html",
        app.settings,
        project=project,
        choice=query,
        picked=picked,
        topics=topics,
        refusal=refusal,
        comparison=comparison,
        warns_of_topic=comparison and any(f"“{t}”" in said for t in topics for said in comparison.warnings),
        plots=range_plots(comparison, in_plot) if comparison else [],
        plot_key=PLOT_KEY,
        enrolled_key=ENROLLED_KEY,
        labels=labels,
        phrases=phrases,
        worded=in_words,
    )


@routes.get(STUDIED + "/export")
def download(app: App, user: str, project: Project, query: Export) -> Download:
    chosen = None if query.every_trial else query.trial or None
    wanted = api.ComparisonExport(protocol_ids=chosen, about=query.topics, format=query.format)
    return api.download(app, user, project.id, wanted)


def _offer(app: App, protocol: Protocol, status: JobStatus) -> Offer:
    known = protocol.provenance
    # A registry record gives its title only once it is extracted.
    stored = None if known.title else app.protocols.current_batch(protocol)
    title, nct = (stored.batch.title, stored.batch.nct) if stored else (known.title, known.nct)
    return Offer(protocol.id, known.nct or known.name, title, status, nct, bool(protocol.replaced_by))


def _usable(app: App, topics: list[str]) -> tuple[list[str], str | None]:
    """The topics up to the first that is refused, and why it is."""
    from picoline.studied.comparison.service import check_topics
    from picoline.studied.comparison.table import english_topic

    for count in range(len(topics)):
        try:
            check_topics(topics[: count + 1])
            english_topic(topics[count], app.clinical)
        except InputError as error:
            return topics[:count], translated(str(error), languages.chosen()).removeprefix("about: ")
    return topics, None
