"""The names that authors and annotators have in an export for sharing."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2b

from django.utils.crypto import salted_hmac

from annotate.models import Annotator, Project


def pseudonyms(project: Project, kind: str) -> Callable[[str], str]:
    """The same in every export of one project, and not to be worked out from a list of names without the secret."""
    key = salted_hmac(f"pseudonyms of {kind}s", str(project.pk), algorithm="sha256").digest()

    @lru_cache(maxsize=10_000)
    def pseudonym(name: str) -> str:
        if not name or (kind == "annotator" and name == Annotator.IMPORTED):
            return name
        return f"{kind}-{blake2b(name.encode(), key=key, digest_size=6).hexdigest()}"

    return pseudonym
