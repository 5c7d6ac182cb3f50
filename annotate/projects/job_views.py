"""Watch and cancel a project's jobs."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from annotate.access import MemberRequest, for_members
from annotate.models import Project, Role
from annotate.paging import page_by_key
from jobs import running
from jobs.models import Job


@for_members(Role.ADJUDICATOR)
def job_list(request: MemberRequest, project: Project) -> HttpResponse:
    page = page_by_key(Job.objects.filter(project_id=project.pk), request.GET, ("-pk",))
    return render(request, "projects/jobs.html", {"page": page})


@for_members(Role.ADJUDICATOR, to_change=Role.OWNER)
def job(request: MemberRequest, project: Project, job_id: int) -> HttpResponse:
    """The job's own page or, for htmx, its progress. POST cancels it."""
    shown = get_object_or_404(Job, project_id=project.pk, pk=job_id)
    if request.method == "POST":
        running.cancel(shown)
        shown.refresh_from_db()
    is_done = shown.state == Job.State.DONE
    if not request.htmx:
        if is_done and shown.next_url:
            return redirect(shown.next_url)
        return render(request, "projects/job.html", {"job": shown})
    if is_done:
        return HttpResponseClientRefresh()
    return render(request, "components/job.html", {"job": shown})
