"""Choose an export, see how much it holds, and download it."""

from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotate.access import MemberRequest, for_members
from annotate.corpus.filters import LABEL_STATES, CorpusFilter
from annotate.files.download import download, export_named
from annotate.files.writers import FORMATS, attachment
from annotate.models import Project, Role
from annotate.paging import COUNTED_AT_ONCE
from jobs.errors import UserError


@for_members(Role.ADJUDICATOR)
def export_page(request: MemberRequest, project: Project) -> HttpResponse:
    chosen = CorpusFilter(project, request.GET)
    filters = chosen.chosen
    context = {
        "chosen": filters,
        "target": project.targets.filter(pk=filters.get("target", 0)).first(),
        "label_state": LABEL_STATES[filters["label"]][0] if "label" in filters else "",
    }
    return render(request, "files/export.html", context | _rows(chosen, project.tweet_count <= COUNTED_AT_ONCE))


@for_members(Role.ADJUDICATOR)
def export_counts(request: MemberRequest, project: Project) -> HttpResponse:
    """A large project's page asks for these once it is on screen."""
    return render(request, "files/export_rows.html", _rows(CorpusFilter(project, request.GET), True))


def _rows(chosen: CorpusFilter, is_counted: bool) -> dict[str, Any]:
    exports = {name: export_named(name) for name in settings.EXPORTS}
    counts = {name: export.count(chosen) for name, export in exports.items()} if is_counted else {}
    rows = [(name, export, counts.get(name)) for name, export in exports.items()]
    context = {"exports": rows, "formats": FORMATS, "is_counted": is_counted}
    if is_counted:
        undecided = chosen.items().filter(LABEL_STATES["undecided"][1]).count()
        context |= {"final": counts["labels"], "undecided": undecided, "labelled": counts["labels"] + undecided}
    return context


@for_members(Role.ADJUDICATOR)
def export_file(request: MemberRequest, project: Project, name: str, format: str) -> HttpResponseBase:
    if name not in settings.EXPORTS or format not in FORMATS:
        raise BadRequest(f"The exports are {', '.join(settings.EXPORTS)}, as {', '.join(FORMATS)}.")
    for_sharing = bool(request.GET.get("share"))
    try:
        pieces = download(name, CorpusFilter(project, request.GET), format, for_sharing=for_sharing)
    except UserError as error:
        raise BadRequest(str(error)) from error
    return attachment(pieces, f"{project.slug}-{name}{'-to-share' * for_sharing}.{format}")
