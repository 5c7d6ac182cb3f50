import pytest

from tests.towards.api.calling import Caller
from towards.api.tokens import make_token


@pytest.fixture
def caller_of(db):
    return lambda user: Caller({"Authorization": f"Bearer {make_token(user, 'Tests')[1]}"})


@pytest.fixture
def api(caller_of, owner):
    """The owner of an empty project."""
    return caller_of(owner)


@pytest.fixture
def full(world):
    """The owner of a project that has one of everything."""
    return Caller(world.credentials("owner"))
