"""Slow down the guessing of passwords."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.utils import timezone

from towards.models import SignInAttempt

MINUTES = 15
# Counted by address, so that nobody elsewhere can lock a person out.
PER_ACCOUNT, PER_ADDRESS = 10, 100


class ThrottledSignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        address = self.request.META.get("REMOTE_ADDR", "") if self.request else ""
        username = self.cleaned_data.get("username", "")
        SignInAttempt.objects.filter(made_at__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
        # Recorded before the password is checked, so that guesses sent at once count each other.
        attempt = SignInAttempt.objects.create(address=address, username=username)
        from_here = SignInAttempt.objects.filter(address=address)
        if from_here.count() > PER_ADDRESS or from_here.filter(username=username).count() > PER_ACCOUNT:
            attempt.delete()
            raise ValidationError(f"Too many failed attempts. Try again in {MINUTES} minutes.", code="throttled")
        cleaned = super().clean()
        if self.get_user():
            from_here.filter(username=username).delete()
        return cleaned
