import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotate.judgments import annotator_for
from annotate.labelling.batches import batch_of_items
from annotate.labelling.gold import make_gold
from annotate.models import Judgment, Marks
from tests.annotate.labelling.desks import add_batch
from tests.building import PASSWORD, add_item, add_tweet
from tests.processes import wait_until

QUEUE = "**/label/queue/"


@pytest.fixture
def open_label(page_of, annotator):
    def open_it(**options):
        page = page_of(annotator, **options)
        page.goto("/p/study/label/")
        return page

    return open_it


def read(page, text):
    """Look at a tweet for as long as the page takes for seeing it."""
    expect(page.locator("#text:visible")).to_have_text(text)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 210)))")


def press(page, text, *keys):
    read(page, text)
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")
    return list(Judgment.objects.current().order_by("item_id").values_list("item__tweet__text", "label"))


def test_keys_answer_undo_step_back_skip_and_note(project, open_label):
    add_batch(project, ["Zorp a", "Zorp b", "Zorp c"])
    page = open_label()
    expect(page.get_by_role("heading", level=1)).to_have_accessible_name("What does this say about Zorp?")
    press(page, "Zorp a", "1")
    press(page, "Zorp b", "u")
    press(page, "Zorp a", "3")
    press(page, "Zorp b", "n", "1", "s", "Enter", "2")
    press(page, "Zorp c", "b", "b")
    expect(page.get_by_role("button", name="Negative")).to_have_attribute("aria-pressed", "true")
    press(page, "Zorp a", "5")
    press(page, "Zorp b", "f", "?")
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Zorp c", "1", "Escape", "s")
    expect(page.get_by_role("button", name="Try the 1 skipped item again")).to_be_visible()
    assert saved(page) == [("Zorp a", "cannot_tell"), ("Zorp b", "neutral")]
    assert Judgment.objects.get(label="neutral").note == "1s"
    expect(page.locator("#counts")).to_have_text("2 answered · 0 left")

    page.get_by_role("link", name="My answers").click()
    page.get_by_role("listitem").filter(has_text="Zorp b").get_by_role("link").click()
    press(page, "Zorp b", "4")
    assert saved(page)[1] == ("Zorp b", "not_about_target")
    page.get_by_role("button", name="Undo").click()
    assert saved(page)[1] == ("Zorp b", "neutral")


def test_two_quick_keys_and_a_dropped_reply_label_one_tweet_once(project, open_label):
    add_batch(project, ["Zorp a", "Zorp b"])
    page = open_label()
    read(page, "Zorp a")
    page.evaluate("""() => {
        const send = fetch, wait = (ms) => new Promise((done) => setTimeout(done, ms));
        const shown = new Promise((done) => (window.drop = done));
        let isDropped = false;
        window.fetch = async (url, options) => {
            await wait(800);
            const reply = await send(url, options);
            if (isDropped || !options.body.includes('"answer"')) return reply;
            isDropped = await shown;
            throw new TypeError("The reply was lost");
        };
        const key = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        key("1");
        for (const start = performance.now(); performance.now() - start < 50; );
        key("3");
    }""")
    expect(page.locator("#unsaved-list")).to_have_text(re.compile("Positive Zorp · Zorp a$"))
    expect(page.locator("#unsaved")).to_be_visible()
    expect(page.locator("#text")).to_have_text("Zorp b")
    page.evaluate("drop(true)")
    assert saved(page) == [("Zorp a", "positive")]
    assert Judgment.objects.count() == 1


def test_unsaved_work_survives_a_reload_and_an_expired_login(project, open_label):
    add_batch(project, ["Zorp a", "Zorp b"], asks_words=True)
    page = open_label()
    read(page, "Zorp a")
    Session.objects.all().delete()
    page.context.route(QUEUE, lambda route: route.abort())
    page.keyboard.press("1")
    press(page, "Zorp b", "End", " ", "n", "h", "m")
    expect(page.get_by_text("The server does not answer. Trying again")).to_be_visible()
    page.context.unroute(QUEUE)
    page.get_by_role("link", name="Sign in again").click()
    assert not Judgment.objects.exists()
    page.get_by_label("Username").fill("annotator")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    read(page, "Zorp b")
    assert saved(page) == [("Zorp a", "positive")]
    page.reload()
    press(page, "Zorp b", "2")
    assert len(saved(page)) == Judgment.objects.count() == 2
    assert (Judgment.objects.latest("pk").note, Marks.objects.latest("pk").words) == ("hm", [[5, 6]])


def test_marks_count_code_points_by_mouse_keyboard_and_touch(project, open_label):
    texts = ["🇫🇷👍🏽 Zorp is superb", "خدمة Zorp سيئة جدا", "Zorp  is\r\n\r\nawful", "Zorp <script>so very bad"]
    add_batch(project, texts, asks_words=True)
    page = open_label(has_touch=True)
    word = page.get_by_role("checkbox").nth
    word(4).click()
    press(page, texts[0], "1")

    press(page, texts[1], "ArrowLeft", "ArrowLeft", "ArrowLeft", " ")
    boxes = [word(index).bounding_box() for index in range(4)]
    as_plain_text = page.evaluate("""() => {
        const text = document.getElementById("text"), plain = text.cloneNode(), range = new Range();
        plain.textContent = text.textContent;
        text.after(plain);
        const boxes = [[0, 4], [5, 9], [10, 14], [15, 18]].map(([start, end]) => {
            range.setStart(plain.firstChild, start);
            range.setEnd(plain.firstChild, end);
            return range.getBoundingClientRect().toJSON();
        });
        plain.remove();
        return boxes;
    }""")
    assert boxes[0]["x"] > boxes[1]["x"] > boxes[2]["x"] > boxes[3]["x"]
    for box, plain in zip(boxes, as_plain_text, strict=True):
        assert (box["x"], box["width"]) == pytest.approx((plain["x"], plain["width"]), abs=1)
    page.keyboard.press("3")

    read(page, "Zorp is awful")
    word(2).tap()
    expect(page.get_by_role("checkbox", checked=True)).to_have_text("awful")
    page.get_by_role("button", name="Negative").tap()

    read(page, texts[3])
    word(2).drag_to(word(4))
    page.keyboard.press("3")
    saved(page)
    assert list(Marks.objects.order_by("pk").values_list("words", flat=True)) == [
        [[13, 19]],
        [[10, 14]],
        [[12, 17]],
        [[13, 15], [16, 20], [21, 24]],
    ]


def test_practice_then_two_targets_with_their_thread_on_a_phone(project, owner, open_label):
    make_gold(
        add_item(project, "Zorp, great"),
        "negative",
        annotator_for(project, owner),
        explanation="Irony.",
        is_practice=True,
    )
    add_tweet(project, "Which one?", post_id="parent")
    zorp = add_item(project, "Zorp beats Blix", reply_to="parent")
    batch_of_items(project, [zorp.pk, add_item(project, zorp.tweet, "Blix").pk], name="Both", asks_words=True)
    page = open_label(viewport={"width": 360, "height": 640})
    press(page, "Zorp, great", "1")
    expect(page.locator("#feedback")).to_contain_text(re.compile(r"Not quite.*Negative.*Irony", re.DOTALL))
    press(page, "Zorp, great", "3", "Enter")
    expect(page.locator("#parent")).to_contain_text("Which one?")
    expect(page.get_by_role("button", name="Cannot tell")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("checkbox", name="beats").click()
    press(page, "Zorp beats Blix", "1")
    expect(page.locator("#text mark")).to_have_text("Blix")
    expect(page.locator("[aria-live]")).to_contain_text(re.compile("about Blix.*Zorp beats Blix"))
    expect(page.get_by_role("checkbox", name="beats")).to_be_checked()
    press(page, "Zorp beats Blix", "3")
    assert [label for _, label in saved(page)] == ["positive", "positive", "negative"]


def test_items_return_when_a_tab_is_left_idle_or_closed(project, page_of, annotator, ana):
    [item] = add_batch(project, ["Zorp a"])
    page = page_of(annotator)
    page.clock.install()
    page.goto("/p/study/label/")
    expect(page.locator("#counts")).to_contain_text("1 left")
    assert ana.deal() == []
    page.clock.fast_forward("11:00")
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    assert wait_until(ana.deal, 20) == [item.pk]
    ana.send(is_leaving=True)
    page.keyboard.press("1")
    expect(page.locator("#text:visible")).to_have_text("Zorp a")
    assert ana.deal() == []
    page.close()
    assert wait_until(ana.deal, 20) == [item.pk]
    assert not Judgment.objects.exists()
