import pytest

from tests.support import factories
from tests.support.corpus import Api


@pytest.fixture
def project(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return factories.make_project()


@pytest.fixture
def manager(project):
    return factories.manager_of(project)


@pytest.fixture
def api(project, manager):
    return Api(project, manager)


@pytest.fixture
def admin(client, manager):
    client.force_login(manager)
    return client


@pytest.fixture
def stored_uploads(settings, project):
    return lambda: list(settings.MEDIA_ROOT.glob("uploads/*"))
