"""The cells of docs/api.md, against a real server and worker."""

import re

import pytest

from benchmarks.server import free_port
from tests.processes import ROOT
from towards.api.errors import ERRORS
from towards.api.tokens import make_token

GUIDE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_notebook_runs(towards, owner, monkeypatch):
    port = free_port()
    server = towards("serve", "--port", port)
    assert any("is running" in line for line in server.stdout)
    monkeypatch.setenv("TOWARDS_URL", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("TOWARDS_TOKEN", make_token(owner, "Notebook")[1])
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    names = {}
    for cell in re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL):
        exec(cell, names)

    assert (names["receipt"]["items"], len(names["labels"]), len(names["predictions"])) == (36, 30, 36)
    assert names["scores"]["accuracy"] > 0.9
    assert [share["estimate"] for share in names["shares"]] == pytest.approx([1 / 3] * 3, abs=0.05)
    assert names["verdict"]["label"] == "negative"


def test_the_guide_lists_every_error():
    assert re.findall(r"^\| (\d+) \| `(\w+)`", GUIDE, re.MULTILINE) == [(str(s), c) for s, (c, _) in ERRORS.items()]
