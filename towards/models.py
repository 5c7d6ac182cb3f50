from django.db import models
from django.utils import timezone


class SignInAttempt(models.Model):
    """One that failed or is under way, kept for as long as it counts against the limit."""

    username = models.TextField()
    address = models.TextField(db_index=True)
    made_at = models.DateTimeField(default=timezone.now)
