"""The page on which people make and revoke their tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.access import MemberRequest, public_address
from jobs.errors import UserError
from towards.api.tokens import MAX_NAME_LENGTH, make_token, revoke_token


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What is it for?", max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"placeholder": "My notebook"})
    )


@login_required
@never_cache
def tokens(request: MemberRequest) -> HttpResponse:
    form = TokenForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"tokens": request.user.tokens.order_by("-pk"), "address": public_address(request)}
    if form.is_valid():
        try:
            # Shown in this response alone: a redirect would have to store it somewhere.
            context["made"], context["secret"] = make_token(request.user, form.cleaned_data["name"])
            form = TokenForm()
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "api/tokens.html", context | {"form": form})


@login_required
@require_POST
def revoke(request: MemberRequest, token_id: int) -> HttpResponse:
    try:
        messages.success(request, f"“{revoke_token(request.user, token_id).name}” is revoked.")
    except UserError as error:
        messages.error(request, str(error))
    return redirect("tokens")
