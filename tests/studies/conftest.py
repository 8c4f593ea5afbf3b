import pytest

from tests.results.browser import browser, visit  # noqa: F401
from tests.studies import avenue


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return avenue.save(tmp_path_factory.mktemp("site") / "avenue.blend", avenue.project())
