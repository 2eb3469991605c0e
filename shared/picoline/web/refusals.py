"""Why the fields of a request were refused: in pydantic's words for a program, in plain ones on a page."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from picoline.core.errors import InputError
from picoline.core.messages import _, translated
from picoline.web import languages

_FIELDS = {
    "name": _("Name"), "message": _("Message"), "text": _("Text"), "label": _("Label"), "note": _("Note"),
    "nct": _("NCT number"), "pmids": _("PMIDs"), "about": _("Topic"), "page": _("Page"), "age": _("Age"),
    "value": _("Value"), "upper_value": _("Upper end"), "unit": _("Unit"), "duration": _("Duration"),
    "uln": _("Upper limit of normal"), "framework_type": _("Framework"),
}  # fmt: skip


def refusal(error: ValidationError) -> InputError:
    problems = error.errors(include_url=False, include_input=False)[:5]
    if language := languages.of_reader():
        named = (
            f"{translated(_field(each), language)}: {translated(_advice(each), language)}"
            for each in problems
        )
        return InputError(" ".join(named))
    return InputError("; ".join(f"{_path(each)}: {_cause(each)}" for each in problems) + ".")


def _path(problem: ErrorDetails) -> str:
    return ".".join(str(part)[:60] for part in problem["loc"]) or "body"


def _cause(problem: ErrorDetails) -> str:
    return problem["msg"].removeprefix("Value error, ").rstrip(".")


def _field(problem: ErrorDetails) -> str:
    return next(
        (_FIELDS[part] for part in reversed(problem["loc"]) if isinstance(part, str) and part in _FIELDS),
        _path(problem),
    )


def _advice(problem: ErrorDetails) -> str:
    match problem["type"], problem.get("ctx", {}):
        case ("missing", {}) | (str(), {"min_length": 1}):
            return _("Fill this in.")
        case "string_too_long", {"max_length": most}:
            return _("Use at most {most:,} characters.", most=most)
        case "too_long", {"max_length": most}:
            return _("Give at most {most:,} of these.", most=most)
        case str(), {"ge": least}:
            return _("Give {least} or more.", least=least)
        case str(), {"le": most}:
            return _("Give {most} or less.", most=most)
        case "value_error", {}:
            return f"{_cause(problem)}."
    return _("This value cannot be used here.")
