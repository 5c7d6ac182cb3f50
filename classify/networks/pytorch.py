"""PyTorch is several gigabytes, so it is an optional extra."""

from importlib.util import find_spec

HOW_TO_ADD = "Add it with “pip install 'towards[torch]'”, or in a checkout “.venv/bin/pip install '.[torch]'”"


def what_is_missing() -> str:
    """One sentence, or nothing if it is installed. Imports neither library."""
    return "" if find_spec("torch") and find_spec("transformers") else f"This needs PyTorch. {HOW_TO_ADD}, and restart."
