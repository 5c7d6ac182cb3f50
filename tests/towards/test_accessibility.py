"""Every page in Chromium: wide and light, then on a phone and dark. The console must stay clean throughout."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import User

from annotate.projects.lifecycle import create_project
from tests.towards.walking import page_addresses
from towards.navigation import STEPS

WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
DEPEND_ON_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]

pytestmark = pytest.mark.any_database


def faults_of(page, path):
    page.set_viewport_size(WIDE)
    page.emulate_media(color_scheme="light")
    page.goto(path)
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    found += page.evaluate("(runOnly) => axe.run({runOnly, resultTypes: ['violations']})", DEPEND_ON_LOOKS)[
        "violations"
    ]
    faults = [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
    width = page.evaluate("document.documentElement.scrollWidth")
    return faults + [("wider than a phone", width)] * (width > PHONE["width"])


def is_whole_page(response):
    return not response.streaming and '<main id="main"' in response.content.decode(errors="replace")


def test_no_page_has_a_serious_fault(built_world, transactional_db, page_of, client_of):
    built_world.load()
    owner = User.objects.get(username="owner")
    client, page, empty = client_of(owner), page_of(owner), create_project("Empty", owner)
    full = [path for path in page_addresses(built_world.ids).values() if is_whole_page(client.get(path))]
    assert len(full) > 50
    paths = [*full, *(f"/p/{empty.slug}/{step}/" for step in STEPS), "/p/missing/corpus/"]
    assert {path: faults for path in paths if (faults := faults_of(page, path))} == {}
