"""The People page, and the page that an invitation opens."""

from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, for_members, public_address
from annotate.accounts import SignUpForm
from annotate.models import Project, Role
from annotate.people import invitations
from annotate.people.members import change_role, remove_member
from jobs.errors import UserError


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)


@for_members(Role.OWNER)
def people(request: MemberRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        invitations.invite(project, _chosen_role(request))
        return redirect("people", project.slug)
    address = public_address(request)
    context = {
        "members": project.memberships.select_related("user").order_by("-role", "user__username"),
        "invitations": invitations.open_invitations().filter(project=project).order_by("-pk"),
        "roles": Role.choices,
        "address": address,
        "is_local": invitations.is_local(address),
    }
    return render(request, "people/people.html", context)


@for_members(Role.OWNER)
@require_POST
def member(request: MemberRequest, project: Project, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(project.memberships.select_related("user"), pk=membership_id)
    name, links = membership.user.username, invitations.open_invitations().filter(project=project)
    had_links = links.exists()
    try:
        if "remove" in request.POST:
            remove_member(membership)
            messages.success(request, f"{name} is removed. Their answers stay.")
        else:
            change_role(membership, _chosen_role(request))
            messages.success(request, f"{name} is now an {membership.get_role_display().lower()}.")
    except UserError as error:
        messages.error(request, str(error))
    if had_links and not links.exists():
        messages.warning(request, f"The invitation links are withdrawn, since {name} may know them.")
    is_still_owner = project.memberships.filter(user=request.user, role=Role.OWNER).exists()
    return redirect("people", project.slug) if is_still_owner else redirect("home")


@for_members(Role.OWNER)
@require_POST
def withdraw_invitation(request: MemberRequest, project: Project, invitation_id: int) -> HttpResponse:
    project.invitations.filter(pk=invitation_id).delete()
    return redirect("people", project.slug)


def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if not (offer := invitations.open_invitations().select_related("project").filter(token=token).first()):
        return _gone(request)
    user = request.user if request.user.is_authenticated else None
    form = None if user else SignUpForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and (form is None or form.is_valid()):
        try:
            login(request, invitations.accept(token, lambda: cast(User, form.save() if form else user)))
        except UserError:
            return _gone(request)
        return redirect("project", offer.project.slug)
    return render(request, "people/invitation.html", {"invitation": offer, "form": form})


def _gone(request: HttpRequest) -> HttpResponse:
    context = {"title": "This link no longer works", "explanation": invitations.GONE}
    return render(request, "problem.html", context, status=404)


def _chosen_role(request: HttpRequest) -> int:
    if not (form := RoleForm(request.POST)).is_valid():
        raise BadRequest("Choose a role: annotator, adjudicator or owner.")
    return int(form.cleaned_data["role"])
