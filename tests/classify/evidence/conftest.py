import pytest
from django.core.management import call_command

from tests.building import add_item

WORDINGS = {
    "positive": ["I love Zorp", "Zorp is wonderful", "The Zorp battery is superb", "Zorp works well"],
    "neutral": ["I walked past Zorp", "Zorp opens at nine", "Where is the Zorp battery", "A note on Zorp"],
    "negative": ["I hate Zorp", "Zorp is dreadful", "The Zorp battery is awful", "Zorp broke and it hurts"],
}


@pytest.fixture
def labelled(project):
    return [
        add_item(project, f"{wording} {when}", answers={"ana": label})
        for label, wordings in WORDINGS.items()
        for wording in wordings
        for when in ("today", "now", "again")
    ]


@pytest.fixture
def train(project):
    def newest_model():
        call_command("train", project.name, "--model", "paper")
        return project.models.visible().first()

    return newest_model


@pytest.fixture
def model(labelled, train):
    return train()
