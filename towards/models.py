from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


class SignInAttempt(models.Model):
    """One that failed or is under way, kept for as long as it counts against the limit."""

    username = models.TextField()
    address = models.TextField(db_index=True)
    made_at = models.DateTimeField(default=timezone.now)


class Token(models.Model):
    """Lets a script act as its user. towards/api/tokens.py makes and checks them."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4, help_text="Of the secret, so that its owner can tell which it is")
    created_at = models.DateTimeField(default=timezone.now)
    used_on = models.DateField(null=True)
