import pytest
from django.core.cache import caches

from tests.support.factories import make_project, manager_of


@pytest.fixture(autouse=True)
def _fresh_limits():
    caches["limits"].clear()


@pytest.fixture
def project(db):
    return make_project()


@pytest.fixture
def manager(project):
    return manager_of(project)
