"""Django settings. docs/deployment.md lists the environment variables read here."""

import os
import re
from pathlib import Path
from typing import Any

import dj_database_url
from django.utils.csp import CSP

from towards import __version__
from towards.data_folder import data_folder, stored_secret
from towards.logs import shorten

VERSION = __version__
DATA_FOLDER = data_folder()
_package = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent

DEBUG = False
SECRET_KEY = os.environ.get("TOWARDS_SECRET") or stored_secret(DATA_FOLDER)

PUBLIC_URL = os.environ.get("TOWARDS_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    _public = re.fullmatch(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?", PUBLIC_URL)
    if not _public:
        raise SystemExit(f"“{PUBLIC_URL}” should be a scheme and a host with no path, such as http://lab.example:8000.")
    ALLOWED_HOSTS.append(_public[1])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
IS_BEHIND_TLS = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if IS_BEHIND_TLS else 0
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
# Forcing HTTPS on subdomains, or preloading, would decide for hosts that are not ours.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "towards",
    "graph",
    "classify",
    "annotate",
    "jobs",
    "django_htmx",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "towards.api.routing.route_api",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "towards.middleware.guard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "towards.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "towards.navigation.navigation",
            ],
            "builtins": ["django.templatetags.static", "annotate.templatetags.components"],
        },
    }
]

_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "towards.sqlite3"}
if os.environ.get("DATABASE_URL"):
    try:
        _database = dict(dj_database_url.config())
    except ValueError:
        raise SystemExit("DATABASE_URL should look like postgres://USER:PASSWORD@HOST/DATABASE.") from None
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000",
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 10} | _database.get("OPTIONS", {})
DATABASES: dict[str, dict[str, Any]] = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

FILES_FOLDER = Path(os.environ.get("TOWARDS_FILES") or DATA_FOLDER / "files").expanduser()
STORAGES = {
    "default": {
        "BACKEND": "towards.storage.WholeFileStorage",
        "OPTIONS": {"location": FILES_FOLDER, "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True

# Named here since `annotate` may not import `classify`.
SUGGESTED_LABELS = "classify.training.suggestions.suggested_labels"

CELERY_APP = "towards.celery.app"
BROKER_URL = os.environ.get("CELERY_BROKER_URL", "")
if BROKER_URL and "://" not in BROKER_URL:
    raise SystemExit("CELERY_BROKER_URL should look like redis://HOST:6379/0.")

# Each names an annotate.files.exports.Export.
EXPORTS = {
    "tweets": "annotate.files.exports.tweets",
    "judgments": "annotate.files.exports.judgments",
    "labels": "annotate.files.exports.labels",
    "predictions": "classify.training.exports.predictions",
    "words": "classify.words.exports.words",
}

REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema"}
SPECTACULAR_SETTINGS = {
    "TITLE": "Towards",
    "DESCRIPTION": "Label what tweets say about a target, compare annotators, train models and read their results.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}

CSRF_FAILURE_VIEW = "towards.problems.stale_form"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
# Cookies ignore the port, so the default names would clash with any other Django site on this machine.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "towards_session", "towards_csrf"
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "filters": {"short": {"()": "django.utils.log.CallbackFilter", "callback": shorten}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["short"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
