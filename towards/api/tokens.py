"""Personal tokens. Only a digest is stored, so a copy of the database lets nobody in."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.utils import timezone

from jobs.errors import UserError
from towards.models import Token

# Lets a secret scanner recognise one.
PREFIX = "towards_"
MAX_NAME_LENGTH = 100
MAX_TOKENS = 100


def make_token(user: User, name: str) -> tuple[Token, str]:
    """The second value is the secret, which cannot be shown again."""
    name = " ".join(name.split())
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise UserError(f"A token needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    if user.tokens.count() >= MAX_TOKENS:
        raise UserError(f"An account can have at most {MAX_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + secrets.token_hex(24)
    return user.tokens.create(name=name, digest=_digest(secret), ending=secret[-4:]), secret


def revoke_token(user: User, token_id: int) -> Token:
    if not (token := user.tokens.filter(pk=token_id).first()):
        raise UserError(f"{user.username} has no token {token_id}. It may have been revoked already.")
    token.delete()
    return token


def holder_of(secret: str) -> User | None:
    if not (token := Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()):
        return None
    # By the day, so that reading seldom waits for SQLite's write lock.
    if token.used_on != (today := timezone.now().date()):
        Token.objects.filter(pk=token.pk).update(used_on=today)
    return token.user


def _digest(secret: str) -> str:
    """A slow hash guards guessable passwords. It would add nothing to 192 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()
