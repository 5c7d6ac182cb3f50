"""The one gate to a project, for its pages and for the API."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django_htmx.middleware import HtmxDetails

from annotate.models import Membership, Project, Role
from annotate.prepared import prepared

View = Callable[..., HttpResponseBase]

_projects = prepared(lambda slug: Project.objects.filter(slug=slug))
_memberships = prepared(lambda project, user: Membership.objects.filter(project=project, user=user))


class MemberRequest(HttpRequest):
    user: User
    membership: Membership
    htmx: HtmxDetails


def membership_of(user: User, slug: str) -> Membership:
    """To outsiders the project does not exist."""
    projects = _projects(slug)
    if not projects or not (memberships := _memberships(projects[0].pk, user.pk)):
        raise Http404
    membership = memberships[0]
    membership.project = projects[0]
    return membership


def require_role(membership: Membership, needed: Role) -> None:
    if membership.role < needed:
        raise PermissionDenied(f"This needs the role of {needed.label.lower()} in this project.")


def for_members(minimum: Role, *, to_change: Role | None = None) -> Callable[[View], View]:
    """Turn `view(request, project, ...)` into a view of the URL's `slug`, for members of at least this role.

    `to_change` is the role needed for anything but GET.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: MemberRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return _ask_to_sign_in(request)
            request.membership = membership = membership_of(request.user, slug)
            require_role(membership, minimum if request.method in ("GET", "HEAD") else to_change or minimum)
            return view(request, membership.project, **kwargs)

        checked.minimum_role = minimum  # type: ignore[attr-defined]
        return checked

    return decorate


def public_address(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


def _ask_to_sign_in(request: MemberRequest) -> HttpResponse:
    # A script would follow a redirect and take the sign-in page for its answer.
    if request.htmx or request.headers.get("Accept") == "application/json":
        return HttpResponse(status=401, headers={"HX-Refresh": "true"})
    return redirect_to_login(request.get_full_path())
