"""Turns the parts of a request into checked values, or says why they were refused."""

import unicodedata
from collections.abc import Mapping
from typing import Any, TypeVar, get_origin

from flask import request
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails, from_json
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _, translated
from picoline.core.settings import Settings
from picoline.web import languages
from picoline.web.limits import MAX_BODY_BYTES, MEGABYTE, upload_limit
from picoline.web.paging import PageQuery
from picoline.web.routing import API, Body, Route, UploadedFile

MAX_NAME_LENGTH = 255
_MULTIPART_OVERHEAD = 64 * 1024
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

Model = TypeVar("Model", bound=BaseModel)

_FIELDS = {
    "name": _("Name"), "message": _("Message"), "text": _("Text"), "label": _("Label"), "note": _("Note"),
    "nct": _("NCT number"), "pmids": _("PMIDs"), "about": _("Topic"), "page": _("Page"), "age": _("Age"),
    "value": _("Value"), "upper_value": _("Upper end"), "unit": _("Unit"), "duration": _("Duration"),
    "uln": _("Upper limit of normal"), "framework_type": _("Framework"),
    "conditions": _("Conditions"), "drugs": _("Medicines"), "without": _("Known to be absent"),
    "variable": _("What is measured"), "trial": _("Trials"), "reason": _("Reason"),
}  # fmt: skip


def json_fields() -> dict[str, Any]:
    # One byte more, since a body of unstated length is cut at the limit without an error.
    request.max_content_length = MAX_BODY_BYTES + 1
    content = request.get_data()
    if len(content) > MAX_BODY_BYTES:
        raise RequestEntityTooLarge
    try:
        fields = from_json(content.removeprefix(b"\xef\xbb\xbf") or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise InputError(_("body: Not valid JSON in UTF-8: {cause}.", cause=error)) from error
    if not isinstance(fields, dict):
        raise InputError(_("body: Must be a JSON object."))
    return fields


def text_fields(
    values: "MultiDict[str, str]", model: type[BaseModel], *, strict: bool = False
) -> dict[str, Any]:
    """A query string or form. If `strict`, a repeated name stays a list, so that it is refused."""
    lists = {name for name, field in model.model_fields.items() if get_origin(field.annotation) is list}
    return {
        name: given if name in lists or (strict and len(set(given)) > 1) else given[0]
        for name, given in values.lists()
    }


def validated(model: type[Model], fields: Mapping[str, Any], *, strict: bool = False) -> Model:
    """If `strict`, an unknown name is refused at any depth: ignoring it would answer another question."""
    try:
        return model.model_validate(fields, extra="forbid" if strict else None)
    except ValidationError as error:
        raise _refusal(error) from error


def refuse_misplaced(route: Route) -> None:
    """Options sent where the route reads none. A list that comes whole may still be asked for a page."""
    if not route.query:
        validated(PageQuery if route.method == "GET" else Body, request.args.to_dict(), strict=True)
    if "file" in route.parameters:
        validated(Body, request.form.to_dict(), strict=True)
    elif route.query and not route.body and route.method != "GET":
        validated(Body, json_fields(), strict=True)


def uploaded_file(settings: Settings) -> UploadedFile:
    limit = upload_limit(settings)
    why = plain = _("The file is too large: the limit is {most} MB.", most=limit // MEGABYTE)
    if settings.cloud:
        why = _(
            "{reason} Send it through a signed URL: POST {api}/projects/{{id}}/uploads.", reason=why, api=API
        )
    too_large = TooLargeError(why, plain=plain)
    request.max_content_length = limit + _MULTIPART_OVERHEAD
    try:
        files = request.files.getlist("file")
    except RequestEntityTooLarge as error:
        raise too_large from error
    if len(files) != 1:
        raise InputError(_("file: Send exactly one file, as multipart/form-data in a field named file."))
    content = files[0].read(limit + 1)
    if len(content) > limit:
        raise too_large
    if not content:
        raise InputError(_("file: The file is empty."))
    return UploadedFile(display_name(files[0].filename or ""), content)


def display_name(file_name: str) -> str:
    """A caller's file name as one short line. It is shown, and never used to find a file."""
    last_part = file_name.replace("\\", "/").rpartition("/")[2][-MAX_NAME_LENGTH:]
    visible = (c for c in last_part if unicodedata.category(c) != "Cc" and c not in _DIRECTION_OVERRIDES)
    return " ".join(unicodedata.normalize("NFC", "".join(visible)).split()) or "unnamed"


def _refusal(error: ValidationError) -> InputError:
    """In pydantic's words for a program, and in plain ones on a page."""
    problems = error.errors(include_url=False, include_input=False)[:5]
    if language := languages.of_reader():
        return InputError(" ".join(dict.fromkeys(_for_reader(each, language) for each in problems)))
    return InputError("; ".join(f"{_path(each)}: {_cause(each)}" for each in problems) + ".")


def _path(problem: ErrorDetails) -> str:
    return ".".join(str(part)[:60] for part in problem["loc"]) or "body"


def _cause(problem: ErrorDetails) -> str:
    return problem["msg"].removeprefix("Value error, ").rstrip(".")


def _for_reader(problem: ErrorDetails, language: str) -> str:
    """A key that no form shows means nothing to a reader."""
    names = [_FIELDS[part] for part in problem["loc"] if isinstance(part, str) and part in _FIELDS]
    if request.method == "GET" and (not names or problem["loc"] == ("page",)):
        return translated(_("This link is damaged or out of date."), language)
    return ": ".join(translated(part, language) for part in (*names[-1:], _advice(problem)))


def _advice(problem: ErrorDetails) -> str:
    match problem["type"], problem.get("ctx", {}):
        case ("missing", {}) | (str(), {"min_length": 1}):
            return _("Fill this in.")
        case "string_too_long", {"max_length": most}:
            return _("Use at most {most:,} characters.", most=most)
        case "too_long", {"max_length": most}:
            return _("Give at most {most:,} of these.", most=most)
        case str(), {"ge": least}:
            return _("Give {least} or more.", least=f"{least:.15g}")
        case str(), {"le": most}:
            return _("Give {most} or less.", most=f"{most:.15g}")
        case str(), {"gt": bound}:
            return _("Give more than {bound}.", bound=f"{bound:.15g}")
        case "value_error", {}:
            return f"{_cause(problem)}."
    return _("This value cannot be used here.")
