"""ClinicalTrials.gov, through its API v2 and its document server."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

from picoline.adapters.http import Download, Downloader
from picoline.adapters.retrying import TRANSIENT_STATUSES, Retries, TransientError
from picoline.core.errors import InputError, NotFoundError, ServiceError
from picoline.core.messages import _
from picoline.core.ports.registry import Reference

MAX_DOWNLOAD_BYTES = 200 * 1024 * 1024
_API = "https://clinicaltrials.gov/api/v2"
_DOCUMENTS = "https://cdn.clinicaltrials.gov"
_NCT = re.compile(r"NCT[0-9]{8}")
_FILENAME = re.compile(r"[A-Za-z0-9][\w.-]{0,100}\.pdf", re.ASCII | re.IGNORECASE)
_MAX_REDIRECTS = 5
_DOWNLOAD_SECONDS = 480
_PMIDS_PER_SEARCH = 50
_MAX_PAGES = 50


class ClinicalTrialsRegistry:
    """With `base_url`, which stands for the API's address, no other server is ever contacted."""

    def __init__(
        self,
        base_url: str | None = None,
        *,
        retries: Retries | None = None,
        timeout: float = 20,
        max_bytes: int = MAX_DOWNLOAD_BYTES,
        wait_for_turn: Callable[[], None] = lambda: None,
    ) -> None:
        self._api = (base_url or _API).rstrip("/")
        self._documents = _origin(base_url) if base_url else _DOCUMENTS
        self._retries = retries or Retries()
        self._downloader = Downloader("ClinicalTrials.gov", timeout, _DOWNLOAD_SECONDS, max_bytes)
        self._wait_for_turn = wait_for_turn

    def study(self, nct: str) -> dict[str, Any]:
        nct = _checked(nct)
        url = f"{self._api}/studies/{nct}"
        return self._retries.run(lambda: _as_record(self._get(url, _("study {nct}", nct=nct))))

    def document(self, nct: str, filename: str) -> bytes:
        nct = _checked(nct)
        if not _FILENAME.fullmatch(filename):
            raise InputError(
                _(
                    "{filename} is not the name of a PDF posted on ClinicalTrials.gov.",
                    filename=repr(filename[:80]),
                )
            )
        url = f"{self._documents}/large-docs/{nct[-2:]}/{nct}/{filename}"
        return self._retries.run(
            lambda: _as_pdf(self._get(url, _("document {filename} of {nct}", filename=filename, nct=nct)))
        )

    def references(self, pmids: Sequence[str]) -> list[Reference]:
        if not all(pmid.isascii() and pmid.isdecimal() for pmid in pmids):
            raise InputError(_("A PMID is made of digits only."))
        found: list[Reference] = []
        for start in range(0, len(pmids), _PMIDS_PER_SEARCH):
            asked = pmids[start : start + _PMIDS_PER_SEARCH]
            found += (reference for reference in self._listed_beside(asked) if reference.pmid in asked)
        return found

    def _listed_beside(self, pmids: Sequence[str]) -> Iterator[Reference]:
        """All references of the studies that list any of these."""
        query = {
            "query.term": f"AREA[ReferencePMID]({' OR '.join(pmids)})",
            "fields": "NCTId,ReferencePMID,ReferenceType",
            "pageSize": "1000",
        }
        for _page in range(_MAX_PAGES):
            references, token = self._search_page(f"{self._api}/studies?{urlencode(query)}")
            yield from references
            if not token:
                return
            query["pageToken"] = token
        raise ServiceError(
            _("ClinicalTrials.gov's search by PMID did not end after {most} pages.", most=_MAX_PAGES)
        )

    def _search_page(self, url: str) -> tuple[list[Reference], str | None]:
        try:
            return self._retries.run(lambda: _as_references(self._get(url, _("search by PMID"))))
        except InputError as error:
            # A search that finds nothing is an empty list, so this is the service's fault.
            raise ServiceError(str(error)) from error

    def _get(self, url: str, wanted: str) -> bytes:
        for _hop in range(_MAX_REDIRECTS):
            self._wait_for_turn()
            reply = self._downloader.fetch(url)
            if reply.status // 100 != 3 or "location" not in reply.headers:
                _raise_for_status(reply, wanted)
                return reply.body
            url = self._redirected(urljoin(url, reply.headers["location"]))
        raise ServiceError(_("ClinicalTrials.gov keeps redirecting the request for {phrase}.", phrase=wanted))

    def _redirected(self, url: str) -> str:
        # A proxy passes on an alias's redirect as it is, with the registry's own host and path.
        if alias := re.search(rf"/studies/({_NCT.pattern})$", urlsplit(url).path):
            return f"{self._api}/studies/{alias[1]}"
        if _origin(url) not in (_origin(self._api), self._documents):
            raise ServiceError(_("ClinicalTrials.gov redirected to another server, which was not followed."))
        return url


def _checked(nct: str) -> str:
    number = nct.strip().upper()
    if not _NCT.fullmatch(number):
        raise InputError(_("{nct} is not an NCT number, which is NCT and eight digits.", nct=repr(nct[:40])))
    return number


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _raise_for_status(reply: Download, wanted: str) -> None:
    status = reply.status
    if status == 404:
        raise NotFoundError(_("ClinicalTrials.gov has no {phrase}.", phrase=wanted))
    if status in TRANSIENT_STATUSES:
        state = _("is limiting requests") if status == 429 else _("is unavailable")
        raise TransientError(
            _("ClinicalTrials.gov {state_phrase} (HTTP {status}).", state_phrase=state, status=status),
            reply.retry_after,
        )
    if status != 200:
        raise ServiceError(
            _(
                "ClinicalTrials.gov refused the request for the {phrase} (HTTP {status}). Try "
                "later, or download it in a browser and give the file.",
                phrase=wanted,
                status=status,
            )
        )


def _as_json(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise TransientError(_("ClinicalTrials.gov answered with something that is not JSON.")) from error


def _as_references(body: bytes) -> tuple[list[Reference], str | None]:
    page = _as_json(body)
    try:
        sections = [study["protocolSection"] for study in page["studies"]]
        return [
            Reference(
                _checked(section["identificationModule"]["nctId"]),
                str(listed.get("pmid", "")).strip(),
                listed.get("type", ""),
            )
            for section in sections
            for listed in section.get("referencesModule", {}).get("references", [])
        ], page.get("nextPageToken")
    except (KeyError, TypeError, AttributeError) as error:
        raise TransientError(
            _("ClinicalTrials.gov answered with JSON that is no list of studies.")
        ) from error


def _as_record(body: bytes) -> dict[str, Any]:
    record = _as_json(body)
    if not isinstance(record, dict) or "protocolSection" not in record:
        raise TransientError(_("ClinicalTrials.gov answered with JSON that is not a study record."))
    return record


def _as_pdf(body: bytes) -> bytes:
    if b"%PDF-" not in body[:1024]:
        raise TransientError(_("ClinicalTrials.gov answered with something that is not a PDF."))
    return body
