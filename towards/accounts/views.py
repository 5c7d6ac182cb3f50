"""Sign up, sign in, and help someone who has forgotten their password."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotate.accounts import SignUpForm
from towards.accounts.first_owner import create_first_owner, is_valid_token
from towards.accounts.throttling import ThrottledSignInForm


def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if not is_valid_token(token):
        if User.objects.exists():
            return redirect("home")
        raise Http404
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        login(request, create_first_owner(form))
        return redirect("home")
    return render(request, "accounts/welcome.html", {"form": form})


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = ThrottledSignInForm
    extra_context = {"has_accounts": User.objects.exists}

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("__all__", "throttled"):
            response.status_code = 429
        return response


@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    # Not for every project's owner: the account may belong to other projects too.
    if not request.user.is_superuser:
        raise PermissionDenied("Only the first account on this server can manage the others.")
    context: dict[str, Any] = {"accounts": User.objects.order_by("username")}
    if request.method == "POST":
        user = get_object_or_404(User, username=request.POST.get("username", "").replace("\0", ""))
        encoded_id = urlsafe_base64_encode(str(user.pk).encode())
        path = reverse("password-reset", args=[encoded_id, default_token_generator.make_token(user)])
        context |= {"helped": user, "link": request.build_absolute_uri(settings.PUBLIC_URL + path)}
    return render(request, "accounts/list.html", context)
