"""Give the API's requests a URLconf of their own.

It loads on first use, so a server that only shows pages never imports REST framework. It also brings its own error
handlers, so what fails before or after a view has the API's shape too.
"""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import set_urlconf

URLCONF = "towards.api.urls"
# The bare /api/ and what lies under /api/docs/ are pages.
_API_PATH = re.compile(r"/api/(?!$|docs(/|$))")


def route_api(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        if not _API_PATH.match(request.path_info):
            return get_response(request)
        request.urlconf = URLCONF
        set_urlconf(URLCONF)
        response = get_response(request)
        # As for a forgotten last slash. Clients follow a 301 with GET, which would pass a list off as a POST's answer.
        if response.status_code == 301:
            response.status_code = 308
        return response

    return respond
