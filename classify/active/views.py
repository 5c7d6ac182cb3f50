from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members
from annotate.models import Project, Role
from classify.active import picking


class PickForm(forms.Form):
    size = forms.IntegerField(required=False, min_value=1, max_value=picking.LARGEST)


@for_members(Role.OWNER)
@require_POST
def pick(request: MemberRequest, project: Project, model_id: int) -> HttpResponse:
    model, form = get_object_or_404(project.models.visible(), pk=model_id), PickForm(request.POST)
    if not form.is_valid():
        raise BadRequest(f"A picked batch has from 1 to {picking.LARGEST:,} items.")
    job = picking.start_picking(model, form.cleaned_data["size"] or picking.SIZE)
    return redirect("job", project.slug, job.pk)
