"""Fixtures for tests in Chromium. Any error in a page's console fails the test."""

import threading

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.needs import program

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    executable = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser):
    """`open_page(address, **context_options)` gives a page in a browser profile of its own."""
    contexts, faults = [], []

    def note_fault(message):
        # Tests provoke failed requests on purpose, and check their outcome themselves.
        if message.type == "error" and not message.text.startswith(
            ("Failed to load resource", "htmx:", "Response Status")
        ):
            faults.append(message.text)

    def open_at(address, **options):
        context = browser.new_context(base_url=address, **options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", note_fault)
        return page

    yield open_at
    for context in contexts:
        context.close()
    # A page's last request may still be at work, and would deadlock with the emptying of the database.
    for thread in threading.enumerate():
        if thread.name.endswith("(process_request_thread)"):
            thread.join(PATIENCE_MS / 1000)
    assert not faults


@pytest.fixture
def page_of(live_server, open_page, client_of):
    """`page_of(user)` gives a signed-in page, whose `goto` takes paths."""

    def signed_in(user, **options):
        page = open_page(live_server.url, **options)
        session = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        return page

    return signed_in
