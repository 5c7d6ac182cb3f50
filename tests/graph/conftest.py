import json
from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command

from tests.building import add_item

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
WORDINGS = {
    "positive": ["I love Zorp", "Zorp is wonderful", "Zorp works so well", "Well, that is Zorp"],
    "neutral": ["I walked past Zorp", "Zorp opens at nine", "Where is the Zorp shop", "Well, that is Zorp"],
    "negative": ["I hate Zorp", "Zorp is dreadful", "Zorp broke and it hurts", "Well, that is Zorp"],
}


def command(*arguments):
    call_command(*arguments, "--json", stdout=(output := StringIO()), stderr=StringIO())
    return json.loads(output.getvalue())


def ingest_authors(project, folder, views, labelled=True):
    """People who each keep to one view. The words of their last tweets do not show which."""
    rows = [
        {"id": f"{name}-{place}", "text": f"{wording} {name}{'abcd'[place]}", "author": name, "target": "Zorp"}
        | {"created_at": (NOON + timedelta(minutes=place)).isoformat()}
        | ({"label": label, "annotator": "ana"} if labelled else {})
        for name, label in views.items()
        for place, wording in enumerate(WORDINGS[label])
    ]
    (path := folder / "authors.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command("ingest", project.name, str(path))
    project.refresh_from_db()


@pytest.fixture
def trained(project, tmp_path):
    ingest_authors(project, tmp_path, {f"{label[:3]}{number}": label for label in WORDINGS for number in range(5)})
    command("train", project.name, "--model", "paper")
    return project


@pytest.fixture
def turned(trained):
    """An unlabelled tweet that reads as neutral, by an author whose other two tweets that day are labelled negative."""
    for place, text in enumerate(["Zorp lost my order", "Never again, Zorp"]):
        add_item(trained, text, answers={"ana": "negative"}, author="cy", created_at=NOON + timedelta(hours=place))
    return add_item(trained, "Well, where is that Zorp <script>", author="cy", created_at=NOON)
