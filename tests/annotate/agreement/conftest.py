import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotate.labels import ANSWERS
from tests.annotate.statistics.tables import table
from tests.building import add_item

PEOPLE = ("ana", "ben", "cy", "di")


@pytest.fixture
def votes(project):
    """`votes("PP NU -P")` adds an item for each run of letters, answered in turn by ana, ben, cy and di."""

    def add(text, target="Zorp"):
        return [
            add_item(
                project,
                f"Post {project.items.count() + 1} on {target}",
                target,
                {name: ANSWERS[code] for name, code in zip(PEOPLE, codes, strict=False) if code >= 0},
            )
            for codes in table(text)
        ]

    return add


@pytest.fixture
def command(project):
    def run(*options):
        output = StringIO()
        call_command("agreement", project.slug, *options, stdout=output)
        return json.loads(output.getvalue()) if "--json" in options else output.getvalue()

    return run
