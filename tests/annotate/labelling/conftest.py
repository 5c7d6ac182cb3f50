import pytest

from tests.annotate.labelling.desks import Desk


@pytest.fixture
def ana(project):
    return Desk(project, "ana")


@pytest.fixture
def ben(project):
    return Desk(project, "ben")
