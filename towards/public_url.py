"""The settings that follow from the address at which colleagues reach the server."""

from urllib.parse import urlsplit

from django.conf import settings

from jobs.errors import UserError


def use_public_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise UserError(f"“{url}” should be a scheme and a host with no path, such as http://lab.example.org:8000.")
    origin = f"{parts.scheme}://{parts.netloc}"
    settings.PUBLIC_URL = origin
    settings.ALLOWED_HOSTS.append(f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname)
    settings.CSRF_TRUSTED_ORIGINS = [origin]
    settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = parts.scheme == "https"
