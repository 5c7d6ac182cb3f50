import os
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client
from hypothesis import HealthCheck, settings

from annotate.models import Role
from annotate.projects.lifecycle import create_project
from annotate.storage import delete_folder
from tests.building import PASSWORD

pytest_plugins = ["tests.browser", "tests.processes"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_database = {"db", "transactional_db", "live_server"} & set(item.fixturenames)
        if (uses_database or item.get_closest_marker("django_db")) and not item.get_closest_marker("any_database"):
            item.add_marker("each_database")


@pytest.fixture(autouse=True)
def empty_storage():
    """Ids repeat from test to test, so files must not outlive one."""
    yield
    delete_folder("projects")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's corpora and sample files, which the project does not ship."""
    folder = Path(os.environ.get("TOWARDS_SHARED") or Path(__file__).resolve().parents[2] / "shared")
    if not (folder / "data").is_dir():
        pytest.skip("the shared corpora are absent: put them in ../shared, or set TOWARDS_SHARED")
    return folder


@pytest.fixture
def project(db):
    return create_project("Study")


def _account(name, project=None, role=None):
    user = User.objects.create_user(name, password=PASSWORD)
    if project:
        project.memberships.create(user=user, role=role)
    return user


@pytest.fixture
def owner(project):
    return _account("owner", project, Role.OWNER)


@pytest.fixture
def adjudicator(project):
    return _account("adjudicator", project, Role.ADJUDICATOR)


@pytest.fixture
def annotator(project):
    return _account("annotator", project, Role.ANNOTATOR)


@pytest.fixture
def outsider(db):
    return _account("outsider", create_project("Another study"), Role.OWNER)


@pytest.fixture
def client_of(db):
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in
