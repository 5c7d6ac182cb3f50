"""The real settings, in a scratch data folder. DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["TOWARDS_DATA"] = tempfile.mkdtemp(prefix="towards-test-")
atexit.register(shutil.rmtree, os.environ["TOWARDS_DATA"], ignore_errors=True)
for name in ("CELERY_BROKER_URL", "TOWARDS_FILES", "TOWARDS_URL"):
    os.environ.pop(name, None)
# Playwright runs an event loop in the tests' thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from towards.settings import *  # noqa: E402, F403
from towards.settings import DATA_FOLDER, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads and workers meet the same locks as in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "towards.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"towards_test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
