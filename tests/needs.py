import os
import shutil

import pytest


def lacking(what):
    """Skip the test, or fail it where TOWARDS_REQUIRE_SERVICES says that nothing may be absent."""
    if os.environ.get("TOWARDS_REQUIRE_SERVICES"):
        pytest.fail(f"{what} is required here, and absent")
    pytest.skip(f"needs {what}")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or lacking(f"{names[0]} on PATH")
