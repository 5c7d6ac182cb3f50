import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from annotate.models import Judgment, Project, Tweet
from annotate.projects.lifecycle import create_project, get_project
from annotate.storage import project_path, write_bytes
from jobs.errors import UserError
from tests.building import add_item, run_queued_jobs


def test_an_owner_starts_a_project_and_an_annotator_cannot(owner, annotator, client_of):
    assert client_of(annotator).post(reverse("projects"), {"name": "Mine"}).status_code == 403
    assert client_of(owner).post(reverse("projects"), {"name": "Élection 2027"}).url == "/p/election-2027/"
    assert "already a project" in client_of(owner).post(reverse("projects"), {"name": "Study"}).text


def test_names_that_shorten_alike_get_addresses_of_their_own(db):
    assert [create_project(name).slug for name in ("a b", "A/B!", "a-b", "研究")] == ["a-b", "ab", "a-b-2", "project"]
    assert get_project("a-b").name == "a-b"
    with pytest.raises(UserError, match="no project named “c”"):
        get_project("c")


def test_deleting_asks_for_the_name_and_leaves_nothing(project, owner, client_of):
    add_item(project, "Zorp", answers={"a": "positive"})
    write_bytes(project_path(project.pk, "models", "1.npz"), b"weights")
    client, url = client_of(owner), reverse("project-settings", args=["study"])
    assert "nothing was deleted" in client.post(url, {"name": "study?"}).text
    client.post(url, {"name": "Study"})
    assert client.get(url).status_code == 404
    run_queued_jobs()
    assert not any(model.objects.exists() for model in (Project, Tweet, Judgment))
    assert not default_storage.exists(project_path(project.pk))
