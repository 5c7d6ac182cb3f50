import re
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotate.files import preview
from annotate.files.suggestions import suggest
from annotate.files.uploads import opened
from annotate.models import Project, Target
from tests.annotate.readers.reading import as_bytes
from tests.annotate.readers.test_networks import archive
from tests.building import add_item, run_queued_jobs

IMPORT = "/p/study/corpus/import/"


def upload(client, content):
    return client.post(IMPORT, {"file": SimpleUploadedFile("tweets.csv", as_bytes(content))}, follow=True)


def test_from_upload_to_receipt_to_undo_in_the_browser(project, owner, page_of, saved):
    rows = "<script>Zorp</script> is good,An aside of mine,01/02/2024,4\n,Just an aside here,01/02/2024,0\n"
    page = page_of(owner)
    page.goto("/p/study/corpus/")
    page.set_input_files("input[type=file]", saved("first,second,date,label\n" + rows))
    expect(page.get_by_role("alert")).to_have_count(3)
    page.get_by_label("Targets").fill("Zorp, @zhq")
    page.get_by_label("Column first").select_option("Text")
    expect(page.get_by_role("alert")).to_have_count(2)
    page.get_by_label("01/02/2024 means").select_option("1 February")
    expect(page.get_by_role("alert")).to_have_count(1)
    page.get_by_label("Meaning of 4").select_option("Positive")
    expect(page.get_by_role("alert")).to_have_text("What do the labels “0” mean?")
    page.get_by_label("Meaning of 0").select_option("Negative")
    expect(page.get_by_text("Line 3 will be rejected")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_queued_jobs()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download 1 row").click()
    assert "file,3,The row has no text." in download.value.path().read_text()
    item = project.items.get()
    assert (item.target.aliases, item.final_label, item.tweet.created_at.month) == (["@zhq"], "positive", 2)
    assert default_storage.listdir(f"projects/{project.pk}/uploads") == ([], [])
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_queued_jobs()
    expect(page.get_by_role("heading", name="Drop a file here")).to_be_visible()
    assert not project.tweets.exists()


def test_a_question_that_arises_past_the_preview_returns_to_it(project, owner, client_of, monkeypatch):
    monkeypatch.setattr(preview, "SURVEYED_ROWS", 1)
    client = client_of(owner)
    page = upload(client, "text,label\nBad,0\nGood,4\n").request["PATH_INFO"]
    client.post(page, {"label-0": "negative", "start": ""})
    with pytest.raises(ValueError, match="“4”"):
        run_queued_jobs()
    assert "What do the labels “4” mean?" in client.get(page).text
    client.post(page, {"label-4": "positive", "start": ""})
    assert run_queued_jobs()[0]["judgments"] == 2


def test_naming_one_more_annotator_keeps_those_that_were_guessed(project, owner, client_of):
    client = client_of(owner)
    page = upload(client, "text,Ana,Bo,Bert\nGood,positive,neutral,negative\n").request["PATH_INFO"]
    client.post(page, {"column-1": "answers", "column-2": "answers", "column-3": "answers", "start": ""})
    assert run_queued_jobs()[0]["judgments"] == 3


def test_an_archives_private_data_is_never_stored(project, owner, client_of):
    assert "but it is junk" in upload(client_of(owner), archive()).text
    with opened(project.imports.get()) as file, zipfile.ZipFile(file) as kept:
        assert not any(b"private" in kept.read(name) for name in kept.namelist())


@pytest.mark.parametrize(
    "content, message",
    [(b"", "empty"), (b"PK\3\4broken", "cannot be unpacked"), (r'{"text": "a", "\ud83d\u0000": "\ud83d"}', "rejected")],
)
def test_a_bad_upload_says_why_and_can_be_discarded(project, owner, client_of, content, message):
    client = client_of(owner)
    response = upload(client, content)
    assert message in response.text
    client.post(response.request["PATH_INFO"] + "undo/")
    assert not project.imports.exists()


def test_the_export_page_counts_before_the_download(project, adjudicator, client_of):
    for number in range(5):
        add_item(project, f"Zorp {number}", answers={"ana": "positive", "bo": "positive" if number < 2 else "negative"})
    client = client_of(adjudicator)
    assert "5 labelled items, 2 with a final label" in client.get("/p/study/corpus/export/").text
    assert client.get("/p/study/corpus/export/labels.csv?q=1").getvalue().count(b"Zorp 1") == 1
    assert client.get("/p/study/corpus/export/labels.pdf").status_code == 400


def test_a_large_project_shows_its_pages_before_their_counts(project, owner, client_of):
    add_item(project, "Zorp", answers={"ana": "positive"})
    Project.objects.update(tweet_count=1_000_000)
    client = client_of(owner)
    for path, count in (("corpus/export", "1 labelled item"), ("label/batches/new", "1 item matches")):
        page = client.get(f"/p/study/{path}/?q=zorp").text
        assert count not in page
        assert count in client.get(re.search('hx-get="([^"]+)"', page)[1]).text


def test_annotators_cannot_export_and_only_owners_import(annotator, adjudicator, client_of):
    assert client_of(annotator).get("/p/study/corpus/export/judgments.csv").status_code == 403
    assert upload(client_of(adjudicator), "text\nZorp\n").status_code == 403


def test_suggestions_group_a_name_with_its_handles_and_hashtags():
    texts = [
        "Thanks, the new Zorp is late on Monday @ZorpHelp",
        "thanks to Zorp, on Monday #zorpfail",
        "@BlixHQ hi",
    ] * 2
    assert [(each.name, set(each.aliases)) for each in suggest(texts, [])] == [
        ("Zorp", {"@ZorpHelp", "#zorpfail"}),
        ("@BlixHQ", set()),
    ]
    known = [Target(name="Zorp", is_declared=True), Target(name="Blix")]
    assert [(each.name, each.aliases) for each in suggest(texts, known)] == [("Blix", ["@BlixHQ"])]
