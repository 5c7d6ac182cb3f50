import json
import re
import subprocess
import sys

import pytest
from django.core.management import get_commands, load_command_class

from tests.processes import ROOT, run_towards
from towards.cli import COMMANDS

MODELS = {"spacy", "sklearn", "onnxruntime", "torch", "numba", "scipy", "matplotlib"}
WITHOUT_MODELS = """
import json, sys
from towards.cli import main
for command in json.loads(sys.argv[1]):
    sys.argv[1:] = command
    main()
print(json.dumps(list(sys.modules)))
"""


def test_the_overview_lists_our_commands_and_no_others(tmp_path):
    ours = {name for name, app in get_commands().items() if app == "towards"}
    assert set(re.findall(r"^  (\w+)", run_towards(tmp_path).stdout, re.MULTILINE)) == ours


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_names_every_option(name):
    usage = load_command_class("towards", name).create_parser("towards", name).format_usage()
    [entry] = re.findall(
        rf"^    towards {name}\b.*(?:\n {{8}}.*)*", (ROOT / "docs/commands.md").read_text(), re.MULTILINE
    )
    assert set(re.findall(r"--[\w-]+", entry)) == set(re.findall(r"--[\w-]+", usage)) - {"--json"}


def test_a_command_that_needs_no_model_imports_none(tmp_path, monkeypatch):
    (tweets := tmp_path / "tweets.csv").write_text("text,target,label,annotator\nZorp!,Zorp,positive,a\n")
    monkeypatch.setenv("TOWARDS_DATA", str(tmp_path))
    monkeypatch.setenv("DATABASE_URL", "")
    commands = [["ingest", "p", str(tweets)], ["agreement", "p"], ["export", "p", "labels"], ["help"]]
    result = subprocess.run(
        [sys.executable, "-c", WITHOUT_MODELS, json.dumps(commands)], cwd=ROOT, capture_output=True, check=True
    )
    assert not MODELS.intersection(json.loads(result.stdout.splitlines()[-1]))


def test_the_version_is_ours_and_has_its_changes_listed(tmp_path):
    version = run_towards(tmp_path, "--version").stdout
    assert f"## {version}" in (ROOT / "CHANGELOG.md").read_text()
