import errno
import sqlite3
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection

import pytest
from celery import Celery
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotate.storage import files_under, read_bytes, write_bytes
from benchmarks.measuring import free_port
from jobs import running
from jobs.models import Worker
from tests.jobs import samples
from tests.processes import run_towards


def test_check_deploy_is_clean_behind_tls(tmp_path):
    result = run_towards(tmp_path, "check", "--deploy", "--fail-level", "WARNING", TOWARDS_URL="https://lab.example")
    assert "no issues" in result.stdout


def test_the_server_answers_to_its_public_address_alone(towards):
    port = free_port()
    server = towards("serve", "--port", port, "--no-worker", "--url", "https://lab.example")
    assert any("running at https://lab.example/" in line for line in server.stdout)

    def get(host):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/health/", headers={"Host": host})
        return connection.getresponse()

    health = get("lab.example")
    assert health.read() == b'{"database": true, "workers": 0}'
    assert "default-src 'self'" in health.headers["Content-Security-Policy"]
    assert "max-age" in health.headers["Strict-Transport-Security"]
    assert get("other.example").status == 400


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--host", "0.0.0.0"], "give --url too"), (["--url", "lab.example/towards"], "a scheme and a host")],
)
def test_serve_refuses_an_address_that_cannot_work(tmp_path, arguments, message):
    result = run_towards(tmp_path, "serve", *arguments, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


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
    assert (list(files_under("projects")), read_bytes("projects/1/model")) == (["projects/1/model"], b"old")


def test_a_page_says_that_the_disk_is_full(owner, monkeypatch):
    client = Client(raise_request_exception=False)
    client.force_login(owner)
    monkeypatch.setattr("annotate.projects.lifecycle.create_project", fill_the_disk)
    response = client.post(reverse("projects"), {"name": "New"})
    assert response.status_code == 503
    assert "The disk is full" in response.text


def test_the_embedded_database_is_copied_before_it_is_migrated(tmp_path):
    run_towards(tmp_path, "migrate", "sessions", "zero")
    assert not list(tmp_path.glob("before-upgrade-*"))
    run_towards(tmp_path, "clearsessions")
    with closing(sqlite3.connect(next(tmp_path.glob("before-upgrade-*.sqlite3")))) as copy:
        tables = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
    assert "annotate_judgment" in tables
    assert "django_session" not in tables
