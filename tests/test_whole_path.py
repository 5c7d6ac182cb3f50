"""A whole study in a browser, against `towards serve` and its worker."""

import csv
import json
import re
import signal

from playwright.sync_api import expect

from annotate.labels import ANSWERS
from annotate.models import Item
from benchmarks.server import free_port
from jobs.models import Job
from tests.building import PASSWORD
from towards.demo.loading import POSTS

COLUMNS = ("id", "text", "author", "created_at", "reply_to", "retweet_of", "quote_of")
A_JOB_MS = 120_000


def write_table(path):
    """The demo's posts with one person's labels, and one row that is damaged."""
    posts = [json.loads(line) for line in POSTS.read_text(encoding="utf-8").splitlines()]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow([*COLUMNS, "target", "label", "annotator"])
        table.writerow(["empty", *[""] * 6, "Zorp", "positive", "first"])
        for post in posts:
            for target, label in post["labels"].items():
                table.writerow([*(post.get(column, "") for column in COLUMNS), target, label, "first"])
    return {(post["text"], target): label for post in posts for target, label in post["labels"].items()}


def go(page, step):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=step).click()


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def test_from_a_file_of_tweets_to_reviewed_labels(towards, open_page, tmp_path):
    labels = write_table(tmp_path / "tweets.csv")
    port = free_port()
    server = towards("serve", "--port", port)
    page = open_page(f"http://127.0.0.1:{port}")
    sign_up(page, next(line.strip() for line in server.stdout if "/welcome/" in line), "lead")
    page.get_by_label("Project name").fill("Phones")
    page.get_by_role("button", name="Create project").click()

    page.set_input_files("input[type=file]", tmp_path / "tweets.csv")
    page.get_by_label("Targets").fill("Zorp=@ZorpHQ")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#rejected tbody th")).to_have_text("2", timeout=A_JOB_MS)
    go(page, "Corpus")
    page.get_by_role("searchbox").fill("toddler vacuum")
    page.keyboard.press("Enter")
    expect(page.locator(".rows mark.mention")).to_have_text("Zorp")

    go(page, "Label")
    page.get_by_role("button", name="Draw a sample and start").click()
    page.get_by_role("link", name="People", exact=True).click()
    page.get_by_role("button", name="Make a link").click()
    colleague = open_page(f"http://127.0.0.1:{port}")
    sign_up(colleague, page.get_by_role("button", name="Copy").get_attribute("data-copy"), "second")
    for done in range(8):
        expect(colleague.locator("#counts")).to_contain_text(re.compile(rf"^{done}\b"))
        colleague.wait_for_timeout(250)  # The page ignores a key that comes before anyone could have read the tweet.
        shown = (colleague.locator("#text").text_content(), colleague.locator("#target").text_content())
        agreeing = ANSWERS.index(labels[shown])
        colleague.keyboard.press(str(1 + (agreeing if done >= 2 else (agreeing + 1) % 3)))
    expect(colleague.locator("#saving")).to_have_text("All saved")
    assert colleague.goto("/p/phones/agreement/").status == 403

    go(page, "Agreement")
    expect(page.get_by_text("Raw agreement is")).to_contain_text("75%. Annotators differ on 2 items")

    go(page, "Models")
    page.get_by_role("button", name="Train a model").click()
    page.get_by_role("button", name="Next: classify").click(timeout=A_JOB_MS)
    expect(page.get_by_role("heading", name="Confusion matrix")).to_be_visible(timeout=A_JOB_MS)
    cell = page.locator(".matrix .wrong a").first
    count = int(cell.text_content())
    cell.click()
    expect(page.locator("[data-row]")).to_have_count(count)

    go(page, "Graph")
    expect(page.get_by_role("heading", name="Labels changed")).to_be_visible()
    page.locator("[data-row] a").first.click()
    expect(page.get_by_text(re.compile(r"\w+ became \w+ because of"))).to_be_visible()

    go(page, "Results")
    expect(page.get_by_role("link", name="Zorp").first).to_be_visible()

    page.goto("/p/phones/corpus/export/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        predictions = list(csv.DictReader(file))
    assert len(predictions) == Item.objects.count() >= len(labels)
    assert any(row["label"] != row["text_label"] for row in predictions)
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}

    server.send_signal(signal.SIGINT)
    server.communicate(timeout=30)  # Returns once the worker, too, has let go of the pipe.
    assert server.returncode == 0
