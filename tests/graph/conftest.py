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


def add_author(project, name, label, labelled=True):
    """Someone who keeps to one view. The last tweet's words do not show which."""
    return [
        add_item(
            project,
            f"{wording} {name}{'abcd'[place]}",
            answers={"ana": label} if labelled else None,
            author=name,
            created_at=NOON + timedelta(minutes=place),
        )
        for place, wording in enumerate(WORDINGS[label])
    ]


@pytest.fixture
def trained(project):
    for label in WORDINGS:
        for number in range(5):
            add_author(project, f"{label[:3]}{number}", label)
    command("train", project.name, "--model", "paper")
    return project


@pytest.fixture
def turned(trained):
    """An unlabelled tweet that reads as neutral, by an author whose other two tweets that day are labelled negative."""
    for place, text in enumerate(["Zorp lost my order", "Never again, Zorp"]):
        add_item(trained, text, answers={"ana": "negative"}, author="cy", created_at=NOON + timedelta(hours=place))
    return add_item(trained, "Well, where is that Zorp <script>", author="cy", created_at=NOON)
