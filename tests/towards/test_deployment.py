import errno
import json
import os
import re
import signal
import subprocess
import sys
from datetime import timedelta
from http.client import HTTPConnection

import pytest
from celery import Celery
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotate.storage import files_under, read_bytes, write_bytes
from benchmarks.measuring import free_port
from jobs import running
from jobs.models import Worker
from tests.jobs import samples
from tests.processes import ROOT, run_towards, wait_until
from towards.storage import DRAFTS, sweep_drafts


def test_check_deploy_is_clean_behind_tls(tmp_path):
    result = run_towards(tmp_path, "check", "--deploy", "--fail-level", "WARNING", TOWARDS_URL="https://lab.example")
    assert "no issues" in result.stdout


def test_the_server_answers_to_its_public_address_alone_and_stops_with_its_worker(towards, capfd):
    port = free_port()
    server = towards("serve", "--port", port, "--url", "https://lab.example")
    assert any("running at https://lab.example/" in line for line in server.stdout)
    wait_until(Worker.objects.exists)

    def get(host):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/health/", headers={"Host": host})
        return connection.getresponse()

    health = get("lab.example")
    assert json.load(health) == {"database": True, "disk": True, "broker": True, "workers": 1}
    assert "default-src 'self'" in health.headers["Content-Security-Policy"]
    assert "max-age" in health.headers["Strict-Transport-Security"]
    assert get("other.example").status == 400
    server.send_signal(signal.SIGTERM)
    assert server.wait(timeout=60) == 0 and not Worker.objects.exists()
    [logged] = capfd.readouterr().err.splitlines()
    assert "give `serve` its --url" in logged


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("TOWARDS_URL", "lab.example/towards", "a scheme and a host"),
        ("DATABASE_URL", "towards", "should look like postgres://"),
        ("CELERY_BROKER_URL", "towards", "should look like redis://"),
    ],
)
def test_an_address_that_cannot_work_is_refused_in_one_line(tmp_path, variable, value, message):
    result = run_towards(tmp_path, "check", check=False, **{variable: value})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


def test_sharing_needs_the_public_address():
    with pytest.raises(CommandError, match="give --url too"):
        call_command("serve", "--host", "lab.example")


def test_an_unreachable_database_is_one_line(tmp_path):
    url = f"postgres://nobody@127.0.0.1:{free_port()}/nothing"
    result = run_towards(tmp_path, "backup", tmp_path / "file", check=False, DATABASE_URL=url)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith("The database cannot be reached")


def test_an_unreachable_broker_is_named_and_the_job_kept(project, owner, client_of, monkeypatch):
    app = Celery(broker=f"redis://127.0.0.1:{free_port()}", set_as_current=False)
    app.conf.update(task_publish_retry=False, broker_transport_options={"max_retries": 0})
    monkeypatch.setattr("towards.celery.app", app)
    job = running.start(samples.add, project.pk, "Sum", numbers=[1])
    running.send(job.pk)
    Worker.objects.create(name="idle", heartbeat_at=timezone.now() + timedelta(hours=1))
    assert "broker cannot be reached" in client_of(owner).get(reverse("job", args=["study", job.pk])).text
    assert running.claim(job.pk).error == ""


def fill_the_disk(*arguments, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_keeps_the_old_file_whole(monkeypatch):
    write_bytes("projects/1/model", b"old")
    monkeypatch.setattr(ContentFile, "chunks", fill_the_disk)
    with pytest.raises(OSError):
        write_bytes("projects/1/model", b"new")
    assert ([*files_under("projects"), *files_under(DRAFTS)], read_bytes("projects/1/model")) == (
        ["projects/1/model"],
        b"old",
    )


def test_a_page_says_that_the_disk_is_full(owner, monkeypatch):
    client = Client(raise_request_exception=False)
    client.force_login(owner)
    monkeypatch.setattr("annotate.projects.lifecycle.create_project", fill_the_disk)
    response = client.post(reverse("projects"), {"name": "New"})
    assert response.status_code == 503
    assert "The disk is full" in response.text


def test_drafts_that_a_killed_writer_left_are_swept_once_they_are_old():
    for name in ("old", "new"):
        write_bytes(f"{DRAFTS}/{name}", b"")
    os.utime(default_storage.path(f"{DRAFTS}/old"), (0, 0))
    sweep_drafts()
    assert list(files_under(DRAFTS)) == [f"{DRAFTS}/new"]
    default_storage.delete(f"{DRAFTS}/new")


def test_no_library_reports_home(tmp_path):
    """With its telemetry on, ONNX Runtime makes itself a device id as soon as it is imported."""
    code = "import classify, onnxruntime, huggingface_hub.constants as hub; assert hub.HF_HUB_DISABLE_TELEMETRY"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.rglob("deviceid"))


def test_the_guide_names_every_environment_variable():
    sources = (path for app in ("towards", "annotate", "classify", "graph") for path in (ROOT / app).rglob("*.py"))
    read = {name for path in sources for name in re.findall(r'"(TOWARDS_[A-Z_]+)"', path.read_text("utf-8"))}
    assert read and not read - set(re.findall(r"`(\w+)`", (ROOT / "docs/deployment.md").read_text("utf-8")))
