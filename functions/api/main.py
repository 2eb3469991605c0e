"""The REST API and the pages. It does not start without an audience to check tokens against."""

import functions_framework
from flask import Request, Response

from picoline.web.site import cloud_function
from picoline.wiring import App

_answer = cloud_function(App())


@functions_framework.http
def api(request: Request) -> Response:
    return _answer(request)
