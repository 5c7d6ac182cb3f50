"""Pages outside any project: the first sign-up, and errors."""

from django.contrib.auth import login
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.accounts import SignUpForm
from towards.first_owner import create_first_owner, is_valid_token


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


sign_in = LoginView.as_view(template_name="accounts/sign_in.html", extra_context={"has_accounts": User.objects.exists})


def _problem(request: HttpRequest, status: int, title: str, explanation: object) -> HttpResponse:
    return render(request, "problem.html", {"title": title, "explanation": explanation}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    explanation = "It is too large or malformed, or came by an address that the server was not started with (--url)."
    return _problem(
        request, 400, "That request cannot be read", exception if type(exception) is BadRequest else explanation
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _problem(request, 403, "This page is not open to you", exception)


def stale_form(request: HttpRequest, reason: str) -> HttpResponse:
    return _problem(request, 403, "That form has expired", "Go back, reload the page and send it again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _problem(
        request, 404, "There is nothing here", "It may have been deleted, or belong to another team's project."
    )
