import io
import json
import subprocess
import sys
from contextlib import suppress
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.storage import files_under, project_path
from classify.model_file import load_model
from classify.training import transfer
from classify.training.held_out import arrays_of
from jobs.errors import UserError
from tests.building import run_queued_jobs
from tests.classify.training import studies

THERE = "/p/another-study/models/"


@pytest.fixture
def downloaded(model, owner, client_of):
    return b"".join(client_of(owner).get(f"/p/study/models/{model.pk}/download/").streaming_content)


@pytest.fixture
def upload(outsider, client_of):
    def page_after(content):
        response = client_of(outsider).post(f"{THERE}upload/", {"file": SimpleUploadedFile("m.zip", content)})
        with suppress(UserError):
            run_queued_jobs()
        return response.text if response.status_code == 200 else client_of(outsider).get(THERE).text

    return page_after


def changed(content, name, change):
    with ZipFile(io.BytesIO(content)) as old, ZipFile(stream := io.BytesIO(), "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return stream.getvalue()


def test_an_uploaded_model_is_scored_there_without_knowing_shared_tweets(model, downloaded, upload, outsider, tmp_path):
    other = outsider.memberships.get().project
    studies.ingest(other, tmp_path, studies.rows())
    assert "trained on 30 labels in <bdi>Study</bdi>" in upload(downloaded)
    copy = other.models.get()
    assert arrays_of(copy).probabilities == pytest.approx(arrays_of(model).probabilities)
    assert studies.command("predict", other.name)["items"] == 30
    assert not list(files_under(project_path(other.pk, "model-uploads")))


def test_an_upload_is_the_newest_model_even_beside_the_projects_own(downloaded, upload, outsider, tmp_path):
    other = outsider.memberships.get().project
    studies.ingest(other, tmp_path, studies.rows())
    studies.command("train", other.name, "--model", "paper")
    assert "Classify with Model 2" in upload(downloaded)
    studies.command("predict", other.name)
    assert other.runs.visible()[0].model.borrowed_from == "Study"


def test_what_is_no_model_is_refused_and_leaves_nothing(downloaded, upload, outsider):
    def card(**fields):
        return changed(downloaded, "model.json", lambda old: json.dumps(json.loads(old) | fields))

    assert "another version of Towards" in upload(card(format=99))
    broken = [b"text", downloaded[:-30], card(card={}), card(seed="x"), card(project="\0")]
    for content in broken + [changed(downloaded, name, lambda old: old[:99]) for name in ("final", "groups.npy")]:
        assert "m.zip is damaged, or is not a model" in upload(content)
    other = outsider.memberships.get().project
    assert not other.models.exists() and not list(files_under(project_path(other.pk)))


def test_three_lines_of_python_use_it_without_django(downloaded, tmp_path):
    (path := tmp_path / "m.zip").write_bytes(downloaded)
    script = f"""
from classify.model_file import load_model
model = load_model({str(path)!r})
answers = model.predict(["I adore Zorp", "I detest Zorp"], target="Zorp")
import sys
print(*(answer.label for answer in answers), "django" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "positive negative False\n"


def test_from_python_one_alias_may_stand_alone_and_what_is_no_text_is_named(model):
    predict = load_model(transfer.download(model)).predict
    assert predict("I adore #zp", "Zorp", "#zp") == predict(["I adore #zp"], "Zorp", ["#zp"])
    with pytest.raises(UserError, match=r"texts\[1\] is nan"):
        predict(["I adore Zorp", float("nan")], "Zorp")
    for target in (" ", ["Zorp"]):
        with pytest.raises(UserError, match="must be one name"):
            predict("I adore Zorp", target)
