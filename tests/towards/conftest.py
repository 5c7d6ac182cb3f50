import pytest

from tests.towards.world import build_world


@pytest.fixture(scope="session")
def built_world(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return build_world()


@pytest.fixture
def world(built_world, db):
    built_world.load()
    return built_world
