from tests.results.browser import browser, visit  # noqa: F401
