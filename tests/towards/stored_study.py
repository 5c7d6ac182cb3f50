"""A small data folder as a release left it, and what it must still say.

To keep one for a new release:

    TOWARDS_DATA=$(mktemp -d) python manage.py shell -c "from tests.towards.stored_study import keep; keep('VERSION')"
"""

import json
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from annotate.corpus.filters import CorpusFilter
from annotate.files.download import download
from annotate.labelling.gold import make_gold
from annotate.models import Project, Role
from benchmarks.addresses import addresses
from tests.building import PASSWORD
from tests.classify.training.studies import command
from towards.api.tokens import make_token
from towards.backups import CACHES
from towards.demo import loading

STORED = Path(__file__).with_name("stored")
EXPECTED = "expected.json"
POSTS = 110


def exported(name):
    lines = b"".join(download(name, CorpusFilter(Project.objects.get(), {}), "jsonl")).splitlines()
    return sorted(map(json.loads, lines), key=lambda row: [str(row.get(key)) for key in ("id", "target", "annotator")])


def describe():
    """Everything that people made and were shown."""
    project = Project.objects.get()
    return {
        "exports": {name: exported(name) for name in ("tweets", "judgments", "labels", "predictions", "words")},
        "alpha": command("agreement", project.name)["alpha"],
        "answers": project.judgments.count(),
        "tags": sorted(map(list, project.cause_tags.values_list("item__tweet__post_id", "cause"))),
        "models": [[model.kind, model.scores["accuracy"]["value"]] for model in project.models.visible()],
    }


def reopen():
    """Prints what the folder says now, which pages fail, and what its newest model predicts afresh."""
    project, said = Project.objects.get(), describe()
    (client := Client(HTTP_HOST="127.0.0.1")).force_login(owner := authenticate(username="owner", password=PASSWORD))
    token = {"Authorization": f"Bearer {make_token(owner, 'Reopened')[1]}"}
    statuses = {path: client.get(path, headers=token).status_code for path in addresses(project, "zorp").values()}
    command("predict", project.name)
    failing = [path for path, status in statuses.items() if status not in (200, 302, 405)]
    print(json.dumps({"said": said, "failing": failing, "predictions": exported("predictions")}))


def keep(version):
    with TemporaryDirectory() as folder:
        (posts := Path(folder, "posts")).write_bytes(b"\n".join(loading.POSTS.read_bytes().splitlines()[:POSTS]))
        with patch.object(loading, "POSTS", posts):
            project = loading.build_demo()
    project.imports.update(local_path="invented-posts.jsonl")  # Not the temporary folder's name.
    project.memberships.create(user=User.objects.create_user("owner", password=PASSWORD), role=Role.OWNER)
    make_gold(item := project.items.exclude(final_label="")[0], item.final_label, project.annotators.all()[0])
    loading.add_models(project)
    command("train", project.name, "--model", "quick")
    command("predict", project.name)
    expected = json.dumps(describe())
    connection.cursor().execute("VACUUM")
    connection.close()
    STORED.mkdir(exist_ok=True)
    with zipfile.ZipFile(STORED / f"{version}.zip", "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr(EXPECTED, expected)
        for path in [settings.DATA_FOLDER / "towards.sqlite3", *(settings.DATA_FOLDER / "files").rglob("*")]:
            if CACHES.isdisjoint(path.parts):  # So that the stored models must answer again.
                archive.write(path, path.relative_to(settings.DATA_FOLDER))
