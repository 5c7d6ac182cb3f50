"""The reference pages. Like the schema they need no sign-in, and they load the API only when someone opens one."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.access import public_address


def overview(request: HttpRequest) -> HttpResponse:
    from towards.api import errors, fields, reference

    context = {
        "subjects": reference.subjects(),
        "errors": [(status, *words) for status, words in errors.ERRORS.items()],
        "address": public_address(request),
        "page_size": fields.PAGE_SIZE,
        "max_page_size": fields.MAX_PAGE_SIZE,
    }
    return render(request, "api/overview.html", context)


def subject(request: HttpRequest, name: str) -> HttpResponse:
    from towards.api import reference

    subjects = reference.subjects()
    if not (shown := next((each for each in subjects if each["name"] == name), None)):
        raise Http404
    operations = [reference.in_full(each) for each in shown["operations"]]
    return render(request, "api/subject.html", {"subjects": subjects, "shown": shown, "operations": operations})
