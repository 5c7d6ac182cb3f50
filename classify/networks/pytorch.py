"""PyTorch is several gigabytes, so it is an optional extra."""

import sys
from importlib.util import find_spec

LIBRARIES = ("torch", "transformers")


def what_is_missing() -> str:
    """One sentence, or nothing if it is installed. Imports neither library."""
    if all(map(find_spec, LIBRARIES)):
        return ""
    return f"This needs PyTorch. Add it with “{sys.executable} -m pip install torch transformers”, and restart Towards."
