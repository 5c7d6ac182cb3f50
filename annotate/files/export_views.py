"""Choose an export, see how much it holds, and download it."""

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotate.access import MemberRequest, for_members
from annotate.corpus.filters import LABEL_STATES, CorpusFilter
from annotate.files.download import download, export_named
from annotate.files.writers import FORMATS, attachment
from annotate.models import Project, Role
from jobs.errors import UserError


@for_members(Role.ADJUDICATOR)
def export_page(request: MemberRequest, project: Project) -> HttpResponse:
    chosen = CorpusFilter(project, request.GET)
    exports = [(name, export, export.count(chosen)) for name in settings.EXPORTS for export in [export_named(name)]]
    filters = chosen.chosen
    context = {
        "exports": exports,
        "formats": FORMATS,
        "chosen": filters,
        "target": project.targets.filter(pk=filters.get("target", 0)).first(),
        "label_state": LABEL_STATES[filters["label"]][0] if "label" in filters else "",
        "undecided": chosen.items().filter(LABEL_STATES["undecided"][1]).count(),
        "final": next(count for name, _, count in exports if name == "labels"),
    }
    return render(request, "files/export.html", context)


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
