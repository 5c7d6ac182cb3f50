"""Upload, preview, progress, receipt and undo."""

import re

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.files import preview, undoing, uploads
from annotate.files.receipt import Receipt
from annotate.files.starting import start_import, start_undoing
from annotate.files.writers import Table, attachment, csv_lines
from annotate.models import Import, Project, Role
from annotate.paging import page_by_key
from jobs.errors import UserError
from jobs.models import Job

SHOWN_REJECTIONS = 10


class ImportForm(forms.Form):
    targets = forms.CharField(
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 2, "placeholder": "Zorp, @zorphq, #zorpapp"}),
        help_text="One a line: its name, then any aliases, with commas between. You can also name them later.",
    )
    sample = forms.ChoiceField(
        label="The file’s labelled items are",
        required=False,
        choices=Import.Sample.choices,
        help_text="Scores and shares trust a random sample to stand for the whole corpus.",
    )

    def clean_targets(self) -> list[list[str]]:
        lines = (re.split("[,;=]", line) for line in self.cleaned_data["targets"].splitlines())
        return [names for line in lines if (names := [name.strip() for name in line if name.strip()])]


@for_members(Role.OWNER)
def import_list(request: MemberRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        stored = []
        for upload in request.FILES.getlist("file"):
            try:
                stored.append(uploads.store_upload(project, upload))
            except UserError as error:
                messages.error(request, str(error))
        if not request.FILES:
            messages.error(request, "Choose a file first.")
        return redirect("one-import", project.slug, stored[0].pk) if len(stored) == 1 else redirect(request.path)
    return render(request, "files/imports.html", {"page": page_by_key(project.imports.all(), request.GET, ("-pk",))})


@for_members(Role.OWNER)
def one_import(request: MemberRequest, project: Project, import_id: int) -> HttpResponse:
    source = get_object_or_404(project.imports, pk=import_id)
    job = Job.objects.filter(pk=source.job_id or 0).first()
    context = {"source": source, "job": job}
    if job and not job.is_finished:
        return render(request, "files/progress.html", context)
    if source.state == Import.State.DRAFT:
        return _preview(request, source, job)
    receipt, obstacle = Receipt(**source.receipt), undoing.obstacle(source)
    rejected = source.rejected_rows.order_by("pk")[:SHOWN_REJECTIONS]
    return render(
        request, "files/receipt.html", context | {"receipt": receipt, "obstacle": obstacle, "rejected": rejected}
    )


def _preview(request: MemberRequest, source: Import, failed: Job | None) -> HttpResponse:
    initial = {"targets": "\n".join(map(", ".join, source.targets)), "sample": source.sample}
    form = ImportForm(request.POST if request.method == "POST" else None, initial=initial)
    context = {"source": source, "job": None if form.is_bound else failed, "form": form, "roles": preview.ROLE_NAMES}
    try:
        if form.is_bound:
            preview.correct(source, request.POST)
        shown = preview.preview(source)
    except UserError as error:
        return render(request, "files/preview.html", context | {"problem": error})
    if "start" in request.POST and form.is_valid() and not shown.questions:
        start_import(source, form.cleaned_data["targets"], form.cleaned_data["sample"])
        return redirect(request.path)
    return render(request, "files/preview.html", context | {"preview": shown})


@for_members(Role.OWNER)
@require_POST
def undo(request: MemberRequest, project: Project, import_id: int) -> HttpResponse:
    source = get_object_or_404(project.imports, pk=import_id)
    try:
        job = start_undoing(source)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("one-import", project.slug, source.pk)
    return redirect("job", project.slug, job.pk) if job else redirect("import", project.slug)


@for_members(Role.OWNER)
def rejected_rows(request: MemberRequest, project: Project, import_id: int) -> HttpResponseBase:
    source = get_object_or_404(project.imports, pk=import_id)
    rows = source.rejected_rows.order_by("pk").values_list("place", "line", "reason", "content").iterator()
    table = Table(("file", "line", "reason", "row"), ((place or source.file_name, *rest) for place, *rest in rows))
    return attachment(csv_lines(table), f"{project.slug}-rejected-rows.csv")
